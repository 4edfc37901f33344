#include "profile/device/heap_runs.h"

#include "format/memprof/fields.h"

/* The contexts that have the same frames. Compilers would heed only the largest of several. */
typedef struct row {
    uint32_t stack; /* The resolver's id, or PFC_ROOT if no frame is known. */
    uint32_t depth;
    const uint64_t *calls;
    pfc_memprof_info all, live;
} row;

pfc_heap_progress pfc_read_heap_progress(pfc_cursor *in)
{
    pfc_heap_head head = pfc_read_heap_head(in);
    pfc_heap_progress sum = {.serial = head.serial};
    for (pfc_captured_context context; pfc_read_heap_context(in, &head, &context);)
        pfc_add_amount(&sum.total, context.total);
    return sum;
}

/* Whether no restart came between the two. A run's first captures may be lost without a trace, so
 * the serial numbers cannot tell alone. */
static bool includes(const pfc_heap_progress *later, const pfc_heap_progress *earlier)
{
    return later->serial > earlier->serial && later->total.blocks >= earlier->total.blocks &&
           later->total.bytes >= earlier->total.bytes;
}

static void fail_for_room(pfc_heap_runs *runs)
{
    pfc_error_set(&runs->err, PFC_NO_SPACE, "no room for the contexts");
}

static void start_profile(pfc_heap_runs *runs, pfc_symbolizer *symbolizer)
{
    pfc_memprof_init(&runs->builder, runs->arena);
    pfc_resolver_init(&runs->resolver, &runs->builder, symbolizer, runs->arena, &runs->err);
}

void pfc_heap_runs_init(pfc_heap_runs *runs, const pfc_elf *elf, pfc_symbolizer *symbolizer,
                        uint64_t time_scale, pfc_arena *arena)
{
    *runs = (pfc_heap_runs){.elf = elf,
                            .arena = arena,
                            .time_scale = time_scale,
                            .rows = PFC_SET_OF(row, sizeof(uint32_t))};
    start_profile(runs, symbolizer);
}

/* ---- Summing ---- */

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

/* NULL after a failure. */
static row *row_of(pfc_heap_runs *runs, const pfc_captured_context *context)
{
    uint32_t stack = pfc_resolve_stack(&runs->resolver, context->stack, context->depth);
    if (runs->err.status) return NULL;
    uint32_t known = runs->rows.array.count, id = pfc_set_intern(&runs->rows, runs->arena, &stack);
    row *found = id == PFC_NONE ? NULL : pfc_array_at(&runs->rows.array, id);
    if (found && id == known) {
        uint64_t *calls = PFC_NEW_RAW(runs->arena, uint64_t, context->depth);
        if (calls) found->calls = memcpy(calls, context->stack, context->depth * sizeof *calls);
        found->depth = (uint32_t)context->depth;
    }
    if (found && found->calls) return found;
    fail_for_room(runs);
    return NULL;
}

static void add_context(pfc_heap_runs *runs, const pfc_heap_head *head,
                        pfc_captured_context *context)
{
    bool has_stack = context->depth > 0;
    find_calls(runs->elf, context);
    row *sum = row_of(runs, context);
    if (!sum) return;
    pfc_add_amount(&runs->total, context->total);
    pfc_add_amount(&runs->live, context->live);
    if (!has_stack)
        pfc_add_amount(&runs->overflowed, context->total);
    else if (sum->stack == PFC_ROOT || !pfc_resolve_address(&runs->resolver, context->stack[0]))
        pfc_add_amount(&runs->without_source, context->total);

    pfc_memprof_info info = pfc_captured_info(head, context, runs->time_scale);
    pfc_memprof_combine(&sum->all, &info, 1);
    info = (pfc_memprof_info){PFC_MEMPROF_DEFAULT_SCHEMA,
                              {[PFC_MEMPROF_ALLOC_COUNT] = context->live.blocks,
                               [PFC_MEMPROF_TOTAL_SIZE] = context->live.bytes}};
    pfc_memprof_combine(&sum->live, &info, 1);
}

static void add_last(pfc_heap_runs *runs)
{
    pfc_cursor in = pfc_cursor_over(runs->last, "capture", &runs->err);
    pfc_heap_head head = pfc_read_heap_head(&in);
    pfc_add_amount(&runs->shortened, head.shortened);
    pfc_add_amount(&runs->untracked, head.untracked);
    if (!(head.flags & PFC_HEAP_HAS_ACCESSES)) runs->lacks_accesses = true;
    for (pfc_captured_context context; pfc_read_heap_context(&in, &head, &context);)
        add_context(runs, &head, &context);
}

pfc_status pfc_heap_runs_add(pfc_heap_runs *runs, pfc_bytes numbers, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(numbers, "capture", err);
    pfc_heap_progress next = pfc_read_heap_progress(&in);
    if (!pfc_ok(&in)) return err->status;
    if (runs->last.size && !includes(&next, &runs->so_far)) add_last(runs);
    runs->last = numbers;
    runs->so_far = next;
    return PFC_OK;
}

/* ---- Results ---- */

static bool add_rows(pfc_heap_runs *runs, bool only_live)
{
    pfc_memprof_info unplaced = {0};
    for (uint32_t id = 0; id < runs->rows.array.count && !runs->err.status; id++) {
        const row *sum = pfc_array_at(&runs->rows.array, id);
        const pfc_memprof_info *info = only_live ? &sum->live : &sum->all;
        if (info->values[PFC_MEMPROF_ALLOC_COUNT] &&
            pfc_resolve_context(&runs->resolver, sum->calls, sum->depth, info) == PFC_NOT_FOUND)
            unplaced = *info;
    }
    if (pfc_resolver_finish(&runs->resolver)) return false;
    pfc_memprof_frame frame = {.function = pfc_memprof_guid(PFC_TEXT(PFC_UNPLACED_NAME))};
    pfc_memprof_cap_count(&unplaced);
    if (unplaced.schema && pfc_memprof_add_context(&runs->builder, &frame, 1, &unplaced))
        fail_for_room(runs);
    return runs->err.status == PFC_OK;
}

bool pfc_heap_runs_finish(pfc_heap_runs *runs)
{
    if (runs->last.size == 0) return false;
    add_last(runs);
    return add_rows(runs, false);
}

bool pfc_heap_runs_keep_live(pfc_heap_runs *runs)
{
    start_profile(runs, runs->resolver.symbolizer);
    return add_rows(runs, true);
}
