/* What the harnesses for instrumentation profiles share. */
#ifndef FUZZ_INSTR_H
#define FUZZ_INSTR_H

#include "harness.h"
#include "profcodec/instr.h"

/* An input of two files starts with the size of the first, as a u16. */
static inline bool split_in_two(const uint8_t *data, size_t size, pfc_bytes files[2])
{
    if (size < 2 || pfc_load_u16(data) > size - 2) return false;
    files[0] = (pfc_bytes){data + 2, pfc_load_u16(data)};
    files[1] = pfc_bytes_from((pfc_bytes){data, size}, 2 + files[0].size);
    return true;
}

static inline pfc_instr_merger *fresh_merger(int arena)
{
    return pfc_instr_merger_new(fresh_arena(arena), (pfc_instr_limits){3, 100});
}

/* Finishes a merge, and writes it as the newest indexed version to sink `index`. Returns an empty
 * view if it does not fit. */
static inline pfc_bytes write_merged(pfc_instr_merger *merger, pfc_instr_profile *merged, int index)
{
    pfc_sink out = fresh_sink(index);
    pfc_status status = pfc_instr_merger_finish(merger, merged, fresh_arena(3));
    if (status == PFC_OK)
        status = pfc_instr_write(merged, PFC_INDEXED_NEWEST, fresh_arena(3), &out);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    return status == PFC_OK ? contents_of(&out) : (pfc_bytes){0};
}

static inline void require_same_counts(const pfc_instr_record *a, const pfc_instr_record *b)
{
    REQUIRE(a->counter_count == b->counter_count && a->bitmap_size == b->bitmap_size);
    REQUIRE(memcmp(a->counters, b->counters, a->counter_count * sizeof(uint64_t)) == 0);
    for (uint32_t i = 0; i < a->bitmap_size; i++)
        REQUIRE(pfc_instr_bitmap_byte(a, i) == pfc_instr_bitmap_byte(b, i));
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        pfc_value_sites ours = pfc_instr_sites(a, (pfc_value_kind)kind);
        pfc_value_sites theirs = pfc_instr_sites(b, (pfc_value_kind)kind);
        REQUIRE(ours.count == theirs.count);
        while (ours.count) {
            pfc_value_site site = pfc_instr_take_site(&ours), other = pfc_instr_take_site(&theirs);
            REQUIRE(site.count == other.count);
            for (uint32_t i = 0; i < site.count; i++)
                REQUIRE(pfc_instr_value(site, i).count == pfc_instr_value(other, i).count);
        }
    }
}

static inline void require_found(pfc_bytes file, const pfc_instr_profile *profile)
{
    pfc_error err = {0};
    pfc_instr_index index;
    REQUIRE(pfc_instr_open(&index, file, &err) == PFC_OK);
    REQUIRE(pfc_table_check(&index.table, &err) == PFC_OK);
    if (file.size & 8) REQUIRE(pfc_instr_hash_names(&index, fresh_arena(3), &err) == PFC_OK);
    for (uint32_t i = 0; i < profile->record_count; i++) {
        pfc_instr_record found, *record = &profile->records[i];
        REQUIRE(pfc_instr_find(&index, record->name, record->hash, &found, &err) == PFC_OK);
        require_same_counts(record, &found);
    }
}

#endif
