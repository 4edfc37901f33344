#include "cli/instr/instr.h"
#include "cli/program.h"

#include <stdlib.h>

/* Whether there is debug info, and only that can say whose the counters are. */
static bool needs_debug_info(const pfc_instr_program *program, const pfc_elf *elf)
{
    pfc_elf_section records, debug_info;
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_data"), &records);
    return program->counters_size && program->records.size == 0 && records.size == 0 &&
           pfc_elf_find_section(elf, PFC_TEXT(".debug_info"), &debug_info);
}

const pfc_instr_program *cli_correlation_open(const char *path)
{
    if (!path) return NULL;
    cli_program *binary = cli_program_open(path);
    if (binary->correlation) return binary->correlation;
    pfc_instr_program *program = cli_need(malloc(sizeof *program));
    pfc_error err = {0};
    if (pfc_instr_program_open(program, binary->elf.file, &err) != PFC_OK ||
        (needs_debug_info(program, &binary->elf) &&
         pfc_instr_program_find_probes(program, binary->elf.file, cli_arena_open(), &err) !=
             PFC_OK))
        cli_program_check(binary, &err);
    return binary->correlation = program;
}
