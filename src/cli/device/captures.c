/* Finding the captures in a console log, and handing them to their kinds. */
#include "base/scan.h"
#include "cli/device/kinds.h"
#include "format/capture/line.h"
#include "format/detect_text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *fact; /* How `check` counts them. */
    cli_capture_converter *convert;
    cli_capture_checker *check;
} kinds[] = {
    [PFC_CAPTURE_COUNTERS] = {"counter_captures", cli_convert_counters, cli_check_counters},
    [PFC_CAPTURE_HEAP] = {"heap_captures", cli_convert_heap, cli_check_heap},
    [PFC_CAPTURE_SAMPLES] = {"sample_captures", cli_convert_samples, cli_check_samples},
};

enum { KIND_COUNT = PFC_COUNT(kinds) };

/* What a log holds. */
typedef struct sorted_log {
    pfc_array captures[KIND_COUNT]; /* Of cli_capture. */
    pfc_bytes build_id;             /* Of the captures that were kept. */
    pfc_error first_fault;
} sorted_log;

/* Counts lines as a reader moves forward. */
typedef struct line_counter {
    pfc_bytes file;
    size_t offset, line;
} line_counter;

cli_device_options cli_device_defaults(void)
{
    return (cli_device_options){.time_scale = 1};
}

void cli_device_declare(cli_parser *parser, cli_verb verb, cli_device_options *options)
{
    if (verb == CLI_OVERLAP) return;
    cli_heading(parser, "Console log flags");
    cli_number(parser, "time-scale=N", &options->time_scale,
               "Take a heap capture's run to last N times as long");
    if (options->time_scale == 0) cli_fail("--time-scale takes a number above 0");
    cli_switch(parser, "ignore-stack-samples", &options->ignore_stacks,
               "Make a profile without contexts from a device's samples");
}

static size_t line_at(line_counter *lines, size_t offset)
{
    lines->line +=
        pfc_line_number(pfc_bytes_from(lines->file, lines->offset), offset - lines->offset) - 1;
    lines->offset = offset;
    return lines->line;
}

static void reject(cli_batch *batch, const char *name, char *cause)
{
    cli_input input = {.path = name, .format = PFC_FORMAT_CAPTURE};
    cli_input_reject(&input, "%s", cause);
    cli_batch_append(batch, input);
    free(cause);
}

void cli_reject_capture(cli_batch *batch, const cli_capture *capture, const pfc_error *err)
{
    reject(batch, capture->name, cli_error_text(err));
}

/* Why a whole capture is of no use, or NULL. With no program, it must match those before it. */
static char *objection(const pfc_capture *capture, const cli_program *program, pfc_bytes earlier_id)
{
    if (capture->kind >= KIND_COUNT || !kinds[capture->kind].convert)
        return cli_format("captures of kind %ju need a later profcodec", (uintmax_t)capture->kind);
    if (capture->build_id.size == 0)
        return cli_format("the capture has no build id to tie it to an ELF file: link the firmware "
                          "with -Wl,--build-id");
    pfc_bytes expected = program ? program->elf.build_id : earlier_id;
    if ((!program && expected.size == 0) || pfc_bytes_equal(capture->build_id, expected))
        return NULL;
    char *theirs = cli_build_id_text(capture->build_id);
    char *ours = cli_build_id_text(expected);
    char *cause =
        cli_format("the capture is of another program: its build id is %s, and that of "
                   "%s is %s",
                   theirs, program ? program->input.path : "the captures before it", ours);
    free(theirs);
    free(ours);
    return cause;
}

/* Appends a rejected input to `rejected` for each capture that cannot be used. */
static sorted_log sort_log(const cli_input *input, const cli_program *program, pfc_arena *arena,
                           cli_batch *rejected)
{
    sorted_log sorted = {0};
    size_t faults = 0, faults_before[KIND_COUNT] = {0}, found = 0;
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        sorted.captures[kind] = PFC_ARRAY_OF(cli_capture);
    line_counter lines = {input->file.bytes, 0, 1};
    for (pfc_log log = {.file = input->file.bytes};; found++) {
        pfc_capture capture;
        pfc_error err = {0};
        pfc_status status = pfc_log_next(&log, &capture, arena, &err);
        if (status == PFC_NOT_FOUND) break;
        if (status == PFC_NO_SPACE) cli_need(NULL);
        size_t line = line_at(&lines, status == PFC_OK ? capture.offset : err.offset);
        char *name = cli_format("%s:%zu", input->path, line);
        char *cause =
            status == PFC_OK ? objection(&capture, program, sorted.build_id) : cli_error_text(&err);
        if (cause) {
            if (faults++ == 0) sorted.first_fault = err;
            reject(rejected, name, cause);
            continue;
        }
        *(cli_capture *)cli_need(pfc_array_push(&sorted.captures[capture.kind], arena)) =
            (cli_capture){name, capture.numbers, faults != faults_before[capture.kind]};
        faults_before[capture.kind] = faults;
        sorted.build_id = capture.build_id;
    }
    if (found == 0)
        reject(rejected, input->path,
               cli_format("no capture found: this is no profile, and no line holds '" PFC_LINE_LEAD
                          "'; did the firmware write one?"));
    return sorted;
}

