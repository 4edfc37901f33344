/* From contexts to inlinees, and from either to plain functions. */
#include "base/arithmetic.h"
#include "format/sample/order.h"
#include "profile/sample/copy.h"
#include "profile/sample/weights.h"

/* LLVM's order, which settles whose attributes and checksum a merged function gets. */
static bool sibling_before(const void *profile, uint32_t a, uint32_t b)
{
    uint64_t hashes[2];
    for (int at = 0; at < 2; at++) {
        const pfc_sample_node *node = node_at(profile, at ? b : a);
        uint64_t site = (uint64_t)node->site.discriminator << 32 | node->site.offset;
        hashes[at] = name_at(profile, node->name)->md5 + 33 * site;
    }
    return hashes[0] < hashes[1];
}

/* The calls that an inlinee replaces leave its caller's line. Marks the records that go. */
static uint64_t remove_calls(pfc_sample_body *caller, const pfc_sample_node *callee, bool *is_gone)
{
    pfc_sample_record key = {callee->site, PFC_SAMPLE_LINE, 0, 0};
    uint32_t line = pfc_sample_find_record(caller, &key);
    if (line == PFC_NONE) return 0;
    key = (pfc_sample_record){callee->site, PFC_SAMPLE_CALL, callee->name, 0};
    uint32_t call = pfc_sample_find_record(caller, &key);
    uint64_t *count = &caller->records[line].count, removed = 0;
    if (call != PFC_NONE) {
        removed = pfc_min(*count, caller->records[call].count);
        is_gone[call] = true;
    }
    *count -= removed;
    is_gone[line] = *count == 0;
    return removed;
}

/* A line takes its calls with it. */
static void remove_records(pfc_sample_body *body, const bool *is_gone)
{
    uint32_t kept = 0;
    bool is_line_gone = false;
    for (uint32_t at = 0; at < body->record_count; at++) {
        pfc_sample_record record = body->records[at];
        if (record.kind == PFC_SAMPLE_LINE) is_line_gone = is_gone[at];
        if (!is_gone[at] && !(record.kind == PFC_SAMPLE_CALL && is_line_gone))
            body->records[kept++] = record;
    }
    body->sorted = body->record_count = kept;
}

/* Relinks the callees that have samples as inlinees of `caller`, in the old tree. */
static void absorb_callees(pfc_sample_copier *copier, uint32_t caller, uint32_t attributes,
                           pfc_arena *scratch)
{
    pfc_sample_links *links = &copier->links;
    pfc_sample_body *body = body_at(copier->from, caller);
    pfc_mark mark = pfc_arena_mark(scratch);
    bool *is_gone = PFC_NEW(scratch, bool, body->record_count);
    if (!is_gone) {
        pfc_sample_fail(copier->to, PFC_NO_SPACE);
        return;
    }
    for (uint32_t id = links->first_callee[caller], next; id; id = next) {
        pfc_sample_body *callee = body_at(copier->from, id);
        next = links->next[id];
        if (!callee) continue;
        callee->attributes |= attributes;
        body->total = add_counts(copier->to, body->total, callee->total);
        body->total -= pfc_min(body->total, remove_calls(body, node_at(copier->from, id), is_gone));
        links->next[id] = links->first_inlinee[caller];
        links->first_inlinee[caller] = id;
    }
    remove_records(body, is_gone);
    pfc_arena_rewind(scratch, mark);
}

static void nest(pfc_sample_copier *copier, bool also_in_base, pfc_arena *scratch)
{
    const pfc_sample_profile *old = copier->from;
    if (!pfc_sample_sort_links(&copier->links, node_count(old), sibling_before, old, scratch))
        pfc_sample_fail(copier->to, PFC_NO_SPACE);
    for (pfc_sample_walk walk = walk_callees(old, &copier->links);
         copier->to->status == PFC_OK && step(&walk);) {
        const pfc_sample_node *node = node_at(old, walk.node);
        if (!walk.is_leaving || !node->body) continue;
        absorb_callees(copier, walk.node, also_in_base ? PFC_SAMPLE_ALSO_IN_BASE : 0, scratch);
        if (also_in_base || !node_at(old, node->parent)->body)
            pfc_sample_graft(copier, walk.node, pfc_sample_tail_of(copier, walk.node, 1));
    }
}

