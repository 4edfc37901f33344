/* Captures of samples: all those of a log become one sample profile. */
#include "binary/repair.h"
#include "cli/device/kinds.h"
#include "cli/gen/gaps.h"
#include "cli/sample/model.h"
#include "profcodec/gen.h"

/* The sound captures of a log, and what a first reading of them shows. */
typedef struct survey {
    pfc_array captures; /* Of pfc_bytes. */
    uint64_t samples, chained_samples, dropped;
    uint32_t max_callers, longest_recursion;
    uint32_t sequence, dropped_in_run; /* As of the last capture. */
} survey;

typedef struct stack_reader {
    pfc_error err;
    pfc_cursor in;
    pfc_samples samples;
    pfc_repaired_stack stack;
} stack_reader;

static void begin_stacks(stack_reader *reader, pfc_bytes numbers)
{
    reader->err = (pfc_error){0};
    reader->in = pfc_cursor_over(numbers, "capture", &reader->err);
    pfc_samples_begin(&reader->samples, &reader->in);
}

static bool next_stack(stack_reader *reader, pfc_repairer *repairer)
{
    if (!pfc_samples_next(&reader->samples, &reader->in)) return false;
    if (!pfc_repair_stack(repairer, &reader->samples, &reader->stack)) cli_need(NULL);
    return true;
}

void cli_check_samples(pfc_cursor *numbers)
{
    pfc_samples samples;
    pfc_samples_begin(&samples, numbers);
    while (pfc_samples_next(&samples, numbers)) continue;
}

/* Reports captures that are missing whole. Returns false for one that was there already. */
static bool follow_sequence(survey *log, const cli_capture *capture, const uint32_t *header,
                            cli_batch *batch)
{
    uint32_t sequence = header[PFC_SAMPLES_SEQUENCE], dropped = header[PFC_SAMPLES_DROPPED];
    bool goes_on = log->captures.count && sequence != 0;
    bool is_repeated = goes_on && sequence == log->sequence;
    if (is_repeated || (goes_on && sequence != log->sequence + 1 && !capture->follows_damage)) {
        pfc_error err = {.status = PFC_MALFORMED,
                         .what = is_repeated ? "capture {} of the samples is in the log twice"
                                             : "samples are missing: capture {} follows capture {}",
                         .numbers = {sequence, log->sequence}};
        cli_reject_capture(batch, capture, &err);
    }
    if (is_repeated) return false;
    if (!log->captures.count && sequence != 0 && !capture->follows_damage)
        cli_warn(
            "%s: the log starts late, so the samples of the run's first %ju captures are missing",
            capture->name, (uintmax_t)sequence);
    bool is_same_run = goes_on && sequence > log->sequence && dropped >= log->dropped_in_run;
    log->dropped += is_same_run ? dropped - log->dropped_in_run : dropped;
    log->sequence = sequence;
    log->dropped_in_run = dropped;
    return true;
}

static survey survey_log(const cli_captures *captures, pfc_repairer *repairer, cli_batch *batch)
{
    survey log = {.captures = PFC_ARRAY_OF(pfc_bytes), .longest_recursion = UINT32_MAX};
    bool follows_damage = false;
    for (size_t i = 0; i < captures->count; i++) {
        cli_capture capture = captures->items[i];
        capture.follows_damage |= follows_damage;
        stack_reader reader;
        uint64_t samples = 0, chained = 0;
        for (begin_stacks(&reader, capture.numbers); next_stack(&reader, repairer); samples++)
            chained += reader.stack.has_chain;
        const uint32_t *header = reader.samples.header;
        follows_damage = reader.err.status != PFC_OK;
        if (follows_damage) cli_reject_capture(batch, &capture, &reader.err);
        if (follows_damage || !follow_sequence(&log, &capture, header, batch)) continue;
        *(pfc_bytes *)cli_need(pfc_array_push(&log.captures, repairer->arena)) = capture.numbers;
        log.samples += samples;
        log.chained_samples += chained;
        if (log.max_callers < header[PFC_SAMPLES_MAX_CALLERS])
            log.max_callers = header[PFC_SAMPLES_MAX_CALLERS];
        if (log.longest_recursion > header[PFC_SAMPLES_RECURSION])
            log.longest_recursion = header[PFC_SAMPLES_RECURSION];
    }
    return log;
}

/* Some of gcc's functions keep a frame record by chance. */
static bool keeps_chain(const survey *log, const pfc_elf *elf)
{
    pfc_elf_section compilers;
    bool lacks_clang = pfc_elf_find_section(elf, PFC_TEXT(".comment"), &compilers) &&
                       pfc_find(compilers.contents, PFC_TEXT("clang")) == compilers.contents.size;
    return !lacks_clang && log->chained_samples * 10 >= log->samples;
}

