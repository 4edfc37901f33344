/* The flags of merge that choose and rename functions, for every kind of profile. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "cli/options.h"

typedef struct cli_filter cli_filter;

/* --function and --no-function, as POSIX extended expressions, or NULL if neither is given. */
cli_filter *cli_filter_open(const cli_options *options);
bool cli_filter_keeps(cli_filter *filter, pfc_bytes name);
/* Says how many of the names asked about were kept. */
void cli_filter_close(cli_filter *filter);

typedef struct cli_renaming cli_renaming;

/* --remapping-file, or NULL if it is not given. It lasts as long as the process, and threads may
 * share it. */
const cli_renaming *cli_renaming_open(const cli_options *options);

/* The new name of the function whose name has this pfc_md5, or NULL. */
const pfc_bytes *cli_new_name(const cli_renaming *renaming, uint64_t name_hash);

#endif
