/* The sampler and its port, on emulated boards. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/sampler/tools.sh; "

/* Of shares.c. The recursion is 80 frames deep. */
#define SHARES_ARE_RIGHT                                                    \
    "often=$(total 'main often work') seldom=$(total 'main seldom work')\n" \
    "near $often $((3 * seldom)) 10\n"                                      \
    "near $(total 'main ping pong ping work') $((often + seldom)) 10\n"

TEST callers_get_their_shares_by_probe(void)
{
    ASSERT_SHELL(TOOLS "sample shares FW_CFLAGS=-DROUNDS=1000\n"
                       "profile console.log 2>messages\n"
                       "[ ! -s messages ]\n"
                       "has CFGChecksum profile.txt\n" SHARES_ARE_RIGHT
                       "profcodec merge console.log --binary-file firmware.elf -o log.prof\n"
                       "llvm-profdata-22 merge --sample --text log.prof | diff profile.txt -");
    PASS();
}

TEST callers_get_their_shares_by_line_in_1_kib_on_the_microbit(void)
{
    ASSERT_SHELL(TOOLS "sample shares BOARD=microbit \\\n"
                       "  FW_CFLAGS='-DROUNDS=1000 -fno-pseudo-probe-for-profiling'\n"
                       "profile console.log 2>messages\n"
                       "[ ! -s messages ]\n"
                       "lacks CFGChecksum profile.txt\n" SHARES_ARE_RIGHT);
    PASS();
}

TEST captures_keep_out_of_the_programs_lines(void)
{
    ASSERT(write_file("print.c", "#include <stdio.h>\n"
                                 "int main(void) {\n"
                                 "    for (int i = 0; i < 200; i++) printf(\"%080d\\n\", i);\n"
                                 "}\n"));
    ASSERT_SHELL(TOOLS "firmware MODE=sample BOARD=microbit SAMPLE_PERIOD=2000 SRC=$PWD/print.c\n"
                       "[ $(grep -cxE '[0-9]{80}' console.log) = 200 ]\n"
                       "profcodec check console.log | has 'sample captures: [0-9]{2}'");
    PASS();
}

#define RUN_STACKS                                                          \
    TOOLS "kit=$BUILD/%s\n"                                                 \
          "$kit/cc -g -c $SAMPLER/library.c\n"                              \
          "llvm-ar-22 rc library.a library.o\n"                             \
          "$kit/cc $CHAIN %s $SAMPLER/stacks.c library.a -o firmware.elf\n" \
          "$kit/run firmware.elf >console.log\n"                            \
          "profile console.log 2>messages\n"

TEST threads_handlers_and_fpu_frames_have_their_own_stacks(void)
{
    static const char *const targets[] = {"m0", "m3", "m4f"};
    for (size_t i = 0; i < sizeof targets / sizeof targets[0]; i++)
        ASSERT_SHELL(RUN_STACKS "[ ! -s messages ]\n"
                                "for leaf in in_own_code 'in_library spin'; do\n"
                                "  for root in PendSV_Handler 'run_thread known_thread'; do\n"
                                "    near $(total \"$root both $leaf\") \\\n"
                                "      $(total \"main both $leaf\") 25\n"
                                "  done\n"
                                "done\n"
                                "near $(total spin) $(total 'main both in_library spin') 25\n"
                                "lacks 'decoy|@ PendSV_Handler' profile.txt",
                     targets[i], "");
    PASS();
}

TEST the_port_finds_the_stack_pointer_behind_every_frame(void)
{
    static const char *const flags[] = {"", "-U__ARM_FP"};
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        ASSERT_SHELL(TOOLS "$BUILD/m4f/cc %s -c $ROOT/port/cortex-m/sampler.c -o port.o\n"
                           "$BUILD/m4f/cc $SAMPLER/exception_frames.c port.o -o frames.elf\n"
                           "$BUILD/m4f/run frames.elf",
                     flags[i]);
    PASS();
}

