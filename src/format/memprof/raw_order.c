/* llvm-profdata keeps each dump's stacks in a DenseMap, joins the maps, and numbers frames as it
 * meets them in the result. Writing its bytes takes a table that fills in the same way. */
#include "format/memprof/raw.h"

/* Its hash is fixed, so ids can be made to collide. Past this many probes we leave its order. */
enum { FIRST_SIZE = 64, MOST_PROBES = 64 };

typedef struct dense_map {
    const pfc_dump_context *contexts;
    pfc_arena *arena;
    bool *is_full;
    uint32_t *slots; /* An index + 1, or 0. */
    uint32_t size, count;
    bool has_failed;
} dense_map;

/* The slot that holds `index`, or the empty one where it belongs, or NULL. */
static uint32_t *find_slot(const dense_map *map, uint32_t index)
{
    uint64_t mixed = map->contexts[index].id * UINT64_C(0xbf58476d1ce4e5b9);
    uint32_t at = (uint32_t)(mixed ^ mixed >> 31);
    for (uint32_t step = 1; step <= MOST_PROBES; at += step++) {
        uint32_t *slot = &map->slots[at & (map->size - 1)];
        if (*slot == 0 || *slot == index + 1) return slot;
    }
    return NULL;
}

static void place(dense_map *map, uint32_t index)
{
    uint32_t *slot = find_slot(map, index);
    if (slot) *slot = index + 1;
    map->has_failed |= !slot;
}

static void grow(dense_map *map)
{
    dense_map old = *map;
    map->size = old.size ? 2 * old.size : FIRST_SIZE;
    map->slots = PFC_NEW(map->arena, uint32_t, map->size);
    if (!map->slots) map->has_failed = *map->is_full = true;
    for (uint32_t i = 0; i < old.size && !map->has_failed; i++)
        if (old.slots[i]) place(map, old.slots[i] - 1);
}

static void insert(dense_map *map, uint32_t index)
{
    if (map->has_failed) return;
    const uint32_t *slot = map->size ? find_slot(map, index) : NULL;
    if (slot && *slot) return;
    if (++map->count >= map->size / 4 * 3) grow(map);
    if (!map->has_failed) place(map, index);
}

const uint32_t *pfc_dump_llvm_order(const pfc_dump *dump, pfc_arena *arena)
{
    bool is_full = false;
    const dense_map empty = {
        .contexts = dump->contexts.array.items, .arena = arena, .is_full = &is_full};
    uint32_t count = dump->contexts.array.count, *order = PFC_NEW_RAW(arena, uint32_t, count);
    if (!order) return NULL;
    pfc_mark mark = pfc_arena_mark(arena);
    dense_map all = empty, latest = empty;
    for (uint32_t i = 0; i < dump->listed.count && !latest.has_failed; i++) {
        uint32_t index = PFC_ITEMS(dump->listed, uint32_t)[i];
        if (index != PFC_NONE) {
            insert(&latest, index);
            continue;
        }
        if (all.count == 0) all = latest;
        for (uint32_t at = 0; all.slots != latest.slots && at < latest.size; at++)
            if (latest.slots[at]) insert(&all, latest.slots[at] - 1);
        latest = empty;
    }
    if (all.has_failed || latest.has_failed) {
        for (uint32_t i = 0; i < count; i++) order[i] = i;
    } else {
        for (uint32_t at = 0, i = 0; at < all.size; at++)
            if (all.slots[at]) order[i++] = all.slots[at] - 1;
    }
    pfc_arena_rewind(arena, mark);
    return is_full ? NULL : order;
}
