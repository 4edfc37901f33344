/* Paths from a root, interned as (parent, label): call stacks and calling contexts. Equal paths
 * have equal ids, and a parent's id is below its children's, so a bottom-up pass is a reverse loop.
 */
#ifndef PFC_BASE_PATHS_H
#define PFC_BASE_PATHS_H

#include "base/set.h"

/* Only pfc_path_extend may search or add to a set of paths. */

/* The empty path. Path `id` is item `id - 1` of the set, so ids run from 0 to the set's count. */
#define PFC_ROOT 0u

typedef struct pfc_path {
    uint32_t parent, label;
    uint32_t depth; /* The number of labels. */
} pfc_path;

#define PFC_PATHS PFC_SET_OF(pfc_path, offsetof(pfc_path, depth))

/* `id` is not PFC_ROOT. */
inline const pfc_path *pfc_path_at(const pfc_set *paths, uint32_t id)
{
    return &PFC_ITEMS(paths->array, pfc_path)[id - 1];
}

inline uint32_t pfc_path_depth(const pfc_set *paths, uint32_t id)
{
    return id == PFC_ROOT ? 0 : pfc_path_at(paths, id)->depth;
}

/* The path `parent` followed by `label`. Returns PFC_NONE if the arena is full or either argument
 * is PFC_NONE, so a chain of calls needs one check. */
PFC_MUST_USE uint32_t pfc_path_extend(pfc_set *paths, pfc_arena *arena, uint32_t parent,
                                      uint32_t label);

#endif
