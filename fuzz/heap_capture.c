/* Converts each capture's contexts. Then sums the captures into a profile, and reads that back. */
#include "captures.h"
#include "memprof.h"
#include "profile/device/heap_runs.h"

static void convert_contexts(pfc_bytes numbers)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(numbers, "capture", &err);
    pfc_heap_head head = pfc_read_heap_head(&in);
    for (pfc_captured_context context; pfc_read_heap_context(&in, &head, &context);) {
        REQUIRE(context.depth <= PFC_CAPTURED_MAX_DEPTH);
        pfc_memprof_info info =
            pfc_captured_info(&head, &context, UINT64_C(1) << numbers.size % 64);
        REQUIRE(info.values[PFC_MEMPROF_ALLOC_COUNT] == context.total.blocks &&
                info.values[PFC_MEMPROF_TOTAL_SIZE] == context.total.bytes);
        if (!(head.flags & PFC_HEAP_HAS_ACCESSES) || context.gaps)
            REQUIRE(pfc_memprof_classify(&info, &pfc_memprof_default_thresholds) !=
                    PFC_MEMPROF_COLD);
    }
    REQUIRE(!pfc_ok(&in) || pfc_left(&in) == 0);
    require_explained(&err, numbers.size);
}

static void write_and_read(pfc_memprof_builder *builder)
{
    pfc_sink out = fresh_sink(0);
    if (pfc_memprof_write(builder, &pfc_memprof_v3, PFC_MEMPROF_DEFAULT_SCHEMA | builder->schema,
                          &out))
        return;
    pfc_error err = {0};
    pfc_memprof profile;
    digest sum;
    REQUIRE(pfc_memprof_open(&profile, contents_of(&out), &err) == PFC_OK);
    digest_of(&profile, &sum, &err);
    REQUIRE(err.status == PFC_OK);
}

static void sum_runs(pfc_bytes captures, const pfc_elf *elf)
{
    pfc_error err = {0};
    pfc_symbolizer *symbolizer;
    if (pfc_symbolizer_open(&symbolizer, elf->file, fresh_arena(0), &err)) return;
    pfc_heap_runs runs;
    pfc_heap_runs_init(&runs, elf, symbolizer, 1, fresh_arena(1));
    for (pfc_bytes numbers; next_capture(&captures, &numbers); err = (pfc_error){0})
        pfc_heap_runs_add(&runs, numbers, &err);
    if (pfc_heap_runs_finish(&runs)) {
        REQUIRE(runs.live.blocks <= runs.total.blocks && runs.overflowed.bytes <= runs.total.bytes);
        write_and_read(&runs.builder);
        if (pfc_heap_runs_keep_live(&runs)) write_and_read(&runs.builder);
    }
    require_explained(&runs.err, SIZE_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes captures = {data, size};
    pfc_elf elf;
    if (open_program(&captures, &elf)) sum_runs(captures, &elf);
    for (pfc_bytes numbers; next_capture(&captures, &numbers);) convert_contexts(numbers);
    return 0;
}
