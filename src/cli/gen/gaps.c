#include "cli/gen/gaps.h"

#include "cli/support.h"

/* Some time in libraries is normal, so only the loss of most samples is news. */
void cli_tell_of_gaps(const pfc_gen_report *report, const char *samples, const char *program)
{
    uint64_t outside = report->unused_samples - report->branchless_samples;
    if (outside > report->samples / 2)
        cli_warn("%s: %ju of %ju samples were left out, as they lie outside %s or where its stack "
                 "cannot be trusted",
                 samples, (uintmax_t)outside, (uintmax_t)report->samples, program);
    if (report->unknown_counts > report->counts / 2)
        cli_warn("%s: %.0f%% of the counts were left out, as they lie in code without %s", program,
                 100 * (double)report->unknown_counts / (double)report->counts,
                 report->is_by_probe ? "pseudo probes" : "debug information");
    if (report->has_contexts && report->lacks_call_probes)
        cli_warn(
            "%s: calls lack their probes, so callers are missing from the profile; build with -g",
            program);
}