pfc_status pfc_sample_nest(pfc_sample_profile *profile, bool also_in_base, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_profile old = *profile;
    pfc_sample_copier copier;
    if (profile->has_contexts && pfc_sample_start_copy(&copier, profile, &old, scratch)) {
        pfc_sample_replant(profile);
        profile->has_contexts = false;
        nest(&copier, also_in_base, scratch);
    }
    return pfc_sample_finish(profile, scratch, mark);
}

/* Adds one instance of a function to the top-level one, with calls in place of its inlinees. */
static void lift(const pfc_sample_copier *copier, const pfc_sample_weight *weights, uint32_t source)
{
    pfc_sample_profile *profile = copier->to;
    const pfc_sample_body *from = body_at(copier->from, source);
    uint32_t target = pfc_sample_tail_of(copier, source, 1), bodies = profile->bodies.count;
    pfc_sample_body *to = pfc_sample_edit(profile, target);
    if (!to) return;
    if (profile->bodies.count != bodies) to->attributes = from->attributes;
    if (to->checksum == 0) to->checksum = from->checksum;
    pfc_sample_copy_records(copier, from, to);
    uint64_t total = from->total;
    for (uint32_t id = copier->links.first_inlinee[source]; id; id = copier->links.next[id]) {
        const pfc_sample_node *inlinee = node_at(copier->from, id);
        uint64_t entries = weights[inlinee->body].entries;
        pfc_sample_add_line(profile, target, inlinee->site, entries);
        pfc_sample_add_call(profile, target, inlinee->site, inlinee->name, entries);
        total -= pfc_min(total, body_at(copier->from, id)->total);
        total = add_counts(profile, total, entries);
    }
    pfc_sample_add_totals(profile, target, total, 0);
}

static void lift_all(pfc_sample_copier *copier, pfc_sample_profile *old, pfc_arena *scratch)
{
    pfc_sample_profile *profile = copier->to;
    pfc_sample_order order;
    const pfc_sample_weight *weights = pfc_sample_weigh(old, scratch);
    if (!weights || pfc_sample_order_of(&order, old, false, scratch) != PFC_OK) {
        pfc_sample_fail(profile, PFC_NO_SPACE);
        return;
    }
    copier->links = order.links;
    /* The top-level instance goes first, since the first gives its attributes to the whole. */
    for (uint32_t at = 0; at < order.function_count; at++) lift(copier, weights, order.by_key[at]);
    for (uint32_t at = 0; at < order.function_count; at++)
        for (pfc_sample_walk walk = walk_inlinees(old, &order.links, order.by_key[at]);
             step(&walk);)
            if (!walk.is_leaving) lift(copier, weights, walk.node);
    weights = profile->status == PFC_OK ? pfc_sample_weigh(profile, scratch) : NULL;
    if (!weights) pfc_sample_fail(profile, PFC_NO_SPACE);
    for (uint32_t id = 1; weights && id < node_count(profile); id++)
        body_at(profile, id)->head = weights[node_at(profile, id)->body].entries;
}

static void merge_by_leaf(const pfc_sample_copier *copier)
{
    for (uint32_t id = 1; id < node_count(copier->from); id++) {
        if (!is_top_level(node_at(copier->from, id))) continue;
        uint32_t target = pfc_sample_tail_of(copier, id, 1);
        /* A body that is there already takes no attributes. */
        if (!pfc_sample_edit(copier->to, target)) return;
        pfc_sample_graft(copier, id, target);
    }
}

pfc_status pfc_sample_flatten(pfc_sample_profile *profile, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_profile old = *profile;
    pfc_sample_copier copier;
    if (pfc_sample_start_copy(&copier, profile, &old, scratch)) {
        pfc_sample_replant(profile);
        profile->has_contexts = false;
        if (old.has_contexts)
            merge_by_leaf(&copier);
        else
            lift_all(&copier, &old, scratch);
    }
    return pfc_sample_finish(profile, scratch, mark);
}
