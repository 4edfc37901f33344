/* What each board's file provides. */
#ifndef PFC_PORT_BOARD_H
#define PFC_PORT_BOARD_H

#include "profcodec/base.h"

/* The core clock, which SysTick counts. */
extern const uint32_t pfc_board_clock_hz;

/* Ticks of that clock since the first call, modulo 2^32. It uses the board's timer 0. */
uint32_t pfc_board_ticks(void);

/* A clock that is cheap to read and wraps only after 71 minutes. It uses another timer. */
void pfc_board_start_microseconds(void);
uint32_t pfc_board_microseconds(void);

/* Has a third timer raise interrupt 10 at this interval, of up to an hour. The caller defines its
 * handler, which must clear it. */
enum { PFC_BOARD_ALARM_INTERRUPT = 10 };
void pfc_board_start_alarm(uint32_t seconds);
void pfc_board_clear_alarm(void);
void pfc_board_alarm_handler(void);

/* A pfc_write_fn for the console's UART, at 115200 baud. It sets the UART up on first use and waits
 * for each byte. `context` is unused. */
bool pfc_board_uart_write(void *context, const uint8_t *data, size_t size);

#endif
