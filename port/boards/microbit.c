/* The BBC micro:bit, whose nRF51822 is a Cortex-M0. */
#include "board.h"

#define UART0 ((volatile uint32_t *)0x40002000)
enum {
    START_TX = 0x008 / 4,
    TX_READY = 0x11c / 4,
    ENABLE = 0x500 / 4,
    TX_PIN = 0x50c / 4,
    TX_DATA = 0x51c / 4,
    BAUD_RATE = 0x524 / 4
};
enum { ENABLED = 4, USB_BRIDGE_PIN = 24, BAUD_115200 = 0x01d7e000 };

#define TIMER0 ((volatile uint32_t *)0x40008000)
enum {
    START_TIMER = 0x000 / 4,
    CAPTURE = 0x040 / 4,
    COMPARED = 0x140 / 4,
    SHORTCUTS = 0x200 / 4,
    ENABLE_INTERRUPTS = 0x304 / 4,
    BIT_MODE = 0x508 / 4,
    PRESCALER = 0x510 / 4,
    CAPTURED = 0x540 / 4
};
enum { BITS_32 = 3, DIVIDE_BY_16 = 4 };

const uint32_t pfc_board_clock_hz = 16000000;

uint32_t pfc_board_ticks(void)
{
    if (TIMER0[BIT_MODE] != BITS_32) {
        TIMER0[BIT_MODE] = BITS_32;
        TIMER0[PRESCALER] = 0;
        TIMER0[START_TIMER] = 1;
    }
    TIMER0[CAPTURE] = 1;
    return TIMER0[CAPTURED];
}

/* QEMU gives these timers 32 bits. On silicon only timer 0 has more than 16. */
#define TIMER1 ((volatile uint32_t *)0x40009000)
#define TIMER2 ((volatile uint32_t *)0x4000a000)

void pfc_board_start_microseconds(void)
{
    TIMER1[BIT_MODE] = BITS_32;
    TIMER1[PRESCALER] = DIVIDE_BY_16;
    TIMER1[START_TIMER] = 1;
}

uint32_t pfc_board_microseconds(void)
{
    TIMER1[CAPTURE] = 1;
    return TIMER1[CAPTURED];
}

void pfc_board_start_alarm(uint32_t seconds)
{
    enum { COMPARE = CAPTURED, CLEAR_ON_COMPARE = 1, INTERRUPT_ON_COMPARE = 1 << 16 };
    TIMER2[BIT_MODE] = BITS_32;
    TIMER2[PRESCALER] = DIVIDE_BY_16;
    TIMER2[COMPARE] = seconds * 1000000;
    TIMER2[SHORTCUTS] = CLEAR_ON_COMPARE;
    TIMER2[ENABLE_INTERRUPTS] = INTERRUPT_ON_COMPARE;
    TIMER2[START_TIMER] = 1;
}

void pfc_board_clear_alarm(void)
{
    TIMER2[COMPARED] = 0;
}

bool pfc_board_uart_write(void *context, const uint8_t *data, size_t size)
{
    static bool is_started;
    (void)context;
    if (!is_started) {
        UART0[TX_PIN] = USB_BRIDGE_PIN;
        UART0[BAUD_RATE] = BAUD_115200;
        UART0[ENABLE] = ENABLED;
        UART0[START_TX] = 1;
        is_started = true;
    }
    for (size_t i = 0; i < size; i++) {
        UART0[TX_READY] = 0;
        UART0[TX_DATA] = data[i];
        while (!UART0[TX_READY]) continue;
    }
    return true;
}
