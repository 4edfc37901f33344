/* Blocks of value data, which raw and indexed profiles lay out alike. A block is its size and its
 * number of kinds. Each kind is its id, its number of sites, a byte for the size of each, padding,
 * and the pairs. A record's `values` is such a block, little-endian and known to be sound. */
#ifndef PFC_FORMAT_INSTR_VALUES_H
#define PFC_FORMAT_INSTR_VALUES_H

#include "base/arena.h"
#include "base/cursor.h"
#include "profcodec/instr.h"

enum {
    PFC_VALUE_HEAD_SIZE = 8, /* Of a block, and of a kind. */
    PFC_VALUE_PAIR_SIZE = 16,
    PFC_MOST_SITE_VALUES = 255
};

typedef struct pfc_value_block {
    pfc_bytes bytes;
    pfc_value_sites sites[PFC_VALUE_KINDS];
    size_t pairs[PFC_VALUE_KINDS];
} pfc_value_block;

/* Reads and checks a block in the cursor's byte order. */
bool pfc_read_value_block(pfc_cursor *in, pfc_value_block *block);

/* The block of a record, which is empty if `values` is NULL. */
pfc_value_block pfc_value_block_at(const uint8_t *values);

static inline bool pfc_block_has_pairs(const pfc_value_block *block)
{
    return block->pairs[0] || block->pairs[1] || block->pairs[2];
}

typedef uint64_t pfc_value_map_fn(const void *context, pfc_value_kind kind, uint64_t value);

/* A little-endian copy with each value passed through `map`, or NULL if the arena is full. */
const uint8_t *pfc_copy_value_block(const pfc_value_block *block, bool big_endian,
                                    pfc_value_map_fn *map, const void *context, pfc_arena *arena);

typedef struct pfc_site_span {
    uint32_t first, count;
} pfc_site_span;

/* A function's values, not yet in a block. */
typedef struct pfc_value_lists {
    const pfc_value *pairs;
    uint32_t sites[PFC_VALUE_KINDS];
    const pfc_site_span *spans[PFC_VALUE_KINDS]; /* Into `pairs`, one a site. */
} pfc_value_lists;

/* A block with the first PFC_MOST_SITE_VALUES of each site, or NULL if it does not fit. */
const uint8_t *pfc_make_value_block(const pfc_value_lists *lists, pfc_arena *arena);

#endif
