/* Every command that starts threads, under ThreadSanitizer, whose reports end it with status 66. */
#include "support/shell.h"

#define TOOLS                                                                                    \
    ". $FIXTURES/sample/agree.sh; . $FIXTURES/memprof/tools.sh\n"                                \
    "merges_alike() { profcodec merge -j 1 \"$@\" -o one\n"                                      \
    "  $BUILD/tsan/profcodec merge -j 4 \"$@\" -o four; cmp one four; }\n"                       \
    "prints_alike() { taskset -c $(taskset -pc $$ | grep -Eo '[0-9]+$') profcodec \"$@\" >one\n" \
    "  $BUILD/tsan/profcodec \"$@\" >all; cmp one all; }\n"

TEST counters_of_one_program_and_of_several(void)
{
    ASSERT_SHELL(TOOLS
                 "clang-22 -fprofile-generate $FIXTURES/instr/{program,library}.c -o c\n"
                 "clang++-22 -fprofile-generate $FIXTURES/instr/shapes.cpp -o cpp\n"
                 "for run in {10..40}; do\n"
                 "  LLVM_PROFILE_FILE=raw/$run-c ./c $run; LLVM_PROFILE_FILE=raw/$run-cpp ./cpp\n"
                 "done\n"
                 "merges_alike raw/*-c; cp one indexed\n"
                 "merges_alike raw --weighted-input=3,indexed; profcodec merge one --text -o text\n"
                 "merges_alike indexed{,,,,,,,} text{,,} raw\n"
                 "head -c 300 raw/10-c >raw/25-cut; : >raw/26-empty\n"
                 "merges_alike raw --failure-mode=all --function=a\n"
                 "$BUILD/tsan/profcodec overlap indexed one >/dev/null");
    PASS();
}

TEST heap_profiles(void)
{
    ASSERT_SHELL(TOOLS "random_yaml 1 50 >a.yaml; profcodec merge a.yaml -o a.indexed\n"
                       "merges_alike a.{yaml,indexed}{,,,} raw/1?-c");
    PASS();
}

TEST samples(void)
{
    ASSERT_SHELL(
        TOOLS
        "make_pair 5 functions=3000; profcodec merge b.txt --compress-all-sections -o b\n"
        "merges_alike a.txt b a.txt b.txt b a.txt\n"
        "prints_alike overlap a.txt b\n"
        "{ cat a.txt; echo ' 1: x'; } >bad\n"
        "merges_alike a.txt bad b bad --failure-mode=all\n"
        "refuses 'bad:[0-9]+: expected' $BUILD/tsan/profcodec overlap b bad; [ ! -s .stdout ]");
    PASS();
}

/* 40,000 lines are enough for a second thread, and `wide` outgrows a worker's buffer. */
TEST printing_samples(const char *settings)
{
    ASSERT_SHELL(TOOLS
                 "make_pair 6 lines=20 %s\n"
                 "{ echo wide:9999:1; seq -f ' %%g: 7 a_callee_with_a_long_name:7' 30000; } >c\n"
                 "[ $(wc -l <a.txt) -gt 40000 ]; prints_alike show --hot-func-list a.txt\n"
                 "cat c >>a.txt; prints_alike show --json a.txt\n"
                 "refuses 'No space' $BUILD/tsan/profcodec show a.txt -o /dev/full",
                 settings);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(counters_of_one_program_and_of_several);
    RUN_TEST(heap_profiles);
    RUN_TEST(samples);
    RUN_TEST1(printing_samples, "functions=3000 levels=3");
    RUN_TEST1(printing_samples, "functions=7000 frames=6 strays=20");
    GREATEST_MAIN_END();
}
