#include "base/scan.h"
#include "cli/commands.h"
#include "cli/device/device.h"
#include "cli/heap/heap.h"
#include "cli/instr/instr.h"
#include "cli/sample/sample.h"

#include <stdlib.h>

typedef struct check_options {
    bool json;
    const char *binary;
} check_options;

static void add_fact(cli_findings *findings, cli_fact fact)
{
    *(cli_fact *)cli_need(pfc_array_push(&findings->facts, findings->arena)) = fact;
}

void cli_found_number(cli_findings *findings, const char *key, uint64_t number)
{
    add_fact(findings, (cli_fact){key, NULL, number});
}

void cli_found_text(cli_findings *findings, const char *key, char *text)
{
    add_fact(findings, (cli_fact){key, text, 0});
}

void cli_found_releases(cli_findings *findings, unsigned oldest, unsigned newest)
{
    findings->releases &= (UINT32_MAX << oldest) & ~(UINT32_MAX << newest << 1);
}

static void examine(cli_input *input, cli_findings *findings, pfc_error *err)
{
    if (cli_is_log(input, findings->binary)) input->format = PFC_FORMAT_CAPTURE;
    switch (input->format) {
    case PFC_FORMAT_INDEXED:
        cli_instr_check(input, findings, err);
        if (cli_holds_heap(input)) cli_heap_check(input, findings, err);
        break;
    case PFC_FORMAT_INSTR_RAW:
    case PFC_FORMAT_INSTR_TEXT: cli_instr_check(input, findings, err); break;
    case PFC_FORMAT_MEMPROF_RAW:
    case PFC_FORMAT_MEMPROF_YAML: cli_heap_check(input, findings, err); break;
    case PFC_FORMAT_SAMPLE_TEXT:
    case PFC_FORMAT_SAMPLE_BINARY:
    case PFC_FORMAT_SAMPLE_EXTBINARY: cli_sample_check(input, findings, err); break;
    case PFC_FORMAT_CAPTURE:
    case PFC_FORMAT_ELF: cli_device_check(input, findings, err); break;
    default: cli_input_reject_format(input, "a profile");
    }
    if (err->status != PFC_OK) cli_input_reject_error(input, err);
}

static bool reads(const cli_findings *findings, unsigned release)
{
    return findings->releases >> release & 1;
}

/* As in "16 to 18, 22". */
static void print_release_ranges(pfc_sink *out, const cli_findings *findings)
{
    const char *separator = "";
    for (unsigned first = PFC_LLVM_OLDEST, last; first <= PFC_LLVM_NEWEST; first = last + 1) {
        last = first;
        if (!reads(findings, first)) continue;
        while (reads(findings, last + 1)) last++;
        cli_print(out, "%s%u", separator, first);
        if (last > first) cli_print(out, " to %u", last);
        separator = ", ";
    }
    if (!*separator) PFC_PUT(out, "none");
}

static void print_text(pfc_sink *out, const cli_input *input, const cli_findings *findings)
{
    pfc_put_printable(out, pfc_bytes_of(input->path));
    cli_print(out, ": ok, %s\n", pfc_format_name(input->format));
    for (uint32_t i = 0; i < findings->facts.count; i++) {
        const cli_fact *fact = pfc_array_at(&findings->facts, i);
        PFC_PUT(out, "  ");
        for (const char *c = fact->key; *c; c++) pfc_put_u8(out, (uint8_t)(*c == '_' ? ' ' : *c));
        PFC_PUT(out, ": ");
        if (fact->text)
            pfc_put_printable(out, pfc_bytes_of(fact->text));
        else
            pfc_put_decimal(out, fact->number);
        PFC_PUT(out, "\n");
    }
    if (input->format == PFC_FORMAT_ELF) return;
    PFC_PUT(out, "  read by LLVM: ");
    print_release_ranges(out, findings);
    PFC_PUT(out, "\n");
}

static void print_json_text(pfc_sink *out, const char *key, const char *text)
{
    cli_print(out, ", \"%s\": ", key);
    pfc_put_json_string(out, pfc_bytes_of(text));
}

