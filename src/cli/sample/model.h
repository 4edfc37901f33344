/* Loading a whole sample profile, for any command. */
#ifndef CLI_SAMPLE_MODEL_H
#define CLI_SAMPLE_MODEL_H

#include "cli/options.h"
#include "profcodec/sample.h"

/* Makes an empty profile in `arena` whose merging warnings are printed, after the path in its
 * `warn_context` if it is given one. */
void cli_sample_init(pfc_sample_profile *profile, pfc_arena *arena);

/* A new arena for work on the whole profile. */
pfc_arena *cli_sample_scratch(const pfc_sample_profile *profile);

/* A function's name or context, which the caller may free. */
char *cli_sample_key(const pfc_sample_profile *profile, uint32_t node);

/* Loads the input. Returns false, having rejected it, if it cannot be a sample profile. */
bool cli_sample_accept(cli_input *input);

/* Makes a profile in `arena` from an input of any sample format, which it loads and unloads.
 * Returns false, having rejected the input, if that is none or is damaged. `facts` may be NULL. */
bool cli_sample_load(cli_input *input, pfc_sample_profile *profile, pfc_sample_facts *facts,
                     pfc_arena *arena);
/* The same for a profile that is set up already. */
bool cli_sample_load_into(cli_input *input, pfc_sample_profile *profile, pfc_sample_facts *facts);

/* Ends the process unless an operation on a profile succeeded. */
void cli_sample_require(pfc_status status);

#endif
