#include "cli/heap/dump.h"

bool cli_dump_load(cli_input *input, const char *binary, pfc_memprof_builder *builder)
{
    (void)binary, (void)builder;
    return cli_input_reject_format(input, "an indexed profile or YAML");
}

void cli_dump_show(const cli_options *common, cli_input *input)
{
    cli_dump_load(input, common->binary, NULL);
    cli_fail("%s", input->problem);
}

void cli_dump_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    (void)err;
    cli_dump_load(input, findings->binary, NULL);
}
