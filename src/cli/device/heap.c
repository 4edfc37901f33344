/* Captures of the heap, as MemProf profiles. */
#include "format/capture/heap.h"

#include "base/arithmetic.h"
#include "cli/device/kinds.h"
#include "format/memprof/fields.h"
#include "profile/heap/resolve.h"

/* The contexts that have the same frames. Compilers would heed only the largest of several. */
typedef struct row {
    uint32_t stack; /* The resolver's id, or PFC_ROOT if no frame is known. */
    uint32_t depth;
    const uint64_t *calls;
    pfc_memprof_info all, live;
} row;

/* The sum of a log's runs. */
typedef struct heap_log {
    const cli_captures *captures;
    pfc_arena *scratch;
    pfc_error err; /* About the program. */
    pfc_memprof_builder builder;
    pfc_heap_resolver resolver;
    pfc_set rows;
    cli_amount total, live, shortened, overflowed, untracked, without_source, unplaced;
    bool lacks_accesses;
} heap_log;

/* A capture in brief. Without a restart, none of these falls from one to the next. */
typedef struct progress {
    uint64_t serial, blocks, bytes;
} progress;

static progress read_progress(pfc_cursor *in)
{
    pfc_heap_head head = pfc_read_heap_head(in);
    progress sum = {.serial = head.serial};
    for (pfc_captured_context context; pfc_read_heap_context(in, &head, &context);) {
        sum.blocks = pfc_saturating_add(sum.blocks, context.total.blocks);
        sum.bytes = pfc_saturating_add(sum.bytes, context.total.bytes);
    }
    return sum;
}

void cli_check_heap(pfc_cursor *numbers)
{
    read_progress(numbers);
}

/* Whether no restart came between the two. A run's first captures may be lost without a trace, so
 * the serial numbers cannot tell alone. */
static bool includes(const progress *later, const progress *earlier)
{
    return later->serial > earlier->serial && later->blocks >= earlier->blocks &&
           later->bytes >= earlier->bytes;
}

/* ---- Summing ---- */

static void add(cli_amount *sum, uint64_t blocks, uint64_t bytes)
{
    sum->blocks = pfc_saturating_add(sum->blocks, blocks);
    sum->bytes = pfc_saturating_add(sum->bytes, bytes);
}

static bool is_code(const pfc_elf *elf, uint64_t address)
{
    for (uint32_t i = 0; i < elf->segment_count; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        if (segment.type == PFC_PT_LOAD && segment.flags & PFC_PF_X &&
            address - segment.address < segment.memory_size)
            return true;
    }
    return false;
}

/* Turns return addresses into those of their calls. The stack ends where the chain left the code:
 * at an exception's return, or in whatever a function without a frame kept in the register. */
static void find_calls(const pfc_elf *elf, pfc_captured_context *context)
{
    size_t depth = 0;
    for (; depth < context->depth; depth++) {
        context->stack[depth] -= elf->machine == PFC_EM_ARM ? 2 : 1;
        if (!is_code(elf, context->stack[depth])) break;
    }
    context->depth = depth;
}

static row *row_of(heap_log *log, const pfc_captured_context *context)
{
    uint32_t stack = pfc_resolve_stack(&log->resolver, context->stack, context->depth);
    cli_program_check(log->captures->program, &log->err);
    uint32_t known = log->rows.array.count, id = pfc_set_intern(&log->rows, log->scratch, &stack);
    if (id == PFC_NONE) cli_need(NULL);
    row *found = pfc_array_at(&log->rows.array, id);
    if (id == known) {
        uint64_t *calls = cli_need(PFC_NEW_RAW(log->scratch, uint64_t, context->depth));
        found->calls = memcpy(calls, context->stack, context->depth * sizeof *calls);
        found->depth = (uint32_t)context->depth;
    }
    return found;
}

static void add_context(heap_log *log, const pfc_heap_head *head, pfc_captured_context *context)
{
    const pfc_captured_amount total = context->total;
    bool has_stack = context->depth > 0;
    find_calls(&log->captures->program->elf, context);
    row *sum = row_of(log, context);
    add(&log->total, total.blocks, total.bytes);
    add(&log->live, context->live.blocks, context->live.bytes);
    if (sum->stack == PFC_ROOT) add(&log->unplaced, total.blocks, total.bytes);
    if (!has_stack)
        add(&log->overflowed, total.blocks, total.bytes);
    else if (sum->stack == PFC_ROOT || !pfc_resolve_address(&log->resolver, context->stack[0]))
        add(&log->without_source, total.blocks, total.bytes);

    pfc_memprof_info info = pfc_captured_info(head, context, log->captures->options->time_scale);
    pfc_memprof_combine(&sum->all, &info, 1);
    info = (pfc_memprof_info){PFC_MEMPROF_DEFAULT_SCHEMA,
                              {[PFC_MEMPROF_ALLOC_COUNT] = context->live.blocks,
                               [PFC_MEMPROF_TOTAL_SIZE] = context->live.bytes}};
    pfc_memprof_combine(&sum->live, &info, 1);
}

/* The capture has been checked. */
static void add_run(heap_log *log, const cli_capture *capture)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(capture->numbers, "capture", &err);
    pfc_heap_head head = pfc_read_heap_head(&in);
    add(&log->shortened, head.shortened.blocks, head.shortened.bytes);
    add(&log->untracked, head.untracked.blocks, head.untracked.bytes);
    if (!(head.flags & PFC_HEAP_HAS_ACCESSES)) log->lacks_accesses = true;
    for (pfc_captured_context context; pfc_read_heap_context(&in, &head, &context);)
        add_context(log, &head, &context);
}

