/* Stable sorting, in O(n log n) time whatever the input. */
#ifndef PFC_BASE_SORT_H
#define PFC_BASE_SORT_H

#include "base/arena.h"

/* Whether item `a` belongs strictly before item `b`. */
typedef bool pfc_before_fn(const void *context, uint32_t a, uint32_t b);

/* Sorts ids. `spare` has room for `count` more. */
void pfc_sort(uint32_t *ids, uint32_t *spare, size_t count, pfc_before_fn *before,
              const void *context);

/* The ids 0 to `count` - 1 in sorted order, as a new array in `arena`, or NULL. */
PFC_MUST_USE uint32_t *pfc_sorted_ids(pfc_arena *arena, size_t count, pfc_before_fn *before,
                                      const void *context);

#endif
