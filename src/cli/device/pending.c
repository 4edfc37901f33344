#include "cli/device/device.h"

cli_device_options cli_device_defaults(void)
{
    return (cli_device_options){0};
}

void cli_device_declare(cli_parser *parser, cli_verb verb, cli_device_options *options)
{
    (void)parser, (void)verb, (void)options;
}

void cli_expand_captures(const cli_options *common, const cli_device_options *options,
                         cli_batch *batch)
{
    (void)common, (void)options, (void)batch;
}

void cli_device_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    (void)input, (void)findings, (void)err;
    cli_fail("not supported");
}
