/* Start-up under qemu-user, which has loaded the program and made its stack. It answers
 * semihosting calls, so no system call or C library is needed. */
#include "semihost/semihost.h"

/* From sections.ld. */
typedef void constructor(void);
extern constructor *const pfc_constructors[], *const pfc_constructors_end[];

int main(int argc, char **argv);
_Noreturn void pfc_start(void);

void pfc_start(void)
{
    static char *arguments[] = {"firmware", NULL};
    size_t size = (uintptr_t)pfc_constructors_end - (uintptr_t)pfc_constructors;
    for (size_t i = 0; i < size / sizeof(constructor *); i++) pfc_constructors[i]();
    pfc_semihost_exit(main(1, arguments));
}
