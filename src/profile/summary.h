/* How a profile's counts are spread: the cutoffs in instrumentation and sample summaries. */
#ifndef PFC_PROFILE_SUMMARY_H
#define PFC_PROFILE_SUMMARY_H

#include "base/array.h"
#include "base/radix.h"
#include "profcodec/instr.h"

enum { PFC_SMALL_COUNTS = 1024 };

typedef struct pfc_histogram {
    uint64_t counts, max;
    uint64_t total, wraps; /* The sum's low and high 64 bits. */
    pfc_arena *arena;
    uint64_t *small; /* How often each count below PFC_SMALL_COUNTS was added. */
    pfc_array large; /* The others, as the keys of pfc_keyed. */
} pfc_histogram;

/* All three return false if `arena` is full. */
PFC_MUST_USE bool pfc_histogram_init(pfc_histogram *histogram, pfc_arena *arena);

PFC_MUST_USE inline bool pfc_histogram_add(pfc_histogram *histogram, uint64_t count)
{
    histogram->counts++;
    histogram->total += count;
    histogram->wraps += histogram->total < count;
    if (count > histogram->max) histogram->max = count;
    if (count < PFC_SMALL_COUNTS) {
        histogram->small[count]++;
        return true;
    }
    pfc_keyed *item = pfc_array_push(&histogram->large, histogram->arena);
    if (item) *item = (pfc_keyed){count, 0};
    return item != NULL;
}

/* Fills in one cutoff for each of `count` shares, which ascend and are at most a million.
 * format/container.h has LLVM's usual ones. */
PFC_MUST_USE bool pfc_histogram_cutoffs(pfc_histogram *histogram, const uint32_t *shares,
                                        size_t count, pfc_cutoff *cutoffs);

#endif