static void convert_log(const sorted_log *log, cli_captures captures, cli_batch *batch)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        captures.items = log->captures[kind].items;
        captures.count = log->captures[kind].count;
        if (captures.count) kinds[kind].convert(&captures, batch);
    }
}

/* `may_have` tells of each kind whether the logs have it, or are too damaged to say. */
static void refuse_idle_flags(const cli_device_options *options, const bool *may_have)
{
    if (options->time_scale != 1 && !may_have[PFC_CAPTURE_HEAP])
        cli_fail("--time-scale needs a console log with a heap capture, and --binary-file");
    if (options->ignore_stacks && !may_have[PFC_CAPTURE_SAMPLES])
        cli_fail("--ignore-stack-samples needs a console log with samples, and --binary-file; to "
                 "flatten a profile, merge it with --convert-sample-profile-layout=flat");
}

/* What a console leaves when the firmware prints no capture: nothing, noise, or a banner that may
 * well begin like a text profile. */
static bool may_be_quiet_log(const cli_input *input)
{
    const char *suffix = strrchr(input->path, '.');
    return input->format == PFC_FORMAT_EMPTY || input->format == PFC_FORMAT_UNKNOWN ||
           (pfc_format_is_text(input->format) && suffix && strcmp(suffix, ".log") == 0);
}

/* Whether it was linked with profcodec.ld. The section saves a search of a host's many symbols. */
static bool is_firmware(const pfc_elf *elf)
{
    pfc_elf_section section;
    pfc_elf_symbol symbol;
    return !pfc_elf_find_section(elf, PFC_TEXT(".dynamic"), &section) &&
           pfc_elf_find_symbol(elf, PFC_TEXT("pfc_build_id_start"), &symbol);
}

bool cli_is_log(const cli_input *input, const char *binary)
{
    pfc_bytes file = input->file.bytes;
    if (input->format == PFC_FORMAT_CAPTURE ||
        (pfc_format_is_text(input->format) && pfc_find(file, PFC_TEXT(PFC_LINE_LEAD)) < file.size))
        return true;
    if (!binary) return false;
    if (input->format == PFC_FORMAT_INSTR_TEXT && pfc_detect_text(file) == PFC_FORMAT_UNKNOWN)
        return true;
    return may_be_quiet_log(input) && is_firmware(&cli_program_open(binary)->elf);
}

void cli_expand_captures(const cli_options *common, const cli_device_options *options,
                         cli_batch *batch)
{
    bool may_have[KIND_COUNT] = {false};
    if (!common->binary) {
        refuse_idle_flags(options, may_have);
        return;
    }
    cli_batch expanded = {.failure_mode = batch->failure_mode, .output = batch->output};
    cli_captures shared = {.options = options};
    for (cli_input *input = batch->inputs; input < batch->inputs + batch->count; input++) {
        if (!cli_input_load(input) || !cli_is_log(input, common->binary)) {
            cli_input_unload(input);
            cli_batch_append(&expanded, *input);
            continue;
        }
        if (!shared.program) {
            shared.program = cli_program_open(common->binary);
            shared.arena = cli_arena_open();
        }
        cli_output_spare(input->path); /* A profile holds less than its log. */
        shared.path = input->path;
        shared.weight = input->weight;
        sorted_log log = sort_log(input, shared.program, shared.arena, &expanded);
        for (size_t kind = 0; kind < KIND_COUNT; kind++)
            may_have[kind] |= log.captures[kind].count || log.build_id.size == 0;
        convert_log(&log, shared, &expanded);
        cli_input_unload(input);
    }
    refuse_idle_flags(options, may_have);
    free(batch->inputs);
    *batch = expanded;
}

static void check_numbers(const sorted_log *log, cli_batch *results)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < log->captures[kind].count; i++) {
            const cli_capture *capture = pfc_array_at(&log->captures[kind], i);
            pfc_error err = {0};
            pfc_cursor in = pfc_cursor_over(capture->numbers, "capture", &err);
            kinds[kind].check(&in);
            if (!pfc_ok(&in)) cli_reject_capture(results, capture, &err);
        }
    }
}

static void check_log(cli_input *input, cli_findings *findings, pfc_error *err)
{
    cli_program *program = findings->binary ? cli_program_open(findings->binary) : NULL;
    const cli_device_options options = cli_device_defaults();
    cli_batch results = {0};
    sorted_log log = sort_log(input, program, findings->arena, &results);
    *err = log.first_fault;
    check_numbers(&log, &results);
    if (program && results.count == 0)
        convert_log(&log,
                    (cli_captures){NULL, 0, input->path, 1, program, &options, findings->arena},
                    &results);
    for (size_t i = 0; i < results.count && !input->problem; i++)
        input->problem = results.inputs[i].problem;
    free(results.inputs);

    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (log.captures[kind].count)
            cli_found_number(findings, kinds[kind].fact, log.captures[kind].count);
    cli_found_text(findings, "build_id", cli_build_id_text(log.build_id));
}

void cli_device_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    findings->releases = 0;
    if (input->format == PFC_FORMAT_ELF)
        cli_check_firmware(input, findings, err);
    else
        check_log(input, findings, err);
}
