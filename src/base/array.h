/* Arrays that grow in an arena. Items move when they do, so hold 32-bit ids, not pointers. */
#ifndef PFC_BASE_ARRAY_H
#define PFC_BASE_ARRAY_H

#include "base/arena.h"

/* No item, or no room for one. */
#define PFC_NONE UINT32_MAX

#define PFC_ARRAY_OF(type) ((pfc_array){NULL, 0, 0, sizeof(type)})
#define PFC_ITEMS(array, type) ((type *)(array).items)

inline void *pfc_array_at(const pfc_array *array, uint32_t id)
{
    return (uint8_t *)array->items + (size_t)id * array->item_size;
}

/* Makes room for exactly `capacity` items in all, if there is less. At most 2^30 fit. On failure
 * the array is unchanged. */
PFC_MUST_USE bool pfc_array_reserve(pfc_array *array, pfc_arena *arena, size_t capacity);

/* Appends `count` zeroed items, at least one, and returns the first, or NULL. */
PFC_MUST_USE void *pfc_array_extend(pfc_array *array, pfc_arena *arena, size_t count);

/* Appends one item for the caller to fill in whole, or returns NULL. */
PFC_MUST_USE inline void *pfc_array_push(pfc_array *array, pfc_arena *arena)
{
    if (array->count == array->capacity) return pfc_array_extend(array, arena, 1);
    return pfc_array_at(array, array->count++);
}

#endif
