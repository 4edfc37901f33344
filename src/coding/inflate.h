/* Decompression of zlib streams whose plain size is known. */
#ifndef PFC_CODING_INFLATE_H
#define PFC_CODING_INFLATE_H

#include "base/arena.h"
#include "base/cursor.h"

/* Fills `plain` from `stream`, which must hold exactly `size` bytes and a matching checksum; what
 * follows that is ignored. `in` is only where a failure goes: its status comes back, placed at the
 * stream if that lies in the cursor's file. Borrows 7 KiB from `scratch`. */
PFC_MUST_USE pfc_status pfc_inflate(const pfc_cursor *in, pfc_bytes stream, uint8_t *plain,
                                    size_t size, pfc_arena *scratch);

/* Readers refuse what grows to over 32 MiB and also over 256 times its size, so that a small file
 * cannot claim much memory. Writers must store such data as it is. */
static inline bool pfc_grows_too_far(uint64_t compressed_size, uint64_t size)
{
    return size > 32 << 20 && size > compressed_size * 256;
}

/* The same into new memory from `arena`. A `size` that no stream so short can reach is refused
 * before anything is allocated, as is one that grows too far. Returns an empty view on
 * failure. */
pfc_bytes pfc_inflate_new(const pfc_cursor *in, pfc_bytes stream, uint64_t size, pfc_arena *arena);

#endif
