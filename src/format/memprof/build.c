#include "format/memprof/model.h"

extern inline pfc_built_site *pfc_builder_follow(const pfc_memprof_builder *builder, uint32_t link);

void pfc_memprof_init(pfc_memprof_builder *builder, pfc_arena *arena)
{
    *builder = (pfc_memprof_builder){.growth = arena,
                                     .scratch = arena,
                                     .records = PFC_SET_OF(pfc_built_record, sizeof(uint64_t)),
                                     .frames = PFC_SET_OF(pfc_built_frame, sizeof(pfc_built_frame)),
                                     .stacks = PFC_PATHS,
                                     .sites = PFC_ARRAY_OF(pfc_built_site),
                                     .values = PFC_ARRAY_OF(uint64_t)};
}

pfc_status pfc_memprof_reserve(pfc_memprof_builder *builder, const pfc_memprof_capacity *capacity)
{
    pfc_arena *arena = builder->scratch;
    pfc_arena *nothing = PFC_NEW(arena, pfc_arena, 1);
    if (!nothing || !pfc_set_reserve(&builder->records, arena, capacity->functions) ||
        !pfc_set_reserve(&builder->frames, arena, capacity->frames) ||
        !pfc_set_reserve(&builder->stacks, arena, capacity->entries) ||
        !pfc_array_reserve(&builder->sites, arena, capacity->sites) ||
        !pfc_array_reserve(&builder->values, arena, capacity->values))
        return PFC_NO_SPACE;
    builder->growth = nothing;
    size_t for_writing = PFC_MEMPROF_SCRATCH_SIZE_(capacity->functions, capacity->frames,
                                                   capacity->entries, capacity->sites, 0);
    return arena->source || for_writing <= arena->capacity - arena->used ? PFC_OK : PFC_NO_SPACE;
}

/* ---- Frames and stacks ---- */

uint32_t pfc_builder_add_frame(pfc_memprof_builder *builder, const pfc_memprof_frame *frame)
{
    pfc_built_frame key;
    pfc_memprof_encode_frame(frame, key.bytes);
    pfc_store_u32(key.bytes + 16, frame->is_inline);
    return pfc_set_intern(&builder->frames, builder->growth, &key);
}

uint32_t pfc_builder_add_stack(pfc_memprof_builder *builder, uint32_t callers,
                               const uint32_t *frame_ids, size_t count)
{
    while (count-- > 0)
        callers = pfc_path_extend(&builder->stacks, builder->growth, callers, frame_ids[count]);
    return callers;
}

uint32_t pfc_builder_add_frames(pfc_memprof_builder *builder, const pfc_memprof_frame *frames,
                                size_t count)
{
    /* Frames first appear leaf first, and a path grows from the other end. Those whose ids there is
     * no room to keep are looked up again. */
    enum { KEPT = PFC_FOR_SPEED ? 128 : 1 };
    uint32_t ids[KEPT];
    for (size_t i = 0; i < count; i++) {
        uint32_t id = pfc_builder_add_frame(builder, &frames[i]);
        if (id == PFC_NONE) return PFC_NONE;
        if (PFC_FOR_SPEED && i < KEPT) ids[i] = id;
    }
    uint32_t stack = PFC_ROOT;
    while (count-- > 0)
        stack = pfc_path_extend(&builder->stacks, builder->growth, stack,
                                PFC_FOR_SPEED && count < KEPT
                                    ? ids[count]
                                    : pfc_builder_add_frame(builder, &frames[count]));
    return stack;
}

/* ---- Info blocks ---- */

PFC_APART uint32_t pfc_builder_count_fields(pfc_memprof_schema schema)
{
    uint32_t count = 0;
    for (; schema; schema &= schema - 1) count++;
    return count;
}

uint64_t *pfc_builder_field(const pfc_memprof_builder *builder, const pfc_built_site *site,
                            pfc_memprof_field field)
{
    return pfc_builder_values(builder, site) +
           pfc_builder_count_fields(site->schema & (PFC_MEMPROF_BIT(field) - 1));
}

void pfc_builder_get_info(const pfc_memprof_builder *builder, const pfc_built_site *site,
                          pfc_memprof_info *info)
{
    const uint64_t *value = pfc_builder_values(builder, site);
    info->schema = site->schema;
    for (uint32_t field = 0; field < PFC_MEMPROF_FIELD_END; field++)
        info->values[field] = site->schema >> field & 1 ? *value++ : 0;
}

