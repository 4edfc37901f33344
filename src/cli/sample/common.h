/* What merge, show and overlap share for samples. */
#ifndef CLI_SAMPLE_COMMON_H
#define CLI_SAMPLE_COMMON_H

#include "cli/sample/model.h"
#include "cli/sample/sample.h"

/* An input as a profile, in an arena of its own. */
typedef struct cli_samples {
    const cli_input *input;
    pfc_arena *arena;
    pfc_sample_profile profile;
    pfc_sample_facts facts;
} cli_samples;

typedef enum cli_sample_detail { CLI_ALL_RECORDS, CLI_ONLY_LINES } cli_sample_detail;

/* cli_sample_load, and then what the flags say about discriminators. */
bool cli_samples_read(cli_samples *samples, cli_input *input, const cli_sample_options *options,
                      cli_sample_detail detail);

/* The file's summary, or else a fresh one. */
const pfc_sample_summary *cli_samples_summary(cli_samples *samples,
                                              const cli_sample_options *options);

/* Fails for two profiles of different kinds. `verb` is "merge" or "compare". */
_Noreturn void cli_samples_fail_kinds(const char *verb, const cli_samples *a, const cli_samples *b);

uint64_t cli_threshold_in(const cli_threshold *threshold, const pfc_sample_summary *summary);

/* Escapes the control characters in the profile's names, which is then good only for printing. */
void cli_make_names_printable(pfc_sample_profile *profile);

/* Moves on to a column of the line that began at position `start`, by at least one space. */
void cli_pad(pfc_sink *out, size_t start, size_t column);

/* 0 if `whole` is. */
double cli_percent(uint64_t part, uint64_t whole);

#endif
