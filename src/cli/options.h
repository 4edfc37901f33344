/* The flags that merge, show and overlap share between the kinds of profile. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/batch.h"
#include "profcodec/indexed.h"

typedef enum cli_verb { CLI_MERGE, CLI_SHOW, CLI_OVERLAP } cli_verb;

typedef enum cli_encoding {
    CLI_ENCODING_DEFAULT,
    CLI_ENCODING_TEXT,
    CLI_ENCODING_BINARY,
    CLI_ENCODING_EXTBINARY
} cli_encoding;

/* In the order of the flag's choices. */
typedef enum cli_show_format { CLI_SHOW_TEXT, CLI_SHOW_JSON, CLI_SHOW_YAML } cli_show_format;

/* Text that was not given is NULL. */
typedef struct cli_options {
    const char *output;
    const char *binary; /* --binary-file, --profiled-binary or --debug-info. */
    const char *function;

    /* merge */
    cli_encoding encoding; /* Also show --text. */
    const pfc_llvm_release *llvm;
    const char *no_function, *remapping_file;
    uint64_t threads; /* 0 for one a core. */

    /* show and overlap */
    cli_show_format show_format;
    bool all_functions, counts, detailed_summary, hot_functions;
    uint64_t top_count;
    uint64_t value_cutoff; /* By default 0 for show and UINT64_MAX for overlap. */
} cli_options;

#endif
