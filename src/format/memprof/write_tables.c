/* Versions 0 to 2, which keep frames, and then stacks too, in hash tables. */
#include "base/sort.h"
#include "format/memprof/ids.h"
#include "format/memprof/write.h"

typedef struct tables_plan {
    pfc_memprof_plan common;
    uint32_t *stacks; /* The paths that sites use, in order of first appearance. */
    uint32_t *places; /* By path: 1 + its place among those, or 0. */
    uint32_t stack_count;
    const uint64_t *frame_ids, *stack_ids; /* NULL where each one's place is its id. */
} tables_plan;

static uint64_t frame_id_of(const void *context, uint32_t frame)
{
    const tables_plan *plan = context;
    return plan->frame_ids ? plan->frame_ids[frame] : frame;
}

static void put_frame_ids(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    if (pfc_sink_only_counts(out)) {
        out->position += pfc_path_depth(&plan->builder->stacks, stack) * sizeof(uint64_t);
        return;
    }
    for (; stack != PFC_ROOT; stack = pfc_planned_path(plan, stack)->parent)
        pfc_put_u64(out, frame_id_of(plan, pfc_planned_path(plan, stack)->label));
}

/* ---- Versions 0 and 1 ---- */

static void put_whole_stack(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_size(out, pfc_path_depth(&plan->builder->stacks, stack));
    put_frame_ids(plan, stack, out);
}

static void put_frame(const void *context, uint32_t frame, pfc_sink *out)
{
    const pfc_memprof_plan *plan = context;
    pfc_put(out, pfc_builder_frame_at(plan->builder, frame), PFC_FRAME_SIZE);
}

static void put_records_and_frames(pfc_memprof_plan *plan, pfc_sink *out)
{
    pfc_memprof_put_schema(plan, out);
    pfc_memprof_put_records(plan, PFC_RECORD_ITEMS, out);
    plan->table.count = plan->builder->frames.array.count;
    plan->table.hash = frame_id_of;
    plan->table.put_value = put_frame;
    pfc_memprof_put_table(plan, PFC_FRAME_ITEMS, out);
}

const pfc_memprof_writer pfc_memprof_v0 = {0, sizeof(tables_plan), NULL, put_records_and_frames,
                                           put_whole_stack};
const pfc_memprof_writer pfc_memprof_v1 = {1, sizeof(tables_plan), NULL, put_records_and_frames,
                                           put_whole_stack};

/* ---- Version 2 ---- */

/* `order` has the ids of the sites, or is NULL for their own order. */
static bool list_stacks_by(pfc_memprof_plan *common, const uint32_t *order)
{
    tables_plan *plan = (tables_plan *)common;
    const pfc_memprof_builder *builder = common->builder;
    plan->stacks = PFC_NEW_RAW(builder->scratch, uint32_t, builder->sites.count);
    plan->places = PFC_NEW(builder->scratch, uint32_t, (size_t)builder->stacks.array.count + 1);
    if (!plan->stacks || !plan->places) return false;
    for (uint32_t i = 0; i < builder->sites.count; i++) {
        uint32_t stack = pfc_builder_follow(builder, (order ? order[i] : i) + 1)->stack;
        if (plan->places[stack]) continue;
        plan->stacks[plan->stack_count++] = stack;
        plan->places[stack] = plan->stack_count;
    }
    return true;
}

static bool list_stacks(pfc_memprof_plan *common)
{
    return list_stacks_by(common, NULL);
}

static uint64_t stack_id_of(const void *context, uint32_t place)
{
    const tables_plan *plan = context;
    return plan->stack_ids ? plan->stack_ids[place] : place;
}

static void put_stack_id(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_u64(out, stack_id_of(plan, ((const tables_plan *)plan)->places[stack] - 1));
}

static void put_stack_item(const void *context, uint32_t place, pfc_sink *out)
{
    const tables_plan *plan = context;
    put_frame_ids(&plan->common, plan->stacks[place], out);
}

static void put_three_tables(pfc_memprof_plan *plan, pfc_sink *out)
{
    put_records_and_frames(plan, out);
    plan->table.count = ((tables_plan *)plan)->stack_count;
    plan->table.omits_key_size = true;
    plan->table.hash = stack_id_of;
    plan->table.put_value = put_stack_item;
    pfc_memprof_put_table(plan, PFC_STACK_ITEMS, out);
}

const pfc_memprof_writer pfc_memprof_v2 = {2, sizeof(tables_plan), list_stacks, put_three_tables,
                                           put_stack_id};

/* Copies of a site may be added long after it was made. Its values tell when that was. */
static bool was_made_before(const void *sites, uint32_t a, uint32_t b)
{
    return ((const pfc_built_site *)sites)[a].values_at <
           ((const pfc_built_site *)sites)[b].values_at;
}

static bool list_stacks_with_ids(pfc_memprof_plan *common)
{
    tables_plan *plan = (tables_plan *)common;
    plan->frame_ids = pfc_builder_frame_ids(common->builder);
    const pfc_array *sites = &common->builder->sites;
    const uint32_t *order =
        pfc_sorted_ids(common->builder->scratch, sites->count, was_made_before, sites->items);
    if (!plan->frame_ids || !order || !list_stacks_by(common, order)) return false;
    plan->stack_ids =
        pfc_builder_stack_ids(common->builder, plan->frame_ids, plan->stacks, plan->stack_count);
    return plan->stack_ids;
}

const pfc_memprof_writer pfc_memprof_v2_exact = {2, sizeof(tables_plan), list_stacks_with_ids,
                                                 put_three_tables, put_stack_id};