bool pfc_builder_set_info(pfc_memprof_builder *builder, pfc_built_site *site,
                          const pfc_memprof_info *info)
{
    pfc_memprof_schema given = info->schema & PFC_MEMPROF_FULL_SCHEMA;
    pfc_memprof_schema kept = given | PFC_MEMPROF_DEFAULT_SCHEMA;
    if (kept != site->schema) {
        uint32_t end = builder->values.count;
        if (!pfc_array_extend(&builder->values, builder->growth, pfc_builder_count_fields(kept)))
            return false;
        site->values_at = end;
        site->schema = kept;
    }
    uint64_t *value = pfc_builder_values(builder, site);
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        if (given >> field & 1) {
            *value = info->values[field];
            if (*value >> 32 && pfc_memprof_field_size(field) == 4) *value = UINT32_MAX;
        }
        value += kept >> field & 1;
    }
    builder->schema |= given;
    return true;
}

/* ---- Sites ---- */

uint32_t pfc_builder_add_record(pfc_memprof_builder *builder, uint64_t function)
{
    return pfc_set_intern(&builder->records, builder->growth, &function);
}

/* The record comes last, so that a failure leaves no empty one. */
static uint32_t append(pfc_memprof_builder *builder, const pfc_built_site *site, uint64_t function)
{
    pfc_built_site *slot =
        site->stack == PFC_NONE ? NULL : pfc_array_extend(&builder->sites, builder->growth, 1);
    uint32_t id = slot ? pfc_builder_add_record(builder, function) : PFC_NONE;
    if (id == PFC_NONE) {
        builder->sites.count -= slot != NULL;
        builder->values.count = site->values_at;
        return PFC_NONE;
    }
    *slot = *site;
    slot->record = id & INT32_MAX;
    pfc_built_record *record = pfc_builder_record_at(builder, id);
    pfc_built_site *last = pfc_builder_follow(builder, record->last[site->kind]);
    *(last ? &last->next : &record->first[site->kind]) = builder->sites.count;
    record->last[site->kind] = builder->sites.count;
    return builder->sites.count - 1;
}

uint32_t pfc_builder_add_allocation(pfc_memprof_builder *builder, uint64_t function, uint32_t stack,
                                    const pfc_memprof_info *info)
{
    pfc_built_site site = {.kind = PFC_ALLOCATION, .stack = stack};
    return pfc_builder_set_info(builder, &site, info) ? append(builder, &site, function) : PFC_NONE;
}

uint32_t pfc_builder_add_copy(pfc_memprof_builder *builder, uint64_t function,
                              const pfc_built_site *site)
{
    uint32_t values = builder->values.count, id = append(builder, site, function);
    builder->values.count = values; /* A failure must not take back what is shared. */
    return id;
}

uint32_t pfc_builder_add_call(pfc_memprof_builder *builder, uint64_t function, uint32_t stack,
                              const uint64_t *callees, size_t count)
{
    pfc_built_site site = {.kind = PFC_CALL, .stack = stack, .values_at = builder->values.count};
    if (count) {
        uint64_t *copy = pfc_array_extend(&builder->values, builder->growth, count);
        if (!copy) return PFC_NONE;
        memcpy(copy, callees, count * sizeof *callees);
        site.callee_count = (uint32_t)count;
    }
    return append(builder, &site, function);
}

static pfc_status status_of(uint32_t site)
{
    return site == PFC_NONE ? PFC_NO_SPACE : PFC_OK;
}

pfc_status pfc_memprof_add_allocation(pfc_memprof_builder *builder, uint64_t function,
                                      const pfc_memprof_frame *frames, size_t depth,
                                      const pfc_memprof_info *info)
{
    if (!pfc_builder_admits(depth, info)) return PFC_LIMIT;
    uint32_t stack = pfc_builder_add_frames(builder, frames, depth);
    return status_of(pfc_builder_add_allocation(builder, function, stack, info));
}

pfc_status pfc_memprof_add_call(pfc_memprof_builder *builder, uint64_t function,
                                const pfc_memprof_frame *frames, size_t depth,
                                const uint64_t *callees, size_t callee_count)
{
    if (depth > PFC_MEMPROF_MAX_DEPTH) return PFC_LIMIT;
    uint32_t stack = pfc_builder_add_frames(builder, frames, depth);
    return status_of(pfc_builder_add_call(builder, function, stack, callees, callee_count));
}
