/* Logs of samples on the command line. They come from fixtures/sampler/frozen: a run of shares.c on
 * the micro:bit, which every release must read. */
#include "binary/repair.h"
#include "posix/posix.h"
#include "profcodec/capture.h"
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
                 "diff <(grep 'work]' gap.txt) <(grep 'work]' profile.txt)\n"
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

/* The sum of the addresses in the first capture's stacks, or 0 if `size` bytes are too few. */
static uint64_t repair_in(size_t size, const pfc_elf *elf, const pfc_capture *capture)
{
    static uint64_t memory[1 << 12];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, size);
    pfc_error err = {0};
    pfc_repairer repairer;
    if (pfc_repairer_open(&repairer, elf, &arena, &err)) return 0;
    pfc_cursor in = pfc_cursor_over(capture->numbers, NULL, &err);
    pfc_samples samples;
    uint64_t sum = 0;
    for (pfc_samples_begin(&samples, &in); pfc_samples_next(&samples, &in);) {
        pfc_repaired_stack stack;
        if (!pfc_repair_stack(&repairer, &samples, &stack)) return 0;
        for (uint32_t i = 0; i < stack.count; i++) sum += stack.addresses[i];
    }
    return sum;
}

TEST repair_in_a_small_arena_fails_or_gives_the_same(void)
{
    static uint64_t memory[512];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_posix_input program, console;
    ASSERT(!pfc_posix_input_open(&program, "firmware.elf") &&
           !pfc_posix_input_open(&console, "console.log"));
    pfc_error err = {0};
    pfc_elf elf;
    pfc_capture capture;
    ASSERT(!pfc_elf_open(&elf, program.bytes, &err) &&
           !pfc_log_next(&(pfc_log){.file = console.bytes}, &capture, &arena, &err));
    uint64_t whole = repair_in(32768, &elf, &capture), sum = 0;
    for (size_t size = 0; whole && !sum; size += 8) sum = repair_in(size, &elf, &capture);
    ASSERT(whole && sum == whole);
    pfc_posix_input_close(&program);
    pfc_posix_input_close(&console);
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
    RUN_TEST(repair_in_a_small_arena_fails_or_gives_the_same);
    GREATEST_MAIN_END();
}
