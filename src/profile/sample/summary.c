#include "profile/summary.h"

#include "base/arithmetic.h"
#include "format/container.h"
#include "profile/sample/copy.h"

static bool add_lines(pfc_histogram *histogram, const pfc_sample_body *body)
{
    for (uint32_t at = 0; at < body->record_count; at++)
        if (body->records[at].kind == PFC_SAMPLE_LINE &&
            !pfc_histogram_add(histogram, body->records[at].count))
            return false;
    return true;
}

static bool summarize(pfc_sample_profile *profile, pfc_sample_summary *summary, pfc_arena *scratch)
{
    pfc_histogram histogram;
    /* Inlinees that are also in their base function would count twice. */
    bool *is_copy = PFC_NEW(scratch, bool, node_count(profile));
    if (!is_copy || !pfc_histogram_init(&histogram, scratch)) return false;
    for (uint32_t id = 1; id < node_count(profile); id++) {
        const pfc_sample_node *node = node_at(profile, id);
        if (!node->body) continue;
        const pfc_sample_body *body = pfc_sample_body_of(profile, id);
        if (node->is_inlined) {
            is_copy[id] = is_copy[node->parent] || body->attributes & PFC_SAMPLE_ALSO_IN_BASE;
        } else {
            summary->functions++;
            summary->max_head = pfc_max(summary->max_head, body->head);
        }
        if (!is_copy[id] && !add_lines(&histogram, body)) return false;
    }
    summary->total = histogram.total;
    summary->max = histogram.max;
    summary->lines = histogram.counts;
    summary->cutoff_count = PFC_SUMMARY_CUTOFFS;
    return pfc_histogram_cutoffs(&histogram, pfc_summary_cutoffs, PFC_SUMMARY_CUTOFFS,
                                 summary->cutoffs);
}

static bool summarize_leaves(pfc_sample_profile *profile, pfc_sample_summary *summary,
                             pfc_arena *scratch)
{
    pfc_sample_profile leaves = pfc_sample_draft(profile, scratch);
    pfc_sample_copier copier;
    leaves.warn = NULL;
    if (!pfc_sample_start_copy(&copier, &leaves, profile, scratch)) return false;
    copier.only_lines = true;
    pfc_sample_copy_by_leaf(&copier);
    return leaves.status == PFC_OK && summarize(&leaves, summary, scratch);
}

pfc_status pfc_sample_summarize(pfc_sample_profile *profile, bool by_leaf,
                                pfc_sample_summary *summary, pfc_arena *scratch)
{
    *summary = (pfc_sample_summary){0};
    if (profile->status != PFC_OK) return profile->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    bool fits = by_leaf && profile->has_contexts ? summarize_leaves(profile, summary, scratch)
                                                 : summarize(profile, summary, scratch);
    pfc_arena_rewind(scratch, mark);
    return fits ? PFC_OK : PFC_NO_SPACE;
}

uint64_t pfc_sample_threshold(const pfc_sample_summary *summary, uint64_t share)
{
    for (uint32_t at = 0; at < summary->cutoff_count; at++)
        if (summary->cutoffs[at].share >= share) return summary->cutoffs[at].min_count;
    return 0;
}
