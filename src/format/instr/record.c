#include "coding/md5.h"
#include "profcodec/instr.h"

uint64_t pfc_instr_name_hash(pfc_bytes name)
{
    return pfc_md5(name);
}

uint64_t pfc_instr_counter(const pfc_instr_record *record, uint32_t index)
{
    return pfc_load_u64(record->counters + (size_t)index * sizeof(uint64_t));
}

uint8_t pfc_instr_bitmap_byte(const pfc_instr_record *record, uint32_t index)
{
    return record->bitmap[(size_t)index * (record->bitmap_is_wide ? sizeof(uint64_t) : 1)];
}
