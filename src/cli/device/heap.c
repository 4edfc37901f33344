/* Captures of the heap become MemProf profiles. */
#include "cli/device/kinds.h"

void cli_check_heap(pfc_cursor *numbers)
{
    pfc_read_heap_progress(numbers);
}

static cli_input input_of(const cli_captures *captures, pfc_memprof_builder *builder)
{
    pfc_memprof_schema schema = PFC_MEMPROF_DEFAULT_SCHEMA | builder->schema;
    pfc_sink out = {0};
    do {
        if (pfc_memprof_write(builder, &pfc_memprof_v3, schema, &out)) cli_need(NULL);
    } while (cli_make_room(&out, captures->arena));
    return cli_input_of(captures->path, captures->weight, (pfc_bytes){out.buffer, out.used});
}

static void tell(const cli_captures *captures, const pfc_heap_runs *runs,
                 void (*say)(const char *format, ...), pfc_captured_amount amount, const char *what)
{
    if (amount.blocks)
        say("%s: %ju of %ju blocks (%ju of %ju bytes) %s", captures->path, (uintmax_t)amount.blocks,
            (uintmax_t)runs->total.blocks, (uintmax_t)amount.bytes, (uintmax_t)runs->total.bytes,
            what);
}

static void tell_all(const cli_captures *captures, const pfc_heap_runs *runs)
{
    const char *path = captures->path;
    tell(captures, runs, cli_warn, runs->shortened,
         "were folded into their call site; give the recorder more contexts");
    tell(captures, runs, cli_warn, runs->overflowed,
         "were folded into " PFC_UNPLACED_NAME "; give the recorder more contexts");
    tell(captures, runs, cli_warn, runs->untracked,
         "were not followed, so they have no lifetime and never show as live; give the recorder "
         "more blocks");
    tell(captures, runs, cli_warn, runs->without_source,
         "come from code without debug info, and count towards its callers; compile it with -g");
    cli_program_warn_of_line_tables(captures->program, runs->resolver.file_with_only_lines);
    if (runs->total.blocks == 0)
        cli_warn("%s: the recorder saw no allocation; malloc needs the --wrap flags", path);
    else if (runs->lacks_accesses && captures->options->time_scale > 1)
        cli_note("%s: no accesses were counted, so nothing is cold; compile with -fmemory-profile",
                 path);
    if (!captures->options->heap) tell(captures, runs, cli_note, runs->live, "were still live");
}

static void add_extras(const cli_captures *captures, pfc_heap_runs *runs, cli_heap_extras *extras)
{
    if (!pfc_heap_runs_keep_live(runs)) return;
    cli_batch_append(&extras->live, input_of(captures, &runs->builder));
    if (runs->lacks_accesses) extras->lacks_accesses = true;
}

void cli_convert_heap(const cli_captures *captures, cli_batch *batch)
{
    pfc_arena *scratch = cli_arena_open();
    pfc_heap_runs runs;
    pfc_heap_runs_init(&runs, &captures->program->elf, cli_program_symbolizer(captures->program),
                       captures->options->time_scale, scratch);
    for (size_t i = 0; i < captures->count; i++) {
        pfc_error err = {0};
        if (pfc_heap_runs_add(&runs, captures->items[i].numbers, &err))
            cli_reject_capture(batch, &captures->items[i], &err);
    }
    if (pfc_heap_runs_finish(&runs)) {
        cli_batch_append(batch, input_of(captures, &runs.builder));
        tell_all(captures, &runs);
        if (captures->options->heap) add_extras(captures, &runs, captures->options->heap);
    }
    cli_program_check(captures->program, &runs.err);
    cli_arena_close(scratch);
}
