#include "base/set.h"
#include "profcodec/instr.h"

static bool is_used(const pfc_instr_record *record)
{
    for (uint32_t i = 0; i < record->counter_count; i++)
        if (pfc_instr_counter(record, i)) return true;
    for (uint32_t i = 0; i < record->bitmap_size; i++)
        if (pfc_instr_bitmap_byte(record, i)) return true;
    return false;
}

pfc_status pfc_instr_drop_unused(pfc_instr_profile *profile, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_instr_record *records = profile->records;
    pfc_set used = PFC_SET_OF(uint64_t, sizeof(uint64_t));
    bool fits = pfc_set_reserve(&used, scratch, profile->record_count);
    for (uint32_t i = 0; fits && i < profile->record_count; i++)
        if (is_used(&records[i]))
            fits = pfc_set_intern(&used, scratch, &records[i].name_hash) != PFC_NONE;
    if (fits) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < profile->record_count; i++)
            if (pfc_set_find(&used, &records[i].name_hash) != PFC_NONE)
                records[kept++] = records[i];
        profile->record_count = kept;
    }
    pfc_arena_rewind(scratch, mark);
    return fits ? PFC_OK : PFC_NO_SPACE;
}
