/* The parts of what `show` prints. */
#ifndef CLI_SAMPLE_PRINT_H
#define CLI_SAMPLE_PRINT_H

#include "cli/input.h"
#include "format/sample/order.h"

/* One top-level function, or an empty one for PFC_NONE. */
void cli_put_sample_function(pfc_sink *out, const pfc_sample_order *order, uint32_t top);

/* Prints the functions of `by_total` from `first` up to `end`. */
typedef void cli_sample_run_fn(pfc_sink *out, const pfc_sample_order *order, uint32_t first,
                               uint32_t end);
cli_sample_run_fn cli_put_sample_text;

/* Prints all functions, on threads if there are many. */
void cli_put_sample_runs(pfc_sink *out, const pfc_sample_order *order, cli_sample_run_fn *put);

/* All functions. */
void cli_put_sample_json(pfc_sink *out, const pfc_sample_order *order);

/* The table of a loaded extbinary input. Fails if that is damaged. */
void cli_put_sample_sections(pfc_sink *out, cli_input *input);

/* For a loop that prints the keys of `functions` and has come to `at`: starts fetching the next
 * few. */
void cli_fetch_sample_keys(const pfc_sample_profile *profile, const uint32_t *functions,
                           uint32_t count, uint32_t at);

#endif
