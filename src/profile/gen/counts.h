/* How often each range or branch ran in each calling context. With a budget, the counts take turns
 * in its two halves: folding copies them to the other, and shortens the cold contexts on the way.
 */
#ifndef PFC_PROFILE_GEN_COUNTS_H
#define PFC_PROFILE_GEN_COUNTS_H

#include "base/paths.h"

/* A trail is an array of these: the last path that was looked up, so that the next needs no look-up
 * for the labels that it shares. */
typedef struct gen_step {
    uint32_t label, path;
} gen_step;

PFC_MUST_USE static inline bool pfc_trail_reserve(pfc_array *trail, pfc_arena *arena, size_t count)
{
    return count <= trail->capacity || pfc_array_reserve(trail, arena, 2 * count);
}

/* How many of the first labels are on the trail. */
static inline uint32_t pfc_trail_match(const pfc_array *trail, const uint32_t *labels, size_t count)
{
    const gen_step *steps = trail->items;
    uint32_t at = 0, end = count < trail->count ? (uint32_t)count : trail->count;
    while (at < end && steps[at].label == labels[at]) at++;
    return at;
}

/* Appends a path's labels, root first, to an array of uint32_t. */
PFC_MUST_USE bool pfc_path_labels(const pfc_set *paths, uint32_t path, pfc_array *labels,
                                  pfc_arena *arena);

/* By line, callers are frames and the leaf is a name. By probe, they are the sites of calls, and
 * the leaf follows from each address. Without contexts there is one, with no callers and no leaf.
 */
typedef struct gen_context {
    uint32_t callers, leaf; /* The key. `leaf` may be PFC_NONE. */
    uint64_t total;         /* Of its ranges. */
    uint64_t folded;        /* The part of `total` that came from longer contexts. */
    bool is_inlined;
} gen_context;

typedef struct gen_counter {
    uint32_t context, edge; /* The key. */
    uint64_t count;
} gen_counter;

typedef struct gen_tables {
    pfc_arena *arena;
    pfc_set paths, contexts, counters;
} gen_tables;

typedef struct gen_counts {
    gen_tables tables;
    pfc_arena *arena; /* For the next two. */
    pfc_array trail, labels;
    pfc_arena halves[2]; /* Empty without a budget. */
    uint64_t unknown;    /* The part of the totals that lay in code without probes or lines. */
    uint32_t cold_depth; /* The callers that folding leaves to a context. */
} gen_counts;

/* Takes a third of what is left in a fixed arena as the budget. `counts` must not move afterwards.
 */
void pfc_counts_init(gen_counts *counts, pfc_arena *arena);
void pfc_counts_clear(gen_counts *counts);

static inline gen_context *pfc_context_at(const gen_counts *counts, uint32_t id)
{
    return &PFC_ITEMS(counts->tables.contexts.array, gen_context)[id];
}

static inline const gen_counter *pfc_counter_at(const gen_counts *counts, uint32_t id)
{
    return &PFC_ITEMS(counts->tables.counters.array, gen_counter)[id];
}

/* When these fail, returning PFC_NONE or false, fold and try again. */
uint32_t pfc_counts_context(gen_counts *counts, const uint32_t *callers, size_t count,
                            uint32_t leaf);
PFC_MUST_USE bool pfc_counts_add(gen_counts *counts, uint32_t context, uint32_t edge,
                                 uint64_t count);

/* Changes the ids of all contexts. Returns false, changing nothing, if there is no budget or little
 * would be gained. */
PFC_MUST_USE bool pfc_counts_fold(gen_counts *counts);

/* The counters of context `c` are `counters[starts[c]]` up to `counters[starts[c + 1]]`. */
typedef struct gen_groups {
    uint32_t *starts, *counters;
} gen_groups;

PFC_MUST_USE bool pfc_counts_group(const gen_counts *counts, gen_groups *groups, pfc_arena *arena);

#endif
