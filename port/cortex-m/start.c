#include "start.h"

#include "profcodec/port.h"
#include "semihost/semihost.h"

#include <stdlib.h>
#include <string.h>

typedef void handler(void);

/* From sections.ld. */
extern uint8_t pfc_data_image[], pfc_data_start[], pfc_data_end[], pfc_bss_start[], pfc_bss_end[];
extern uint8_t pfc_stack_guard[];
extern handler *const pfc_constructors[], *const pfc_constructors_end[];
extern handler *const pfc_destructors[], *const pfc_destructors_end[];
extern handler pfc_board_alarm_handler;

int main(int argc, char **argv);

enum { GUARD_PATTERN = 0xa5, STACKED_PC = 6 };

static void print(const char *text)
{
    pfc_port_console_write(NULL, (const uint8_t *)text, strlen(text));
}

static void print_hex(uint32_t value)
{
    char text[] = "0x00000000";
    for (int i = 9; value; i--, value >>= 4) text[i] = "0123456789abcdef"[value & 15];
    print(text);
}

__attribute__((used)) static void report_fault(const uint32_t *frame, uint32_t exception)
{
    print("fault: exception ");
    print_hex(exception);
    print(" at ");
    print_hex(frame[STACKED_PC]);
    print("\n");
    pfc_semihost_exit(1);
}

/* Bit 2 of the return value in LR tells which stack holds the exception's frame. */
__attribute__((naked)) static void fault(void)
{
    __asm__(".syntax unified\n"
            "mrs r0, msp\n"
            "mov r1, lr\n"
            "lsls r1, r1, #29\n"
            "bpl 1f\n"
            "mrs r0, psp\n"
            "1: mrs r1, ipsr\n"
            "bl report_fault");
}

#define FAULTS_UNLESS_DEFINED __attribute__((weak, alias("fault")))
FAULTS_UNLESS_DEFINED void SVC_Handler(void);
FAULTS_UNLESS_DEFINED void PendSV_Handler(void);
FAULTS_UNLESS_DEFINED void SysTick_Handler(void);
FAULTS_UNLESS_DEFINED void IRQ_Handler(void);

#define TIMES_4(x) x, x, x, x

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    handler *system[15], *external[32];
} vectors = {pfc_free_ram_end,
             {Reset_Handler, fault, TIMES_4(fault), TIMES_4(fault), SVC_Handler, fault, fault,
              PendSV_Handler, SysTick_Handler},
             {TIMES_4(IRQ_Handler), TIMES_4(IRQ_Handler), IRQ_Handler, IRQ_Handler,
              pfc_board_alarm_handler, IRQ_Handler, TIMES_4(IRQ_Handler),
              TIMES_4(TIMES_4(IRQ_Handler))}};

static void enable_fpu(void)
{
#ifdef __ARM_FP
    *(volatile uint32_t *)0xe000ed88 |= UINT32_C(0xf) << 20; /* CPACR: CP10 and CP11. */
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
}

static size_t distance(const void *start, const void *end)
{
    return (uintptr_t)end - (uintptr_t)start;
}

void Reset_Handler(void)
{
    static char *arguments[] = {"firmware", NULL};
    enable_fpu();
    memcpy(pfc_data_start, pfc_data_image, distance(pfc_data_start, pfc_data_end));
    memset(pfc_bss_start, 0, distance(pfc_bss_start, pfc_bss_end));
    memset(pfc_stack_guard, GUARD_PATTERN, distance(pfc_stack_guard, pfc_free_ram_start));
    size_t count = distance(pfc_constructors, pfc_constructors_end) / sizeof(handler *);
    for (size_t i = 0; i < count; i++) pfc_constructors[i]();
    exit(main(1, arguments));
}

void pfc_shut_down(int status)
{
    for (size_t i = 0; i < distance(pfc_stack_guard, pfc_free_ram_start); i++) {
        if (pfc_stack_guard[i] == GUARD_PATTERN) continue;
        print("fault: the stack overflowed into static data\n");
        pfc_semihost_exit(1);
    }
    size_t count = distance(pfc_destructors, pfc_destructors_end) / sizeof(handler *);
    while (count > 0) pfc_destructors[--count]();
    pfc_semihost_exit(status);
}
