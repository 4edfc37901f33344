/* Compression to zlib streams. The bytes are those of zlib's compress2() at the same level, so that
 * files that hold them can equal LLVM's. */
#ifndef PFC_CODING_DEFLATE_H
#define PFC_CODING_DEFLATE_H

#include "base/arena.h"
#include "base/sink.h"

typedef enum pfc_effort {
    PFC_EFFORT_FAST,    /* Level 4. */
    PFC_EFFORT_DEFAULT, /* Level 6. */
    PFC_EFFORT_BEST     /* Level 9, which LLVM uses in profiles. */
} pfc_effort;

/* Puts one stream, without flushing. It borrows 140 to 464 KiB from `scratch`, and fails the sink
 * with PFC_NO_SPACE if they are not there, or with PFC_LIMIT for 4 GiB of input or more. */
void pfc_deflate(pfc_sink *out, pfc_bytes plain, pfc_effort effort, pfc_arena *scratch);

/* The same into new memory from `arena`, for formats that give the size first. It reserves a
 * quarter more than `plain` and touches only what it needs. Returns an empty view on failure. */
pfc_bytes pfc_deflate_new(pfc_bytes plain, pfc_effort effort, pfc_arena *arena);

#endif
