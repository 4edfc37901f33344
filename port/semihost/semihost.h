/* Semihosting on Arm and RISC-V: files and the console of the debugger's or emulator's host.
 * With no debugger attached, every call faults. */
#ifndef PFC_PORT_SEMIHOST_H
#define PFC_PORT_SEMIHOST_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pfc_semihost_file {
    uintptr_t handle;
} pfc_semihost_file;

/* The path of the host's standard output. */
#define PFC_SEMIHOST_CONSOLE ":tt"

/* Creates or empties a binary file on the host. */
PFC_MUST_USE bool pfc_semihost_create(pfc_semihost_file *file, const char *path);

/* A pfc_write_fn whose context is a pfc_semihost_file. Each call stops the processor, so give the
 * sink a buffer. */
bool pfc_semihost_write(void *file, const uint8_t *data, size_t size);

bool pfc_semihost_close(pfc_semihost_file *file);

/* The host's time of day, mixed with its finest timer. */
uint64_t pfc_semihost_entropy(void);

/* Ends the emulator with this exit status. */
__attribute__((noreturn)) void pfc_semihost_exit(int status);

#ifdef __cplusplus
}
#endif
#endif
