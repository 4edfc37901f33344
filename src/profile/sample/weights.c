#include "profile/sample/weights.h"

#include "base/arithmetic.h"

/* Entries are those of the inlinees at the function's first site, or else the count of its line.
 * `weights` has the inlinees' already. */
static pfc_sample_weight weigh(const pfc_sample_profile *profile, uint32_t node,
                               const pfc_sample_weight *weights)
{
    const pfc_sample_body *body = body_at(profile, node);
    pfc_sample_weight weight = {0};
    uint64_t first = UINT64_MAX;
    for (uint32_t id = last_inlinee(profile, node); id; id = elder_inlinee(profile, id)) {
        const pfc_sample_weight *inlinee = &weights[node_at(profile, id)->body];
        uint64_t place = place_of(node_at(profile, id)->site);
        weight.max = pfc_max(weight.max, inlinee->max);
        if (place > first) continue;
        weight.entries = pfc_saturating_add(place == first ? weight.entries : 0, inlinee->entries);
        first = place;
    }
    for (uint32_t at = 0; at < body->record_count; at++) {
        const pfc_sample_record *record = &body->records[at];
        weight.max = pfc_max(weight.max, samples_of(record));
        if (place_of(record->site) >= first || record->kind != PFC_SAMPLE_LINE) continue;
        weight.entries = record->count;
        first = place_of(record->site);
    }
    if (weight.entries == 0) weight.entries = body->total > 0;
    if (profile->has_contexts && body->head) weight.entries = body->head;
    return weight;
}

pfc_sample_weight *pfc_sample_weigh(pfc_sample_profile *profile, pfc_arena *scratch)
{
    pfc_sample_weight *weights = PFC_NEW_RAW(scratch, pfc_sample_weight, profile->bodies.count + 1);
    pfc_sample_settle(profile);
    for (uint32_t id = node_count(profile); weights && id-- > 1;) {
        uint32_t body = node_at(profile, id)->body;
        fetch_ahead(profile, id, -1);
        if (body) weights[body] = weigh(profile, id, weights);
    }
    return weights;
}
