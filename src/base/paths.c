#include "base/paths.h"

extern inline const pfc_path *pfc_path_at(const pfc_set *paths, uint32_t id);
extern inline uint32_t pfc_path_depth(const pfc_set *paths, uint32_t id);

uint32_t pfc_path_extend(pfc_set *paths, pfc_arena *arena, uint32_t parent, uint32_t label)
{
    if (parent == PFC_NONE || label == PFC_NONE) return PFC_NONE;
    const uint32_t key[] = {parent, label};
    uint32_t item = pfc_set_intern(paths, arena, key);
    if (item == PFC_NONE) return PFC_NONE;
    PFC_ITEMS(paths->array, pfc_path)[item].depth = pfc_path_depth(paths, parent) + 1;
    return item + 1;
}
