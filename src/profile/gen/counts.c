#include "profile/gen/counts.h"

#include "base/arithmetic.h"
#include "base/sort.h"

enum { FIRST_COLD_DEPTH = 16 };

static uint32_t intern_path(gen_counts *counts, const uint32_t *labels, size_t count)
{
    if (!pfc_trail_reserve(&counts->trail, counts->arena, count)) return PFC_NONE;
    gen_step *steps = counts->trail.items;
    uint32_t at = pfc_trail_match(&counts->trail, labels, count);
    uint32_t path = at ? steps[at - 1].path : PFC_ROOT;
    for (; at < count; at++) {
        path = pfc_path_extend(&counts->tables.paths, counts->tables.arena, path, labels[at]);
        if (path == PFC_NONE) break;
        steps[at] = (gen_step){labels[at], path};
        counts->trail.count = at + 1;
    }
    return path;
}

bool pfc_path_labels(const pfc_set *paths, uint32_t path, pfc_array *labels, pfc_arena *arena)
{
    uint32_t depth = pfc_path_depth(paths, path);
    uint32_t *added = depth ? pfc_array_extend(labels, arena, depth) : NULL;
    if (depth && !added) return false;
    for (; depth > 0; path = pfc_path_at(paths, path)->parent)
        added[--depth] = pfc_path_at(paths, path)->label;
    return true;
}

static void start_tables(gen_counts *counts, pfc_arena *arena)
{
    if (arena != counts->arena) pfc_arena_rewind(arena, (pfc_mark){arena->block, 0});
    counts->tables = (gen_tables){arena, PFC_PATHS, PFC_SET_OF(gen_context, 2 * sizeof(uint32_t)),
                                  PFC_SET_OF(gen_counter, 2 * sizeof(uint32_t))};
    counts->trail.count = 0;
}

void pfc_counts_init(gen_counts *counts, pfc_arena *arena)
{
    *counts = (gen_counts){.arena = arena,
                           .cold_depth = FIRST_COLD_DEPTH,
                           .trail = PFC_ARRAY_OF(gen_step),
                           .labels = PFC_ARRAY_OF(uint32_t)};
    size_t half = (arena->capacity - arena->used) / 6;
    for (size_t i = 0; i < 2 && !arena->source; i++)
        pfc_arena_init(&counts->halves[i], pfc_alloc_raw(arena, half, 1), half);
    start_tables(counts, arena->source ? arena : &counts->halves[0]);
}

void pfc_counts_clear(gen_counts *counts)
{
    start_tables(counts, counts->tables.arena);
    counts->unknown = 0;
}

uint32_t pfc_counts_context(gen_counts *counts, const uint32_t *callers, size_t count,
                            uint32_t leaf)
{
    gen_tables *tables = &counts->tables;
    const uint32_t key[] = {intern_path(counts, callers, count), leaf};
    return key[0] == PFC_NONE ? PFC_NONE : pfc_set_intern(&tables->contexts, tables->arena, key);
}

bool pfc_counts_add(gen_counts *counts, uint32_t context, uint32_t edge, uint64_t count)
{
    gen_tables *tables = &counts->tables;
    const uint32_t key[] = {context, edge};
    uint32_t id = pfc_set_intern(&tables->counters, tables->arena, key);
    if (id == PFC_NONE) return false;
    gen_counter *counter = &PFC_ITEMS(tables->counters.array, gen_counter)[id];
    counter->count = pfc_saturating_add(counter->count, count);
    return true;
}

bool pfc_counts_group(const gen_counts *counts, gen_groups *groups, pfc_arena *arena)
{
    const gen_tables *tables = &counts->tables;
    const gen_counter *counters = tables->counters.array.items;
    uint32_t contexts = tables->contexts.array.count, total = tables->counters.array.count;
    uint32_t *starts = groups->starts = PFC_NEW(arena, uint32_t, (size_t)contexts + 1);
    groups->counters = PFC_NEW_RAW(arena, uint32_t, total);
    if (!starts || !groups->counters) return false;
    for (uint32_t id = 0; id < total; id++) starts[counters[id].context]++;
    for (uint32_t context = 0; context < contexts; context++)
        starts[context + 1] += starts[context];
    for (uint32_t id = total; id-- > 0;) groups->counters[--starts[counters[id].context]] = id;
    return true;
}

/* ---- Folding ---- */

