#include "profile/report/trees.h"

const pfc_metric pfc_sample_metric = {"samples", "count", "samples"};
const pfc_metric pfc_sampled_count_metric = {"samples", "count", "counts from sampling"};

/* What a node of the profile is in the tree. */
typedef struct visit {
    uint32_t function;
    uint32_t callers; /* The tree's node, or PFC_NONE if its samples are counted elsewhere. */
} visit;

static uint32_t add_frame(pfc_call_tree *tree, const pfc_sample_profile *profile, visit within,
                          pfc_sample_site site)
{
    uint32_t offset = profile->is_probe_based ? PFC_NONE : site.offset;
    return pfc_tree_add_node(tree, within.callers,
                             pfc_tree_add_place(tree, within.function, offset, 0));
}

static visit add_function(pfc_call_tree *tree, pfc_sample_profile *profile, uint32_t id,
                          const visit *visits)
{
    const pfc_sample_node *node = pfc_sample_node_at(profile, id);
    const pfc_sample_body *body = pfc_sample_body_of(profile, id);
    const pfc_sample_name *name = pfc_sample_name_at(profile, node->name);
    if (visits[node->parent].callers == PFC_NONE ||
        (node->is_inlined && body && body->attributes & PFC_SAMPLE_ALSO_IN_BASE))
        return (visit){.callers = PFC_NONE};

    visit self = {pfc_tree_add_function(tree, name->md5, name->text, PFC_TEXT("")), PFC_ROOT};
    if (node->parent != PFC_SAMPLE_ROOT)
        self.callers = add_frame(tree, profile, visits[node->parent], node->site);
    for (uint32_t i = 0; body && i < body->record_count; i++) {
        const pfc_sample_record *record = &body->records[i];
        if (record->kind == PFC_SAMPLE_LINE && record->count)
            pfc_tree_add_sample(tree, add_frame(tree, profile, self, record->site), &record->count);
    }
    return self;
}

void pfc_tree_add_samples(pfc_call_tree *tree, pfc_sample_profile *profile, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    uint32_t count = pfc_sample_node_count(profile);
    visit *visits = PFC_NEW(scratch, visit, count);
    if (pfc_tree_need(tree, visits))
        for (uint32_t id = 1; id < count; id++)
            visits[id] = add_function(tree, profile, id, visits);
    pfc_arena_rewind(scratch, mark);
}
