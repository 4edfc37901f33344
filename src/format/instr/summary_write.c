#include "format/instr/summary_write.h"

#include "format/container.h"

void pfc_put_summary_head(pfc_sink *out, const pfc_instr_summary *summary)
{
    pfc_put_size(out, PFC_SUMMARY_FIELDS);
    pfc_put_size(out, PFC_SUMMARY_CUTOFFS);
    pfc_put_u64(out, summary->functions);
    pfc_put_u64(out, summary->counters);
    pfc_put_u64(out, summary->max_first);
    pfc_put_u64(out, summary->max);
    pfc_put_u64(out, summary->max_later);
    pfc_put_u64(out, summary->total);
}

void pfc_put_cutoff(pfc_sink *out, const pfc_cutoff *cutoff)
{
    pfc_put_u64(out, cutoff->share);
    pfc_put_u64(out, cutoff->min_count);
    pfc_put_u64(out, cutoff->counts);
}

void pfc_put_summary_by_search(pfc_sink *out, const pfc_instr_summary *summary, pfc_tally_fn *tally,
                               const void *context)
{
    pfc_put_summary_head(out, summary);
    for (int i = 0; i < PFC_SUMMARY_CUTOFFS; i++) {
        pfc_cutoff cutoff = {pfc_summary_cutoffs[i], 0, 0};
        uint64_t goal = pfc_share_of(summary->total, pfc_summary_cutoffs[i]);
        if (goal && !pfc_sink_only_counts(out)) {
            /* The largest threshold that still reaches the goal, found bit by bit. */
            size_t counters;
            for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
                uint64_t least = cutoff.min_count | bit;
                if (least <= summary->max && tally(context, least, &counters) >= goal)
                    cutoff.min_count = least;
            }
            tally(context, cutoff.min_count, &counters);
            cutoff.counts = counters;
        }
        pfc_put_cutoff(out, &cutoff);
    }
}
