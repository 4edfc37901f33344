/* `make firmware`, as a user with no board runs it. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/device/tools.sh; "

/* Its header has the name of one of ours. */
TEST an_ordinary_program_runs(const char *board)
{
    ASSERT(write_file("ordinary.c", "#include <stdio.h>\n"
                                    "#include <stdlib.h>\n"
                                    "#include <string.h>\n"
                                    "#include \"base/print.h\"\n"
                                    "static void last(void) { printf(\"no newline\"); }\n"
                                    "int main(void) {\n"
                                    "    atexit(last);\n"
                                    "    void *volatile too_large = malloc(100000000);\n"
                                    "    if (too_large) return 1;\n"
                                    "    printf(\"%s %.1f\\n\", strdup(\"half\"), 0.5);\n"
                                    "    exit(STATUS);\n"
                                    "}\n"));
    ASSERT_SHELL(TOOLS "mkdir -p own/base; echo '#define STATUS 3' >own/base/print.h\n"
                       "firmware BOARD=%s SRC=$PWD/ordinary.c FW_CFLAGS=-I$PWD/own |\n"
                       "  has 'exited with 3'\n"
                       "has '^half 0.5$' console.log\n"
                       "has '^no newline$' console.log\n"
                       "profcodec check firmware.elf\n"
                       "llvm-nm-22 firmware.elf | lacks __atomic\n"
                       "merge_log console.log\n"
                       "[ $(count_of ordinary.c:last 0) = 1 ]",
                 board);
    PASS();
}

TEST a_program_that_does_not_finish_is_an_error(void)
{
    ASSERT_SHELL(TOOLS "fails() {\n"
                       "  echo \"int main(void) { $2; }\" >bad.c\n"
                       "  if firmware SRC=$PWD/bad.c \"${@:3}\" 2>messages; then false; fi\n"
                       "  has \"$1\" messages\n"
                       "}\n"
                       "fails 'fault: exception' '__builtin_trap()'\n"
                       "fails 'Set TIMEOUT' 'for (;;)' TIMEOUT=0.3\n"
                       "fails 'BOARD is one of: .*microbit' '' BOARD=uno\n"
                       "fails 'MODE is one of: .*pgo' '' MODE=fast");
    PASS();
}

/* 15 days take 20.25 trillion instructions. Only the alarm wakes it, up to an hour late. */
TEST a_long_sleep_is_counted(const char *board)
{
    ASSERT(write_file("asleep.c", "#include \"boards/board.h\"\n"
                                  "int main(void) {\n"
                                  "    for (uint64_t slept = 0; slept < 15 * 86400000000;) {\n"
                                  "        uint32_t start = pfc_board_microseconds();\n"
                                  "        __asm__ volatile(\"wfi\");\n"
                                  "        slept += pfc_board_microseconds() - start;\n"
                                  "    }\n"
                                  "}\n"));
    ASSERT_SHELL(TOOLS "firmware BOARD=%s MODE=plain SRC=$PWD/asleep.c |\n"
                       "  has 'ran 20(2[5-9]|30)[0-9]{10} instructions'",
                 board);
    PASS();
}

TEST pgo_saves_instructions(void)
{
    ASSERT_SHELL(TOOLS "tables() { firmware SRC=$DEVICE/tables.c \"$@\" | has 'exited with 0'; }\n"
                       "tables MODE=plain FW_CFLAGS=\"$STB\"\n"
                       "before=$(instructions)\n"
                       "tables MODE=pgo FW_CFLAGS=\"$STB\"\n"
                       "merge_log console.log 2>&1 | lacks .\n"
                       "tables MODE=plain FW_CFLAGS=\"$STB -fprofile-use=$PWD/log.profdata\"\n"
                       "[ $(instructions) -lt $((before * 80 / 100)) ]");
    PASS();
}

TEST atomic_updates_lose_nothing_to_interrupts(const char *board)
{
    ASSERT_SHELL(TOOLS "lost() {\n"
                       "  firmware BOARD=%s SRC=$DEVICE/interrupts.c FW_CFLAGS=$1 >/dev/null\n"
                       "  merge_log console.log\n"
                       "  echo $(($(sed -n 's/^calls: //p' console.log) - $(count_of shared 0)))\n"
                       "}\n"
                       "[ $(lost -fprofile-update=single) -gt 0 ]\n"
                       "[ $(lost -fprofile-update=atomic) = 0 ]",
                 board);
    PASS();
}

TEST atomic_updates_need_no_library(void)
{
    ASSERT_SHELL(TOOLS
                 "run_stb m0 rectangles 30 $MCDC; as_text device.profraw >plain.txt\n"
                 "run_stb m0 rectangles 30 $MCDC -fprofile-update=atomic\n"
                 "as_text device.profraw | diff plain.txt -\n"
                 "firmware SRC=$DEVICE/images.c FW_CFLAGS=\"$STB -fprofile-update=atomic\" |\n"
                 "  has 'exited with 0'");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(an_ordinary_program_runs, "mps2-an385");
    RUN_TEST1(an_ordinary_program_runs, "microbit");
    RUN_TEST(a_program_that_does_not_finish_is_an_error);
    RUN_TEST1(a_long_sleep_is_counted, "mps2-an385");
    RUN_TEST1(a_long_sleep_is_counted, "microbit");
    RUN_TEST(pgo_saves_instructions);
    RUN_TEST1(atomic_updates_lose_nothing_to_interrupts, "mps2-an385");
    RUN_TEST1(atomic_updates_lose_nothing_to_interrupts, "microbit");
    RUN_TEST(atomic_updates_need_no_library);
    GREATEST_MAIN_END();
}
