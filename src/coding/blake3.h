/* The first 8 bytes of BLAKE3, little-endian: LLVM's ids for frames and call stacks. */
#ifndef PFC_CODING_BLAKE3_H
#define PFC_CODING_BLAKE3_H

#include "base/bytes.h"

/* A tree this high covers 1 MiB, which is 16 bytes for each frame of the deepest stack. */
enum { PFC_BLAKE3_LEVELS = 10 };

typedef struct pfc_blake3 {
    uint32_t size;
    uint32_t chain[8];
    uint8_t block[64];
    uint32_t subtrees[PFC_BLAKE3_LEVELS][8]; /* By height; the bits of the chunk count say which. */
} pfc_blake3;

void pfc_blake3_begin(pfc_blake3 *hasher);
/* At most 1 MiB in all. */
void pfc_blake3_add(pfc_blake3 *hasher, const uint8_t *data, size_t size);
uint64_t pfc_blake3_end(pfc_blake3 *hasher);

#endif
