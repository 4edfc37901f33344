#include "cli/program.h"

#include "profile/heap/resolve.h"

#include <stdlib.h>
#include <string.h>

void cli_program_check(cli_program *program, const pfc_error *err)
{
    /* These are about how the program was built, and an offset would only distract. */
    if (err->status == PFC_UNSUPPORTED)
        cli_fail("%s: %s", program->input.path, cli_error_text(err));
    if (err->status != PFC_OK) cli_input_fail(&program->input, err);
}

void cli_program_warn_of_line_tables(const cli_program *program, pfc_bytes file)
{
    if (file.size)
        cli_warn("%s: %.*s has only line tables, so a heap profile cannot match "
                 "there; " PFC_LINE_TABLES_ADVICE,
                 program->input.path, (int)file.size, (const char *)file.data);
}

cli_program *cli_program_open(const char *path)
{
    static cli_program *program;
    if (program && strcmp(program->input.path, path) == 0) return program;
    program = cli_need(calloc(1, sizeof *program));
    pfc_error err = {0};
    program->input = cli_input_require(path);
    if (program->input.format != PFC_FORMAT_ELF)
        cli_fail("%s: not an ELF file; pass the linked program, not an image made from it", path);
    if (pfc_elf_open(&program->elf, program->input.file.bytes, &err))
        cli_program_check(program, &err);
    return program;
}

pfc_symbolizer *cli_program_symbolizer(cli_program *program)
{
    pfc_error err = {0};
    if (!program->symbolizer &&
        pfc_symbolizer_open(&program->symbolizer, program->elf.file, cli_arena_open(), &err))
        cli_program_check(program, &err);
    return program->symbolizer;
}

char *cli_build_id_text(pfc_bytes id)
{
    if (id.size == 0) return cli_format("none");
    char *text = cli_need(calloc(id.size + 1, 2));
    pfc_sink out;
    pfc_sink_init(&out, text, 2 * id.size, NULL, NULL);
    pfc_put_hex_bytes(&out, id);
    return text;
}
