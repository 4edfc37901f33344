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

#endif
