#include "profile/summary.h"

#include "base/arithmetic.h"
#include "format/container.h"
#include "profile/sample/copy.h"

typedef struct tally {
    pfc_sample_summary *summary;
    pfc_histogram histogram;
    /* By node: an inlinee that is also in its base function, and would count twice. */
    bool *is_copy;
} tally;

static bool add_lines(pfc_histogram *histogram, const pfc_sample_body *body)
{
    for (uint32_t at = 0; at < body->record_count; at++)
        if (body->records[at].kind == PFC_SAMPLE_LINE &&
            !pfc_histogram_add(histogram, body->records[at].count))
            return false;
    return true;
}

static bool add_functions(tally *self, pfc_sample_profile *profile)
{
    for (uint32_t id = 1; id < node_count(profile); id++) {
        const pfc_sample_node *node = node_at(profile, id);
        fetch_ahead(profile, id, 1);
        if (!node->body) continue;
        const pfc_sample_body *body = pfc_sample_body_of(profile, id);
        self->is_copy[id] = node->is_inlined && (self->is_copy[node->parent] ||
                                                 body->attributes & PFC_SAMPLE_ALSO_IN_BASE);
        if (!node->is_inlined) {
            self->summary->functions++;
            self->summary->max_head = pfc_max(self->summary->max_head, body->head);
        }
        if (!self->is_copy[id] && !add_lines(&self->histogram, body)) return false;
    }
    return true;
}

/* The top-level functions, with those of one name together. */
static pfc_keyed *sort_by_leaf(const pfc_sample_profile *profile, uint32_t *count, size_t *records,
                               pfc_arena *scratch)
{
    pfc_keyed *functions = PFC_NEW_RAW(scratch, pfc_keyed, 2 * (size_t)profile->bodies.count);
    if (!functions) return NULL;
    for (uint32_t id = 1; id < node_count(profile); id++) {
        const pfc_sample_node *node = node_at(profile, id);
        if (node->body) *records += body_at(profile, id)->record_count;
        if (is_top_level(node)) functions[(*count)++] = (pfc_keyed){node->name, id};
    }
    pfc_radix_sort(functions, functions + *count, *count);
    return functions;
}

/* Merges one leaf's contexts at a time, in memory that the next reuses. */
static bool add_leaves(tally *self, pfc_sample_profile *profile, pfc_arena *scratch)
{
    enum { STAGE = 3 };
    pfc_sample_profile leaf = *profile;
    pfc_sample_copier copier;
    uint32_t count = 0;
    size_t records = 0;
    const pfc_keyed *functions = sort_by_leaf(profile, &count, &records, scratch);
    /* The histogram must not grow among the drafts. */
    if (!functions || !pfc_array_reserve(&self->histogram.large, scratch, records) ||
        !pfc_sample_start_copy(&copier, &leaf, profile, scratch))
        return false;
    copier.only_lines = true;
    for (uint32_t at = 0; at < count;) {
        pfc_mark mark = pfc_arena_mark(scratch);
        uint64_t name = functions[at].key;
        leaf = pfc_sample_draft(profile, scratch);
        leaf.warn = NULL;
        uint32_t target = pfc_sample_tail_of(&copier, functions[at].id, 1);
        for (; at < count && functions[at].key == name; at++) {
            if (count - at > 3 * STAGE)
                fetch_in_stages(profile, &copier.links, functions[at + 3 * STAGE].id,
                                functions[at + 2 * STAGE].id, functions[at + STAGE].id);
            pfc_sample_graft(&copier, functions[at].id, target);
        }
        if (leaf.status != PFC_OK || !add_functions(self, &leaf)) return false;
        pfc_arena_rewind(scratch, mark);
    }
    return true;
}

pfc_status pfc_sample_summarize(pfc_sample_profile *profile, bool by_leaf,
                                pfc_sample_summary *summary, pfc_arena *scratch)
{
    *summary = (pfc_sample_summary){.cutoff_count = PFC_SUMMARY_CUTOFFS};
    if (profile->status != PFC_OK) return profile->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    tally self = {summary, .is_copy = PFC_NEW_RAW(scratch, bool, node_count(profile))};
    bool fits = self.is_copy && pfc_histogram_init(&self.histogram, scratch) &&
                (by_leaf && profile->has_contexts ? add_leaves(&self, profile, scratch)
                                                  : add_functions(&self, profile)) &&
                pfc_histogram_cutoffs(&self.histogram, pfc_summary_cutoffs, PFC_SUMMARY_CUTOFFS,
                                      summary->cutoffs);
    summary->total = self.histogram.wraps ? UINT64_MAX : self.histogram.total;
    summary->max = self.histogram.max;
    summary->lines = self.histogram.counts;
    pfc_arena_rewind(scratch, mark);
    return fits ? PFC_OK : PFC_NO_SPACE;
}

uint64_t pfc_sample_threshold(const pfc_sample_summary *summary, uint64_t share)
{
    for (uint32_t at = 0; at < summary->cutoff_count; at++)
        if (summary->cutoffs[at].share >= share) return summary->cutoffs[at].min_count;
    return 0;
}
