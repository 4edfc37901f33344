/* Arm's MPS2 with the AN385 (Cortex-M3) or AN386 (Cortex-M4F) image. */
#include "board.h"

typedef struct cmsdk_uart {
    uint32_t data, state, control, interrupts, baud_divider;
} cmsdk_uart;

typedef struct cmsdk_timer {
    uint32_t control, value, reload;
} cmsdk_timer;

#define TIMER0 ((volatile cmsdk_timer *)0x40000000)
#define UART0 ((volatile cmsdk_uart *)0x40004000)
enum { CLOCK_HZ = 25000000, STATE_TX_FULL = 1, CONTROL_TX_ENABLE = 1, TIMER_ENABLE = 1 };

const uint32_t pfc_board_clock_hz = CLOCK_HZ;

uint32_t pfc_board_ticks(void)
{
    if (!(TIMER0->control & TIMER_ENABLE)) {
        TIMER0->reload = UINT32_MAX;
        TIMER0->value = UINT32_MAX;
        TIMER0->control = TIMER_ENABLE;
    }
    return ~TIMER0->value;
}

/* The FPGA's counter steps once in every PRESCALE + 1 ticks. */
#define FPGA_IO ((volatile uint32_t *)0x40028000)
enum { COUNTER = 0x18 / 4, PRESCALE = 0x1c / 4 };

void pfc_board_start_microseconds(void)
{
    FPGA_IO[PRESCALE] = CLOCK_HZ / 1000000 - 1;
}

uint32_t pfc_board_microseconds(void)
{
    return FPGA_IO[COUNTER];
}

#define DUAL_TIMER ((volatile uint32_t *)0x40002000)
enum { LOAD = 0x0 / 4, CONTROL = 0x8 / 4, CLEAR_INTERRUPT = 0xc / 4 };

void pfc_board_start_alarm(uint32_t seconds)
{
    enum { BITS_32 = 0x02, DIVIDE_BY_256 = 0x08, INTERRUPT = 0x20, PERIODIC = 0x40, ENABLE = 0x80 };
    DUAL_TIMER[CONTROL] = BITS_32 | DIVIDE_BY_256 | INTERRUPT | PERIODIC;
    DUAL_TIMER[LOAD] = seconds * (CLOCK_HZ / 256);
    DUAL_TIMER[CONTROL] |= ENABLE;
}

void pfc_board_clear_alarm(void)
{
    DUAL_TIMER[CLEAR_INTERRUPT] = 1;
}

bool pfc_board_uart_write(void *context, const uint8_t *data, size_t size)
{
    (void)context;
    if (!(UART0->control & CONTROL_TX_ENABLE)) {
        UART0->baud_divider = CLOCK_HZ / 115200;
        UART0->control |= CONTROL_TX_ENABLE;
    }
    for (size_t i = 0; i < size; i++) {
        UART0->data = data[i];
        while (UART0->state & STATE_TX_FULL) continue;
    }
    return true;
}
