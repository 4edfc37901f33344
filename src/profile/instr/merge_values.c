#include "base/arithmetic.h"
#include "base/radix.h"
#include "profile/instr/merger.h"

/* One value of one site. Every target that is not instrumented has the value 0, so a site can hold
 * a value several times. LLVM keeps those apart, and adds a record's Nth to the Nth largest. */
typedef struct tally {
    uint32_t site, rank;
    uint64_t value;
    uint64_t count;
    uint64_t turn; /* The merger's `values_added` when it was last added to. */
} tally;

pfc_set pfc_merger_no_values(void)
{
    return PFC_SET_OF(tally, offsetof(tally, count));
}

static tally *intern(pfc_instr_merger *merger, uint32_t site, uint32_t rank, uint64_t value)
{
    tally key = {site, rank, value, 0, 0};
    uint32_t id = merger->next_value;
    if (id >= merger->values.array.count ||
        memcmp(&PFC_ITEMS(merger->values.array, tally)[id], &key, offsetof(tally, count)) != 0)
        id = pfc_set_intern(&merger->values, merger->arena, &key);
    if (id == PFC_NONE) return pfc_merger_need(merger, NULL);
    merger->next_value = id + 1;
    return &PFC_ITEMS(merger->values.array, tally)[id];
}

/* Moves a count ahead of the smaller ones with the same value. */
static void restore_ranks(pfc_instr_merger *merger, tally *lower)
{
    while (lower->rank) {
        tally key = *lower;
        key.rank--;
        tally *higher = pfc_array_at(&merger->values.array, pfc_set_find(&merger->values, &key));
        if (higher->count >= lower->count) return;
        lower->count = higher->count;
        lower->turn = higher->turn;
        higher->count = key.count;
        higher->turn = key.turn;
        lower = higher;
    }
}

static void add_site(pfc_instr_merger *merger, uint32_t id, uint32_t site, pfc_value_site values,
                     uint64_t weight)
{
    uint64_t turns_before = merger->values_added;
    for (uint32_t i = 0; i < values.count; i++) {
        pfc_value pair = pfc_instr_value(values, i);
        tally *item;
        uint32_t rank = 0;
        do {
            item = intern(merger, site, rank++, pair.value);
            if (!item) return;
        } while (item->turn > turns_before);
        item->turn = ++merger->values_added;
        item->count = pfc_saturating_add(item->count, pfc_saturating_mul(pair.count, weight));
        if (item->count == UINT64_MAX) pfc_merger_overflowed(merger, id);
        restore_ranks(merger, item);
    }
}

void pfc_merger_add_values(pfc_instr_merger *merger, uint32_t id, unsigned fits,
                           const pfc_value_block *block, uint64_t weight)
{
    const pfc_merged *state = pfc_merger_state(merger, id);

    uint32_t first = state->first_site;
    for (int kind = 0; kind < PFC_VALUE_KINDS; first += state->sites[kind++]) {
        if (!(fits >> kind & 1) || !block->pairs[kind]) continue;
        pfc_value_sites sites = block->sites[kind];
        for (uint32_t site = first; sites.count; site++)
            add_site(merger, id, site, pfc_instr_take_site(&sites), weight);
    }
}

/* Whether each site has had a second record added to it. */
static bool *find_merged_sites(const pfc_instr_merger *merger, pfc_arena *scratch)
{
    bool *is_merged = PFC_NEW_RAW(scratch, bool, merger->site_count);
    for (uint32_t id = 0, site = 0; is_merged && id < merger->merged.count; id++) {
        const pfc_merged *state = pfc_merger_state(merger, id);
        for (int kind = 0; kind < PFC_VALUE_KINDS; kind++)
            for (uint32_t i = 0; i < state->sites[kind]; i++)
                is_merged[site++] = state->added >> kind & 1;
    }
    return is_merged;
}

/* All values by site and then by falling count. Equal counts are in LLVM's order: that of the
 * input for a record seen once, and otherwise by value. */
static pfc_value *sort_values(const pfc_instr_merger *merger, pfc_site_span *spans,
                              pfc_arena *scratch)
{
    const tally *items = merger->values.array.items;
    uint32_t count = merger->values.array.count;
    const bool *is_merged = find_merged_sites(merger, scratch);
    pfc_keyed *order = PFC_NEW_RAW(scratch, pfc_keyed, 2 * (size_t)count);
    pfc_value *pairs = PFC_NEW_RAW(scratch, pfc_value, count);
    if (!is_merged || !order || !pairs) return NULL;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (pfc_keyed){is_merged[items[i].site] ? items[i].value : items[i].turn, i};
    pfc_radix_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) order[i].key = ~items[order[i].id].count;
    pfc_radix_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) order[i].key = items[order[i].id].site;
    pfc_radix_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const tally *item = &items[order[i].id];
        pairs[i] = (pfc_value){item->value, item->count};
        if (spans[item->site].count++ == 0) spans[item->site].first = i;
    }
    return pairs;
}

bool pfc_merger_pack_values(pfc_instr_merger *merger, pfc_arena *scratch)
{
    if (merger->site_count == 0) return true;
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_site_span *spans = PFC_NEW(scratch, pfc_site_span, merger->site_count);
    pfc_value_lists lists = {.pairs = spans ? sort_values(merger, spans, scratch) : NULL};
    bool fits = lists.pairs != NULL;
    for (uint32_t id = 0; fits && id < merger->merged.count; id++) {
        const pfc_merged *state = pfc_merger_state(merger, id);
        uint32_t site = state->first_site;
        for (int kind = 0; kind < PFC_VALUE_KINDS; site += state->sites[kind++]) {
            lists.sites[kind] = state->sites[kind];
            lists.spans[kind] = spans + site;
        }
        if (site == state->first_site) continue;
        const uint8_t *values = pfc_make_value_block(&lists, merger->arena);
        pfc_merger_record(merger, id)->values = values;
        fits = values != NULL;
    }
    if (scratch != merger->arena) pfc_arena_rewind(scratch, mark);
    return fits;
}
