/* The top of a call tree, as text. Names come last, so that c++filt leaves the columns in line. */
#ifndef CLI_REPORT_TABLE_H
#define CLI_REPORT_TABLE_H

#include "cli/support.h"
#include "format/export/tree.h"

/* Each lists the `limit` rows that have the most of `metric`, or all if that is 0. */

/* The places where stacks end, with every metric of a heap. */
void cli_list_sites(const pfc_call_tree *tree, uint32_t metric, uint64_t limit, pfc_sink *out);

/* Functions by what they took themselves, with their hottest lines. */
void cli_list_functions(const pfc_call_tree *tree, uint32_t metric, uint64_t limit, pfc_sink *out);

#endif
