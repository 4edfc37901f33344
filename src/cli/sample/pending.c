#include "cli/sample/sample.h"

cli_sample_options cli_sample_defaults(void)
{
    return (cli_sample_options){0};
}

void cli_sample_declare(cli_parser *parser, cli_verb verb, cli_sample_options *options)
{
    (void)parser, (void)verb, (void)options;
}

void cli_sample_merge(const cli_options *common, const cli_sample_options *options,
                      cli_batch *batch)
{
    (void)common, (void)options, (void)batch;
    cli_fail("not supported");
}

void cli_sample_show(const cli_options *common, const cli_sample_options *options, cli_input *input)
{
    (void)common, (void)options, (void)input;
    cli_fail("not supported");
}

void cli_sample_overlap(const cli_options *common, const cli_sample_options *options,
                        cli_input *base, cli_input *test)
{
    (void)common, (void)options, (void)base, (void)test;
    cli_fail("not supported");
}

void cli_sample_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    (void)input, (void)findings, (void)err;
    cli_fail("not supported");
}
