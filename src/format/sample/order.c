#include "format/sample/order.h"

#include "base/radix.h"
#include "base/strings.h"
#include "base/text_order.h"

static void widen(uint32_t *widest, uint32_t value)
{
    if (*widest < value) *widest = value;
}

static void survey_body(pfc_sample_order *order, const pfc_sample_body *body, bool drop_vtables)
{
    if (body->attributes) order->has_attributes = true;
    for (uint32_t at = 0; at < body->record_count; at++) {
        const pfc_sample_record *record = &body->records[at];
        if (record->kind == PFC_SAMPLE_VTABLE) {
            if (drop_vtables) continue;
            order->has_vtables = true;
        }
        if (record->kind != PFC_SAMPLE_LINE) order->roles[record->name] |= PFC_NAMES_TARGET;
        widen(&order->widest_offset, record->site.offset);
    }
}

static void survey(pfc_sample_order *order, bool drop_vtables)
{
    const pfc_sample_profile *profile = order->profile;
    for (uint32_t id = 1; id < node_count(profile); id++) {
        fetch_ahead(profile, id, 1);
        if (!is_linked(&order->links, profile, id)) continue;
        const pfc_sample_node *node = node_at(profile, id);
        const pfc_sample_body *body = body_at(profile, id);
        order->roles[node->name] |= node->is_inlined ? PFC_NAMES_INLINEE : PFC_NAMES_KEY;
        widen(node->is_inlined ? &order->widest_offset : &order->widest_frame_offset,
              node->site.offset);
        if (!body) continue;
        if (!node->is_inlined)
            order->function_count++;
        else if (body->attributes || (body->checksum && profile->is_probe_based))
            order->has_inlinee_metadata = true;
        widen(&order->longest, body->record_count);
        survey_body(order, body, drop_vtables);
    }
}

static bool name_before(const void *profile, uint32_t a, uint32_t b)
{
    const pfc_sample_name *first = name_at(profile, a), *second = name_at(profile, b);
    if (!first->text.data) return second->text.data || first->md5 < second->md5;
    return second->text.data && pfc_bytes_compare(first->text, second->text) < 0;
}

/* Whether there are many names, and they did not come from a sorted table. */
static bool are_many_and_shuffled(const pfc_sample_profile *profile)
{
    enum { MANY = 256, TRIED = 16 };
    for (uint32_t name = 0; name < TRIED && name_count(profile) >= MANY; name++)
        if (name_before(profile, name + 1, name)) return true;
    return false;
}

/* Sorting by comparison is slow on mangled names, unless they are in order already. */
static void rank_names(pfc_sample_order *order, pfc_arena *scratch)
{
    const pfc_sample_profile *profile = order->profile;
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_text_order texts;
    bool is_sorted = PFC_FOR_SPEED && are_many_and_shuffled(profile) &&
                     pfc_sort_texts(&texts, profile->names.array.items, sizeof(pfc_sample_name),
                                    offsetof(pfc_sample_name, text), name_count(profile), scratch);
    for (uint32_t at = 0; at < name_count(profile); at++) {
        uint32_t name = is_sorted ? texts.ids[at] : at;
        if (order->roles[name]) order->names[order->name_count++] = name;
    }
    pfc_arena_rewind(scratch, mark);
    pfc_sort(order->names, order->ranks, order->name_count, name_before, profile);
    for (uint32_t rank = 0; rank < order->name_count; rank++)
        order->ranks[order->names[rank]] = rank;
    order->has_hashes = order->name_count && !name_at(profile, order->names[0])->text.data;
}

static bool sibling_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_sample_order *order = context;
    const pfc_sample_node *first = node_at(order->profile, a), *second = node_at(order->profile, b);
    if (place_of(first->site) != place_of(second->site))
        return place_of(first->site) < place_of(second->site);
    return order->ranks[first->name] < order->ranks[second->name];
}

