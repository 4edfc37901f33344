/* Interned text. Each string is copied once, so that its input can be unmapped. */
#ifndef PFC_BASE_STRINGS_H
#define PFC_BASE_STRINGS_H

#include "base/set.h"

typedef struct pfc_string {
    uint64_t key;
    pfc_bytes text;
} pfc_string;

/* A set of strings. `type` is pfc_string, or a struct that begins with one. */
#define PFC_STRINGS_OF(type) PFC_SET_OF(type, sizeof(uint64_t))

inline pfc_bytes pfc_string_at(const pfc_set *strings, uint32_t id)
{
    return ((const pfc_string *)pfc_array_at(&strings->array, id))->text;
}

/* As pfc_set_find and pfc_set_intern. */
uint32_t pfc_string_find(const pfc_set *strings, pfc_bytes text);
PFC_MUST_USE uint32_t pfc_string_intern(pfc_set *strings, pfc_arena *arena, pfc_bytes text);

/* A quick hash for use in memory. It is in no file format, and may change. */
uint64_t pfc_hash_bytes(pfc_bytes bytes);

#endif
