#include "base/paths.h"

extern inline const pfc_path *pfc_path_at(const pfc_set *paths, uint32_t id);
extern inline uint32_t pfc_path_depth(const pfc_set *paths, uint32_t id);

/* Most paths are added right after their parents. Those are found there, and are kept out of the
 * index, where each would cost a cache miss. */
static bool is_indexed(const void *path, uint32_t item)
{
    return ((const pfc_path *)path)->parent != item;
}

/* Returns PFC_ROOT if the index has to answer. */
static uint32_t extend_in_place(pfc_set *paths, pfc_arena *arena, uint32_t parent, uint32_t label)
{
    pfc_array *array = &paths->array;
    if (parent < array->count) {
        const pfc_path *next = pfc_path_at(paths, parent + 1);
        if (next->parent == parent && next->label == label) return parent + 1;
    }
    bool has_room =
        array->count < array->capacity ||
        pfc_set_reserve_for_some(paths, arena, 2 * (size_t)array->count + 4, is_indexed);
    if (parent < array->count) return PFC_ROOT;
    if (!has_room) return PFC_NONE;
    pfc_path *added = pfc_array_at(array, parent);
    *added = (pfc_path){parent, label, pfc_path_depth(paths, parent) + 1};
    return ++array->count;
}

uint32_t pfc_path_extend(pfc_set *paths, pfc_arena *arena, uint32_t parent, uint32_t label)
{
    if (parent == PFC_NONE || label == PFC_NONE) return PFC_NONE;
    uint32_t id = PFC_FOR_SPEED ? extend_in_place(paths, arena, parent, label) : PFC_ROOT;
    if (id != PFC_ROOT) return id;
    const uint32_t key[] = {parent, label};
    uint32_t item = pfc_set_intern(paths, arena, key);
    if (item == PFC_NONE) return PFC_NONE;
    PFC_ITEMS(paths->array, pfc_path)[item].depth = pfc_path_depth(paths, parent) + 1;
    return item + 1;
}
