/* MemProf profiles on the command line. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include "cli/findings.h"
#include "cli/options.h"
#include "profcodec/memprof_build.h"

typedef struct cli_heap_options {
    bool has_version, full_schema, random_hotness;
    int version;
    uint64_t seed;
} cli_heap_options;

void cli_heap_declare(cli_parser *parser, cli_verb verb, cli_heap_options *options);

/* Whether a loaded input is MemProf YAML, a raw dump, or a container with a MemProf section. */
bool cli_holds_heap(const cli_input *input);

/* Fills an empty builder from such an input, or rejects it and returns false. A raw dump needs its
 * program, `binary`. */
bool cli_heap_load(cli_input *input, const char *binary, pfc_memprof_builder *builder);

/* The MemProf half of a merge, for one thread at a time. */
typedef struct cli_heap_merge cli_heap_merge;
cli_heap_merge *cli_heap_begin(const cli_options *common, const cli_heap_options *options);

/* Adds a loaded input that cli_holds_heap, whole, or rejects it and returns false. The output's
 * bytes follow the order of the calls. The input may then be unloaded. */
bool cli_heap_add(cli_heap_merge *merge, cli_input *input);

/* Whether any input was added. */
bool cli_heap_has_data(const cli_heap_merge *merge);

/* Gives `parts`, whose version is set, its MemProf section if there is one. Says what that drops,
 * and fails if the container or the chosen release cannot take it. Unless a release was chosen, a
 * file with no emitter for counters gets the container that suits its MemProf version. */
void cli_heap_finish(cli_heap_merge *merge, pfc_indexed_parts *parts);

/* The schema nearest to `wanted` that a release reads. */
pfc_memprof_schema cli_heap_schema_for(const pfc_llvm_release *release, pfc_memprof_schema wanted);

void cli_heap_show(const cli_options *common, cli_input *input);
cli_checker cli_heap_check;

#endif
