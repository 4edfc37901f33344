#include "format/instr/name_cache.h"

#include "base/scan.h"
#include "base/strings.h"
#include "coding/md5.h"
#include "format/names.h"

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

/* The next block as it is stored, with its sizes. */
static pfc_bytes skip_block(pfc_cursor *in)
{
    pfc_bytes rest = pfc_bytes_from(in->file, in->at);
    uint64_t plain_size = pfc_read_uleb(in, "size of the names");
    uint64_t compressed_size = pfc_read_uleb(in, "compressed size of the names");
    pfc_read_bytes(in, compressed_size ? compressed_size : plain_size, "names");
    pfc_bytes stored = pfc_bytes_head(rest, rest.size - pfc_left(in));
    while (pfc_left(in) && in->file.data[in->at] == 0) in->at++;
    return stored;
}

/* The names that are not empty, as an array of pfc_bytes. */
static bool split_names(pfc_bytes text, pfc_array *names, pfc_arena *arena)
{
    while (text.size) {
        pfc_bytes name = pfc_split(&text, PFC_NAME_SEPARATOR);
        if (name.size == 0) continue;
        pfc_bytes *kept = pfc_array_push(names, arena);
        if (!kept) return false;
        *kept = name;
    }
    return true;
}

static bool intern_names(pfc_name_cache *cache, pfc_bytes text, cached_block *block)
{
    pfc_array *texts = &cache->texts;
    texts->count = 0;
    if (!split_names(text, texts, cache->arena)) return false;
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
    pfc_bytes text = pfc_read_name_block(&in, cache->arena);
    if (!pfc_ok(&in)) return PFC_NONE;
    bool is_in_file = (uintptr_t)text.data - (uintptr_t)stored.data <= stored.size;
    uint32_t id = PFC_NONE;
    if ((!is_in_file || pfc_keep(cache->arena, &text)) && intern_names(cache, text, &fresh))
        id = pfc_string_intern(&cache->blocks, cache->arena, stored);
    if (id == PFC_NONE) {
        pfc_error_set(in.err, PFC_NO_SPACE, NULL);
        return id;
    }
    cached_block *block = pfc_array_at(&cache->blocks.array, id);
    block->names = fresh.names;
    block->count = fresh.count;
    cache->size += stored.size + text.size + fresh.count * sizeof(cached_name);
    return id;
}

void pfc_name_cache_select(pfc_name_cache *cache, pfc_cursor in, size_t expected)
{
    cache->round++;
    if (cache->names.array.count == 0 && !pfc_set_reserve(&cache->names, cache->arena, expected))
        pfc_error_set(in.err, PFC_NO_SPACE, NULL);
    while (pfc_left(&in) && pfc_ok(&in)) {
        pfc_cursor start = in;
        pfc_bytes stored = skip_block(&in);
        uint32_t id = pfc_ok(&in) ? pfc_string_find(&cache->blocks, stored) : PFC_NONE;
        if (id == PFC_NONE) id = add_block(cache, start, stored);
        if (id == PFC_NONE) return;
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
