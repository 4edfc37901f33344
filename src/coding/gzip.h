/* gzip files (RFC 1952). */
#ifndef PFC_CODING_GZIP_H
#define PFC_CODING_GZIP_H

#include "coding/deflate.h"

/* Puts one member with no name or time, without flushing. Beside what pfc_deflate takes, it borrows
 * room for the compressed bytes from `scratch`, and 1 KiB of stack. */
void pfc_gzip(pfc_sink *out, pfc_bytes plain, pfc_effort effort, pfc_arena *scratch);

#endif
