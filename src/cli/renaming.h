/* merge's new names for functions, in every kind of profile. */
#ifndef CLI_RENAMING_H
#define CLI_RENAMING_H

#include "cli/options.h"

typedef struct cli_renaming cli_renaming;

/* --remapping-file, or NULL if it is not given. It lasts as long as the process, and threads may
 * share it. */
const cli_renaming *cli_renaming_open(const cli_options *options);

/* The new name of the function whose name has this pfc_md5, or NULL. */
const pfc_bytes *cli_new_name(const cli_renaming *renaming, uint64_t name_hash);

#endif
