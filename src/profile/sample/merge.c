/* The operations that copy a tree as it stands. */
#include "profile/sample/copy.h"

static void copy_tree(const pfc_sample_copier *copier, pfc_arena *scratch)
{
    const pfc_sample_profile *from = copier->from;
    uint32_t *targets = PFC_NEW_RAW(scratch, uint32_t, node_count(from));
    if (!targets) {
        pfc_sample_fail(copier->to, PFC_NO_SPACE);
        return;
    }
    targets[PFC_SAMPLE_ROOT] = PFC_SAMPLE_ROOT;
    for (uint32_t id = 1; id < node_count(from); id++) {
        const pfc_sample_node *node = node_at(from, id);
        targets[id] = PFC_NONE;
        if (node->is_inlined || !is_linked(&copier->links, from, id)) continue;
        uint32_t name = copier->names ? copier->names[node->name] : node->name;
        targets[id] = pfc_sample_callee(copier->to, targets[node->parent], node->site, name);
    }
    for (uint32_t id = 1; id < node_count(from) && copier->to->status == PFC_OK; id++) {
        fetch_ahead(from, id, 1);
        fetch_listed(copier->to, targets, id, node_count(from));
        if (is_top_level(node_at(from, id))) pfc_sample_graft(copier, id, targets[id]);
    }
}

static uint32_t *new_name_map(pfc_sample_copier *copier, pfc_arena *scratch)
{
    uint32_t *names = PFC_NEW_RAW(scratch, uint32_t, name_count(copier->from));
    if (!names) pfc_sample_fail(copier->to, PFC_NO_SPACE);
    copier->names = names;
    return names;
}

static void merge_flags(pfc_sample_profile *profile, const pfc_sample_profile *from)
{
    if (profile->bodies.count == 0) {
        profile->has_contexts = from->has_contexts;
        profile->is_probe_based = from->is_probe_based;
    }
    profile->is_preinlined |= from->is_preinlined;
    profile->is_flow_sensitive |= from->is_flow_sensitive;
    profile->is_partial |= from->is_partial;
}

pfc_status pfc_sample_merge(pfc_sample_profile *profile, pfc_sample_profile *from, uint64_t weight,
                            pfc_arena *scratch)
{
    if (profile == from) pfc_sample_fail(profile, PFC_INVALID);
    if (profile->status == PFC_OK && pfc_sample_kinds_differ(profile, from)) return PFC_MISMATCH;
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_copier copier;
    uint32_t *names = pfc_sample_start_copy(&copier, profile, from, scratch)
                          ? new_name_map(&copier, scratch)
                          : NULL;
    if (names) {
        copier.weight = weight;
        merge_flags(profile, from);
        for (uint32_t name = 0; name < name_count(from); name++) {
            fetch_name_ahead(profile, from, name);
            names[name] = pfc_sample_intern_name(profile, *name_at(from, name));
        }
        for (uint32_t at = 0; at < pfc_sample_symbol_count(from); at++)
            pfc_sample_add_symbol(profile, pfc_sample_symbol_at(from, at));
        copy_tree(&copier, scratch);
    }
    return pfc_sample_finish(profile, scratch, mark);
}

pfc_status pfc_sample_rename(pfc_sample_profile *profile, pfc_sample_rename_fn *rename,
                             void *context, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_profile old = *profile;
    pfc_sample_copier copier;
    uint32_t *names = pfc_sample_start_copy(&copier, profile, &old, scratch)
                          ? new_name_map(&copier, scratch)
                          : NULL;
    if (names) {
        for (uint32_t name = 0; name < name_count(&old); name++) {
            const pfc_bytes *text = rename(context, name_at(profile, name));
            names[name] = text ? pfc_sample_name_id(profile, *text) : name;
        }
        pfc_sample_replant(profile);
        copy_tree(&copier, scratch);
    }
    return pfc_sample_finish(profile, scratch, mark);
}

pfc_status pfc_sample_mask(pfc_sample_profile *profile, uint32_t mask, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_profile old = *profile;
    pfc_sample_copier copier;
    if (pfc_sample_start_copy(&copier, profile, &old, scratch)) {
        copier.mask = mask;
        pfc_sample_replant(profile);
        copy_tree(&copier, scratch);
    }
    return pfc_sample_finish(profile, scratch, mark);
}
