#include "format/instr/name_cache.h"

#include "base/strings.h"
#include "coding/md5.h"

typedef struct cached_name {
    uint64_t hash;
    pfc_bytes text;
    uint64_t round; /* The last in which a selected block had it. */
} cached_name;

typedef struct cached_block {
    pfc_string stored;
    uint32_t *names;
    uint32_t count;
} cached_block;

pfc_name_cache pfc_name_cache_in(pfc_arena *arena)
{
    return (pfc_name_cache){.arena = arena,
                            .blocks = PFC_STRINGS_OF(cached_block),
                            .names = PFC_SET_OF(cached_name, sizeof(uint64_t)),
                            .texts = PFC_ARRAY_OF(pfc_bytes),
                            .hashes = PFC_ARRAY_OF(uint64_t)};
}

/* Lists the names of a block in `texts`, with their text in the cache's arena. */
static bool list_names(pfc_name_cache *cache, pfc_cursor in, pfc_bytes stored)
{
    pfc_focus(&in, stored);
    pfc_names names = pfc_names_in(in, cache->arena);
    names.text = pfc_read_name_block(&names.in, cache->arena);
    cache->size += stored.size + names.text.size;
    bool is_in_file = (uintptr_t)names.text.data - (uintptr_t)stored.data <= stored.size;
    if (is_in_file && !pfc_keep(cache->arena, &names.text)) return false;
    cache->texts.count = 0;
    for (pfc_bytes name; pfc_names_next(&names, &name);) {
        pfc_bytes *kept = pfc_array_push(&cache->texts, cache->arena);
        if (!kept) return false;
        *kept = name;
    }
    return pfc_ok(&in);
}

static bool intern_names(pfc_name_cache *cache, cached_block *block)
{
    const pfc_array *texts = &cache->texts;
    block->count = texts->count;
    block->names = PFC_NEW_RAW(cache->arena, uint32_t, texts->count);
    if (!block->names || !pfc_array_reserve(&cache->hashes, cache->arena, texts->capacity))
        return false;
    uint64_t *hashes = cache->hashes.items;
    pfc_md5_each(texts->items, texts->count, hashes);
    for (uint32_t i = 0; i < texts->count; i++) {
        uint32_t id = block->names[i] = pfc_set_intern(&cache->names, cache->arena, &hashes[i]);
        if (id == PFC_NONE) return false;
        PFC_ITEMS(cache->names.array, cached_name)[id].text = PFC_ITEMS(*texts, pfc_bytes)[i];
    }
    return true;
}

/* Returns the block's id, or PFC_NONE after a failure. */
static uint32_t add_block(pfc_name_cache *cache, pfc_cursor in, pfc_bytes stored)
{
    cached_block fresh;
    uint32_t id = PFC_NONE;
    if (list_names(cache, in, stored) && intern_names(cache, &fresh))
        id = pfc_string_intern(&cache->blocks, cache->arena, stored);
    if (id == PFC_NONE) {
        pfc_error_set(in.err, PFC_NO_SPACE, NULL); /* Unless the block was at fault. */
        return id;
    }
    cached_block *block = pfc_array_at(&cache->blocks.array, id);
    fresh.stored = block->stored;
    *block = fresh;
    cache->size += fresh.count * sizeof(cached_name);
    return id;
}

void pfc_name_cache_select(pfc_name_cache *cache, pfc_cursor in, size_t expected,
                           pfc_name_sizes *sizes)
{
    cache->round++;
    if (cache->names.array.count == 0 && !pfc_set_reserve(&cache->names, cache->arena, expected))
        pfc_error_set(in.err, PFC_NO_SPACE, NULL);
    while (pfc_left(&in)) {
        pfc_bytes stored = pfc_skip_name_block(&in, sizes);
        if (!pfc_ok(&in)) break;
        uint32_t id = pfc_string_find(&cache->blocks, stored);
        if (id == PFC_NONE) id = add_block(cache, in, stored);
        if (id == PFC_NONE) break;
        const cached_block *block = pfc_array_at(&cache->blocks.array, id);
        for (uint32_t i = 0; i < block->count; i++)
            PFC_ITEMS(cache->names.array, cached_name)[block->names[i]].round = cache->round;
    }
}

pfc_bytes pfc_name_cache_find(pfc_name_cache *cache, uint64_t hash)
{
    /* Records tend to come in the order of their names. */
    const cached_name *names = cache->names.array.items;
    uint32_t id = cache->next;
    if (id >= cache->names.array.count || names[id].hash != hash)
        id = pfc_set_find(&cache->names, &hash);
    if (id == PFC_NONE || names[id].round != cache->round) return (pfc_bytes){0};
    cache->next = id + 1;
    return names[id].text;
}
