#include "format/instr/order.h"

#include "base/arithmetic.h"
#include "base/array.h"

bool pfc_sort_by_name(pfc_text_order *order, const pfc_instr_profile *profile, pfc_arena *arena)
{
    return pfc_sort_texts(order, profile->records, sizeof *profile->records,
                          offsetof(pfc_instr_record, name), profile->record_count, arena);
}

/* LLVM keeps the records of a name in an open-addressed map, and writes them slot by slot. Past
 * MOST_IMITATED their order stays as it is, so that chosen hashes cannot make this slow. */
enum { INLINE_SLOTS = 4, FEWEST_SLOTS = 64, MOST_IMITATED = 1024 };

static void fill_slots(uint32_t *slots, uint32_t slot_count, uint32_t *ids, uint32_t count,
                       const pfc_instr_record *records)
{
    memset(slots, 0xff, slot_count * sizeof *slots);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t mixed = records[ids[i]].hash * 0xbf58476d1ce4e5b9;
        uint32_t at = (uint32_t)(mixed ^ mixed >> 31), mask = slot_count - 1;
        for (uint32_t step = 1; slots[at & mask] != PFC_NONE; step++) at += step;
        slots[at & mask] = ids[i];
    }
    for (uint32_t at = 0; at < slot_count; at++)
        if (slots[at] != PFC_NONE) *ids++ = slots[at];
}

bool pfc_order_as_llvm(uint32_t *ids, uint32_t count, const pfc_instr_record *records,
                       pfc_arena *scratch)
{
    if (count < 2 || count > MOST_IMITATED) return true;
    pfc_mark mark = pfc_arena_mark(scratch);
    uint32_t *slots = PFC_NEW_RAW(scratch, uint32_t, FEWEST_SLOTS + 3 * (size_t)count);
    if (!slots) return false;
    /* The map grows before it is three quarters full, and takes over its records in slot order. */
    for (uint32_t size = INLINE_SLOTS, held = 0; held < count;
         size = (uint32_t)pfc_max(2 * (uint64_t)size, FEWEST_SLOTS)) {
        held = (uint32_t)pfc_min(count, size / 4 * 3 - 1);
        fill_slots(slots, size, ids, held, records);
    }
    pfc_arena_rewind(scratch, mark);
    return true;
}
