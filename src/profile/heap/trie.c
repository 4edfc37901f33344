/* LLVM's CallStackTrie, without the trie. The contexts are distinct and sorted, so a node is a run
 * of neighbours, and each step is one pass over them. */
#include "profile/heap/match.h"

const char *pfc_memprof_class_name(pfc_memprof_class allocation_class)
{
    if (allocation_class == PFC_MEMPROF_COLD) return "cold";
    return allocation_class == PFC_MEMPROF_HOT ? "hot" : "notcold";
}

/* Only cold contexts are cloned, so among others hot counts as not cold. */
static bool is_cold(const pfc_match_context *context)
{
    return context->allocation_class == PFC_MEMPROF_COLD;
}

/* Raises each hint's depth to one past what its context shares with the nearest one of the other
 * class on one side. Returns whether there are both classes. */
static bool separate(const pfc_match *match, bool is_backward, pfc_hint *hints)
{
    const pfc_match_context *latest[2] = {NULL, NULL};
    for (size_t step = 0; step < match->context_count; step++) {
        size_t i = is_backward ? match->context_count - 1 - step : step;
        const pfc_match_context *context = &match->contexts[i], *other = latest[!is_cold(context)];
        size_t depth = other ? pfc_common_depth(context->stack, other->stack) + 1 : 0;
        if (hints[i].stack.depth < depth) hints[i].stack.depth = depth;
        latest[is_cold(context)] = context;
    }
    return latest[0] && latest[1];
}

/* Keeps one of equal hints. A context that ends among those of both classes gives none. */
static size_t keep_distinct(const pfc_match *match, pfc_hint *hints)
{
    size_t count = 0;
    for (size_t i = 0; i < match->context_count; i++)
        if (hints[i].stack.depth <= match->contexts[i].stack.depth &&
            (count == 0 || pfc_compare_stacks(hints[count - 1].stack, hints[i].stack) != 0))
            hints[count++] = hints[i];
    return count;
}

/* Whether `other` passes through the node whose direct caller ends `hint`. */
static bool is_beside(const pfc_hint *hint, const pfc_hint *other)
{
    return other && pfc_common_depth(hint->stack, other->stack) + 1 >= hint->stack.depth;
}

/* A not-cold hint stays if it is the first beside its node's other callers, and none of those leads
 * to a deeper one. Those that go are marked by the class hot, which no hint has here. */
static size_t prune(pfc_hint *hints, size_t count)
{
    const pfc_hint *neighbour = NULL;
    bool has_deeper = false;
    for (size_t i = count; i-- > 0;) {
        if (hints[i].allocation_class == PFC_MEMPROF_COLD) continue;
        has_deeper = is_beside(&hints[i], neighbour) &&
                     (has_deeper || neighbour->stack.depth > hints[i].stack.depth);
        if (has_deeper) hints[i].allocation_class = PFC_MEMPROF_HOT;
        neighbour = &hints[i];
    }
    size_t kept = 0;
    pfc_hint previous;
    neighbour = NULL;
    for (size_t i = 0; i < count; i++) {
        pfc_hint hint = hints[i];
        if (hint.allocation_class == PFC_MEMPROF_COLD) {
            hints[kept++] = hint;
            continue;
        }
        if (hint.allocation_class != PFC_MEMPROF_HOT && !is_beside(&hint, neighbour))
            hints[kept++] = hint;
        previous = hint;
        neighbour = &previous;
    }
    return kept;
}

size_t pfc_match_hints(const pfc_match *match, bool keep_all, pfc_hint *hints)
{
    if (match->context_count == 0) return 0;
    bool is_hot = true;
    for (size_t i = 0; i < match->context_count; i++) {
        const pfc_match_context *context = &match->contexts[i];
        is_hot &= context->allocation_class == PFC_MEMPROF_HOT;
        hints[i] = (pfc_hint){{context->stack.ids, 0},
                              is_cold(context) ? PFC_MEMPROF_COLD : PFC_MEMPROF_NOT_COLD};
    }
    if (!separate(match, false, hints)) {
        if (is_hot) hints[0].allocation_class = PFC_MEMPROF_HOT;
        return 1;
    }
    separate(match, true, hints);
    size_t count = keep_distinct(match, hints);
    return keep_all ? count : prune(hints, count);
}
