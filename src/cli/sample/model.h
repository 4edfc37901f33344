/* Loading and saving a whole sample profile, for any command. */
#ifndef CLI_SAMPLE_MODEL_H
#define CLI_SAMPLE_MODEL_H

#include "cli/options.h"
#include "profcodec/sample.h"

/* Makes an empty profile in `arena` whose merging warnings are printed. */
void cli_sample_init(pfc_sample_profile *profile, pfc_arena *arena);

/* Makes a profile in `arena` from an input of any sample format, which it loads and unloads.
 * Returns false, having rejected the input, if that is none or is damaged. `facts` may be NULL. */
bool cli_sample_load(cli_input *input, pfc_sample_profile *profile, pfc_sample_facts *facts,
                     pfc_arena *arena);

/* Ends the process unless an operation on a profile succeeded. */
void cli_sample_require(pfc_status status);

/* Writes the profile to `path` as `encoding` says, or fails with the reason. */
void cli_sample_save(pfc_sample_profile *profile, const pfc_sample_encoding *encoding,
                     const char *path);

#endif
