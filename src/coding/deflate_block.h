/* The second half of deflate: gathers literals and matches, and writes them as a stored, fixed or
 * dynamic block, whichever zlib would choose. */
#ifndef PFC_CODING_DEFLATE_BLOCK_H
#define PFC_CODING_DEFLATE_BLOCK_H

#include "base/arena.h"
#include "base/sink.h"

typedef struct pfc_block_writer pfc_block_writer;

/* A writer for a stream of `plain_size` bytes, or NULL. */
pfc_block_writer *pfc_block_writer_new(pfc_sink *out, size_t plain_size, pfc_arena *arena);

/* Each returns whether the block is now full. */
bool pfc_block_add_literal(pfc_block_writer *block, uint8_t byte);
bool pfc_block_add_match(pfc_block_writer *block, uint32_t length, uint32_t distance);

/* Writes the block and starts another. `plain` is what it stands for; without data, it is never
 * stored. The last block ends on a whole byte. */
void pfc_block_write(pfc_block_writer *block, pfc_bytes plain, bool last);

#endif
