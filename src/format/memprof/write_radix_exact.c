/* Versions 3 and 4 with LLVM's order of frames and its radix array, which is the shorter.
 *
 * LLVM makes that array by sorting whole stacks. The same words follow from the tree of paths, in
 * time that does not depend on depth. A path owns a span of the array, which holds these items:
 * its own length, if it is a stack, and then its children's spans, rarest frame first. One word
 * follows each item. The last of those is the path's frame, and the others jump forward to it.
 * The root has no frame, so nothing follows its items. */
#include "base/sort.h"
#include "format/memprof/ids.h"
#include "format/memprof/write.h"

/* These only settle an order, so it does no harm if they wrap. */
typedef struct usage {
    uint32_t stacks;    /* How often it occurs in distinct stacks... */
    uint32_t positions; /* ...and its distances from their leaves, summed. */
} usage;

typedef struct frame_plan {
    usage usage;
    uint32_t index; /* In the frame array; until that is known, whether it is in use. */
} frame_plan;

typedef struct span {
    usage usage;
    uint32_t size, start;
    uint32_t unplaced; /* The words at its front that no child has been given. */
} span;

typedef struct exact_plan {
    pfc_radix_plan radix;
    const uint64_t *frame_ids;
    frame_plan *frames;
    span *spans; /* By path. */
    uint32_t *frame_order, *words;
    uint32_t frame_count;
} exact_plan;

static const pfc_path *path_at(const exact_plan *plan, uint32_t id)
{
    return pfc_planned_path(&plan->radix.common, id);
}

/* The words that an item of `size` takes in the span of `parent`. */
static uint32_t extent(uint32_t size, uint32_t parent)
{
    return size + (parent != PFC_ROOT);
}

static void measure(exact_plan *plan)
{
    const pfc_memprof_builder *builder = plan->radix.common.builder;
    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        uint32_t stack = pfc_builder_follow(builder, link)->stack;
        plan->spans[stack].usage.stacks = 1;
        plan->spans[stack].unplaced = plan->spans[stack].size = extent(1, stack);
    }
    for (uint32_t id = builder->stacks.array.count; id > PFC_ROOT; id--) {
        const pfc_path *path = path_at(plan, id);
        span *own = &plan->spans[id], *parent = &plan->spans[path->parent];
        frame_plan *frame = &plan->frames[path->label];
        if (own->size == 0) continue;
        frame->index = true;
        frame->usage.stacks += own->usage.stacks;
        frame->usage.positions += own->usage.positions;
        parent->usage.stacks += own->usage.stacks;
        parent->usage.positions += own->usage.positions + own->usage.stacks;
        parent->unplaced = parent->size += extent(own->size, path->parent);
    }
}

static bool frame_before(const void *context, uint32_t a, uint32_t b)
{
    const exact_plan *plan = context;
    const usage *first = &plan->frames[a].usage, *second = &plan->frames[b].usage;
    if (first->stacks != second->stacks) return first->stacks > second->stacks;
    if (first->positions != second->positions) return first->positions < second->positions;
    return plan->frame_ids[a] < plan->frame_ids[b];
}

static bool sibling_before(const void *context, uint32_t a, uint32_t b)
{
    const exact_plan *plan = context;
    a = path_at(plan, a)->label;
    b = path_at(plan, b)->label;
    uint32_t first = plan->frames[a].usage.stacks, second = plan->frames[b].usage.stacks;
    return first != second ? first < second : plan->frame_ids[a] < plan->frame_ids[b];
}

static void order_frames(exact_plan *plan, uint32_t *spare)
{
    for (uint32_t id = 0; id < plan->radix.common.builder->frames.array.count; id++)
        if (plan->frames[id].index) plan->frame_order[plan->frame_count++] = id;
    pfc_sort(plan->frame_order, spare, plan->frame_count, frame_before, plan);
    for (uint32_t i = 0; i < plan->frame_count; i++) plan->frames[plan->frame_order[i]].index = i;
}