/* Keys compare frame by frame, a prefix first, which is the order of a walk. */
static bool list_functions(pfc_sample_order *order, pfc_arena *scratch)
{
    uint32_t count = 0;
    order->by_key = PFC_NEW_RAW(scratch, uint32_t, order->function_count);
    order->by_total = PFC_NEW_RAW(scratch, uint32_t, order->function_count);
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_keyed *totals = PFC_NEW_RAW(scratch, pfc_keyed, 2 * (size_t)order->function_count);
    if (!order->by_key || !order->by_total || !totals) return false;
    for (pfc_sample_walk walk = walk_callees(order->profile, &order->links); step(&walk);) {
        const pfc_sample_body *body = walk.is_leaving ? NULL : body_at(order->profile, walk.node);
        if (!body) continue;
        order->by_key[count] = walk.node;
        totals[count++] = (pfc_keyed){~body->total, walk.node};
    }
    pfc_radix_sort(totals, totals + count, count);
    for (uint32_t at = 0; at < count; at++) order->by_total[at] = totals[at].id;
    pfc_arena_rewind(scratch, mark);
    return true;
}

pfc_status pfc_sample_order_of(pfc_sample_order *order, pfc_sample_profile *profile,
                               bool drop_vtables, pfc_arena *scratch)
{
    if (profile->status != PFC_OK) return profile->status;
    pfc_sample_settle(profile);
    *order = (pfc_sample_order){.profile = profile};
    order->names = PFC_NEW_RAW(scratch, uint32_t, name_count(profile));
    order->ranks = PFC_NEW_RAW(scratch, uint32_t, name_count(profile));
    order->roles = PFC_NEW(scratch, uint8_t, name_count(profile));
    if (!order->names || !order->ranks || !order->roles ||
        !pfc_sample_link(&order->links, profile, scratch))
        return PFC_NO_SPACE;
    survey(order, drop_vtables);
    order->spare = PFC_NEW_RAW(scratch, uint32_t, 2 * (size_t)order->longest);
    rank_names(order, scratch);
    bool fits =
        order->spare &&
        pfc_sample_sort_links(&order->links, node_count(profile), sibling_before, order, scratch) &&
        list_functions(order, scratch);
    return fits ? PFC_OK : PFC_NO_SPACE;
}

uint32_t pfc_sample_function_at(const pfc_sample_order *order, uint32_t at)
{
    enum { STAGE = 3 };
    const uint32_t *next = order->by_total + at;
    if (order->function_count - at > 3 * STAGE)
        fetch_in_stages(order->profile, &order->links, next[3 * STAGE], next[2 * STAGE],
                        next[STAGE]);
    return *next;
}

static bool symbol_before(const void *symbols, uint32_t a, uint32_t b)
{
    return pfc_bytes_compare(pfc_string_at(symbols, a), pfc_string_at(symbols, b)) < 0;
}

uint32_t *pfc_sample_sorted_symbols(const pfc_sample_profile *profile, pfc_arena *scratch)
{
    return pfc_sorted_ids(scratch, profile->symbols.array.count, symbol_before, &profile->symbols);
}

uint32_t pfc_sample_count_lines(const pfc_sample_body *body)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at < body->record_count; at++)
        count += body->records[at].kind == PFC_SAMPLE_LINE;
    return count;
}

pfc_sample_line pfc_sample_line_after(const pfc_sample_order *order, uint32_t inlinee)
{
    const pfc_sample_node *node = node_at(order->profile, inlinee);
    const pfc_sample_body *caller = body_at(order->profile, node->parent);
    uint32_t sibling = order->links.next[inlinee];
    uint64_t place = place_of(node->site);
    uint32_t at = pfc_sample_seek(caller, &(pfc_sample_record){.site = node->site});
    pfc_sample_line line;
    bool is_last = !sibling || place_of(node_at(order->profile, sibling)->site) != place;
    if (is_last && next_line(caller, &at, &line) && place_of(line.site) == place) return line;
    return (pfc_sample_line){0};
}

typedef struct ranked_run {
    const pfc_sample_record *records;
    const uint32_t *ranks;
} ranked_run;

static bool record_before(const void *context, uint32_t a, uint32_t b)
{
    const ranked_run *run = context;
    const pfc_sample_record *first = &run->records[a], *second = &run->records[b];
    if (first->kind == PFC_SAMPLE_CALL && first->count != second->count)
        return first->count > second->count;
    return run->ranks[first->name] < run->ranks[second->name];
}

const uint32_t *pfc_sample_arrange(const pfc_sample_order *order, pfc_sample_run run)
{
    uint32_t *ids = order->spare;
    for (uint32_t id = 0; id < run.count; id++) ids[id] = id;
    if (run.count > 1)
        pfc_sort(ids, ids + run.count, run.count, record_before,
                 &(ranked_run){run.records, order->ranks});
    return ids;
}
