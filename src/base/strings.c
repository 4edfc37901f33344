#include "base/strings.h"

extern inline pfc_bytes pfc_string_at(const pfc_set *strings, uint32_t id);

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

enum { LANES = 4, STRIPE = LANES * 8 };

/* Each step waits for the one before, so a long text goes through several side by side. */
static uint64_t hash_stripes(pfc_bytes bytes)
{
    const uint8_t *last = bytes.data + bytes.size - STRIPE;
    uint64_t lanes[LANES], hash = bytes.size;
    PFC_UNROLL
    for (size_t i = 0; i < LANES; i++) lanes[i] = mix(0, pfc_load_u64(last + 8 * i));
    for (const uint8_t *at = bytes.data; at < last; at += STRIPE) {
        PFC_UNROLL
        for (size_t i = 0; i < LANES; i++) lanes[i] = mix(lanes[i], pfc_load_u64(at + 8 * i));
    }
    PFC_UNROLL
    for (size_t i = 0; i < LANES; i++) hash = mix(hash, lanes[i]);
    return hash;
}

uint64_t pfc_hash_bytes(pfc_bytes bytes)
{
    if (PFC_FOR_SPEED && bytes.size >= STRIPE) return hash_stripes(bytes);
    uint64_t hash = mix(0, bytes.size), last = 0;
    for (size_t at = 0; at + 8 < bytes.size; at += 8)
        hash = mix(hash, pfc_load_u64(bytes.data + at));
    if (bytes.size >= 8)
        last = pfc_load_u64(bytes.data + bytes.size - 8);
    else
        for (size_t at = 0; at < bytes.size; at++) last = last << 8 | bytes.data[at];
    return mix(hash, last);
}

/* A string's key is its quick hash. Text can be made to share that, so a second choice is a slow
 * hash seeded by an address. Leaves in `*key` the key that `text` has or would get. */
static uint32_t find(const pfc_set *strings, pfc_bytes text, uint64_t *key)
{
    static const uint8_t seed = 0;
    for (*key = pfc_hash_bytes(text);;) {
        uint32_t id = pfc_set_find(strings, key);
        if (id == PFC_NONE || pfc_bytes_equal(pfc_string_at(strings, id), text)) return id;
        *key = mix(*key + 1, (uintptr_t)&seed);
        for (size_t at = 0; at < text.size; at++) *key = mix(*key, text.data[at]);
    }
}

uint32_t pfc_string_find(const pfc_set *strings, pfc_bytes text)
{
    uint64_t key;
    return find(strings, text, &key);
}

uint32_t pfc_string_intern(pfc_set *strings, pfc_arena *arena, pfc_bytes text)
{
    uint64_t key;
    uint32_t id = find(strings, text, &key);
    if (id != PFC_NONE || !pfc_keep(arena, &text)) return id;
    id = pfc_set_intern(strings, arena, &key);
    if (id != PFC_NONE) ((pfc_string *)pfc_array_at(&strings->array, id))->text = text;
    return id;
}
