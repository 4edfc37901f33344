/* Stable sorting by 64-bit keys, in linear time. */
#ifndef PFC_BASE_RADIX_H
#define PFC_BASE_RADIX_H

#include "base/arena.h"

typedef struct pfc_keyed {
    uint64_t key;
    uint32_t id;
} pfc_keyed;

/* Puts the smallest key first. `spare` has room for `count` more. It takes 1 KiB of stack. */
void pfc_radix_sort(pfc_keyed *items, pfc_keyed *spare, uint32_t count);

#endif
