#include "semihost.h"

enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITE = 0x05,
    SYS_TIME = 0x11,
    SYS_EXIT_EXTENDED = 0x20,
    SYS_ELAPSED = 0x30
};
enum { MODE_WRITE_BINARY = 5, APPLICATION_EXIT = 0x20026 };

#if defined __riscv
#define FIRST_REGISTER "a0"
#define SECOND_REGISTER "a1"
/* The three instructions must be uncompressed and share a page. */
#define TRAP                                      \
    ".balign 16\n .option push\n .option norvc\n" \
    "slli zero, zero, 0x1f\n ebreak\n srai zero, zero, 7\n .option pop"
#elif defined __aarch64__
#define FIRST_REGISTER "x0"
#define SECOND_REGISTER "x1"
#define TRAP "hlt 0xf000"
#else
#define FIRST_REGISTER "r0"
#define SECOND_REGISTER "r1"
#if __ARM_ARCH_PROFILE == 'M'
#define TRAP "bkpt 0xab"
#elif defined __thumb__
#define TRAP "svc 0xab"
#else
#define TRAP "svc 0x123456"
#endif
#endif

static uintptr_t call_host(uintptr_t operation, void *block)
{
    register uintptr_t result __asm__(FIRST_REGISTER) = operation;
    register void *argument __asm__(SECOND_REGISTER) = block;
    __asm__ volatile(TRAP : "+r"(result) : "r"(argument) : "memory");
    return result;
}

bool pfc_semihost_create(pfc_semihost_file *file, const char *path)
{
    /* Volatile, or compilers turn the loop into a call to strlen, which a device may lack. */
    const volatile char *end = path;
    while (*end) end++;
    uintptr_t block[] = {(uintptr_t)path, MODE_WRITE_BINARY, (uintptr_t)(end - path)};
    file->handle = call_host(SYS_OPEN, block);
    return file->handle != UINTPTR_MAX;
}

bool pfc_semihost_write(void *file, const uint8_t *data, size_t size)
{
    uintptr_t block[] = {((pfc_semihost_file *)file)->handle, (uintptr_t)data, size};
    return call_host(SYS_WRITE, block) == 0;
}

bool pfc_semihost_close(pfc_semihost_file *file)
{
    return call_host(SYS_CLOSE, &file->handle) == 0;
}

uint64_t pfc_semihost_entropy(void)
{
    uint64_t ticks = 0;
    call_host(SYS_ELAPSED, &ticks);
    return (uint64_t)call_host(SYS_TIME, NULL) << 32 ^ ticks;
}

void pfc_semihost_exit(int status)
{
    uintptr_t block[] = {APPLICATION_EXIT, (uintptr_t)status};
    for (;;) call_host(SYS_EXIT_EXTENDED, block);
}
