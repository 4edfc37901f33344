/* What the modes of `make firmware` share. */
#ifndef PFC_PORT_FIRMWARE_H
#define PFC_PORT_FIRMWARE_H

#include "profcodec/base.h"

/* QEMU's -icount shift=6. */
enum { FIRMWARE_INSTRUCTIONS_PER_SECOND = 1000000000 / 64 };

/* The board's UART, which ends up in console.log. */
extern pfc_sink firmware_console;

/* A mode may set this. An interrupt then calls it before the board's microseconds wrap. */
extern void (*firmware_on_alarm)(void);

/* These run before and after the program's own constructors and destructors, also if it calls
 * `exit`, and outside the count of instructions. */
#define FIRMWARE_AT_START __attribute__((constructor(102)))
#define FIRMWARE_AT_EXIT __attribute__((destructor(102)))

#endif
