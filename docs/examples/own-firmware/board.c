/* Start-up code and drivers, which know nothing of profiling. */
#include "board.h"

#include <stddef.h>
#include <string.h>

#define UART ((volatile uint32_t *)0x40004000)
#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define RESET_CONTROL (*(volatile uint32_t *)0xe000ed0c)
enum { UART_DATA, UART_STATE, UART_CONTROL, UART_FULL = 1, UART_TRANSMIT = 1 };
enum { SYSTICK_CONTROL, SYSTICK_RELOAD, SYSTICK_RUN = 7, CYCLES_A_MILLISECOND = 25000 };

extern char data_start[], data_end[], data_image[], bss_start[], bss_end[], heap_start[],
    heap_end[];
extern void (*const constructors_start[])(void), (*const constructors_end[])(void);
int main(void);

static volatile uint32_t ticks;

void uart_put(uint8_t byte)
{
    while (UART[UART_STATE] & UART_FULL) continue;
    UART[UART_DATA] = byte;
}

uint32_t milliseconds(void)
{
    return ticks;
}

void *_sbrk(ptrdiff_t size)
{
    static char *top = heap_start;
    if (size > heap_end - top) return (void *)-1;
    top += size;
    return top - size;
}

static void tick(void)
{
    ticks++;
}

/* With -no-reboot, a reset ends QEMU. */
static void stop(void)
{
    RESET_CONTROL = 0x05fa0004;
    for (;;) continue;
}

void reset(void)
{
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    UART[UART_CONTROL] = UART_TRANSMIT;
    SYSTICK[SYSTICK_RELOAD] = CYCLES_A_MILLISECOND - 1;
    SYSTICK[SYSTICK_CONTROL] = SYSTICK_RUN;
    for (void (*const *next)(void) = constructors_start; next < constructors_end; next++) (*next)();
    main();
    stop();
}

/* The linker script puts the stack's top before these. */
__attribute__((section(".vectors"), used)) static void (*const vectors[15])(void) = {
    reset, stop, stop, [14] = tick};
