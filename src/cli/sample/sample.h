/* Sample profiles on the command line. */
#ifndef CLI_SAMPLE_H
#define CLI_SAMPLE_H

#include "cli/findings.h"
#include "cli/options.h"

typedef struct cli_sample_options {
    bool use_md5;
} cli_sample_options;

cli_sample_options cli_sample_defaults(void);
void cli_sample_declare(cli_parser *parser, cli_verb verb, cli_sample_options *options);

/* Whether a loaded input is in one of the sample formats that we read. */
bool cli_is_sample(const cli_input *input);

/* Reads the batch, judges it, and writes the output. */
void cli_sample_merge(const cli_options *common, const cli_sample_options *options,
                      cli_batch *batch);

/* These take loaded inputs. */
void cli_sample_show(const cli_options *common, const cli_sample_options *options,
                     cli_input *input);
void cli_sample_overlap(const cli_options *common, const cli_sample_options *options,
                        cli_input *base, cli_input *test);
cli_checker cli_sample_check;

#endif
