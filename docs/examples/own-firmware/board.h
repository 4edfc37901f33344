/* Arm's MPS2 with a Cortex-M3, as QEMU has it. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

extern char stack_top[];

void uart_put(uint8_t byte);
uint32_t milliseconds(void);

#endif
