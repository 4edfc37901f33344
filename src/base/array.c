#include "base/array.h"

#define MAX_ITEMS ((size_t)1 << 30)

extern inline void *pfc_array_at(const pfc_array *array, uint32_t id);
extern inline void *pfc_array_push(pfc_array *array, pfc_arena *arena);

bool pfc_array_reserve(pfc_array *array, pfc_arena *arena, size_t capacity)
{
    if (capacity <= array->capacity) return true;
    void *items = capacity > MAX_ITEMS ? NULL : pfc_alloc_raw(arena, capacity, array->item_size);
    if (!items) return false;
    if (array->items) {
        memcpy(items, array->items, (size_t)array->count * array->item_size);
        pfc_discard(arena, array->items, (size_t)array->capacity * array->item_size);
    }
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

void *pfc_array_extend(pfc_array *array, pfc_arena *arena, size_t count)
{
    if (count > array->capacity - array->count &&
        (count > MAX_ITEMS || !pfc_array_reserve(array, arena, 2 * (size_t)array->count + count)))
        return NULL;
    void *first = pfc_array_at(array, array->count);
    array->count += (uint32_t)count;
    return memset(first, 0, count * array->item_size);
}
