/* The generator as a library: budgets and statuses. */
#include "binary/code.h"
#include "posix/posix.h"
#include "profcodec/gen.h"
#include "support/shell.h"
#include "support/unit.h"

static uint8_t memory[3][8 << 20], text[2][4 << 20];
static pfc_posix_input program, trace;

static pfc_status read_trace(pfc_gen **gen, pfc_arena *arena, pfc_bytes script, pfc_error *err)
{
    pfc_gen_options options = pfc_gen_defaults();
    options.keep_all_branches = true;
    options.file_name = TEXT("program");
    if (pfc_gen_open(gen, program.bytes, &options, arena, err) ||
        pfc_gen_add_script(*gen, script, err))
        return err->status;
    return pfc_gen_finish(*gen, err);
}

static pfc_status write_text(pfc_gen *gen, pfc_sink *out)
{
    pfc_arena arena = ARENA_IN(memory[1]), scratch = ARENA_IN(memory[2]);
    pfc_sample_profile profile;
    pfc_error err = {0};
    pfc_sample_init(&profile, &arena);
    if (pfc_gen_profile(gen, &profile, &scratch, &err)) return err.status;
    return pfc_sample_write_text(&profile, &scratch, out, &err);
}

TEST a_program_is_traced(const char *settings)
{
    ASSERT_SHELL(". $FIXTURES/gen/programs.sh; %s; rm -f program trace\n"
                 "build_bare program recursion.c $mode $MACHINE; PERIOD=97 trace_of program >trace",
                 settings);
    ASSERT_EQ(0, pfc_posix_input_open(&program, "program"));
    ASSERT_EQ(0, pfc_posix_input_open(&trace, "trace"));
    PASS();
}

TEST every_budget_keeps_all_counts_or_is_refused(void)
{
    pfc_gen *gen;
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory[0]);
    ASSERT_STATUS(PFC_OK, read_trace(&gen, &arena, trace.bytes, &err));
    pfc_gen_report whole = pfc_gen_report_of(gen);
    ASSERT(whole.counts > 1000 && !whole.folded_counts);
    unsigned refused = 0, folded = 0;
    for (size_t size = 0; size < 512 * 1024; size += 200 + size / 64) {
        arena = arena_over(memory[0], size);
        err = (pfc_error){0};
        if (read_trace(&gen, &arena, trace.bytes, &err)) {
            ASSERT_STATUS(PFC_NO_SPACE, err.status);
            refused++;
            continue;
        }
        ASSERT_EQ(whole.counts, pfc_gen_report_of(gen).counts);
        folded += pfc_gen_report_of(gen).folded_counts > 0;
        pfc_sink counter = {0};
        pfc_status status = write_text(gen, &counter);
        ASSERT(status == PFC_OK || status == PFC_NO_SPACE);
    }
    ASSERT(refused && folded && err.status == PFC_OK);
    PASS();
}

TEST what_cannot_be_read_is_explained(void)
{
    pfc_gen *gen;
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory[0]);
    ASSERT_STATUS(PFC_MALFORMED, read_trace(&gen, &arena, TEXT(" 0x1/0x2\r 0x3/0x4\r"), &err));
    ASSERT_STR_EQ("lines end in CR alone; save them with LF", err.what);
    arena = ARENA_IN(memory[0]);
    err = (pfc_error){0};
    ASSERT_STATUS(PFC_TRUNCATED, read_trace(&gen, &arena, TEXT("5\n"), &err));
    arena = arena_over(memory[0], 8);
    err = (pfc_error){0};
    ASSERT_STATUS(PFC_NO_SPACE, read_trace(&gen, &arena, trace.bytes, &err));
    ASSERT_FALSE(pfc_gen_report_of(gen).is_program_at_fault);
    PASS();
}

/* The addresses that calls in the program return to. */
static size_t find_returns(uint64_t *returns, size_t most)
{
    pfc_elf elf;
    pfc_code code;
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory[1]);
    if (pfc_elf_open(&elf, program.bytes, &err) || pfc_code_open(&code, &elf, &arena, &err))
        return 0;
    size_t count = 0;
    for (pfc_site site = pfc_site_from(&code, 0); site < code.end && count < most;
         site = pfc_site_after(&code, site))
        if (pfc_call_before(&code, site) != PFC_EXTERNAL)
            returns[count++] = pfc_site_address(&code, site) | code.mode_bit;
    return count;
}

