/* What a platform gives to programs. The library never calls these: pass them to it as arguments.
 * The folders of port/ implement them. */
#ifndef PROFCODEC_PORT_H
#define PROFCODEC_PORT_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A pfc_write_fn for the console. `context` is unused. */
bool pfc_port_console_write(void *context, const uint8_t *data, size_t size);

/* A seed that differs from run to run. It is no secret. */
uint64_t pfc_port_seed(void);

/* ---- On devices only ---- */

/* Masks every interrupt that may record, and returns the state to restore. Pairs may nest. The
 * recorders' hooks in port/clang-abi call these; an RTOS may define its own. */
uint32_t pfc_port_mask_interrupts(void);
void pfc_port_restore_interrupts(uint32_t mask);

/* The program's GNU build id, which is empty unless it was linked with --build-id. */
extern const pfc_bytes pfc_port_build_id;

#ifdef __cplusplus
}
#endif
#endif
