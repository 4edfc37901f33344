/* Logs of samples on the command line. They come from fixtures/sampler/frozen: a run of shares.c on
 * the micro:bit, which every release must read. */
#include "binary/repair.h"
#include "posix/posix.h"
#include "support/shell.h"

#define TOOLS ". $FIXTURES/sampler/tools.sh; "

/* It leaves the captures in 1.log, 2.log and so on. */
TEST the_first_releases_captures_are_read(void)
{
    ASSERT_SHELL(
        TOOLS "cp $SAMPLER/frozen/{firmware.elf,console.log} .\n"
              "awk '/^@pfc1 \\.\\./ { n++ } { print >n \".log\" }' console.log\n"
              "profcodec check console.log | has \"sample captures: $(ls [0-9]*.log | wc -l)$\"\n"
              "profile console.log 2>messages\n"
              "[ ! -s messages ]\n"
              "cp profile.txt whole.txt\n"
              "often=$(total 'main often work') seldom=$(total 'main seldom work')\n"
              "near $often $((3 * seldom)) 20\n"
              "near $(total 'main ping pong ping work') $((often + seldom)) 20");
    PASS();
}

TEST boots_and_weights_add_up(void)
{
    ASSERT_SHELL(TOOLS "profile console.log\n"
                       "once=$(total 'main often work')\n"
                       "cat console.log console.log >boots.log\n"
                       "profile console.log --weighted-input=10,boots.log\n"
                       "[ $(total 'main often work') = $((21 * once)) ]");
    PASS();
}

TEST a_log_may_start_late(void)
{
    ASSERT_SHELL(TOOLS "cat 3.log 4.log >late.log\n"
                       "profile late.log 2>messages\n"
                       "has 'late.log:1: .*first 2 captures are missing' messages");
    PASS();
}

TEST a_missing_capture_is_an_error_that_can_be_passed_over(void)
{
    ASSERT_SHELL(TOOLS
                 "cat 1.log 2.log 4.log >gap.log\n"
                 "refuses 'gap.log:[0-9]+: samples are missing: capture 3 follows capture 1' \\\n"
                 "  profile gap.log\n"
                 "profile gap.log --failure-mode=all\n"
                 "mv profile.txt gap.txt\n"
                 "profile 1.log 2.log 4.log\n"
                 "# Each log counts 1 for a call that no sample hit, and totals include those.\n"
                 "sampled() { sed -E '/^ [0-9]+: [1-3] /d; /work]/! s/]:[0-9]+/]/' $1; }\n"
                 "diff <(sampled gap.txt) <(sampled profile.txt)\n"
                 "has 'work]' gap.txt");
    PASS();
}

TEST a_damaged_capture_is_named_once(void)
{
    ASSERT_SHELL(TOOLS "{ cat 1.log; sed 2d 2.log; cat 3.log; } >cut.log\n"
                       "profile cut.log --failure-mode=all 2>messages\n"
                       "[ $(grep -c 'cut.log:[0-9]' messages) = 1 ]");
    PASS();
}

TEST a_capture_counts_only_once(void)
{
    ASSERT_SHELL(
        TOOLS "cat <(cat 1.log 2.log) <(tail -n +$(($(wc -l <1.log) + 1)) console.log) >twice.log\n"
              "refuses 'capture 1 of the samples is in the log twice' profile twice.log\n"
              "profile twice.log --failure-mode=all\n"
              "diff whole.txt profile.txt");
    PASS();
}

TEST stacks_can_be_ignored(void)
{
    ASSERT_SHELL(
        TOOLS
        "profile console.log --ignore-stack-samples\n"
        "lacks '^\\[' profile.txt\n"
        "head -n 1 profile.txt | has '^work:'\n"
        "for elf in '' --binary-file=firmware.elf; do\n"
        "  refuses 'ignore-stack-samples needs a console log' \\\n"
        "    profcodec merge --sample whole.txt $elf --ignore-stack-samples -o flat.prof; done\n"
        "[ ! -e flat.prof ]");
    PASS();
}

TEST report_tells_samples_from_a_profiles_counts(void)
{
    ASSERT_SHELL("profcodec report console.log --binary-file firmware.elf | has '^480 samples$'\n"
                 "profcodec report whole.txt | has '^[0-9,]{9} counts from sampling$'");
    PASS();
}

TEST a_program_that_only_gcc_compiled_has_no_contexts(void)
{
    ASSERT_SHELL("llvm-objcopy-22 --update-section .comment=<(echo GCC) firmware.elf gcc.elf\n"
                 "profcodec merge --text console.log --binary-file gcc.elf | lacks '^\\['");
    PASS();
}

TEST a_stripped_program_is_refused(void)
{
    ASSERT_SHELL(TOOLS "llvm-strip-22 firmware.elf -o stripped.elf\n"
                       "refuses 'stripped.elf: .*no symbols' \\\n"
                       "  profcodec merge console.log --binary-file stripped.elf -o out.prof\n"
                       "[ ! -e out.prof ]");
    PASS();
}

/* `main` calls the first of these functions, and each jumps to the next. */
TEST tail_calls_are_followed_up_to_a_limit(void)
{
    enum { FUNCTIONS = 5000, MAIN = 0x1000, FIRST = MAIN + 6, JUMP_SIZE = 4 };
    ASSERT_SHELL("{ echo '.syntax unified; .type main, %%function; main: bl f0; b.n main'\n"
                 "  seq %d | awk '{ printf \".type f%%d, %%%%function; f%%d: b.w f%%d\\n\", $1 - "
                 "1, $1 - 1, $1 }'\n"
                 "  echo 'f%d: bx lr'; } | clang-22 --target=thumbv7m-none-eabi -xassembler -c - "
                 "-o chain.o\n"
                 "ld.lld-22 --image-base=0 -Ttext=0x%x -e %d chain.o -o chain.elf",
                 FUNCTIONS, FUNCTIONS, MAIN, MAIN + 1);
    static uint64_t memory[1 << 18];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_posix_input program;
    pfc_error err = {0};
    pfc_elf elf;
    pfc_repairer repairer;
    ASSERT(!pfc_posix_input_open(&program, "chain.elf") &&
           !pfc_elf_open(&elf, program.bytes, &err) &&
           !pfc_repairer_open(&repairer, &elf, &arena, &err));
    for (uint32_t jumps = 0; jumps < FUNCTIONS; jumps++) {
        const pfc_samples sample = {.header[PFC_SAMPLES_MAX_CALLERS] = 1,
                                    .entries = {FIRST - 1, FIRST + JUMP_SIZE * jumps},
                                    .count = 2};
        pfc_repaired_stack stack;
        ASSERT(pfc_repair_stack(&repairer, &sample, &stack));
        ASSERT_EQ(jumps <= PFC_REPAIR_MAX_JUMPS ? 2 : 1, stack.count);
    }
    pfc_posix_input_close(&program);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_first_releases_captures_are_read);
    RUN_TEST(boots_and_weights_add_up);
    RUN_TEST(a_log_may_start_late);
    RUN_TEST(a_missing_capture_is_an_error_that_can_be_passed_over);
    RUN_TEST(a_damaged_capture_is_named_once);
    RUN_TEST(a_capture_counts_only_once);
    RUN_TEST(stacks_can_be_ignored);
    RUN_TEST(report_tells_samples_from_a_profiles_counts);
    RUN_TEST(a_program_that_only_gcc_compiled_has_no_contexts);
    RUN_TEST(a_stripped_program_is_refused);
    RUN_TEST(tail_calls_are_followed_up_to_a_limit);
    GREATEST_MAIN_END();
}
