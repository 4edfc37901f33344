/* Versions 3 and 4, which keep frames in one array and stacks in another, the radix array.
 *
 * The tree of paths is such an array as it stands, if children come first and each path has three
 * words: its length, its frame, and a jump to its parent's frame. That takes no memory to write. */
#include "format/memprof/data.h"
#include "format/memprof/write.h"

enum { WORDS_A_PATH = 3 };

static void put_index(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out)
{
    pfc_put_u32(out, WORDS_A_PATH * (plan->builder->stacks.array.count - stack));
}

static void put_arrays_and_records(pfc_memprof_plan *plan, pfc_sink *out)
{
    const pfc_memprof_builder *builder = plan->builder;
    pfc_memprof_put_schema(plan, out);
    for (uint32_t frame = 0; frame < builder->frames.array.count; frame++)
        pfc_put(out, pfc_builder_frame_at(builder, frame), PFC_FRAME_SIZE);
    plan->parts[PFC_RADIX_ARRAY] = out->position;
    for (uint32_t id = builder->stacks.array.count; id > PFC_ROOT; id--) {
        const pfc_path *path = pfc_planned_path(plan, id);
        pfc_put_u32(out, path->depth);
        pfc_put_u32(out, path->label);
        pfc_put_u32(out, 1 - WORDS_A_PATH * (id - path->parent));
    }
    pfc_put_u32(out, 0); /* The empty stack. */
    pfc_memprof_put_records(plan, PFC_RADIX_RECORD_ITEMS, out);
}

const pfc_memprof_writer pfc_memprof_v3 = {3, sizeof(pfc_memprof_plan), NULL,
                                           put_arrays_and_records, put_index};

/* ---- Version 4 ---- */

bool pfc_memprof_prepare_extras(pfc_memprof_plan *common)
{
    pfc_radix_plan *plan = (pfc_radix_plan *)common;
    const pfc_memprof_builder *builder = common->builder;
    return (!builder->data || builder->data->encode(builder, &plan->data)) &&
           pfc_builder_summarize(builder, NULL, &plan->summary);
}

void pfc_memprof_put_stored_summary(const pfc_memprof_plan *common, pfc_sink *out)
{
    const pfc_memprof_summary *summary = &((const pfc_radix_plan *)common)->summary;
    const uint64_t *contexts = summary->contexts, *largest = summary->largest_size;
    pfc_put_u32(out, PFC_MEMPROF_SUMMARY_FIELDS);
    pfc_put_size(out, (size_t)contexts[0] + (size_t)contexts[1] + (size_t)contexts[2]);
    pfc_put_size(out, (size_t)contexts[PFC_MEMPROF_COLD]);
    pfc_put_size(out, (size_t)contexts[PFC_MEMPROF_HOT]);
    pfc_put_u64(out, largest[PFC_MEMPROF_COLD]);
    pfc_put_u64(out, largest[PFC_MEMPROF_NOT_COLD]);
    pfc_put_u64(out, largest[PFC_MEMPROF_HOT]);
}

void pfc_memprof_put_data(pfc_memprof_plan *common, pfc_sink *out)
{
    pfc_bytes data = ((const pfc_radix_plan *)common)->data;
    if (data.size) common->parts[PFC_RADIX_DATA] = out->position;
    pfc_put_bytes(out, data);
}

static void put_with_extras(pfc_memprof_plan *plan, pfc_sink *out)
{
    pfc_memprof_put_stored_summary(plan, out);
    put_arrays_and_records(plan, out);
    pfc_memprof_put_data(plan, out);
}

const pfc_memprof_writer pfc_memprof_v4 = {4, sizeof(pfc_radix_plan), pfc_memprof_prepare_extras,
                                           put_with_extras, put_index};
