#include "profile/sample/weights.h"

#include "base/arithmetic.h"

/* Entries are estimated from the function's first site: its inlinees' entries, or else its line.
 * `first_place` is the first site with inlinees, whose entries `weight` holds so far. */
static void add_own_lines(const pfc_sample_body *body, uint64_t threshold, uint64_t first_place,
                          pfc_sample_weight *weight)
{
    for (uint32_t at = 0; at < body->record_count; at++) {
        const pfc_sample_record *record = &body->records[at];
        if (record->kind != PFC_SAMPLE_LINE) continue;
        weight->sum += record->count;
        weight->max = pfc_max(weight->max, record->count);
        weight->hot_lines += record->count >= threshold;
        if (place_of(record->site) < first_place) {
            first_place = place_of(record->site);
            weight->entries = record->count;
        }
    }
    if (weight->entries == 0) weight->entries = body->total > 0;
}

static void add_to_caller(const pfc_sample_weight *inlinee, uint64_t place, uint64_t *first_place,
                          pfc_sample_weight *caller)
{
    caller->sum += inlinee->sum;
    caller->max = pfc_max(caller->max, inlinee->max);
    caller->hot_lines += inlinee->hot_lines;
    if (place < *first_place) {
        *first_place = place;
        caller->entries = 0;
    }
    if (place == *first_place) caller->entries += inlinee->entries;
}

pfc_sample_weight *pfc_sample_weigh(pfc_sample_profile *profile, uint64_t threshold,
                                    pfc_arena *scratch)
{
    size_t count = (size_t)profile->bodies.count + 1;
    pfc_sample_weight *weights = PFC_NEW(scratch, pfc_sample_weight, count);
    pfc_mark mark = pfc_arena_mark(scratch);
    uint64_t *first_places = PFC_NEW_RAW(scratch, uint64_t, count);
    if (!weights || !first_places) return NULL;
    memset(first_places, 0xff, count * sizeof *first_places);
    for (uint32_t id = node_count(profile); id-- > 1;) {
        const pfc_sample_node *node = node_at(profile, id);
        fetch_ahead(profile, id, -1);
        if (!node->body) continue;
        const pfc_sample_body *body = pfc_sample_body_of(profile, id);
        pfc_sample_weight *weight = &weights[node->body];
        add_own_lines(body, threshold, first_places[node->body], weight);
        if (profile->has_contexts && body->head) weight->entries = body->head;
        if (!node->is_inlined) continue;
        uint32_t caller = node_at(profile, node->parent)->body;
        add_to_caller(weight, place_of(node->site), &first_places[caller], &weights[caller]);
    }
    pfc_arena_rewind(scratch, mark);
    return weights;
}
