#include "format/sample/links.h"

bool pfc_sample_link(pfc_sample_links *links, const pfc_sample_profile *profile, pfc_arena *scratch)
{
    uint32_t count = node_count(profile);
    links->first_inlinee = PFC_NEW(scratch, uint32_t, count);
    links->first_callee = PFC_NEW(scratch, uint32_t, count);
    links->next = PFC_NEW(scratch, uint32_t, count);
    if (!links->first_inlinee || !links->first_callee || !links->next) return false;
    for (uint32_t id = count; id-- > 1;) {
        if (!is_linked(links, profile, id)) continue;
        const pfc_sample_node *node = node_at(profile, id);
        uint32_t *first = node->is_inlined ? links->first_inlinee : links->first_callee;
        links->next[id] = first[node->parent];
        first[node->parent] = id;
    }
    return true;
}

bool pfc_sample_sort_links(const pfc_sample_links *links, uint32_t node_count,
                           pfc_before_fn *before, const void *context, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    uint32_t *ids = PFC_NEW_RAW(scratch, uint32_t, 2 * (size_t)node_count);
    if (!ids) return false;
    for (uint32_t list = 0; list < 2 * node_count; list++) {
        uint32_t *link = &(list & 1 ? links->first_callee : links->first_inlinee)[list / 2];
        uint32_t count = 0;
        for (uint32_t id = *link; id; id = links->next[id]) ids[count++] = id;
        if (count < 2) continue;
        pfc_sort(ids, ids + count, count, before, context);
        for (uint32_t at = 0; at < count; link = &links->next[ids[at++]]) *link = ids[at];
        *link = 0;
    }
    pfc_arena_rewind(scratch, mark);
    return true;
}

void pfc_sample_start_frames(pfc_sample_frames *frames, const pfc_sample_profile *profile,
                             uint32_t leaf, uint32_t most)
{
    uint32_t depth = node_at(profile, leaf)->depth;
    frames->profile = profile;
    frames->leaf = leaf;
    frames->left = depth < most ? depth : most;
    frames->gathered = 0;
}

const pfc_sample_node *pfc_sample_next_frame(pfc_sample_frames *frames)
{
    if (frames->left == 0) return NULL;
    if (frames->gathered == 0) {
        uint32_t id = frames->leaf;
        for (uint32_t at = frames->left; at > 0; at--, id = node_at(frames->profile, id)->parent)
            if (at <= PFC_FRAME_BATCH) frames->batch[frames->gathered++] = id;
    }
    frames->left--;
    return node_at(frames->profile, frames->batch[--frames->gathered]);
}
