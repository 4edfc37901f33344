#include "cli/heap/heap.h"

void cli_heap_declare(cli_parser *parser, cli_verb verb, cli_heap_options *options)
{
    (void)parser, (void)verb, (void)options;
}

bool cli_holds_heap(const cli_input *input)
{
    (void)input;
    return false;
}

cli_heap_merge *cli_heap_begin(const cli_options *common, const cli_heap_options *options)
{
    (void)common, (void)options;
    return NULL;
}

bool cli_heap_add(cli_heap_merge *merge, cli_input *input)
{
    (void)merge, (void)input;
    cli_fail("not supported");
}

bool cli_heap_has_data(const cli_heap_merge *merge)
{
    (void)merge;
    return false;
}

void cli_heap_finish(cli_heap_merge *merge, pfc_indexed_parts *parts)
{
    (void)merge, (void)parts;
}

void cli_heap_show(const cli_options *common, cli_input *input)
{
    (void)common, (void)input;
    cli_fail("not supported");
}

void cli_heap_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    (void)input, (void)findings, (void)err;
    cli_fail("not supported");
}
