#include "cli/report/load.h"

#include "cli/instr/instr.h"
#include "cli/program.h"
#include "cli/sample/model.h"
#include "cli/sample/sample.h"

static const struct {
    const char *noun, *flag;
    bool (*is_in)(const cli_input *input);
} kinds[] = {
    [CLI_REPORT_HEAP] = {"a heap profile", "--memory", cli_holds_heap},
    [CLI_REPORT_SAMPLES] = {"samples", "--sample", cli_is_sample},
    [CLI_REPORT_COUNTERS] = {"counters", "--instr", cli_holds_counters},
};

static bool holds(cli_input *input, cli_report_kind kind)
{
    return !input->problem && cli_input_load(input) && kinds[kind].is_in(input);
}

static bool any_holds(const cli_batch *batch, cli_report_kind kind)
{
    for (size_t i = 0; i < batch->count; i++)
        if (holds(&batch->inputs[i], kind)) return true;
    return false;
}

static _Noreturn void fail_for_lack(const cli_report_source *source, const cli_batch *batch)
{
    cli_input *first = batch->inputs;
    if (batch->count == 0 || first->format == PFC_FORMAT_EMPTY ||
        first->format == PFC_FORMAT_INDEXED)
        cli_fail("%s: the profile is empty", source->path);
    cli_input_reject_format(first, "a profile");
    cli_fail("%s", first->problem);
}

static cli_report_kind choose_kind(const cli_report_source *source, const cli_batch *batch)
{
    if (source->kind != CLI_REPORT_ANY && any_holds(batch, source->kind)) return source->kind;
    cli_report_kind chosen = CLI_REPORT_ANY;
    for (cli_report_kind kind = CLI_REPORT_HEAP; kind < CLI_REPORT_ANY; kind++) {
        if (!any_holds(batch, kind)) continue;
        if (source->kind != CLI_REPORT_ANY)
            cli_fail("%s: it holds %s, not %s", source->path, kinds[kind].noun,
                     kinds[source->kind].noun);
        if (chosen == CLI_REPORT_ANY)
            chosen = kind;
        else
            cli_note("%s also holds %s: see %s", source->path, kinds[kind].noun, kinds[kind].flag);
    }
    if (chosen == CLI_REPORT_ANY) fail_for_lack(source, batch);
    return chosen;
}

static void add_input(pfc_call_tree *tree, cli_report_kind kind, cli_input *input,
                      const char *binary)
{
    pfc_arena *arena = cli_arena_open(), *scratch = cli_arena_open();
    if (kind == CLI_REPORT_HEAP) {
        pfc_memprof_builder heap;
        pfc_memprof_init(&heap, arena);
        if (cli_heap_load(input, binary, &heap)) pfc_tree_add_heap(tree, &heap, false, scratch);
    } else if (kind == CLI_REPORT_SAMPLES) {
        pfc_sample_profile samples;
        if (cli_sample_load(input, &samples, NULL, arena))
            pfc_tree_add_samples(tree, &samples, scratch);
    } else {
        pfc_instr_profile counters = cli_instr_load(input, binary, arena);
        pfc_tree_add_counters(tree, &counters);
    }
    if (input->problem) cli_fail("%s", input->problem);
    cli_input_unload(input);
    cli_arena_close(arena);
    cli_arena_close(scratch);
}

static void find_names(pfc_call_tree *tree, cli_program *program)
{
    pfc_elf_section debug_info;
    if (pfc_elf_find_section(&program->elf, PFC_TEXT(".debug_info"), &debug_info)) {
        pfc_arena *scratch = cli_arena_open();
        pfc_error err = {0};
        uint32_t missing = pfc_tree_locate(tree, cli_program_symbolizer(program), scratch, &err);
        cli_program_check(program, &err);
        cli_arena_close(scratch);
        if (missing)
            cli_warn("%u of the profile's %u places are not in %s; is it the build that ran?",
                     missing, tree->places.array.count, program->input.path);
    } else {
        cli_warn("%s has no debug info, so there are no source lines; compile with -g",
                 program->input.path);
    }
    pfc_tree_name_from_symbols(tree, &program->elf);
}

cli_report_kind cli_report_load(const cli_report_source *source, pfc_call_tree *tree)
{
    cli_batch batch = {.failure_mode = source->failure_mode};
    cli_batch_append(&batch, cli_input_require(source->path));
    cli_expand_captures(&(cli_options){.binary = source->binary}, &source->device, &batch);
    cli_batch_judge(&batch);

    cli_report_kind kind = choose_kind(source, &batch);
    if (kind == CLI_REPORT_HEAP)
        pfc_tree_init(tree, pfc_heap_metrics, PFC_HEAP_LIVE_BLOCKS, cli_arena_open());
    else
        pfc_tree_init(tree, kind == CLI_REPORT_SAMPLES ? &pfc_sample_metric : &pfc_counter_metric,
                      1, cli_arena_open());
    for (size_t i = 0; i < batch.count; i++)
        if (holds(&batch.inputs[i], kind)) add_input(tree, kind, &batch.inputs[i], source->binary);
    if (tree->status == PFC_LIMIT)
        cli_fail("%s: its counts add up to 2^63 or more, so they have overflowed", source->path);

    if (source->binary) find_names(tree, cli_program_open(source->binary));
    if (pfc_tree_name_the_rest(tree) && !source->binary)
        cli_note("%s names functions by hash; --binary-file ELF gives their names", source->path);
    if (tree->status != PFC_OK) cli_need(NULL);
    return kind;
}
