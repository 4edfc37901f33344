/* What summaries print for counters and samples alike. */
#ifndef CLI_CUTOFFS_H
#define CLI_CUTOFFS_H

#include "cli/support.h"
#include "profcodec/instr.h"

/* `blocks` is how many counts there are in all. */
void cli_put_cutoffs(pfc_sink *out, const pfc_cutoff *cutoffs, size_t count, uint64_t blocks);

/* For a total that is being shown. */
void cli_warn_if_capped(uint64_t total);

#endif
