/* The program that --binary-file names. Whatever is wrong with it ends the process, with a message
 * that names it. For one thread at a time. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "binary/elf.h"
#include "cli/input.h"
#include "profcodec/symbolize.h"

typedef struct cli_program {
    cli_input input;
    pfc_elf elf;
    /* Each is NULL until it is asked for. */
    pfc_symbolizer *symbolizer;
    const struct pfc_instr_program *correlation;
} cli_program;

/* It lasts as long as the process, and asking for the same path again gives the same one. Debug
 * info is not needed yet. */
cli_program *cli_program_open(const char *path);

pfc_symbolizer *cli_program_symbolizer(cli_program *program);

/* Fails if `err`, which is about the program, holds a failure. */
void cli_program_check(cli_program *program, const pfc_error *err);

/* Warns that a source file was built with only line tables, unless `file` is empty. */
void cli_program_warn_of_line_tables(const cli_program *program, pfc_bytes file);

/* A build id in hex, or "none". The caller may free it. */
char *cli_build_id_text(pfc_bytes id);

#endif
