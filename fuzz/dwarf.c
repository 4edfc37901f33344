/* Symbolizes a whole program, lists its functions, surveys its places, and looks for its counters.
 */
#include "harness.h"
#include "profcodec/instr.h"
#include "profile/report/trees.h"

enum { MOST_RUNS = 4096 };

/* A range of addresses that have one answer, and a digest of that. */
typedef struct run {
    uint64_t last, digest;
} run;

static uint64_t digest_of(pfc_inline_chain chain)
{
    uint64_t digest = chain.count;
    for (const pfc_source_frame *frame = chain.frames; chain.count > 0; chain.count--, frame++)
        digest = digest * 31 + frame->guid + frame->line_offset + frame->column +
                 frame->discriminator + pfc_find_byte(frame->file, 0);
    return digest;
}

/* Going up reads each function into a cache, and coming down again keeps it. Both must agree. */
static void walk(pfc_symbolizer *symbolizer, pfc_error *err)
{
    static run runs[MOST_RUNS];
    pfc_inline_chain chain;
    size_t count = 0;
    for (uint64_t address = 0; address != UINT64_MAX && count < MOST_RUNS; address = chain.end) {
        if (pfc_symbolize(symbolizer, address, &chain, err) > PFC_NOT_FOUND) return;
        REQUIRE(chain.end > address);
        runs[count++] = (run){chain.end - 1, digest_of(chain)};
    }
    while (count-- > 0) {
        if (pfc_symbolize(symbolizer, runs[count].last, &chain, err) > PFC_NOT_FOUND) return;
        REQUIRE(digest_of(chain) == runs[count].digest);
    }

    pfc_code_range range;
    for (uint64_t at = 0; pfc_next_code_range(symbolizer, at, &range, err) == PFC_OK;
         at = range.end)
        REQUIRE(range.start < range.end && range.end > at);
}

/* A survey finds every place that an address leads to. `stride` leaves some functions out. */
static void locate(pfc_symbolizer *symbolizer, uint64_t stride, pfc_error *err)
{
    pfc_call_tree tree;
    pfc_inline_chain chain = {0};
    pfc_tree_init(&tree, &pfc_sample_metric, 1, fresh_arena(1));
    for (size_t count = 0; chain.end != UINT64_MAX && count < MOST_RUNS; count++) {
        if (pfc_symbolize(symbolizer, chain.end, &chain, err) != PFC_OK) continue;
        for (const pfc_source_frame *at = chain.frames; at < chain.frames + chain.count; at++)
            if (at->name.size && at->guid % stride == 0)
                pfc_tree_add_place(
                    &tree, pfc_tree_add_function(&tree, at->guid, PFC_TEXT(""), PFC_TEXT("")),
                    at->line_offset, at->column);
    }
    REQUIRE(pfc_tree_locate(&tree, symbolizer, fresh_arena(2), err) == 0 || tree.status ||
            err->status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes file = {data, size};
    pfc_error err = {0};
    pfc_symbolizer *symbolizer;
    if (pfc_symbolizer_open(&symbolizer, file, fresh_arena(0), &err) == PFC_OK) {
        walk(symbolizer, &err);
        locate(symbolizer, 1 + size % 3, &err);
    }
    require_explained(&err, size);

    pfc_instr_program program = {0};
    err = (pfc_error){0};
    if (pfc_instr_program_find_probes(&program, file, fresh_arena(0), &err) == PFC_OK)
        for (size_t i = 0; i < program.probe_count; i++)
            REQUIRE(program.probes[i].name.size && program.probes[i].counter_count);
    require_explained(&err, size);
    return 0;
}
