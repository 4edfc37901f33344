/* The names of raw profiles, by hash. Each object file adds one block of names to a program, so
 * programs that share code share blocks; a cache inflates and hashes each block once. What a
 * look-up finds never depends on what was cached before. */
#ifndef PFC_FORMAT_INSTR_NAME_CACHE_H
#define PFC_FORMAT_INSTR_NAME_CACHE_H

#include "base/set.h"
#include "format/names.h"

typedef struct pfc_name_cache {
    pfc_arena *arena;
    pfc_set blocks, names;
    pfc_array texts, hashes; /* Of the block being added. */
    uint64_t round;
    uint32_t next;
    size_t size; /* About how much of the arena it has taken. */
} pfc_name_cache;

pfc_name_cache pfc_name_cache_in(pfc_arena *arena);

/* Makes the blocks that are left in `in` the ones that look-ups see, and adds them to `sizes`.
 * `expected` is a guess at the number of names. */
void pfc_name_cache_select(pfc_name_cache *cache, pfc_cursor in, size_t expected,
                           pfc_name_sizes *sizes);

/* The name, which lives in the cache's arena, or an empty view. */
pfc_bytes pfc_name_cache_find(pfc_name_cache *cache, uint64_t hash);

#endif
