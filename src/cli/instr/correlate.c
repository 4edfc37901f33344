#include "cli/instr/instr.h"

#include <stdlib.h>

const pfc_instr_program *cli_correlation_open(const char *path)
{
    if (!path) return NULL;
    cli_input input = cli_input_require(path);
    pfc_instr_program *program = cli_need(malloc(sizeof *program));
    pfc_error err = {0};
    if (pfc_instr_program_open(program, input.file.bytes, &err) != PFC_OK)
        cli_input_fail(&input, &err);
    return program;
}
