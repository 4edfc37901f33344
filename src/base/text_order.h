/* Sorting texts that share long prefixes. */
#ifndef PFC_BASE_TEXT_ORDER_H
#define PFC_BASE_TEXT_ORDER_H

#include "base/arena.h"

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

#endif
