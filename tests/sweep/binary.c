/* The symbolizer, and the search for calls to operator new. */
#include "binary/operator_new.h"
#include "profcodec/symbolize.h"
#include "support/sweep.h"

static void put_chain(pfc_sink *out, pfc_inline_chain chain)
{
    uint64_t digest = chain.end;
    for (const pfc_source_frame *frame = chain.frames; chain.count > 0; chain.count--, frame++)
        digest = digest * 31 + frame->guid + frame->file.size + frame->line + frame->column;
    pfc_put_u64(out, digest);
}

/* The second round keeps each function's calls. The library has no sink here, so this one only
 * sees the whole. */
static pfc_status symbolize(const sweep_run *run)
{
    static uint8_t answers[1 << 14];
    pfc_sink out = SINK_IN(answers);
    pfc_symbolizer *symbolizer;
    if (pfc_symbolizer_open(&symbolizer, run->input, run->arena, run->err)) return run->err->status;
    for (pfc_code_range range = {0};
         pfc_next_code_range(symbolizer, range.end, &range, run->err) == PFC_OK;)
        pfc_put_bytes(&out, range.name);
    for (int round = 0; round < 2; round++)
        for (pfc_inline_chain chain = {0}; chain.end != UINT64_MAX;)
            if (pfc_symbolize(symbolizer, chain.end, &chain, run->err) == PFC_OK)
                put_chain(&out, chain);
    pfc_put_bytes(run->out, contents_of(&out));
    return run->err->status ? run->err->status : out.status;
}

static pfc_status find_new(const sweep_run *run)
{
    pfc_elf elf;
    pfc_elf_section text;
    pfc_new_finder finder;
    if (pfc_elf_open(&elf, run->input, run->err)) return run->err->status;
    if (!pfc_new_finder_init(&finder, &elf, run->arena)) return PFC_NO_SPACE;
    pfc_elf_find_section(&elf, TEXT(".text"), &text);
    pfc_put_u32(run->out, pfc_callee_between(&finder, text.address, text.address + text.size));
    return PFC_OK;
}

TEST symbolizer(void)
{
    ASSERT(sweep_files(symbolize, "dwarf/*", SWEEP_STRICT));
    PASS();
}

TEST operator_new(void)
{
    ASSERT(sweep_files(find_new, "elf/*", SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(symbolizer);
    RUN_TEST(operator_new);
    GREATEST_MAIN_END();
}