TEST a_full_buffer_is_reported(void)
{
    ASSERT_SHELL(RUN_STACKS "has 'buffer was full for [0-9]{3} of [0-9]{3} samples' messages\n"
                            "has in_own_code profile.txt",
                 "m3", "-DNO_DRAIN");
    PASS();
}

#define GCC "arm-none-eabi-gcc -mthumb -mcpu=cortex-m3 -Os -g -I$ROOT/{include,src,port} -c "
#define RUN_FLAT                                                          \
    "$BUILD/m3/cc shares.o sample*.o $ROOT/port/firmware/firmware.c \\\n" \
    "  -Wl,--wrap=_write -o firmware.elf\n"                               \
    "$BUILD/m3/run firmware.elf >console.log\n"                           \
    "profile console.log 2>messages\n"                                    \
    "lacks '^\\[' profile.txt\n"                                          \
    "head -n 1 profile.txt | has '^work:'\n"

TEST gcc_gives_a_flat_profile(void)
{
    ASSERT_SHELL(TOOLS GCC "$SAMPLER/shares.c $ROOT/src/record/sampler*.c\n" GCC
                           "$ROOT/port/firmware/modes/sample.c\n" GCC
                           "$ROOT/port/cortex-m/sampler.c -o sampler_port.o\n" RUN_FLAT
                           "[ ! -s messages ]");
    /* Also if the sampler is told to record callers. */
    ASSERT_SHELL(TOOLS "$BUILD/m3/cc -c $ROOT/port/firmware/modes/sample.c\n" RUN_FLAT
                       "has 'profile is flat.*-fno-omit-frame-pointer' messages");
    PASS();
}

TEST the_guide_works(void)
{
    ASSERT_SHELL("block() { sed -n \"/^\\`\\`\\`$1$/,/^\\`\\`\\`$/{/^\\`/!p}\" "
                 "$ROOT/docs/device-samples.md; }\n"
                 "block c | $BUILD/m0/cc -Wall -Werror -xc -c - -o guide.o\n"
                 "block c | $BUILD/m0/cc -xc++ -c - -o guide.o\n"
                 "llvm-nm-22 guide.o | has 'T SysTick_Handler$'\n"
                 "block sh >guide.sh\n"
                 "(OUT=$PWD; cd $ROOT; make() { command make -s BUILD=$BUILD \"$@\"; }\n"
                 " . $OUT/guide.sh) >output 2>messages\n"
                 "[ ! -s messages ]\n"
                 "has ' work$' output");
    PASS();
}

TEST a_run_without_samples_is_an_error(void)
{
    ASSERT_SHELL(TOOLS "sample shares FW_CFLAGS=-DROUNDS=0\n"
                       "refuses 'console.log: .*no samples' profile console.log");
    PASS();
}

TEST a_sample_under_8_callers_takes_at_most_200_instructions(void)
{
    ASSERT_SHELL(TOOLS
                 "for kit in m0 m3; do\n"
                 "  costs $kit | tee /dev/stderr | awk '$1 == 8 && $3 <= 200' | wc -l | has '^2$'\n"
                 "done");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(callers_get_their_shares_by_probe);
    RUN_TEST(callers_get_their_shares_by_line_in_1_kib_on_the_microbit);
    RUN_TEST(captures_keep_out_of_the_programs_lines);
    RUN_TEST(threads_handlers_and_fpu_frames_have_their_own_stacks);
    RUN_TEST(the_port_finds_the_stack_pointer_behind_every_frame);
    RUN_TEST(a_full_buffer_is_reported);
    RUN_TEST(gcc_gives_a_flat_profile);
    RUN_TEST(the_guide_works);
    RUN_TEST(a_run_without_samples_is_an_error);
    RUN_TEST(a_sample_under_8_callers_takes_at_most_200_instructions);
    GREATEST_MAIN_END();
}
