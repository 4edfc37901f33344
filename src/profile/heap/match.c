/* Stack ids, and finding a call in an indexed record. */
#include "profile/heap/match.h"

#include "coding/blake3.h"
#include "format/memprof/layout.h"

uint64_t pfc_full_stack_id(const pfc_memprof_frame *frames, size_t depth)
{
    pfc_blake3 hasher;
    pfc_blake3_begin(&hasher);
    for (size_t i = 0; i < depth; i++) {
        uint8_t bytes[PFC_FRAME_SIZE];
        pfc_memprof_encode_frame(&frames[i], bytes);
        pfc_blake3_add(&hasher, bytes, PFC_FRAME_KEY_SIZE);
    }
    return pfc_blake3_end(&hasher);
}

uint64_t pfc_stack_id(const pfc_memprof_frame *frame)
{
    return pfc_full_stack_id(frame, 1);
}

/* Part of a sorted array whose items begin with a pfc_id_stack. */
typedef struct range {
    const void *items;
    size_t item_size, first, end;
} range;

static pfc_id_stack stack_at(const range *within, size_t index)
{
    const void *item = (const uint8_t *)within->items + index * within->item_size;
    return *(const pfc_id_stack *)item;
}

/* The first stack whose id at `depth` is above `id`, or with `or_equal` is not below it. */
static size_t bound(range within, size_t depth, uint64_t id, bool or_equal)
{
    while (within.first < within.end) {
        size_t middle = within.first + (within.end - within.first) / 2;
        pfc_id_stack stack = stack_at(&within, middle);
        if (stack.depth > depth && (stack.ids[depth] > id || (or_equal && stack.ids[depth] == id)))
            within.end = middle;
        else
            within.first = middle + 1;
    }
    return within.first;
}

/* Of stacks that agree above `depth`, keeps those that have `id` there. Returns whether any do. */
static bool narrow(range *within, size_t depth, uint64_t id)
{
    within->first = bound(*within, depth, id, true);
    within->end = bound(*within, depth, id, false);
    return within->first < within->end;
}

static range all_contexts(const pfc_matcher *matcher)
{
    return (range){matcher->contexts, sizeof(pfc_match_context), 0, matcher->context_count};
}

pfc_match pfc_contexts_at(const pfc_matcher *matcher, uint64_t leaf)
{
    range found = all_contexts(matcher);
    if (!narrow(&found, 0, leaf)) return (pfc_match){0};
    return (pfc_match){.contexts = matcher->contexts + found.first,
                       .context_count = found.end - found.first};
}

static uint64_t id_of_call(const pfc_matcher *matcher, pfc_memprof_frame frame)
{
    frame.line_offset &= 0xffff;
    if (!matcher->has_columns) frame.column = 0;
    return pfc_stack_id(&frame);
}

bool pfc_match_call(const pfc_matcher *matcher, const pfc_memprof_frame *frames, size_t depth,
                    bool is_allocation, pfc_match *match)
{
    *match = (pfc_match){0};
    /* The profile may lack the innermost frames, so its leaf can be any of them. */
    for (size_t leaf = 0; leaf < depth; leaf++) {
        range contexts = all_contexts(matcher);
        range slices = {matcher->slices, sizeof(pfc_id_stack), 0, matcher->slice_count};
        uint64_t id = id_of_call(matcher, frames[leaf]);
        bool allocates = narrow(&contexts, 0, id), calls = narrow(&slices, 0, id);
        if (!allocates && !calls) continue;

        range *found = allocates && is_allocation ? &contexts : &slices;
        for (size_t i = leaf + 1; i < depth; i++)
            narrow(found, i - leaf, id_of_call(matcher, frames[i]));
        if (found->first == found->end) return false;
        match->stack = (pfc_id_stack){stack_at(found, found->first).ids, depth - leaf};
        if (found == &contexts) {
            match->contexts = matcher->contexts + contexts.first;
            match->context_count = contexts.end - contexts.first;
        } else {
            size_t first = matcher->first_callees[slices.first];
            match->slice_count = slices.end - slices.first;
            match->callees = matcher->callees + first;
            match->callee_count = matcher->first_callees[slices.end] - first;
        }
        return true;
    }
    return false;
}
