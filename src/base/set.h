/* An array with a hash index. Each item begins with its key, a multiple of 4 bytes without padding,
 * and may go on with anything. Ids count up from 0 in order of first appearance, so nothing that is
 * built on a set depends on the hash. */
#ifndef PFC_BASE_SET_H
#define PFC_BASE_SET_H

#include "base/array.h"

#define PFC_SET_OF(type, key_bytes) ((pfc_set){{NULL, 0, 0, sizeof(type)}, key_bytes, 0, NULL})

/* Makes room for exactly `capacity` items in all. The index takes under 12 bytes for each. On
 * failure the contents are unchanged. */
PFC_MUST_USE bool pfc_set_reserve(pfc_set *set, pfc_arena *arena, size_t capacity);

/* The same for an owner who appends some items to the array itself, and finds them without the
 * index. */
typedef bool pfc_set_filter(const void *item, uint32_t id);
PFC_MUST_USE bool pfc_set_reserve_for_some(pfc_set *set, pfc_arena *arena, size_t capacity,
                                           pfc_set_filter *is_indexed);

/* The id of the item with this key, or PFC_NONE. */
uint32_t pfc_set_find(const pfc_set *set, const void *key);

/* The same, but an absent key is appended as an item that is otherwise zero. Returns PFC_NONE if
 * that does not fit. `key` must not point into the set. */
PFC_MUST_USE uint32_t pfc_set_intern(pfc_set *set, pfc_arena *arena, const void *key);

/* Starts bringing the key's place in the index into the cache, for a search that will follow. */
void pfc_set_fetch(const pfc_set *set, const void *key);
/* Once that has come, the same for the item that the place leads to. */
void pfc_set_fetch_item(const pfc_set *set, const void *key);

#endif
