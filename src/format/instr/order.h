/* The orders in which writers list things. */
#ifndef PFC_FORMAT_INSTR_ORDER_H
#define PFC_FORMAT_INSTR_ORDER_H

#include "base/text_order.h"
#include "profcodec/instr.h"

PFC_MUST_USE bool pfc_sort_by_name(pfc_text_order *order, const pfc_instr_profile *profile,
                                   pfc_arena *arena);

/* For a pass over the records in this order that has reached `at`. Asks for a later record, and for
 * the name and counters of one that has come by now. */
static inline void pfc_fetch_in_order(const pfc_text_order *order, const pfc_instr_profile *profile,
                                      uint32_t at)
{
    enum { NEAR = 6, FAR = 12, LINE_SIZE = 64 };
    if (profile->record_count - at <= FAR) return;
    const pfc_instr_record *far = &profile->records[order->ids[at + FAR]];
    const pfc_instr_record *near = &profile->records[order->ids[at + NEAR]];
    PFC_PREFETCH(far);
    PFC_PREFETCH(&far->bitmap_is_wide);
    PFC_PREFETCH(near->counters);
    for (size_t i = 0; i < near->name.size; i += LINE_SIZE) PFC_PREFETCH(near->name.data + i);
}

/* Puts the records of one name, given in order of first appearance, in the order in which LLVM
 * writes them. */
PFC_MUST_USE bool pfc_order_as_llvm(uint32_t *ids, uint32_t count, const pfc_instr_record *records,
                                    pfc_arena *scratch);

#endif
