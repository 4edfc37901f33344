/* MemProf profiles on the command line. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include "cli/findings.h"
#include "cli/options.h"

typedef struct cli_heap_options {
    bool has_version, full_schema, random_hotness;
    int version;
    uint64_t seed;
} cli_heap_options;

void cli_heap_declare(cli_parser *parser, cli_verb verb, cli_heap_options *options);

/* Whether a loaded input is MemProf YAML, a raw dump, or a container with a MemProf section. */
bool cli_holds_heap(const cli_input *input);

/* The MemProf half of a merge, for one thread at a time. */
typedef struct cli_heap_merge cli_heap_merge;
cli_heap_merge *cli_heap_begin(const cli_options *common, const cli_heap_options *options);

/* Adds a loaded input that cli_holds_heap, whole, or rejects it and returns false. The output's
 * bytes follow the order of the calls. The input may then be unloaded. */
bool cli_heap_add(cli_heap_merge *merge, cli_input *input);

/* Whether any input was added. */
bool cli_heap_has_data(const cli_heap_merge *merge);

/* Gives `parts`, whose version is set, its MemProf section if there is one. Says what that drops,
 * and fails if the container or the chosen release cannot take it. */
void cli_heap_finish(cli_heap_merge *merge, pfc_indexed_parts *parts);

void cli_heap_show(const cli_options *common, cli_input *input);
cli_checker cli_heap_check;

#endif
