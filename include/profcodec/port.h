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

#ifdef __cplusplus
}
#endif
#endif
