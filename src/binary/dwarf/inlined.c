#include "binary/dwarf/inlined.h"

enum { DEEPEST_ENTRY = 1024 };

pfc_inline_cache pfc_empty_inline_cache(void)
{
    return (pfc_inline_cache){.calls = PFC_ARRAY_OF(pfc_inlined_call),
                              .pieces = PFC_ARRAY_OF(pfc_span)};
}

static pfc_source_place place_of(const pfc_dwarf_entry *entry)
{
    return (pfc_source_place){(uint32_t)pfc_entry_number(entry, PFC_AT_CALL_FILE),
                              (uint32_t)pfc_entry_number(entry, PFC_AT_CALL_LINE),
                              (uint32_t)pfc_entry_number(entry, PFC_AT_CALL_COLUMN),
                              (uint32_t)pfc_entry_number(entry, PFC_AT_DISCRIMINATOR)};
}

/* Fills `calls` and the reader's spans. Functions nested in this one have trees of their own. */
static void read_calls(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                       const pfc_dwarf_function *function, pfc_array *calls)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    pfc_cursor in = pfc_unit_cursor(dwarf, unit, function->entry.offset);
    pfc_dwarf_entry entry;
    uint32_t depth = 0, nested_at = 0, open_call = PFC_NONE;
    do {
        size_t offset = in.at;
        if (!pfc_read_shape(dwarf, unit, &in, &entry)) {
            if (depth) depth--;
            if (depth == nested_at) nested_at = 0;
            const pfc_inlined_call *known = calls->items;
            if (open_call != PFC_NONE && known[open_call].depth == depth)
                open_call = known[open_call].parent;
        } else if (entry.shape.tag == PFC_TAG_INLINED_SUBROUTINE && !nested_at) {
            pfc_read_values(dwarf, unit, &in, &entry);
            pfc_read_spans(dwarf, unit, &entry, function->address == 0, calls->count,
                           &reader->spans);
            pfc_inlined_call call = {pfc_named_entry_of(unit, &entry, offset), place_of(&entry),
                                     open_call, depth};
            if (PFC_DWARF_APPEND(dwarf, calls, &call) && entry.shape.has_children)
                open_call = calls->count - 1;
        } else {
            pfc_skip_values(dwarf, unit, &in, &entry);
            if (entry.shape.tag == PFC_TAG_SUBPROGRAM && entry.shape.has_children && !nested_at)
                nested_at = depth;
        }
        if (entry.shape.has_children && ++depth > DEEPEST_ENTRY)
            pfc_fail_with(&in, PFC_LIMIT, "entries nest more than {} deep", DEEPEST_ENTRY, 0);
    } while (depth && pfc_left(&in) && pfc_ok(&in));
    pfc_dwarf_charge(dwarf, &in, in.at - function->entry.offset);
}

static void *copy_of(pfc_dwarf *dwarf, const void *items, uint32_t count, size_t item_size)
{
    void *copy = pfc_alloc_raw(dwarf->arena, count, item_size);
    return pfc_dwarf_fits(dwarf, copy) && count ? memcpy(copy, items, count * item_size) : NULL;
}

static void keep(pfc_dwarf *dwarf, const pfc_inline_cache *cache, pfc_dwarf_function *function)
{
    pfc_span_map map = cache->tree.innermost;
    pfc_inline_tree tree = {
        copy_of(dwarf, cache->tree.calls, cache->calls.count, sizeof(pfc_inlined_call)),
        cache->calls.count,
        {copy_of(dwarf, map.spans, map.count, sizeof(pfc_span)), map.count, 0}};
    if (pfc_dwarf_ok(dwarf)) function->calls = copy_of(dwarf, &tree, 1, sizeof tree);
}

pfc_inline_tree *pfc_inlined_calls_of(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                                      pfc_dwarf_function *function, pfc_inline_cache *cache)
{
    if (!function->calls && cache->function != function) {
        cache->function = function;
        cache->calls.count = 0;
        read_calls(reader, unit, function, &cache->calls);
        cache->tree =
            (pfc_inline_tree){cache->calls.items, cache->calls.count,
                              pfc_map_spans(&reader->dwarf, &reader->spans, &cache->pieces)};
        if (function->was_visited) keep(&reader->dwarf, cache, function);
        function->was_visited = true;
    }
    return function->calls ? function->calls : &cache->tree;
}
