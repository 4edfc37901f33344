/* The orders in which writers list things. */
#ifndef PFC_FORMAT_INSTR_ORDER_H
#define PFC_FORMAT_INSTR_ORDER_H

#include "base/arena.h"
#include "profcodec/instr.h"

/* Texts in bytewise order, with equal ones in their first order. */
typedef struct pfc_text_order {
    uint32_t *ids;
    uint32_t *starts; /* Where in `ids` each different text begins, and then the end. */
    uint32_t distinct;
} pfc_text_order;

/* Sorts `count` items of `size` bytes by the view at `offset` in each. It keeps 8 bytes of `arena`
 * for each, and borrows up to 40 more. */
PFC_MUST_USE bool pfc_sort_texts(pfc_text_order *order, const void *things, size_t size,
                                 size_t offset, uint32_t count, pfc_arena *arena);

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
