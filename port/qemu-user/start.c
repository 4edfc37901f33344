/* Start-up under qemu-user, which has loaded the program and made its stack. It answers
 * semihosting calls, so no system call or C library is needed. */
#include "semihost/semihost.h"

int main(int argc, char **argv);
_Noreturn void pfc_start(void);

void pfc_start(void)
{
    static char *arguments[] = {"firmware", NULL};
    pfc_semihost_exit(main(1, arguments));
}