static size_t size_of(const gen_tables *tables)
{
    return tables->paths.array.count * sizeof(pfc_path) +
           tables->contexts.array.count * sizeof(gen_context) +
           tables->counters.array.count * sizeof(gen_counter);
}

static bool is_hotter(const void *items, uint32_t a, uint32_t b)
{
    const gen_context *contexts = items;
    return contexts[a].total > contexts[b].total;
}

static bool copy_context(gen_counts *counts, const gen_tables *old, const gen_groups *groups,
                         uint32_t id, size_t kept)
{
    const gen_context *from = &PFC_ITEMS(old->contexts.array, gen_context)[id];
    size_t depth = pfc_path_depth(&old->paths, from->callers);
    uint32_t *callers = counts->labels.items, path = from->callers;
    for (size_t at = kept; at > 0; path = pfc_path_at(&old->paths, path)->parent)
        callers[--at] = pfc_path_at(&old->paths, path)->label;
    uint32_t copy = pfc_counts_context(counts, callers, kept, from->leaf);
    if (copy == PFC_NONE) return false;
    gen_context *to = pfc_context_at(counts, copy);
    to->total = pfc_saturating_add(to->total, from->total);
    to->folded = pfc_saturating_add(to->folded, kept < depth ? from->total : from->folded);
    to->is_inlined |= from->is_inlined;
    for (uint32_t at = groups->starts[id]; at < groups->starts[id + 1]; at++) {
        const gen_counter *counter = pfc_array_at(&old->counters.array, groups->counters[at]);
        if (!pfc_counts_add(counts, copy, counter->edge, counter->count)) return false;
    }
    return true;
}

typedef struct fold {
    gen_tables old;
    gen_groups groups;
    const uint32_t *hottest_first;
} fold;

/* Copies the hottest contexts whole, until those beyond `cold_depth` take `hot_room`, and cuts the
 * others to that depth. Gives up when the copy outgrows `room`. */
static bool copy_tables(gen_counts *counts, const fold *from, size_t hot_room, size_t room)
{
    const gen_tables *old = &from->old;
    start_tables(counts, &counts->halves[old->arena == &counts->halves[0]]);
    size_t hot_size = 0, size = 0;
    for (uint32_t rank = 0; rank < old->contexts.array.count; rank++) {
        uint32_t id = from->hottest_first[rank];
        size_t depth =
            pfc_path_depth(&old->paths, PFC_ITEMS(old->contexts.array, gen_context)[id].callers);
        bool is_deep = depth > counts->cold_depth;
        if (is_deep && hot_size >= hot_room) depth = counts->cold_depth;
        if (!copy_context(counts, old, &from->groups, id, depth)) return false;
        size_t before = size;
        size = size_of(&counts->tables);
        if (is_deep) hot_size += size - before;
        if (size > room) return false;
    }
    return true;
}

/* Cold contexts keep as many callers as leave the counts half their size. More samples only make
 * that harder, so the depth never grows again. */
static bool shrink(gen_counts *counts, const fold *from)
{
    size_t size = size_of(&from->old);
    for (; counts->cold_depth > 0; counts->cold_depth /= 2)
        if (copy_tables(counts, from, size / 4, size / 2)) return true;
    for (size_t hot_room = size / 4; hot_room > size / 64; hot_room /= 4)
        if (copy_tables(counts, from, hot_room, size / 8 * 7)) return true;
    return size && copy_tables(counts, from, 0, size - 1 - size / 16);
}

bool pfc_counts_fold(gen_counts *counts)
{
    fold from = {.old = counts->tables};
    /* The trail has had room for every path, so nothing that lasts is allocated during a copy. */
    if (from.old.arena == counts->arena ||
        !pfc_array_reserve(&counts->labels, counts->arena, counts->trail.capacity))
        return false;
    pfc_mark mark = pfc_arena_mark(counts->arena);
    const pfc_array *contexts = &from.old.contexts.array;
    from.hottest_first = pfc_sorted_ids(counts->arena, contexts->count, is_hotter, contexts->items);
    bool has_shrunk = from.hottest_first && pfc_counts_group(counts, &from.groups, counts->arena) &&
                      shrink(counts, &from);
    pfc_arena_rewind(counts->arena, mark);
    if (!has_shrunk) {
        counts->tables = from.old;
        counts->trail.count = 0;
    }
    return has_shrunk;
}
