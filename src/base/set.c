#include "base/set.h"

/* Open addressing, at most two thirds full. A slot is 0, or holds id + 1 under `slot_mask` and the
 * hash's upper bits above it, which settle most comparisons without a visit to the item. */

static uint32_t hash_key(const pfc_set *set, const uint8_t *key)
{
    /* Seeded by an address, so that a file cannot be made to collide in advance. */
    uint32_t hash = (uint32_t)(uintptr_t)set->slots;
    for (uint32_t at = 0; at < set->key_size; at += 4) {
        hash = (hash ^ pfc_load_u32(key + at)) * 0x9e3779b1;
        hash ^= hash >> 15;
    }
    hash *= 0x9e3779b1;
    return hash ^ hash >> 15;
}

static inline bool is_same_key(const pfc_set *set, const uint8_t *a, const uint8_t *b)
{
    if (!PFC_FOR_SPEED) return memcmp(a, b, set->key_size) == 0;
    /* A key has just been stored word by word, and a wider load would have to wait for that. */
    for (uint32_t at = 0; at < set->key_size; at += 4)
        if (pfc_load_u32(a + at) != pfc_load_u32(b + at)) return false;
    return true;
}

/* The slot that holds `key`, or else the empty one where it belongs. `*tag` gets its upper bits. */
PFC_APART static inline uint32_t *find_slot(const pfc_set *set, const void *key, uint32_t *tag)
{
    uint32_t mask = set->slot_mask, at = hash_key(set, key);
    *tag = at & ~mask;
    for (;; at++) {
        uint32_t *slot = &set->slots[at & mask];
        if (*slot == 0) return slot;
        if ((*slot & ~mask) == *tag &&
            is_same_key(set, pfc_array_at(&set->array, (*slot & mask) - 1), key))
            return slot;
    }
}

__attribute__((always_inline)) static inline bool
reserve(pfc_set *set, pfc_arena *arena, size_t capacity, pfc_set_filter *is_indexed)
{
    uint32_t old_capacity = set->array.capacity, slot_count = 2;
    if (capacity <= old_capacity) return true;
    if (!pfc_array_reserve(&set->array, arena, capacity)) return false;
    while (slot_count <= capacity + capacity / 2) slot_count *= 2;
    uint32_t *slots = PFC_NEW(arena, uint32_t, slot_count);
    if (!slots) {
        set->array.capacity = old_capacity; /* All that the old index can serve. */
        return false;
    }
    if (set->slots) pfc_discard(arena, set->slots, ((size_t)set->slot_mask + 1) * sizeof *slots);
    set->slots = slots;
    set->slot_mask = slot_count - 1;
    for (uint32_t id = 0; id < set->array.count; id++) {
        const void *item = pfc_array_at(&set->array, id);
        if (is_indexed && !is_indexed(item, id)) continue;
        uint32_t tag, *slot = find_slot(set, item, &tag);
        *slot = tag | (id + 1);
    }
    return true;
}

PFC_APART bool pfc_set_reserve(pfc_set *set, pfc_arena *arena, size_t capacity)
{
    return reserve(set, arena, capacity, NULL);
}

bool pfc_set_reserve_for_some(pfc_set *set, pfc_arena *arena, size_t capacity,
                              pfc_set_filter *is_indexed)
{
    return reserve(set, arena, capacity, is_indexed);
}

PFC_APART uint32_t pfc_set_find(const pfc_set *set, const void *key)
{
    uint32_t tag;
    return set->slots ? (*find_slot(set, key, &tag) & set->slot_mask) - 1 : PFC_NONE;
}

uint32_t pfc_set_intern(pfc_set *set, pfc_arena *arena, const void *key)
{
    pfc_array *array = &set->array;
    if (array->count == array->capacity) {
        uint32_t id = pfc_set_find(set, key);
        if (id != PFC_NONE || !pfc_set_reserve(set, arena, 2 * (size_t)array->count + 4)) return id;
    }
    uint32_t tag, *slot = find_slot(set, key, &tag);
    if (*slot == 0) {
        void *item = pfc_array_at(array, array->count++);
        memcpy(memset(item, 0, array->item_size), key, set->key_size);
        *slot = tag | array->count;
    }
    return (*slot & set->slot_mask) - 1;
}

void pfc_set_fetch(const pfc_set *set, const void *key)
{
    if (PFC_FOR_SPEED && set->slots) PFC_PREFETCH(&set->slots[hash_key(set, key) & set->slot_mask]);
}

void pfc_set_fetch_item(const pfc_set *set, const void *key)
{
    if (!PFC_FOR_SPEED || !set->slots) return;
    uint32_t mask = set->slot_mask, at = hash_key(set, key), tag = at & ~mask;
    while (set->slots[at & mask] && (set->slots[at & mask] & ~mask) != tag) at++;
    uint32_t slot = set->slots[at & mask];
    if (slot) PFC_PREFETCH(pfc_array_at(&set->array, (slot & mask) - 1));
}
