/* The operations that remove functions. A node that loses its body stays, as a mere frame. */
#include "format/sample/order.h"
#include "profile/sample/copy.h"

static void drop_orphaned_inlinees(pfc_sample_profile *profile)
{
    for (uint32_t id = 1; id < node_count(profile); id++) {
        pfc_sample_node *node = node_at(profile, id);
        if (node->is_inlined && !node_at(profile, node->parent)->body) node->body = 0;
    }
}

pfc_status pfc_sample_filter(pfc_sample_profile *profile, pfc_sample_keep_fn *keep, void *context)
{
    if (profile->status != PFC_OK) return profile->status;
    for (uint32_t id = 1; id < node_count(profile); id++)
        if (is_top_level(node_at(profile, id)) && !keep(context, profile, id))
            node_at(profile, id)->body = 0;
    drop_orphaned_inlinees(profile);
    return PFC_OK;
}

pfc_status pfc_sample_keep_hottest(pfc_sample_profile *profile, uint32_t count, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_order order;
    if (pfc_sample_order_of(&order, profile, false, scratch) == PFC_OK) {
        for (uint32_t at = count; at < order.function_count; at++)
            node_at(profile, order.by_total[at])->body = 0;
        drop_orphaned_inlinees(profile);
    } else {
        pfc_sample_fail(profile, PFC_NO_SPACE);
    }
    return pfc_sample_finish(profile, scratch, mark);
}

static bool is_warm(void *threshold, const pfc_sample_profile *profile, uint32_t node)
{
    return body_at(profile, node)->total >= *(const uint64_t *)threshold;
}

static void group_cold(pfc_sample_profile *groups, pfc_sample_profile *profile,
                       pfc_sample_cold *cold, pfc_arena *scratch)
{
    pfc_sample_copier copier;
    if (!pfc_sample_start_copy(&copier, groups, profile, scratch)) return;
    for (uint32_t id = 1; id < node_count(profile); id++) {
        if (!is_top_level(node_at(profile, id)) || is_warm(&cold->threshold, profile, id)) continue;
        uint32_t group = pfc_sample_tail_of(&copier, id, cold->depth);
        if (!pfc_sample_edit(groups, group)) return;
        pfc_sample_graft(&copier, id, group);
    }
}

static void restore_groups(pfc_sample_profile *profile, pfc_sample_profile *groups,
                           pfc_sample_cold *cold, pfc_arena *scratch)
{
    pfc_sample_copier copier;
    if (!pfc_sample_start_copy(&copier, profile, groups, scratch)) return;
    for (uint32_t id = 1; id < node_count(groups); id++) {
        if (!is_top_level(node_at(groups, id))) continue;
        uint32_t target = pfc_sample_tail_of(&copier, id, cold->depth);
        if (target == PFC_NONE) return;
        if (!cold->trim || is_warm(&cold->threshold, groups, id) || body_at(profile, target))
            pfc_sample_graft(&copier, id, target);
    }
}

pfc_status pfc_sample_fold_cold(pfc_sample_profile *profile, const pfc_sample_cold *cold,
                                pfc_arena *scratch)
{
    pfc_sample_cold rule = *cold;
    if (rule.merge && rule.depth == 0) pfc_sample_fail(profile, PFC_INVALID);
    if (!profile->has_contexts) rule.merge = false;
    if (profile->status != PFC_OK || !(rule.merge || rule.trim)) return profile->status;
    if (!rule.merge) return pfc_sample_filter(profile, is_warm, &rule.threshold);
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_profile groups = pfc_sample_draft(profile, scratch);
    group_cold(&groups, profile, &rule, scratch);
    profile->saturations = groups.saturations;
    if (pfc_sample_filter(profile, is_warm, &rule.threshold) == PFC_OK)
        restore_groups(profile, &groups, &rule, scratch);
    return pfc_sample_finish(profile, scratch, mark);
}
