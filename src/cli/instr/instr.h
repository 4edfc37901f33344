/* Instrumentation profiles on the command line, and the container that they share with MemProf. */
#ifndef CLI_INSTR_H
#define CLI_INSTR_H

#include "cli/heap/heap.h"
#include "profcodec/instr.h"

typedef struct cli_instr_options {
    /* merge */
    bool sparse, keep_vtables, previous_version;
    pfc_instr_limits limits;

    /* show, and for `context_sensitive` overlap */
    bool context_sensitive, covered, list_below_cutoff, binary_ids, version, traces;
    bool values[PFC_VALUE_KINDS];
    cli_words cutoffs;
} cli_instr_options;

cli_instr_options cli_instr_defaults(void);
void cli_instr_declare(cli_parser *parser, cli_verb verb, cli_instr_options *options);

/* Whether a loaded input is raw, text, or a container with at least one function. */
bool cli_holds_counters(const cli_input *input);

/* What correlated profiles need from the ELF file at `path`, or NULL if that is NULL. It lasts as
 * long as the process. */
const pfc_instr_program *cli_correlation_open(const char *path);

/* Reads a loaded input of any instrumentation format, or fails. The profile borrows from the input
 * and the arena. `binary` is --binary-file, or NULL. */
pfc_instr_profile cli_instr_load(cli_input *input, const char *binary, pfc_arena *arena);

/* Reads the batch, judges it, and writes the output. */
void cli_instr_merge(const cli_options *common, const cli_instr_options *options,
                     const cli_heap_options *heap_options, cli_batch *batch);

/* These take loaded inputs. */
void cli_instr_show(const cli_options *common, const cli_instr_options *options, cli_input *input);
void cli_instr_overlap(const cli_options *common, const cli_instr_options *options, cli_input *base,
                       cli_input *test);
cli_checker cli_instr_check;

#endif
