/* Versions 0 to 2, which keep frames, and then stacks too, in hash tables. */
#include "format/memprof/write.h"
#include "format/table_write.h"

typedef struct tables_plan {
    pfc_memprof_plan common;
    uint32_t *frames, *stacks; /* Those in use, in order of first appearance. */
    uint32_t frame_count, stack_count;
    uint64_t *stack_ids; /* By path. */
} tables_plan;

static const pfc_path *path_at(const pfc_memprof_plan *plan, uint32_t id)
{
    return pfc_path_at(&plan->builder->stacks, id);
}

static bool find_those_in_use(pfc_memprof_plan *common)
{
    enum { ON_A_STACK = 1, IS_A_STACK = 2 };
    tables_plan *plan = (tables_plan *)common;
    const pfc_memprof_builder *builder = common->builder;
    uint32_t frames = builder->frames.array.count, paths = builder->stacks.array.count;
    uint8_t *uses = PFC_NEW(builder->scratch, uint8_t, (size_t)paths + 1);
    plan->frames = PFC_NEW(builder->scratch, uint32_t, frames);
    plan->stacks = PFC_NEW(builder->scratch, uint32_t, (size_t)paths + 1);
    if (!uses || !plan->frames || !plan->stacks) return false;

    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        uint32_t stack = pfc_heap_follow(builder, link)->stack;
        if (!uses[stack]) plan->stacks[plan->stack_count++] = stack;
        uses[stack] = IS_A_STACK;
    }
    for (uint32_t id = paths; id > PFC_ROOT; id--) {
        if (!uses[id]) continue;
        uses[path_at(common, id)->parent] |= ON_A_STACK;
        plan->frames[path_at(common, id)->label] = true;
    }
    /* The flags become the list. */
    for (uint32_t id = 0; id < frames; id++)
        if (plan->frames[id]) plan->frames[plan->frame_count++] = id;
    return true;
}

static void put_frame_ids(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    if (pfc_sink_only_counts(out)) {
        out->position += pfc_path_depth(&plan->builder->stacks, stack) * sizeof(uint64_t);
        return;
    }
    for (; stack != PFC_ROOT; stack = path_at(plan, stack)->parent)
        pfc_put_u64(out, plan->frame_ids[path_at(plan, stack)->label]);
}

/* ---- Versions 0 and 1 ---- */

static void put_whole_stack(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_size(out, pfc_path_depth(&plan->builder->stacks, stack));
    put_frame_ids(plan, stack, out);
}

static uint64_t frame_id_of(const void *context, uint32_t item)
{
    const tables_plan *plan = context;
    return plan->common.frame_ids[plan->frames[item]];
}

static void put_frame(const void *context, uint32_t item, pfc_sink *out)
{
    const tables_plan *plan = context;
    pfc_put(out, pfc_heap_frame_at(plan->common.builder, plan->frames[item]), PFC_FRAME_SIZE);
}

static void put_records_and_frames(pfc_memprof_plan *plan, pfc_sink *out)
{
    pfc_table_source frames = {.context = plan,
                               .count = ((tables_plan *)plan)->frame_count,
                               .hash = frame_id_of,
                               .put_value = put_frame};
    pfc_memprof_put_schema(plan, out);
    plan->offsets[PFC_RECORD_BUCKETS] = pfc_memprof_put_records(plan, out);
    plan->offsets[PFC_FRAME_ITEMS] = out->position;
    plan->offsets[PFC_FRAME_BUCKETS] = pfc_table_write(&frames, plan->builder->scratch, out);
}

const pfc_memprof_writer pfc_memprof_v0 = {0, sizeof(tables_plan), find_those_in_use,
                                           put_records_and_frames, put_whole_stack};
const pfc_memprof_writer pfc_memprof_v1 = {1, sizeof(tables_plan), find_those_in_use,
                                           put_records_and_frames, put_whole_stack};

/* ---- Version 2 ---- */

static bool hash_stacks(pfc_memprof_plan *common)
{
    tables_plan *plan = (tables_plan *)common;
    const pfc_memprof_builder *builder = common->builder;
    plan->stack_ids = PFC_NEW(builder->scratch, uint64_t, (size_t)builder->stacks.array.count + 1);
    if (!plan->stack_ids || !find_those_in_use(common)) return false;
    for (uint32_t item = 0; item < plan->stack_count; item++) {
        pfc_blake3_begin(common->hasher);
        for (uint32_t id = plan->stacks[item]; id != PFC_ROOT; id = path_at(common, id)->parent) {
            uint8_t bytes[sizeof(uint64_t)];
            pfc_store_u64(bytes, common->frame_ids[path_at(common, id)->label]);
            pfc_blake3_add(common->hasher, bytes, sizeof bytes);
        }
        plan->stack_ids[plan->stacks[item]] = pfc_blake3_end(common->hasher);
    }
    return true;
}

static void put_stack_id(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_u64(out, ((const tables_plan *)plan)->stack_ids[stack]);
}

static uint64_t stack_id_of(const void *context, uint32_t item)
{
    const tables_plan *plan = context;
    return plan->stack_ids[plan->stacks[item]];
}

static void put_stack_item(const void *context, uint32_t item, pfc_sink *out)
{
    const tables_plan *plan = context;
    put_frame_ids(&plan->common, plan->stacks[item], out);
}

static void put_three_tables(pfc_memprof_plan *plan, pfc_sink *out)
{
    put_records_and_frames(plan, out);
    pfc_table_source stacks = {.context = plan,
                               .count = ((tables_plan *)plan)->stack_count,
                               .omits_key_size = true,
                               .hash = stack_id_of,
                               .put_value = put_stack_item};
    plan->offsets[PFC_STACK_ITEMS] = out->position;
    plan->offsets[PFC_STACK_BUCKETS] = pfc_table_write(&stacks, plan->builder->scratch, out);
}

const pfc_memprof_writer pfc_memprof_v2 = {2, sizeof(tables_plan), hash_stacks, put_three_tables,
                                           put_stack_id};