static pfc_gen_options options_for(const survey *log, const cli_captures *captures)
{
    pfc_gen_options options = pfc_gen_defaults();
    options.longest_recursion = log->longest_recursion;
    options.ignore_stacks = captures->options->ignore_stacks || log->max_callers == 0;
    if (!options.ignore_stacks && !keeps_chain(log, &captures->program->elf)) {
        cli_note("%s: the profile is flat, since the code keeps no frame chain; for contexts, "
                 "compile with clang and -fno-omit-frame-pointer",
                 captures->path);
        options.ignore_stacks = true;
    }
    return options;
}

static void generate(const survey *log, const cli_captures *captures, pfc_repairer *repairer,
                     pfc_sample_profile *profile, pfc_arena *scratch, pfc_error *err)
{
    pfc_gen_options options = options_for(log, captures);
    pfc_gen *gen;
    if (pfc_gen_open(&gen, repairer->elf->file, &options, repairer->arena, err))
        cli_program_check(captures->program, err);
    stack_reader reader;
    for (uint32_t i = 0; i < log->captures.count; i++) {
        begin_stacks(&reader, PFC_ITEMS(log->captures, pfc_bytes)[i]);
        while (next_stack(&reader, repairer) &&
               !pfc_gen_add_stack(gen, reader.stack.addresses, reader.stack.count,
                                  reader.samples.header[PFC_SAMPLES_PERIOD], err))
            continue;
    }
    bool is_made =
        !err->status && !pfc_gen_finish(gen, err) && !pfc_gen_profile(gen, profile, scratch, err);
    pfc_gen_report report = pfc_gen_report_of(gen);
    if (report.is_program_at_fault) cli_program_check(captures->program, err);
    if (is_made) cli_tell_of_gaps(&report, captures->path, captures->program->input.path);
}

static pfc_bytes file_of(pfc_sample_profile *profile, pfc_arena *arena, pfc_arena *scratch,
                         pfc_error *err)
{
    const pfc_sample_encoding encoding = {.format = PFC_FORMAT_SAMPLE_EXTBINARY};
    pfc_sink out = {0};
    do {
        if (err->status || pfc_sample_write(profile, &encoding, scratch, &out, err))
            return (pfc_bytes){0};
    } while (cli_make_room(&out, arena));
    return (pfc_bytes){out.buffer, out.used};
}

static void append_profile(const survey *log, const cli_captures *captures, pfc_repairer *repairer,
                           cli_batch *batch)
{
    pfc_error err = {0};
    pfc_arena *scratch = cli_arena_open();
    pfc_sample_profile profile;
    cli_sample_init(&profile, repairer->arena);
    generate(log, captures, repairer, &profile, scratch, &err);
    pfc_bytes file = file_of(&profile, captures->arena, scratch, &err);
    cli_arena_close(scratch);
    if (err.status == PFC_NO_SPACE) cli_need(NULL);
    if (err.status)
        cli_reject_capture(batch, &(cli_capture){.name = captures->path}, &err);
    else
        cli_batch_append(batch, cli_input_of(captures->path, captures->weight, file));
}

static void append_stacks(const survey *log, const cli_captures *captures, pfc_repairer *repairer)
{
    bool is_flat = options_for(log, captures).ignore_stacks;
    stack_reader reader;
    for (uint32_t i = 0; i < log->captures.count; i++) {
        begin_stacks(&reader, PFC_ITEMS(log->captures, pfc_bytes)[i]);
        while (next_stack(&reader, repairer)) {
            size_t depth = is_flat ? 1 : reader.stack.count;
            uint64_t *words =
                cli_need(pfc_array_extend(captures->options->stacks, captures->arena, 1 + depth));
            words[0] = depth;
            memcpy(words + 1, reader.stack.addresses, depth * sizeof *words);
        }
    }
}

void cli_convert_samples(const cli_captures *captures, cli_batch *batch)
{
    pfc_error err = {0};
    pfc_repairer repairer;
    if (pfc_repairer_open(&repairer, &captures->program->elf, cli_arena_open(), &err))
        cli_program_check(captures->program, &err);
    survey log = survey_log(captures, &repairer, batch);
    if (log.dropped)
        cli_warn("%s: the sampler's buffer was full for %ju of %ju samples; drain it more often, "
                 "enlarge it, or lengthen the period",
                 captures->path, (uintmax_t)log.dropped, (uintmax_t)(log.dropped + log.samples));
    if (log.samples && captures->options->stacks) {
        append_stacks(&log, captures, &repairer);
    } else if (log.samples) {
        append_profile(&log, captures, &repairer, batch);
    } else if (log.captures.count) {
        pfc_error_set(
            &err, PFC_MISMATCH,
            "the captures hold no samples: the run was shorter than the sampler's period, "
            "or its timer never fired");
        cli_reject_capture(batch, &(cli_capture){.name = captures->path}, &err);
    }
    cli_arena_close(repairer.arena);
}
