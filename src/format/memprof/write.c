#include "format/memprof/write.h"

void pfc_memprof_put_schema(const pfc_memprof_plan *plan, pfc_sink *out)
{
    pfc_put_size(out, pfc_builder_count_fields(plan->schema));
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++)
        if (plan->schema >> field & 1) pfc_put_size(out, field);
}

static void put_values(const pfc_memprof_plan *plan, const pfc_built_site *site, pfc_sink *out)
{
    const uint64_t *values = plan->builder->values.items;
    uint32_t at = site->values_at;
    if (site->kind == PFC_ALLOCATION) {
        PFC_UNROLL
        for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
            uint64_t value = site->schema >> field & 1 ? values[at++] : 0;
            if (plan->schema >> field & 1) pfc_put_uint(out, pfc_memprof_field_size(field), value);
        }
    } else if (pfc_memprof_layouts[plan->writer->version].has_extras) {
        pfc_put_size(out, site->callee_count);
        for (uint32_t i = 0; i < site->callee_count; i++) pfc_put_u64(out, values[at + i]);
    }
}

static bool have_one_size(const pfc_memprof_plan *plan, int kind)
{
    const pfc_memprof_layout *layout = &pfc_memprof_layouts[plan->writer->version];
    return layout->stack_form != PFC_STACK_INLINE &&
           (kind == PFC_ALLOCATION || !layout->has_extras);
}

static void put_record(const void *context, uint32_t id, pfc_sink *out)
{
    const pfc_memprof_plan *plan = context;
    const pfc_built_record *record = pfc_builder_record_at(plan->builder, id);
    for (int kind = 0; kind < PFC_SITE_KINDS; kind++) {
        size_t count = 0;
        PFC_EACH_SITE (site, plan->builder, record, kind) count++;
        pfc_put_size(out, count);
        size_t start = out->position;
        PFC_EACH_SITE (site, plan->builder, record, kind) {
            plan->writer->put_stack(plan, site->stack, out);
            put_values(plan, site, out);
            if (PFC_FOR_SPEED && pfc_sink_only_counts(out) && have_one_size(plan, kind)) {
                out->position = start + count * (out->position - start);
                break;
            }
        }
    }
}

static uint64_t function_of(const void *context, uint32_t id)
{
    return pfc_builder_record_at(((const pfc_memprof_plan *)context)->builder, id)->function;
}

void pfc_memprof_put_table(pfc_memprof_plan *plan, int items, pfc_sink *out)
{
    plan->table.context = plan;
    plan->parts[items] = out->position;
    plan->parts[items + 1] = pfc_table_write(&plan->table, plan->builder->scratch, out);
}

void pfc_memprof_put_records(pfc_memprof_plan *plan, int items, pfc_sink *out)
{
    plan->table.count = plan->builder->records.array.count;
    plan->table.omits_key_size = false;
    plan->table.hash = function_of;
    plan->table.put_value = put_record;
    pfc_memprof_put_table(plan, items, out);
}

static size_t put_section(void *context, pfc_sink *out)
{
    pfc_memprof_plan *plan = context;
    size_t start = out->position, version = plan->writer->version;
    if (version > 0) pfc_put_size(out, version);
    for (size_t i = 1; i <= pfc_memprof_layouts[version].offsets; i++)
        pfc_put_size(out, plan->parts[i]);
    plan->writer->put_parts(plan, out);
    return start;
}

pfc_status pfc_memprof_emitter(const pfc_memprof_builder *builder,
                               const pfc_memprof_writer *version, pfc_memprof_schema schema,
                               pfc_emitter *emitter)
{
    pfc_memprof_plan *plan = pfc_alloc(builder->scratch, 1, version->plan_size);
    if (!plan) return PFC_NO_SPACE;
    plan->builder = builder;
    plan->writer = version;
    plan->schema = schema & PFC_MEMPROF_FULL_SCHEMA;
    *emitter = (pfc_emitter){put_section, plan};
    return !version->prepare || version->prepare(plan) ? PFC_OK : PFC_NO_SPACE;
}

pfc_status pfc_memprof_write(const pfc_memprof_builder *builder, const pfc_memprof_writer *version,
                             pfc_memprof_schema schema, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(builder->scratch);
    pfc_indexed_parts *parts = PFC_NEW(builder->scratch, pfc_indexed_parts, 1);
    if (!parts) return PFC_NO_SPACE;
    parts->version = pfc_memprof_layouts[version->version].container;
    pfc_status status =
        pfc_memprof_emitter(builder, version, schema, &parts->sections[PFC_SECTION_MEMPROF]);
    if (status == PFC_OK) status = pfc_indexed_write(parts, out);
    pfc_arena_rewind(builder->scratch, mark);
    return status;
}
