/* Instrumentation profiles on the command line, and the container that they share with MemProf. */
#ifndef CLI_INSTR_H
#define CLI_INSTR_H

#include "cli/heap/heap.h"

typedef struct cli_instr_options {
    bool sparse;
} cli_instr_options;

cli_instr_options cli_instr_defaults(void);
void cli_instr_declare(cli_parser *parser, cli_verb verb, cli_instr_options *options);

/* Whether a loaded input is raw, text, or a container with at least one function. */
bool cli_holds_counters(const cli_input *input);

/* Reads the batch, judges it, and writes the output. */
void cli_instr_merge(const cli_options *common, const cli_instr_options *options,
                     const cli_heap_options *heap_options, cli_batch *batch);

/* These take loaded inputs. */
void cli_instr_show(const cli_options *common, const cli_instr_options *options, cli_input *input);
void cli_instr_overlap(const cli_options *common, const cli_instr_options *options, cli_input *base,
                       cli_input *test);
cli_checker cli_instr_check;

#endif
