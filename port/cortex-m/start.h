/* What the start-up code and sections.ld give to a program on an emulated board. Firmware with its
 * own start-up code needs none of this. */
#ifndef PFC_PORT_START_H
#define PFC_PORT_START_H

#include <stdint.h>

/* The RAM that static data leaves. The heap grows up from its start, and the main stack down from
 * its end. */
extern uint8_t pfc_free_ram_start[], pfc_free_ram_end[];

/* All the code, and where that from archives starts, after the program's own. */
extern const uint8_t pfc_code_start[], pfc_library_start[], pfc_code_end[];

/* Sets up memory, runs the constructors, `main` and the destructors, and ends the emulator with
 * `main`'s result. */
_Noreturn void Reset_Handler(void);

/* Where `exit` leads: runs the destructors and ends the emulator. It fails if the stack has
 * overflowed. */
_Noreturn void pfc_shut_down(int status);

/* A program may define these, under their CMSIS names. Any other exception is a fault, which prints
 * its number and address and ends the emulator with status 1. */
void SVC_Handler(void);
void PendSV_Handler(void);
void SysTick_Handler(void);
/* Every external interrupt, but for the board's alarm if that is in use; IPSR tells which. */
void IRQ_Handler(void);

#endif
