/* LLVM's name blocks: the plain size and the compressed size as ULEB128, then a zlib stream, or the
 * plain bytes if the second size is 0. The plain text is names joined by byte 1. */
#ifndef PFC_FORMAT_NAMES_H
#define PFC_FORMAT_NAMES_H

#include "base/arena.h"
#include "base/cursor.h"
#include "base/sink.h"

enum { PFC_NAME_SEPARATOR = 1 };

/* Different names do not compress to under a byte each. Equal ones do, to a 500th of that. */
enum { PFC_MOST_NAMES_A_BYTE = 4 };

/* Reads one block and the zeros after it, and returns its plain text: a view of the file, or new
 * memory from `arena` if the block is compressed. Returns an empty view on failure. */
pfc_bytes pfc_read_name_block(pfc_cursor *in, pfc_arena *arena);

/* The sizes of a file's blocks so far. Start with zeros. */
typedef struct pfc_name_sizes {
    uint64_t stored, plain;
} pfc_name_sizes;

/* Steps over one block and the zeros after it, and returns the block as it is stored. Fails if the
 * blocks together would grow further than one may. */
pfc_bytes pfc_skip_name_block(pfc_cursor *in, pfc_name_sizes *sizes);

/* The names of all the blocks that are left in a cursor. */
typedef struct pfc_names {
    pfc_cursor in;
    pfc_arena *arena;
    pfc_bytes text;   /* What is left of the present block. */
    uint64_t allowed; /* How many more names there may be. */
} pfc_names;

static inline pfc_names pfc_names_in(pfc_cursor in, pfc_arena *arena)
{
    return (pfc_names){in, arena, {NULL, 0}, (uint64_t)pfc_left(&in) * PFC_MOST_NAMES_A_BYTE};
}

/* Gives the next name that is not empty. It lives as long as both the file and the arena. Returns
 * false at the end or after a failure, which the cursor's error holds. */
bool pfc_names_next(pfc_names *names, pfc_bytes *name);

/* Puts a block for `text`, the joined names. `compressed` is empty, or
 * pfc_deflate_new(text, PFC_EFFORT_BEST, ...) for the bytes that LLVM writes. A stream that readers
 * would refuse for growing too far is passed over for the text. */
void pfc_put_name_block(pfc_sink *out, pfc_bytes text, pfc_bytes compressed);

#endif
