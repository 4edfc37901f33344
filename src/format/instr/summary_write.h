/* Writing the summaries of an indexed profile. */
#ifndef PFC_FORMAT_INSTR_SUMMARY_WRITE_H
#define PFC_FORMAT_INSTR_SUMMARY_WRITE_H

#include "base/arithmetic.h"
#include "base/sink.h"
#include "profcodec/instr.h"

/* The sum that a cutoff of `share` millionths must reach. */
static inline uint64_t pfc_share_of(uint64_t total, uint32_t share)
{
    return pfc_mul_div(total, share, 1000000);
}

/* Counts one counter in a summary that started as all zeros. */
static inline void pfc_summary_add(pfc_instr_summary *summary, uint64_t count, bool is_first)
{
    uint64_t *max_of_kind = is_first ? &summary->max_first : &summary->max_later;
    summary->functions += is_first;
    summary->counters++;
    summary->total += count;
    if (count > *max_of_kind) *max_of_kind = count;
    if (count > summary->max) summary->max = count;
}

/* A summary is its head, and then a cutoff for each of pfc_summary_cutoffs. */
void pfc_put_summary_head(pfc_sink *out, const pfc_instr_summary *summary);
void pfc_put_cutoff(pfc_sink *out, const pfc_cutoff *cutoff);

/* Returns the sum of the counters that are at least `least`, and stores how many they are. */
typedef uint64_t pfc_tally_fn(const void *context, uint64_t least, size_t *counters);

/* Puts a whole summary with no memory to sort in. For each cutoff it calls `tally` once for each
 * bit of the largest counter, and once more; for a sink that only counts, never. */
void pfc_put_summary_by_search(pfc_sink *out, const pfc_instr_summary *summary, pfc_tally_fn *tally,
                               const void *context);

#endif
