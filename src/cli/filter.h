/* The flags of merge that choose functions, for every kind of profile. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "cli/options.h"

typedef struct cli_filter cli_filter;

/* --function and --no-function, as POSIX extended expressions, or NULL if neither is given. */
cli_filter *cli_filter_open(const cli_options *options);
bool cli_filter_keeps(cli_filter *filter, pfc_bytes name);
/* Says how many of the names asked about were kept. */
void cli_filter_close(cli_filter *filter);

#endif