/* The key of the first context, which is the hottest. */
static pfc_bytes first_key(const pfc_sink *out)
{
    return pfc_bytes_head(contents_of(out), pfc_find_byte(contents_of(out), ']'));
}

TEST a_hot_context_outlasts_a_flood_of_cold_ones(void)
{
    enum { DEPTH = 24, CHOICES = 6, PERIOD = 1000 };
    uint64_t returns[CHOICES], hot[DEPTH], cold[DEPTH];
    ASSERT_EQ(CHOICES, find_returns(returns, CHOICES));
    pfc_sink outs[] = {SINK_IN(text[0]), SINK_IN(text[1])};
    for (int is_flooded = 0; is_flooded < 2; is_flooded++) {
        pfc_gen *gen;
        pfc_gen_options options = pfc_gen_defaults();
        pfc_error err = {0};
        pfc_arena arena = arena_over(memory[0], 256 * 1024);
        uint32_t seed = 5;
        options.longest_recursion = 0;
        ASSERT_STATUS(PFC_OK, pfc_gen_open(&gen, program.bytes, &options, &arena, &err));
        for (size_t i = 0; i < DEPTH; i++) hot[i] = returns[i % CHOICES];
        for (unsigned round = 0; round < 5000; round++) {
            for (size_t i = 0; i < DEPTH; i++) cold[i] = returns[random_below(&seed, CHOICES)];
            ASSERT_STATUS(PFC_OK, pfc_gen_add_stack(gen, hot, DEPTH, 100 * PERIOD, &err));
            if (is_flooded)
                ASSERT_STATUS(PFC_OK, pfc_gen_add_stack(gen, cold, DEPTH, PERIOD, &err));
        }
        ASSERT_STATUS(PFC_OK, pfc_gen_finish(gen, &err));
        pfc_gen_report report = pfc_gen_report_of(gen);
        ASSERT_EQ(is_flooded, report.folded_counts > 0);
        ASSERT(report.folded_counts < report.counts / 10);
        ASSERT_STATUS(PFC_OK, write_text(gen, &outs[is_flooded]));
    }
    ASSERT(first_key(&outs[0]).size > 4 * DEPTH);
    ASSERT_BYTES(first_key(&outs[0]), first_key(&outs[1]));
    PASS();
}

/* Of a profile by probe: the sampled block's few contexts, and 16 callers. */
TEST a_deep_stack_gives_few_contexts(void)
{
    enum { DEPTH = 200, CHOICES = 6, THUMB_CALL_SIZE = 4 };
    uint64_t returns[CHOICES], stack[DEPTH];
    ASSERT_EQ(CHOICES, find_returns(returns, CHOICES));
    for (size_t i = 0; i < DEPTH; i++) stack[i] = returns[i % CHOICES];
    stack[0] -= THUMB_CALL_SIZE;
    pfc_gen *gen;
    pfc_gen_options options = pfc_gen_defaults();
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory[0]);
    pfc_sink out = SINK_IN(text[0]);
    options.longest_recursion = 0;
    ASSERT_STATUS(PFC_OK, pfc_gen_open(&gen, program.bytes, &options, &arena, &err));
    ASSERT_STATUS(PFC_OK, pfc_gen_add_stack(gen, stack, DEPTH, PFC_GEN_PERIOD, &err));
    ASSERT_STATUS(PFC_OK, pfc_gen_finish(gen, &err));
    ASSERT_STATUS(PFC_OK, write_text(gen, &out));
    size_t contexts = 0;
    for (size_t i = 0; i < out.used; i++) contexts += out.buffer[i] == '[';
    ASSERT(contexts >= 17 && contexts < 24);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (int by_probe = 0; by_probe < 2; by_probe++) {
        RUN_TEST1(a_program_is_traced,
                  by_probe ? "MACHINE=arm mode=probe" : "MACHINE=x86_64 mode=line");
        RUN_TEST(every_budget_keeps_all_counts_or_is_refused);
        RUN_TEST(a_hot_context_outlasts_a_flood_of_cold_ones);
    }
    RUN_TEST(a_deep_stack_gives_few_contexts);
    RUN_TEST(what_cannot_be_read_is_explained);
    GREATEST_MAIN_END();
}
