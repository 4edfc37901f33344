#include "format/instr/draft.h"

#include "coding/md5.h"

pfc_instr_draft pfc_draft_begin(pfc_format format, pfc_arena *arena, pfc_error *err)
{
    return (pfc_instr_draft){.profile.format = format,
                             .records = PFC_ARRAY_OF(pfc_instr_record),
                             .binary_ids = PFC_ARRAY_OF(pfc_bytes),
                             .vtables = PFC_ARRAY_OF(pfc_instr_name),
                             .targets = PFC_ARRAY_OF(pfc_instr_name),
                             .traces = PFC_ARRAY_OF(pfc_instr_trace),
                             .arena = arena,
                             .err = err};
}

pfc_status pfc_draft_end(const pfc_instr_draft *draft, pfc_instr_profile *profile)
{
    *profile = (pfc_instr_profile){0};
    if (draft->err->status != PFC_OK) return draft->err->status;
    *profile = draft->profile;
    profile->records = draft->records.items;
    profile->record_count = draft->records.count;
    profile->binary_ids = draft->binary_ids.items;
    profile->binary_id_count = draft->binary_ids.count;
    profile->vtables = draft->vtables.items;
    profile->vtable_count = draft->vtables.count;
    profile->targets = draft->targets.items;
    profile->target_count = draft->targets.count;
    profile->traces = draft->traces.items;
    profile->trace_count = draft->traces.count;
    return PFC_OK;
}

void pfc_draft_push(pfc_instr_draft *draft, pfc_array *array, const void *item)
{
    void *place = pfc_draft_need(draft, pfc_array_push(array, draft->arena));
    if (place) memcpy(place, item, array->item_size);
}

void pfc_draft_binary_ids(pfc_instr_draft *draft, pfc_cursor in, pfc_bytes section)
{
    in.section = "binary ids";
    pfc_focus(&in, section);
    while (pfc_left(&in) && pfc_ok(&in)) {
        pfc_bytes id = pfc_read_bytes(&in, pfc_read_u64(&in, "length"), "id");
        /* LLVM 13 does not pad. */
        if (pfc_left(&in)) pfc_read_bytes(&in, pfc_padding(id.size), "padding");
        if (id.size == 0) pfc_fail(&in, PFC_MALFORMED, "an id is empty");
        pfc_draft_push(draft, &draft->binary_ids, &id);
    }
}

void pfc_draft_vtable_names(pfc_instr_draft *draft, pfc_cursor in, pfc_bytes section)
{
    in.section = "vtable names";
    pfc_focus(&in, section);
    pfc_names names = pfc_names_in(in, draft->arena);
    while (pfc_left(&in) && pfc_ok(&in)) pfc_skip_name_block(&in, &draft->names);
    for (pfc_bytes name; pfc_names_next(&names, &name);)
        pfc_draft_push(draft, &draft->vtables, &(pfc_instr_name){pfc_md5(name), name});
}

#define EITHER_WAY(a, b) a " cannot be merged with " b, b " cannot be merged with " a

const char *pfc_kind_conflict(uint32_t flags, uint32_t earlier_flags)
{
    static const struct {
        uint32_t flag;
        const char *if_set, *if_clear;
    } kinds[] = {
        {PFC_FLAG_IR, EITHER_WAY("IR-level data", "front-end data")},
        {PFC_FLAG_BYTE_COVERAGE, EITHER_WAY("one-byte coverage", "counts")},
        {PFC_FLAG_ENTRY_ONLY, EITHER_WAY("coverage of function entries", "coverage of blocks")},
        /* These move the counters to other edges, and leave each function's hash as it is. */
        {PFC_FLAG_ENTRY_FIRST, EITHER_WAY("data with entry_first", "data without entry_first")},
        {PFC_FLAG_LOOP_ENTRIES, EITHER_WAY("data with loop entries", "data without loop entries")},
    };
    for (size_t i = 0; i < PFC_COUNT(kinds); i++)
        if ((flags ^ earlier_flags) & kinds[i].flag)
            return flags & kinds[i].flag ? kinds[i].if_set : kinds[i].if_clear;
    return NULL;
}
