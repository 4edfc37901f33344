#include "cli/cutoffs.h"

#include <inttypes.h>

void cli_put_cutoffs(pfc_sink *out, const pfc_cutoff *cutoffs, size_t count, uint64_t blocks)
{
    PFC_PUT(out, "Detailed summary:\n");
    /* In single precision, for LLVM's digits. */
    float all = blocks ? (float)blocks : 1;
    for (const pfc_cutoff *cutoff = cutoffs; cutoff < cutoffs + count; cutoff++)
        cli_print(out,
                  "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
                  " account for %0.6g%% of the total counts.\n",
                  cutoff->counts, (double)(100 * (float)cutoff->counts / all), cutoff->min_count,
                  (double)((float)cutoff->share / 1e6F * 100));
}

void cli_warn_if_capped(uint64_t total)
{
    if (total == UINT64_MAX) cli_warn("Counter overflow: a total stops at %" PRIu64, total);
}