/* ---- Results ---- */

static void start_profile(heap_log *log)
{
    pfc_memprof_init(&log->builder, log->scratch);
    pfc_resolver_init(&log->resolver, &log->builder, cli_program_symbolizer(log->captures->program),
                      log->scratch, &log->err);
}

static void add_rows(heap_log *log, bool only_live)
{
    const pfc_memprof_info *unplaced = NULL;
    for (uint32_t id = 0; id < log->rows.array.count; id++) {
        const row *sum = pfc_array_at(&log->rows.array, id);
        const pfc_memprof_info *info = only_live ? &sum->live : &sum->all;
        if (info->values[PFC_MEMPROF_ALLOC_COUNT] &&
            pfc_resolve_context(&log->resolver, sum->calls, sum->depth, info) == PFC_NOT_FOUND)
            unplaced = info;
    }
    if (pfc_resolver_finish(&log->resolver)) cli_program_check(log->captures->program, &log->err);
    pfc_memprof_frame frame = {.function = pfc_memprof_guid(PFC_TEXT(CLI_UNPLACED_NAME))};
    if (unplaced && pfc_memprof_add_context(&log->builder, &frame, 1, unplaced)) cli_need(NULL);
}

static cli_input finish_profile(heap_log *log, bool only_live)
{
    add_rows(log, only_live);
    pfc_memprof_schema schema = PFC_MEMPROF_DEFAULT_SCHEMA | log->builder.schema;
    pfc_sink out = {0};
    if (pfc_memprof_write(&log->builder, &pfc_memprof_v3, schema, &out)) cli_need(NULL);
    pfc_sink_init(&out, cli_need(pfc_alloc_raw(log->captures->arena, out.position, 1)),
                  out.position, NULL, NULL);
    if (pfc_memprof_write(&log->builder, &pfc_memprof_v3, schema, &out)) cli_need(NULL);
    return cli_input_of(log->captures->path, log->captures->weight,
                        (pfc_bytes){out.buffer, out.used});
}

static void tell(const heap_log *log, void (*say)(const char *format, ...), cli_amount amount,
                 const char *what)
{
    if (amount.blocks)
        say("%s: %ju of %ju blocks (%ju of %ju bytes) %s", log->captures->path,
            (uintmax_t)amount.blocks, (uintmax_t)log->total.blocks, (uintmax_t)amount.bytes,
            (uintmax_t)log->total.bytes, what);
}

static void tell_all(const heap_log *log)
{
    const char *path = log->captures->path;
    tell(log, cli_warn, log->shortened,
         "were folded into their call site; give the recorder more contexts");
    tell(log, cli_warn, log->overflowed,
         "were folded into " CLI_UNPLACED_NAME "; give the recorder more contexts");
    tell(log, cli_warn, log->untracked,
         "were not followed, so they have no lifetime and never show as live; give the recorder "
         "more blocks");
    tell(log, cli_warn, log->without_source,
         "come from code without debug info, and count towards its callers; compile it with -g");
    cli_program_warn_of_line_tables(log->captures->program, log->resolver.file_with_only_lines);
    if (log->total.blocks == 0)
        cli_warn("%s: the recorder saw no allocation; malloc needs the --wrap flags", path);
    else if (log->lacks_accesses && log->captures->options->time_scale > 1)
        cli_note("%s: no accesses were counted, so nothing is cold; compile with -fmemory-profile",
                 path);
    if (!log->captures->options->heap) tell(log, cli_note, log->live, "were still live");
}

static void add_weighted(cli_amount *sum, cli_amount amount, uint64_t weight)
{
    add(sum, pfc_saturating_mul(amount.blocks, weight), pfc_saturating_mul(amount.bytes, weight));
}

static void add_extras(heap_log *log, cli_heap_extras *extras)
{
    start_profile(log);
    cli_batch_append(&extras->live, finish_profile(log, true));
    add_weighted(&extras->shortened, log->shortened, log->captures->weight);
    add_weighted(&extras->unplaced, log->unplaced, log->captures->weight);
    add_weighted(&extras->untracked, log->untracked, log->captures->weight);
    if (log->lacks_accesses) extras->lacks_accesses = true;
}

void cli_convert_heap(const cli_captures *captures, cli_batch *batch)
{
    heap_log log = {.captures = captures,
                    .scratch = cli_arena_open(),
                    .rows = PFC_SET_OF(row, sizeof(uint32_t))};
    start_profile(&log);
    const cli_capture *last = NULL;
    progress so_far = {0};
    for (const cli_capture *capture = captures->items; capture < captures->items + captures->count;
         capture++) {
        pfc_error err = {0};
        pfc_cursor in = pfc_cursor_over(capture->numbers, "capture", &err);
        progress next = read_progress(&in);
        if (!pfc_ok(&in)) {
            cli_reject_capture(batch, capture, &err);
            continue;
        }
        if (last && !includes(&next, &so_far)) add_run(&log, last);
        last = capture;
        so_far = next;
    }
    if (last) {
        add_run(&log, last);
        cli_batch_append(batch, finish_profile(&log, false));
        tell_all(&log);
        if (captures->options->heap) add_extras(&log, captures->options->heap);
    }
    cli_arena_close(log.scratch);
}
