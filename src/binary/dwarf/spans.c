#include "binary/dwarf/spans.h"

#include "base/arithmetic.h"
#include "base/sort.h"

static bool starts_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_span *spans = context;
    return spans[a].start < spans[b].start;
}

/* Sweeps upward with a stack of the open spans, which reuses the front of `order`. Stores the
 * visible pieces and returns their count. */
static uint32_t sweep(const pfc_span *spans, uint32_t *order, uint32_t count, pfc_span *pieces)
{
    uint32_t *open = order;
    uint32_t depth = 0, made = 0;
    uint64_t at = 0;
    for (uint32_t i = 0; i <= count; i++) {
        uint64_t next = i < count ? spans[order[i]].start : UINT64_MAX;
        while (depth && at < next) {
            const pfc_span *top = &spans[open[depth - 1]];
            uint64_t end = pfc_min(top->end, next);
            if (at < end) {
                pieces[made++] = (pfc_span){at, end, top->owner};
                at = end;
            }
            if (top->end <= at) depth--;
        }
        at = next;
        if (i < count) open[depth++] = order[i];
    }
    return made;
}

pfc_span_map pfc_map_spans(pfc_dwarf *dwarf, pfc_array *spans, pfc_array *pieces)
{
    uint32_t count = spans->count;
    spans->count = 0;
    if (count == 0 || !pfc_dwarf_ok(dwarf)) return (pfc_span_map){0};
    /* Each span starts one piece at most, and splits one other. */
    size_t most = 2 * (size_t)count;
    bool fits = most <= pieces->capacity ||
                pfc_array_reserve(pieces, dwarf->arena, most + pieces->capacity);
    pfc_mark mark = pfc_arena_mark(dwarf->arena);
    uint32_t *order = pfc_sorted_ids(dwarf->arena, count, starts_before, spans->items);
    if (!pfc_dwarf_fits(dwarf, fits && order)) return (pfc_span_map){0};
    pfc_span_map map = {pieces->items, sweep(spans->items, order, count, pieces->items), 0};
    pfc_arena_rewind(dwarf->arena, mark);
    return map;
}

void pfc_reverse_spans(pfc_array *spans)
{
    pfc_span *items = spans->items;
    for (uint32_t low = 0, high = spans->count; low + 1 < high; low++, high--) {
        pfc_span other = items[low];
        items[low] = items[high - 1];
        items[high - 1] = other;
    }
}

const pfc_span *pfc_span_from(pfc_span_map *map, uint64_t address)
{
    uint32_t low = 0, high = map->count, near = map->latest;
    if (near < high && map->spans[near].start <= address) {
        low = near;
        if (near + 1 < high && address < map->spans[near + 1].end) high = near + 1;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (map->spans[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    map->latest = low;
    return low < map->count ? &map->spans[low] : NULL;
}

uint32_t pfc_span_owner(pfc_span_map *map, uint64_t address, uint64_t *end)
{
    const pfc_span *span = pfc_span_from(map, address);
    if (!span) return PFC_NONE;
    bool holds = span->start <= address;
    *end = pfc_min(*end, holds ? span->end : span->start);
    return holds ? span->owner : PFC_NONE;
}
