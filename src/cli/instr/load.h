/* What the commands on counters share. */
#ifndef CLI_INSTR_LOAD_H
#define CLI_INSTR_LOAD_H

#include "cli/instr/instr.h"

/* Whether a loaded input is in a format that pfc_instr_load reads. If not, it is rejected. */
bool cli_instr_accepts(cli_input *input);

/* Rejects an input that could not be read. A failure to correlate names `binary` too. */
void cli_instr_reject(cli_input *input, const char *binary, const pfc_error *err);

/* Rejects an input that a merger refused. `inputs` are the merger's origins. */
void cli_instr_reject_merge(cli_input *input, const cli_input *inputs, const pfc_error *err);

/* Whether `show` and `overlap` look at a record. An IR profile may hold two rounds of counts. */
static inline bool cli_instr_is_chosen(const cli_instr_options *options,
                                       const pfc_instr_profile *profile,
                                       const pfc_instr_record *record)
{
    return !(profile->flags & PFC_FLAG_IR) ||
           (bool)(record->hash & PFC_HASH_CONTEXT_SENSITIVE) == options->context_sensitive;
}

/* Whether `name` contains --function. */
bool cli_instr_is_named(const cli_options *common, pfc_bytes name);

#endif
