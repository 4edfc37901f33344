#include "format/export/flame.h"

#include "base/arithmetic.h"
#include "base/sort.h"

/* The root is nobody's child, so PFC_ROOT ends each list. */
typedef struct pfc_flame_node {
    uint64_t total, cold;
    uint32_t function;
    uint32_t first_child, next_sibling;
    uint32_t next_member; /* Of the frame that it is merged into. */
} pfc_flame_node;

static bool name_is_before(const void *tree, uint32_t a, uint32_t b)
{
    return pfc_bytes_compare(pfc_tree_name_of(tree, a), pfc_tree_name_of(tree, b)) < 0;
}

/* Sums each node's samples and children, and links those that have any width. */
static void sum_nodes(pfc_flame_node *nodes, const pfc_call_tree *tree, pfc_flame_view view)
{
    for (uint32_t id = 0; id < tree->samples.count; id++) {
        const pfc_tree_sample *sample = pfc_tree_sample_at(tree, id);
        nodes[sample->node].total += sample->values[view.width];
        if (view.cold != PFC_NONE) nodes[sample->node].cold += sample->values[view.cold];
    }
    for (uint32_t id = tree->nodes.count - 1; id != PFC_ROOT; id--) {
        const pfc_tree_node *source = pfc_tree_node_at(tree, id);
        pfc_flame_node *node = &nodes[id], *parent = &nodes[source->parent];
        if (node->total == 0) continue;
        node->function = pfc_tree_place_at(tree, source->place)->function;
        node->next_sibling = parent->first_child;
        parent->first_child = id;
        parent->total += node->total;
        parent->cold += node->cold;
    }
}

void pfc_flame_open(pfc_flame *flame, const pfc_call_tree *tree, pfc_flame_view view,
                    pfc_arena *arena)
{
    uint32_t count = tree->functions.array.count;
    *flame = (pfc_flame){.tree = tree, .arena = arena, .pending = PFC_ARRAY_OF(pfc_flame_frame)};
    flame->nodes = PFC_NEW(arena, pfc_flame_node, tree->nodes.count);
    flame->rank_of = PFC_NEW_RAW(arena, uint32_t, count);
    flame->callee_of = PFC_NEW(arena, uint32_t, count);
    flame->callees = PFC_NEW_RAW(arena, pfc_flame_frame, count);
    flame->order = PFC_NEW_RAW(arena, pfc_keyed, 2 * (size_t)count);
    const uint32_t *by_name = pfc_sorted_ids(arena, count, name_is_before, tree);
    if (!flame->nodes || !flame->rank_of || !flame->callee_of || !flame->callees || !flame->order ||
        !by_name) {
        flame->status = PFC_NO_SPACE;
        return;
    }
    for (uint32_t rank = 0; rank < count; rank++) flame->rank_of[by_name[rank]] = rank;
    sum_nodes(flame->nodes, tree, view);
}

static void push(pfc_flame *flame, const pfc_flame_frame *frame)
{
    pfc_flame_frame *slot = pfc_array_push(&flame->pending, flame->arena);
    if (slot)
        *slot = *frame;
    else
        flame->status = PFC_NO_SPACE;
}

void pfc_flame_start(pfc_flame *flame, pfc_flame_limits limits)
{
    if (flame->status != PFC_OK) return;
    const pfc_flame_node *root = &flame->nodes[PFC_ROOT];
    flame->limits = limits;
    flame->pending.count = 0;
    push(flame, &(pfc_flame_frame){.total = root->total, .cold = root->cold, .function = PFC_NONE});
}

/* Merges the children of a frame's nodes by function into `callees`, and returns how many those
 * are. `callee_of` is never cleared: an entry counts only if it leads back to its function. */
static uint32_t gather_callees(pfc_flame *flame, const pfc_flame_frame *frame)
{
    pfc_flame_node *nodes = flame->nodes;
    uint32_t count = 0, member = frame->members;
    do {
        for (uint32_t id = nodes[member].first_child; id != PFC_ROOT; id = nodes[id].next_sibling) {
            pfc_flame_node *child = &nodes[id];
            uint32_t *index = &flame->callee_of[child->function];
            if (*index >= count || flame->callees[*index].function != child->function) {
                *index = count++;
                flame->callees[*index] =
                    (pfc_flame_frame){.depth = frame->depth + 1, .function = child->function};
            }
            pfc_flame_frame *callee = &flame->callees[*index];
            callee->total += child->total;
            callee->cold += child->cold;
            child->next_member = callee->members;
            callee->members = id;
        }
        member = nodes[member].next_member;
    } while (member != PFC_ROOT);
    return count;
}

static uint64_t least_at(const pfc_flame_limits *limits, uint32_t depth)
{
    if (depth > limits->deepest) return UINT64_MAX;
    return pfc_max(limits->least, pfc_saturating_mul(limits->least_per_level, depth));
}

/* Pushes a frame's callees, the last first, and works out what is its own. */
static void expand(pfc_flame *flame, pfc_flame_frame *frame)
{
    pfc_flame_frame fold = {.start = frame->start, .depth = frame->depth + 1, .function = PFC_NONE};
    uint32_t count = gather_callees(flame, frame), kept = 0;
    uint64_t least = least_at(&flame->limits, fold.depth);
    for (uint32_t index = 0; index < count; index++) {
        const pfc_flame_frame *callee = &flame->callees[index];
        if (callee->total >= least) {
            flame->order[kept++] = (pfc_keyed){flame->rank_of[callee->function], index};
            fold.start += callee->total;
        } else {
            fold.total += callee->total;
            fold.cold += callee->cold;
            fold.folded++;
        }
    }
    frame->self = frame->total - (fold.start - frame->start) - fold.total;
    if (fold.folded) push(flame, &fold);
    pfc_radix_sort(flame->order, flame->order + kept, kept);
    for (uint64_t end = fold.start; kept-- > 0;) {
        pfc_flame_frame *callee = &flame->callees[flame->order[kept].id];
        callee->start = end -= callee->total;
        push(flame, callee);
    }
}

bool pfc_flame_next(pfc_flame *flame, pfc_flame_frame *frame)
{
    if (flame->status != PFC_OK || flame->pending.count == 0) return false;
    *frame = PFC_ITEMS(flame->pending, pfc_flame_frame)[--flame->pending.count];
    if (!frame->folded) expand(flame, frame);
    return flame->status == PFC_OK;
}
