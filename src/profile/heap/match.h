/* Stacks of ids in lexicographic order. Those with a common prefix are then neighbours, so a sorted
 * array serves both as an index and as a trie. */
#ifndef PFC_PROFILE_HEAP_MATCH_H
#define PFC_PROFILE_HEAP_MATCH_H

#include "profcodec/match.h"

static inline size_t pfc_common_depth(pfc_id_stack a, pfc_id_stack b)
{
    size_t depth = 0;
    while (depth < a.depth && depth < b.depth && a.ids[depth] == b.ids[depth]) depth++;
    return depth;
}

/* Negative, zero or positive; a prefix comes first. */
static inline int pfc_compare_stacks(pfc_id_stack a, pfc_id_stack b)
{
    size_t at = pfc_common_depth(a, b);
    if (at == a.depth || at == b.depth) return (at < a.depth) - (at < b.depth);
    return a.ids[at] < b.ids[at] ? -1 : 1;
}

/* Adds a site to `*work`, and fails with PFC_LIMIT once that is out of proportion to its file.
 * Stacks may share their frames, so a small file could ask for any amount. */
void pfc_match_charge(uint64_t *work, const pfc_memprof_site *site, pfc_error *err);

/* pfc_matcher_open for a record that has been found. */
PFC_MUST_USE pfc_status pfc_matcher_index(pfc_matcher *matcher, const pfc_memprof_record *record,
                                          const pfc_memprof_thresholds *thresholds,
                                          pfc_arena *arena, pfc_error *err);

/* All the contexts that have this leaf, with no call's rules applied to it. */
pfc_match pfc_contexts_at(const pfc_matcher *matcher, uint64_t leaf);

/* What ids are hashed from: a frame as files store it, less its inline flag. */
enum { PFC_FRAME_KEY_SIZE = 16 };

#endif
