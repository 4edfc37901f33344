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

/* All that the input holds: profiles, and from a console log what no profile has a place for. */
typedef struct contents {
    const cli_report_source *source;
    cli_batch profiles;
    cli_heap_extras heap;
    pfc_array stacks;
} contents;

/* ---- Kinds ---- */

static bool input_holds(cli_input *input, cli_report_kind kind)
{
    return !input->problem && cli_input_load(input) && kinds[kind].is_in(input);
}

static bool holds(const contents *all, cli_report_kind kind)
{
    for (size_t i = 0; i < all->profiles.count; i++)
        if (input_holds(&all->profiles.inputs[i], kind)) return true;
    return kind == CLI_REPORT_SAMPLES && all->stacks.count;
}

static void judge(contents *all)
{
    cli_batch *profiles = &all->profiles;
    bool has_sound_part = all->stacks.count > 0;
    for (size_t i = 0; i < profiles->count; i++) has_sound_part |= !profiles->inputs[i].problem;
    for (size_t i = 0; i < profiles->count; i++) {
        const char *problem = profiles->inputs[i].problem;
        if (!problem) continue;
        if (!has_sound_part) cli_fail("%s", problem);
        if (all->source->failure_mode == CLI_FAIL_ON_ANY)
            cli_fail("%s (--failure-mode=all reports the rest)", problem);
        cli_warn("%s", problem);
    }
}

static _Noreturn void fail_for_lack(const contents *all)
{
    cli_input *first = all->profiles.inputs;
    if (!first || first->format == PFC_FORMAT_EMPTY || first->format == PFC_FORMAT_INDEXED)
        cli_fail("%s: the profile is empty", all->source->path);
    cli_input_reject_format(first, "a profile");
    cli_fail("%s", first->problem);
}

static cli_report_kind choose_kind(const contents *all)
{
    const char *path = all->source->path;
    cli_report_kind wanted = all->source->kind, chosen = CLI_REPORT_ANY;
    if (wanted != CLI_REPORT_ANY && holds(all, wanted)) return wanted;
    for (cli_report_kind kind = CLI_REPORT_HEAP; kind < CLI_REPORT_ANY; kind++) {
        if (!holds(all, kind)) continue;
        if (wanted != CLI_REPORT_ANY)
            cli_fail("%s: it holds %s, not %s", path, kinds[kind].noun, kinds[wanted].noun);
        if (chosen == CLI_REPORT_ANY)
            chosen = kind;
        else
            cli_note("%s also holds %s: see %s", path, kinds[kind].noun, kinds[kind].flag);
    }
    if (chosen == CLI_REPORT_ANY) fail_for_lack(all);
    return chosen;
}

/* ---- Profiles ---- */

static void add_input(pfc_call_tree *tree, cli_report_kind kind, bool is_live, cli_input *input,
                      const char *binary)
{
    pfc_arena *arena = cli_arena_open(), *scratch = cli_arena_open();
    if (kind == CLI_REPORT_HEAP) {
        pfc_memprof_builder heap;
        pfc_memprof_init(&heap, arena);
        if (cli_heap_load(input, binary, &heap)) pfc_tree_add_heap(tree, &heap, is_live, scratch);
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

static void add_batch(pfc_call_tree *tree, cli_report_kind kind, bool is_live,
                      const cli_batch *batch, const char *binary)
{
    for (size_t i = 0; i < batch->count; i++)
        if (input_holds(&batch->inputs[i], kind))
            add_input(tree, kind, is_live, &batch->inputs[i], binary);
}

static void add_heaps(pfc_call_tree *tree, const contents *all)
{
    pfc_tree_init(tree, pfc_heap_metrics, PFC_HEAP_METRICS, cli_arena_open());
    if (all->heap.live.count == 0)
        tree->unmeasured = 1 << PFC_HEAP_LIVE_BLOCKS | 1 << PFC_HEAP_LIVE_BYTES;
    if (all->heap.lacks_accesses) tree->unmeasured |= 1 << PFC_HEAP_COLD_BYTES;
    add_batch(tree, CLI_REPORT_HEAP, false, &all->profiles, all->source->binary);
    add_batch(tree, CLI_REPORT_HEAP, true, &all->heap.live, all->source->binary);
}

/* ---- Names ---- */

/* The recorder's stand-in for a stack is in no program, and has no lines. */
static void name_unplaced(pfc_call_tree *tree)
{
    uint64_t guid = pfc_memprof_guid(PFC_TEXT(PFC_UNPLACED_NAME));
    uint32_t function = pfc_set_find(&tree->functions, &guid);
    if (function == PFC_NONE) return;
    pfc_tree_add_function(tree, guid, PFC_TEXT(PFC_UNPLACED_NAME), PFC_TEXT(""));
    for (uint32_t id = 0; id < tree->places.array.count; id++)
        if (pfc_tree_place_at(tree, id)->function == function)
            pfc_tree_place_at(tree, id)->is_located = true;
}

static void use_program(pfc_call_tree *tree, const pfc_array *stacks, cli_program *program)
{
    pfc_tree_program parts = {&program->elf, NULL};
    pfc_elf_section debug_info;
    if (pfc_elf_find_section(&program->elf, PFC_TEXT(".debug_info"), &debug_info))
        parts.symbolizer = cli_program_symbolizer(program);
    else
        cli_warn("%s has no debug info, so there are no source lines; compile with -g",
                 program->input.path);

    pfc_arena *scratch = cli_arena_open();
    pfc_error err = {0};
    uint32_t missing = 0;
    if (stacks->count)
        pfc_tree_add_stacks(tree, stacks->items, stacks->count, &parts, scratch, &err);
    else if (parts.symbolizer)
        missing = pfc_tree_locate(tree, parts.symbolizer, scratch, &err);
    cli_program_check(program, &err);
    cli_arena_close(scratch);
    if (missing)
        cli_warn("%u of the profile's %u places are not in %s; is it the build that ran?", missing,
                 tree->places.array.count, program->input.path);
    pfc_tree_name_from_symbols(tree, &program->elf);
}

cli_report_kind cli_report_load(const cli_report_source *source, pfc_call_tree *tree)
{
    contents all = {.source = source, .stacks = PFC_ARRAY_OF(uint64_t)};
    cli_device_options device = source->device;
    device.heap = &all.heap;
    device.stacks = &all.stacks;
    cli_batch_append(&all.profiles, cli_input_require(source->path));
    cli_expand_captures(&(cli_options){.binary = source->binary}, &device, &all.profiles);
    judge(&all);

    cli_report_kind kind = choose_kind(&all);
    if (kind != CLI_REPORT_SAMPLES) all.stacks.count = 0;
    if (kind == CLI_REPORT_HEAP) {
        add_heaps(tree, &all);
        name_unplaced(tree);
    } else {
        const pfc_metric *sampled =
            all.stacks.count ? &pfc_sample_metric : &pfc_sampled_count_metric;
        pfc_tree_init(tree, kind == CLI_REPORT_SAMPLES ? sampled : &pfc_counter_metric, 1,
                      cli_arena_open());
        add_batch(tree, kind, false, &all.profiles, source->binary);
    }
    if (tree->status == PFC_LIMIT)
        cli_fail("%s: its counts add up to 2^63 or more, so they have overflowed", source->path);

    if (source->binary) use_program(tree, &all.stacks, cli_program_open(source->binary));
    if (pfc_tree_name_the_rest(tree) && !source->binary)
        cli_note("%s names functions by hash; --binary-file ELF gives their names", source->path);
    pfc_tree_shorten_names(tree);
    if (tree->status != PFC_OK) cli_need(NULL);
    return kind;
}