/* Gives each span its start within its parent's. An only item has 0 already, and most are. */
static void place_siblings(exact_plan *plan, uint32_t *siblings, uint32_t *spare)
{
    uint32_t count = 0;
    for (uint32_t id = 1; id <= plan->radix.common.builder->stacks.array.count; id++) {
        uint32_t size = plan->spans[id].size, parent = path_at(plan, id)->parent;
        if (size == 0) continue;
        if (extent(size, parent) == plan->spans[parent].size)
            plan->spans[parent].unplaced = 0;
        else
            siblings[count++] = id;
    }
    pfc_sort(siblings, spare, count, sibling_before, plan);
    while (count-- > 0) {
        span *own = &plan->spans[siblings[count]];
        uint32_t parent = path_at(plan, siblings[count])->parent;
        own->start = plan->spans[parent].unplaced -= extent(own->size, parent);
    }
}

/* Sets the word at `at` to jump to the last of `target`, unless it is that word. */
static void jump(uint32_t *words, uint32_t at, const span *target)
{
    uint32_t distance = target->start + target->size - 1 - at;
    if (distance) words[at] = 0 - distance;
}

static void fill_words(exact_plan *plan)
{
    for (uint32_t id = 1; id <= plan->radix.common.builder->stacks.array.count; id++) {
        const pfc_path *path = path_at(plan, id);
        span *own = &plan->spans[id], *parent = &plan->spans[path->parent];
        if (own->size == 0) continue;
        own->start += parent->start;
        plan->words[own->start + own->size - 1] = plan->frames[path->label].index;
        if (path->parent != PFC_ROOT) jump(plan->words, own->start + own->size, parent);
        if (own->unplaced) {
            plan->words[own->start] = path->depth;
            jump(plan->words, own->start + 1, own);
        }
    }
}

static bool prepare_arrays(pfc_memprof_plan *common)
{
    exact_plan *plan = (exact_plan *)common;
    pfc_arena *scratch = common->builder->scratch;
    size_t frames = common->builder->frames.array.count;
    size_t paths = common->builder->stacks.array.count;
    plan->frame_ids = pfc_builder_frame_ids(common->builder);
    plan->frames = PFC_NEW(scratch, frame_plan, frames);
    plan->frame_order = PFC_NEW(scratch, uint32_t, frames);
    plan->spans = PFC_NEW(scratch, span, paths + 1);
    if (!plan->frame_ids || !plan->frames || !plan->frame_order || !plan->spans) return false;
    measure(plan);
    /* There are more words than paths in use, and no fewer paths than frames or siblings, so the
     * array can be the sorts' spare room until it is filled. */
    plan->words = PFC_NEW(scratch, uint32_t, plan->spans[PFC_ROOT].size);
    uint32_t *siblings = PFC_NEW_RAW(scratch, uint32_t, paths);
    if (!plan->words || !siblings) return false;
    order_frames(plan, plan->words);
    place_siblings(plan, siblings, plan->words);
    if (plan->spans[PFC_ROOT].unplaced) plan->words[0] = 0; /* The empty stack's length. */
    fill_words(plan);
    return true;
}

static void put_index(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_u32(out, ((const exact_plan *)plan)->spans[stack].start);
}

static void put_arrays_and_records(pfc_memprof_plan *common, pfc_sink *out)
{
    const exact_plan *plan = (const exact_plan *)common;
    pfc_memprof_put_schema(common, out);
    for (uint32_t i = 0; i < plan->frame_count; i++)
        pfc_put(out, pfc_builder_frame_at(common->builder, plan->frame_order[i]), PFC_FRAME_SIZE);
    common->parts[PFC_RADIX_ARRAY] = out->position;
    for (uint32_t i = 0; i < plan->spans[PFC_ROOT].size; i++) pfc_put_u32(out, plan->words[i]);
    pfc_memprof_put_records(common, PFC_RADIX_RECORD_ITEMS, out);
}

static bool prepare_with_extras(pfc_memprof_plan *plan)
{
    return pfc_memprof_prepare_extras(plan) && prepare_arrays(plan);
}

static void put_with_extras(pfc_memprof_plan *plan, pfc_sink *out)
{
    pfc_memprof_put_stored_summary(plan, out);
    put_arrays_and_records(plan, out);
    pfc_memprof_put_data(plan, out);
}

const pfc_memprof_writer pfc_memprof_v3_exact = {3, sizeof(exact_plan), prepare_arrays,
                                                 put_arrays_and_records, put_index};
const pfc_memprof_writer pfc_memprof_v4_exact = {4, sizeof(exact_plan), prepare_with_extras,
                                                 put_with_extras, put_index};
