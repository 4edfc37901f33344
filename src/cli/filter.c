#include "cli/filter.h"

#include <regex.h>
#include <stdlib.h>

struct cli_filter {
    const cli_options *options;
    regex_t wanted, unwanted;
    size_t asked, kept;
};

static void compile(regex_t *regex, const char *flag, const char *pattern)
{
    int error = pattern ? regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) : 0;
    if (!error) return;
    char cause[128];
    regerror(error, regex, cause, sizeof cause);
    cli_fail("%s='%s': %s", flag, pattern, cause);
}

cli_filter *cli_filter_open(const cli_options *options)
{
    if (!options->function && !options->no_function) return NULL;
    cli_filter *filter = cli_need(calloc(1, sizeof *filter));
    filter->options = options;
    compile(&filter->wanted, "--function", options->function);
    compile(&filter->unwanted, "--no-function", options->no_function);
    return filter;
}

bool cli_filter_keeps(cli_filter *filter, pfc_bytes name)
{
    const cli_options *options = filter->options;
    char *text = cli_format("%.*s", CLI_BYTES(name));
    bool keeps = (!options->function || regexec(&filter->wanted, text, 0, NULL, 0) == 0) &&
                 (!options->no_function || regexec(&filter->unwanted, text, 0, NULL, 0) != 0);
    free(text);
    filter->asked++;
    filter->kept += keeps;
    return keeps;
}

void cli_filter_close(cli_filter *filter)
{
    cli_note("%zu of %zu functions in the original profile are kept.", filter->kept, filter->asked);
    if (filter->options->function) regfree(&filter->wanted);
    if (filter->options->no_function) regfree(&filter->unwanted);
    free(filter);
}
