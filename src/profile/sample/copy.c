#include "profile/sample/copy.h"

#include "base/arithmetic.h"

bool pfc_sample_start_copy(pfc_sample_copier *copier, pfc_sample_profile *to,
                           pfc_sample_profile *from, pfc_arena *scratch)
{
    *copier = (pfc_sample_copier){.to = to, .from = from, .weight = 1, .mask = UINT32_MAX};
    if (from->status != PFC_OK) pfc_sample_fail(to, from->status);
    if (to->status != PFC_OK) return false;
    pfc_sample_settle(from);
    if (!pfc_sample_link(&copier->links, from, scratch)) pfc_sample_fail(to, PFC_NO_SPACE);
    return to->status == PFC_OK;
}

static void warn(const pfc_sample_profile *profile, uint32_t node, pfc_sample_warning warning)
{
    if (!profile->warn || profile->status != PFC_OK) return;
    while (node_at(profile, node)->is_inlined) node = node_at(profile, node)->parent;
    profile->warn(profile->warn_context, profile, node, warning);
}

pfc_status pfc_sample_finish(pfc_sample_profile *profile, pfc_arena *scratch, pfc_mark mark)
{
    for (uint32_t id = 1; profile->is_unsettled && id < node_count(profile); id++) {
        uint64_t saturations = profile->saturations;
        pfc_sample_body_of(profile, id);
        if (profile->saturations != saturations) warn(profile, id, PFC_SAMPLE_OVERFLOW);
    }
    profile->is_unsettled = false;
    pfc_arena_rewind(scratch, mark);
    return profile->status;
}

pfc_sample_profile pfc_sample_draft(const pfc_sample_profile *profile, pfc_arena *scratch)
{
    pfc_sample_profile draft = *profile;
    draft.arena = scratch;
    pfc_sample_replant(&draft);
    return draft;
}

static inline uint64_t weigh(const pfc_sample_copier *copier, uint64_t count)
{
    if (copier->weight == 1) return count;
    if (pfc_mul_high(count, copier->weight) == 0) return count * copier->weight;
    copier->to->saturations++;
    return UINT64_MAX;
}

void pfc_sample_copy_records(const pfc_sample_copier *copier, const pfc_sample_body *from,
                             pfc_sample_body *to)
{
    for (uint32_t at = 0, next = 0; at < from->record_count; at++) {
        pfc_sample_record record = from->records[at];
        if (record.kind != PFC_SAMPLE_LINE) {
            if (copier->only_lines) continue;
            if (copier->names) record.name = copier->names[record.name];
        }
        record.site.discriminator &= copier->mask;
        record.count = weigh(copier, record.count);
        pfc_sample_record *likely = next < to->sorted ? &to->records[next] : NULL;
        if (likely && memcmp(likely, &record, offsetof(pfc_sample_record, count)) == 0) {
            likely->count = add_counts(copier->to, likely->count, record.count);
            next++;
        } else {
            next = pfc_sample_add_record(copier->to, to, &record, from->record_count - at);
        }
    }
}

/* Returns false, adding nothing, if the checksums disagree or the profile has failed. */
static bool add_body(const pfc_sample_copier *copier, uint32_t source, uint32_t target)
{
    pfc_sample_profile *profile = copier->to;
    const pfc_sample_body *from = body_at(copier->from, source);
    uint32_t bodies = profile->bodies.count;
    pfc_sample_body *to = pfc_sample_edit(profile, target);
    if (!to || (to->checksum && to->checksum != from->checksum)) return false;
    if (profile->bodies.count != bodies) to->attributes = from->attributes;
    to->checksum = from->checksum;
    to->total = add_counts(profile, to->total, weigh(copier, from->total));
    to->head = add_counts(profile, to->head, weigh(copier, from->head));
    pfc_sample_copy_records(copier, from, to);
    return true;
}

void pfc_sample_graft(const pfc_sample_copier *copier, uint32_t source, uint32_t target)
{
    pfc_sample_profile *profile = copier->to;
    pfc_sample_walk walk = walk_inlinees(copier->from, &copier->links, source);
    uint64_t saturations = profile->saturations;
    uint32_t at = target;
    bool has_mismatch = false;
    do {
        if (!walk.is_leaving && walk.node != source) {
            pfc_sample_node node = *node_at(copier->from, walk.node);
            node.site.discriminator &= copier->mask;
            if (copier->names) node.name = copier->names[node.name];
            at = pfc_sample_child(profile, at, node.site, node.name, true);
        }
        if (!walk.is_leaving && !add_body(copier, walk.node, at))
            has_mismatch = walk.is_leaving = true;
        if (profile->status != PFC_OK) return;
        if (walk.is_leaving) at = node_at(profile, at)->parent;
    } while (step(&walk));
    if (has_mismatch) warn(profile, target, PFC_SAMPLE_HASH_MISMATCH);
    if (profile->saturations != saturations) warn(profile, target, PFC_SAMPLE_OVERFLOW);
}

uint32_t pfc_sample_tail_of(const pfc_sample_copier *copier, uint32_t source, uint32_t depth)
{
    uint32_t target = PFC_SAMPLE_ROOT;
    pfc_sample_frames frames;
    pfc_sample_start_frames(&frames, copier->from, source, depth);
    for (const pfc_sample_node *frame; (frame = pfc_sample_next_frame(&frames)) != NULL;)
        target = pfc_sample_callee(copier->to, target, frame->site, frame->name);
    return target;
}

bool pfc_sample_kinds_differ(const pfc_sample_profile *a, const pfc_sample_profile *b)
{
    return a->bodies.count && b->bodies.count &&
           (a->is_probe_based != b->is_probe_based || a->has_contexts != b->has_contexts);
}
