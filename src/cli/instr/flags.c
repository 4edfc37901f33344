#include "cli/instr/instr.h"

cli_instr_options cli_instr_defaults(void)
{
    return (cli_instr_options){.limits = {.traces = 100, .trace_length = 10000}};
}

static void declare_merge(cli_parser *parser, cli_instr_options *options)
{
    cli_switch(parser, "sparse", &options->sparse, "Leave out the functions that never ran");
    cli_switch(parser, "keep-vtable-symbols", &options->keep_vtables, "Keep the names of vtables");
    cli_switch(parser, "write-prev-version", &options->previous_version,
               "Write indexed version 11, as --llvm=18 does");
    cli_number(parser, "temporal-profile-trace-reservoir-size=N", &options->limits.traces,
               "Keep a sample of N temporal traces (default: 100)");
    cli_number(parser, "temporal-profile-max-trace-length=N", &options->limits.trace_length,
               "Cut each trace to N functions (default: 10000)");
    cli_refuse(parser,
               "supplement-instr-with-sample|zero-counter-threshold|suppl-min-size-threshold|"
               "instr-prof-cold-threshold",
               "counters cannot be supplemented with samples");
}

static void declare_show(cli_parser *parser, cli_instr_options *options)
{
    cli_switch(parser, "ic-targets", &options->values[PFC_VALUE_CALL_TARGET],
               "Show the targets of indirect calls");
    cli_switch(parser, "memop-sizes", &options->values[PFC_VALUE_MEMORY_SIZE],
               "Show the sizes of memory operations");
    cli_switch(parser, "show-vtables", &options->values[PFC_VALUE_VTABLE],
               "Show the vtables of virtual calls");
    cli_switch(parser, "showcs", &options->context_sensitive, "Show the context-sensitive counts");
    cli_switch(parser, "covered", &options->covered, "List only the functions that ran");
    cli_switch(parser, "list-below-cutoff", &options->list_below_cutoff,
               "List only the functions below --value-cutoff");
    cli_list(parser, "detailed-summary-cutoffs=N,...", &options->cutoffs,
             "The detailed summary's shares, in millionths");
    cli_switch(parser, "binary-ids", &options->binary_ids, "Show the build ids");
    cli_switch(parser, "profile-version", &options->version, "Show the format's version");
    cli_switch(parser, "temporal-profile-traces", &options->traces, "Show the temporal traces");
}

void cli_instr_declare(cli_parser *parser, cli_verb verb, cli_instr_options *options)
{
    cli_heading(parser, "Counters");
    switch (verb) {
    case CLI_MERGE: declare_merge(parser, options); break;
    case CLI_SHOW: declare_show(parser, options); break;
    case CLI_OVERLAP:
        cli_switch(parser, "cs", &options->context_sensitive,
                   "Compare the context-sensitive counts");
        break;
    }
    cli_refuse(parser, "max-debug-info-correlation-warnings", "correlation gives no warnings");
    cli_refuse(parser, "debuginfod|debug-file-directory|correlate",
               "programs are not looked up by build id; name one with --binary-file");
}
