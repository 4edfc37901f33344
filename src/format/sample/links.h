/* The tree from the top down, and walks over it that need no stack. */
#ifndef PFC_FORMAT_SAMPLE_LINKS_H
#define PFC_FORMAT_SAMPLE_LINKS_H

#include "base/sort.h"
#include "format/sample/model.h"

/* Each node's two lists of children. The root's id, 0, ends a list. */
typedef struct pfc_sample_links {
    uint32_t *first_inlinee, *first_callee, *next;
} pfc_sample_links;

/* Links the nodes that have a body or lead to one, in order of id. */
PFC_MUST_USE bool pfc_sample_link(pfc_sample_links *links, const pfc_sample_profile *profile,
                                  pfc_arena *scratch);

static inline bool is_linked(const pfc_sample_links *links, const pfc_sample_profile *profile,
                             uint32_t node)
{
    return node_at(profile, node)->body || links->first_callee[node];
}

/* For a loop over scattered functions. Each of three that are to come, the last first, gets one
 * step nearer to having its records in the cache. */
static inline void fetch_in_stages(const pfc_sample_profile *profile, const pfc_sample_links *links,
                                   uint32_t third, uint32_t second, uint32_t first)
{
    PFC_PREFETCH(node_at(profile, third));
    PFC_PREFETCH(&links->first_inlinee[third]);
    PFC_PREFETCH(body_at(profile, second));
    PFC_PREFETCH(node_at(profile, node_at(profile, second)->parent));
    fetch_records(body_at(profile, first));
}

/* For a walk that has entered `node`: starts fetching where it may go next. */
static inline void fetch_next_inlinees(const pfc_sample_profile *profile,
                                       const pfc_sample_links *links, uint32_t node)
{
    uint32_t inner = links->first_inlinee[node], next = links->next[node];
    if (inner) fetch_records(body_at(profile, inner));
    if (next && node_at(profile, node)->is_inlined) fetch_records(body_at(profile, next));
}

PFC_MUST_USE bool pfc_sample_sort_links(const pfc_sample_links *links, uint32_t node_count,
                                        pfc_before_fn *before, const void *context,
                                        pfc_arena *scratch);

/* Enters and then leaves `top` and each node below it, by one of the two kinds of list. It starts
 * out entering `top`. */
typedef struct pfc_sample_walk {
    const pfc_sample_profile *profile;
    const uint32_t *first, *next;
    uint32_t top, node;
    bool is_leaving;
} pfc_sample_walk;

static inline pfc_sample_walk walk_inlinees(const pfc_sample_profile *profile,
                                            const pfc_sample_links *links, uint32_t top)
{
    return (pfc_sample_walk){profile, links->first_inlinee, links->next, top, top, false};
}

static inline pfc_sample_walk walk_callees(const pfc_sample_profile *profile,
                                           const pfc_sample_links *links)
{
    return (pfc_sample_walk){.profile = profile, .first = links->first_callee, .next = links->next};
}

/* Returns false once `top` has been left. */
static inline bool step(pfc_sample_walk *walk)
{
    if (walk->is_leaving && walk->node == walk->top) return false;
    uint32_t to = (walk->is_leaving ? walk->next : walk->first)[walk->node];
    if (to)
        walk->node = to;
    else if (walk->is_leaving)
        walk->node = node_at(walk->profile, walk->node)->parent;
    walk->is_leaving = !to;
    return true;
}

/* The frames of a context, outermost first. Nodes link upwards, so they are gathered a batch at a
 * time. */
enum { PFC_FRAME_BATCH = 64 };

typedef struct pfc_sample_frames {
    const pfc_sample_profile *profile;
    uint32_t leaf, left, gathered;
    uint32_t batch[PFC_FRAME_BATCH];
} pfc_sample_frames;

/* Starts on the last `most` frames. */
void pfc_sample_start_frames(pfc_sample_frames *frames, const pfc_sample_profile *profile,
                             uint32_t leaf, uint32_t most);

/* NULL after the leaf. */
const pfc_sample_node *pfc_sample_next_frame(pfc_sample_frames *frames);

#endif