static void print_json_fault(pfc_sink *out, const cli_input *input, const pfc_error *err)
{
    print_json_text(out, "error", input->problem);
    if (err->status == PFC_OK) return;
    print_json_text(out, "status", pfc_status_text(err->status));
    if (err->section) print_json_text(out, "section", err->section);
    cli_print(out, ", \"offset\": %zu", err->offset);
    if (pfc_format_is_text(input->format))
        cli_print(out, ", \"line\": %zu", pfc_line_number(input->file.bytes, err->offset));
}

static void print_json_facts(pfc_sink *out, const cli_findings *findings)
{
    for (uint32_t i = 0; i < findings->facts.count; i++) {
        const cli_fact *fact = pfc_array_at(&findings->facts, i);
        if (fact->text)
            print_json_text(out, fact->key, fact->text);
        else
            cli_print(out, ", \"%s\": %ju", fact->key, (uintmax_t)fact->number);
    }
    PFC_PUT(out, ", \"llvm_releases\": [");
    const char *separator = "";
    for (unsigned release = PFC_LLVM_OLDEST; release <= PFC_LLVM_NEWEST; release++) {
        if (!reads(findings, release)) continue;
        cli_print(out, "%s%u", separator, release);
        separator = ", ";
    }
    PFC_PUT(out, "]");
}

static bool check_file(const check_options *options, const char *path, pfc_sink *out)
{
    cli_input input = {.path = path, .weight = 1};
    cli_findings findings = {cli_arena_open(), options->binary, PFC_ARRAY_OF(cli_fact), UINT32_MAX};
    pfc_error err = {0};
    cli_found_releases(&findings, PFC_LLVM_OLDEST, PFC_LLVM_NEWEST);
    if (cli_input_load(&input)) examine(&input, &findings, &err);
    bool sound = !input.problem;
    if (options->json) {
        PFC_PUT(out, "  {\"file\": ");
        pfc_put_json_string(out, pfc_bytes_of(path));
        cli_print(out, ", \"ok\": %s", sound ? "true" : "false");
        print_json_text(out, "format", pfc_format_name(input.format));
        if (sound)
            print_json_facts(out, &findings);
        else
            print_json_fault(out, &input, &err);
        PFC_PUT(out, "}");
    } else if (sound) {
        print_text(out, &input, &findings);
    } else {
        pfc_sink_flush(out);
        cli_error("%s", input.problem);
    }
    for (uint32_t i = 0; i < findings.facts.count; i++)
        free(PFC_ITEMS(findings.facts, cli_fact)[i].text);
    free(input.problem);
    cli_arena_close(findings.arena);
    cli_input_unload(&input);
    return sound;
}

static void declare(cli_parser *parser, void *context)
{
    check_options *options = context;
    cli_heading(parser, "Flags");
    cli_switch(parser, "json", &options->json, "Print an array with one object a file");
    cli_text(parser, "binary-file|profiled-binary=ELF", &options->binary,
             "The program, for inputs that hold no names");
}

int cli_check(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec check [FLAG...] FILE...\n\n"
        "Reads each file whole. Prints its format, version and counts and the LLVM releases that\n"
        "read it, or else the place and cause of its first fault. Exits with 1 on any fault.\n",
        "  profcodec check *.profraw\n"
        "  profcodec check --json app.profdata\n"
        "  profcodec check firmware.elf\n",
        declare};
    check_options options = {0};
    cli_words paths = cli_parse(&syntax, argc, argv, &options);
    if (paths.count == 0) cli_fail("no input files specified; see 'profcodec check --help'");
    pfc_sink *out = cli_output_open("-", CLI_TEXT);
    bool sound = true;
    for (size_t i = 0; i < paths.count; i++) {
        if (options.json) pfc_put_text(out, i ? ",\n" : "[\n");
        if (!check_file(&options, paths.items[i], out)) sound = false;
    }
    if (options.json) PFC_PUT(out, "\n]\n");
    cli_output_close(out, PFC_OK);
    free(paths.items);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
