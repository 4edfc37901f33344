/* `symbolize ELF [ADDRESS...]` prints the chains of hex addresses, or of those on standard input,
 * as `llvm-symbolizer --verbose` does. `symbolize ELF ranges` lists the functions. Tests and
 * benchmarks both use it. */
#include "profcodec/symbolize.h"
#include "cli/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_text(pfc_sink *out, const char *label, pfc_bytes text)
{
    pfc_put_text(out, label);
    pfc_put_bytes(out, text.size ? text : PFC_TEXT("??"));
    PFC_PUT(out, "\n");
}

static void print_number(pfc_sink *out, const char *label, uint32_t number)
{
    pfc_put_text(out, label);
    pfc_put_decimal(out, number);
    PFC_PUT(out, "\n");
}

static void print_frame(pfc_sink *out, const pfc_source_frame *frame)
{
    print_text(out, "", frame->name);
    print_text(out, "  Filename: ", frame->file);
    if (frame->line != frame->line_offset)
        print_number(out, "  Function start line: ", frame->line - frame->line_offset);
    print_number(out, "  Line: ", frame->line);
    print_number(out, "  Column: ", frame->column);
    if (frame->discriminator) print_number(out, "  Discriminator: ", frame->discriminator);
}

static void print_chain(cli_program *program, const char *address, pfc_sink *out)
{
    pfc_inline_chain chain;
    pfc_error err = {0};
    if (pfc_symbolize(cli_program_symbolizer(program), strtoull(address, NULL, 16), &chain, &err))
        cli_program_check(program, &err);
    if (chain.count == 0) print_frame(out, &(pfc_source_frame){0});
    for (size_t i = 0; i < chain.count; i++) print_frame(out, &chain.frames[i]);
    PFC_PUT(out, "\n");
}

static void print_ranges(cli_program *program, pfc_sink *out)
{
    pfc_error err = {0};
    pfc_code_range range = {0};
    while (pfc_next_code_range(cli_program_symbolizer(program), range.end, &range, &err) == PFC_OK)
        cli_print(out, "%" PRIx64 " %" PRIx64 " %.*s%s\n", range.start, range.end - range.start,
                  CLI_BYTES(range.name), range.start == range.entry ? "" : ".cold");
    cli_program_check(program, &err);
}

int main(int argc, char **argv)
{
    if (argc < 2) cli_fail("usage: symbolize ELF [ranges | ADDRESS...]");
    pfc_sink *out = cli_output_open("-", CLI_TEXT);
    cli_program *program = cli_program_open(argv[1]);
    if (argc == 2)
        for (char line[64]; fgets(line, sizeof line, stdin);) print_chain(program, line, out);
    else if (strcmp(argv[2], "ranges") == 0)
        print_ranges(program, out);
    else
        for (int i = 2; i < argc; i++) print_chain(program, argv[i], out);
    cli_output_close(out, PFC_OK);
    return EXIT_SUCCESS;
}
