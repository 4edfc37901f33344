/* Reading the inputs of a merge, on several threads. */
#ifndef CLI_INSTR_GATHER_H
#define CLI_INSTR_GATHER_H

#include "cli/instr/versions.h"

/* Where the inputs' contents go. */
typedef struct cli_gathering {
    pfc_instr_merger *merger; /* Its origins are places in the batch. */
    cli_heap_merge *heap;
    cli_versions versions;
} cli_gathering;

/* Adds each input whole, or rejects it. The outcome is that of taking them one by one. */
void cli_gather(const cli_options *common, cli_batch *batch, cli_gathering *into);

#endif
