/* The heap recorder on emulated boards, judged by what the programs are known to allocate and by
 * LLVM's tools. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/heap/tools.sh; "

TEST counts_and_bytes_are_those_of_the_program(const char *board)
{
    ASSERT_SHELL(TOOLS "firmware run $HEAP/program.c BOARD=%s\n"
                       "merged run\n"
                       "llvm-profdata-22 show --memory run.profdata >run.yaml\n"
                       "contexts $HEAP/program.c <run.yaml | diff $HEAP/program.txt -\n"
                       "has '4 of 23 blocks \\(65 of 803 bytes\\) were still live' run.err\n"
                       "lacks warning run.err",
                 board);
    PASS();
}

TEST every_memprof_version_and_flag_applies(void)
{
    ASSERT_SHELL(TOOLS "for version in 0 1 2 3 4; do\n"
                       "  merged run --memprof-version=$version\n"
                       "  profcodec check run.profdata | has \"memprof.version\\W+$version\"\n"
                       "  show=$([ $version -lt 2 ] && echo profcodec || echo llvm-profdata-22)\n"
                       "  $show show --memory run.profdata | contexts $HEAP/program.c |\n"
                       "    diff $HEAP/program.txt -\n"
                       "  [ $version -ge 2 ] || llvm-profdata-19 show run.profdata\n"
                       "done\n"
                       "merged run --llvm=16; llvm-profdata-16 show run.profdata\n"
                       "merged run --memprof-full-schema\n"
                       "llvm-profdata-22 show --memory run.profdata | has MaxLifetime\n"
                       "merged run --weighted-input=2,run/console.log\n"
                       "llvm-profdata-22 show --memory run.profdata | has 'TotalSize: +1320$'");
    PASS();
}

TEST nothing_is_cold_without_access_counts(void)
{
    ASSERT_SHELL(TOOLS "merged run --time-scale=1000000000\n"
                       "has 'no accesses were counted' run.err\n"
                       "llvm-profdata-22 show --memory run.profdata >run.yaml\n"
                       "has 'TotalLifetime: +[0-9]{8}' run.yaml\n"
                       "has 'Total cold contexts: 0' run.yaml");
    PASS();
}

TEST match_knows_that_malloc_gets_no_hints(void)
{
    ASSERT_SHELL("profcodec match run.profdata --binary-file run/firmware.elf >report 2>&1\n"
                 "lacks warning report\n"
                 "has '^Matched: +9 of 9' report; has 'with hints: +0 of 9' report");
    PASS();
}

TEST gcc_gives_the_call_sites(void)
{
    ASSERT_SHELL(TOOLS
                 "arm-none-eabi-gcc -mthumb -mcpu=cortex-m3 -Os -g -I$ROOT/include \\\n"
                 "  --specs=nano.specs -fno-builtin -c $HEAP/program.c $ROOT/port/heap/newlib.c\n"
                 "firmware gcc \"$PWD/program.o $PWD/newlib.o\"\n"
                 "merged gcc\n"
                 "llvm-profdata-22 show --memory gcc.profdata | contexts $HEAP/program.c >sites\n"
                 "has '^13 500 inlined:2 shared:2$' sites\n"
                 "has '^4 240 grows:3$' sites\n"
                 "has '^3 3 descends:3$' sites");
    PASS();
}

TEST interrupts_lose_nothing(const char *board)
{
    ASSERT_SHELL(TOOLS
                 "firmware timer $HEAP/interrupts.c BOARD=%s\n"
                 "merged timer\n"
                 "count=$(sed -n 's/^interrupts: //p' timer/console.log)\n"
                 "[ $count -gt 500 ]\n"
                 "llvm-profdata-22 show --memory timer.profdata | contexts $HEAP/interrupts.c |\n"
                 "  diff - <(printf '%%s\\n' '2000 14000 main:5' \\\n"
                 "    \"$count $count SysTick_Handler:2\" | LC_ALL=C sort)\n"
                 "lacks . timer.err",
                 board);
    PASS();
}

/* Each minute of its sleep may be half a second late. Its 90 take 84.4 billion instructions. */
TEST lifetimes_outlast_the_clock(const char *board)
{
    ASSERT_SHELL(TOOLS "firmware sleeper $HEAP/sleeper.c BOARD=%s\n"
                       "merged sleeper\n"
                       "profcodec show --memory sleeper.profdata |\n"
                       "  contexts $HEAP/sleeper.c 'TotalSize|TotalLifetime' >lifetimes\n"
                       "has '^1 54[0-4][0-9]{4} ' lifetimes; has '^2 48[0-4][0-9]{4} ' lifetimes\n"
                       "has 'ran 8[45][0-9]{9} instructions' sleeper/console.log",
                 board);
    PASS();
}

/* The folder holds a log of pool.c, and its ELF file. */
TEST the_pool_firmware_is_read(const char *folder)
{
    ASSERT_SHELL(TOOLS
                 "rm -rf pool; cp -r %s pool\n"
                 "merged pool\n"
                 "llvm-profdata-22 show --memory pool.profdata >pool.yaml\n"
                 "contexts $HEAP/pool.c 'AllocCount|Total.*' <pool.yaml | diff $HEAP/pool.txt -\n"
                 "has 'Total cold contexts: 1' pool.yaml\n"
                 "has '14 of 23 blocks \\(112 of 578 bytes\\) were folded into their' pool.err\n"
                 "has '1 of 23 blocks \\(8 of 578 bytes\\) were folded into \\[no' pool.err\n"
                 "has '6 of 23 blocks \\(48 of 578 bytes\\) were not followed' pool.err\n"
                 "has '16 of 23 blocks \\(520 of 578 bytes\\) were still live' pool.err",
                 folder);
    PASS();
}

TEST firmware_may_start_the_recorder_itself(void)
{
    ASSERT_SHELL(
        TOOLS "mkdir own\n"
              "$BUILD/m0/cc -g -fno-omit-frame-pointer -fno-optimize-sibling-calls \\\n"
              "  -fmemory-profile -mllvm -memprof-use-callbacks $HEAP/pool.c -o own/firmware.elf\n"
              "$BUILD/m0/run own/firmware.elf >own/console.log 2>&1");
    CHECK_CALL(the_pool_firmware_is_read("own"));
    PASS();
}

TEST each_run_in_a_log_counts_once(void)
{
    ASSERT_SHELL(TOOLS "log=$HEAP/frozen/console.log\n"
                       "sed '/;/q' $log >first; sed '1,/;/d' $log >second\n"
                       "total() {\n"
                       "  cat \"$@\" >pool/console.log; merged pool\n"
                       "  sed -n 's/.* of \\([0-9]*\\) blocks.*still live/\\1/p' pool.err\n"
                       "}\n"
                       "[ $(total first) = 2 ]\n"
                       "[ $(total first first second) = 25 ]\n"
                       "[ $(total first second second) = 46 ]\n"
                       "[ $(total first second first) = 25 ]\n"
                       "sed 1d second >cut\n"
                       "cat first cut >pool/console.log\n"
                       "refuses 'console.log:[0-9]+' merged pool\n"
                       "merged pool --failure-mode=all; has '1 of 2 blocks' pool.err");
    PASS();
}

/* 2^33 blocks of a byte live 150 s each. That is not cold. */
TEST blocks_without_a_stack_keep_their_means_past_32_bits(void)
{
    ASSERT_SHELL(TOOLS
                 "cc -I$ROOT/include $HEAP/recount.c $BUILD/libprofcodec.a -o recount\n"
                 "mkdir many; cp $HEAP/frozen/firmware.elf many\n"
                 "blocks=$((1 << 33))\n"
                 "./recount 1 1 1000 0 0 0 0  0 0 $blocks $blocks 0 0 $((150000 * blocks)) 0 0 \\\n"
                 "  <$HEAP/frozen/console.log >many/console.log\n"
                 "merged many\n"
                 "llvm-profdata-22 show --memory many.profdata >many.yaml\n"
                 "has 'cold contexts: 0' many.yaml\n"
                 "has \"TotalLifetime: +$((150000 * (blocks / 2 - 1)))$\" many.yaml");
    PASS();
}

TEST mistakes_are_named(void)
{
    ASSERT_SHELL(
        TOOLS "refuses 'another program' \\\n"
              "  profcodec merge run/console.log --binary-file gcc/firmware.elf -o out\n"
              "refuses 'above 0' merged run --time-scale=0\n"
              "refuses 'needs a console log' profcodec merge run.profdata --time-scale=2 -o out\n"
              "[ ! -e out ]\n"
              "profcodec check run/console.log | has 'heap.captures\\W+1'\n"
              "firmware bare $HEAP/program.c FW_CFLAGS=-g0\n"
              "merged bare\n"
              "has '23 of 23 blocks .* without debug info' bare.err\n"
              "llvm-profdata-22 show --memory bare.profdata | has 'TotalSize: +803$'\n"
              "firmware lines $HEAP/program.c FW_CFLAGS=-gline-tables-only\n"
              "refuses 'line tables alone' merged lines");
    PASS();
}

#define PAGE "$ROOT/docs/device-heap.md"

TEST the_manual_moves_the_cold_block(const char *clang)
{
    ASSERT_SHELL("sed -n '/^```sh/,/^```/{/```/!p}' " PAGE " >commands\n"
                 "export OUT=$PWD/manual CLANG=%s\n"
                 "[ $CLANG = clang-22 ] || export PROFCODEC_LLVM=${CLANG#clang-}\n"
                 "(cd $ROOT && bash -e $OLDPWD/commands) >printed\n"
                 "has '4,096 .*main.c:11 +main' printed\n"
                 "has '^samples at 0x2000' printed\n"
                 "has '^fault log at 0x2100.*: none' printed",
                 clang);
    PASS();
}

TEST the_manuals_code_compiles(void)
{
    ASSERT_SHELL("sed -n '/^```c$/,/^```/{/```/!p}' " PAGE " >manual.c\n"
                 "has pfc_heap_start manual.c\n"
                 "$BUILD/m0/cc -Wall -Wextra -Werror -c manual.c");
    PASS();
}

TEST the_manuals_operator_new_keeps_the_site(void)
{
    ASSERT_SHELL(TOOLS
                 "sed -n '/^```cpp/,/^```/{/```/!p}' " PAGE " >new.cpp\n"
                 "printf '%%s\\n' 'void *volatile kept;' 'int main()' '{ kept = new int;' \\\n"
                 "  'kept = new char[9]; }' >>new.cpp\n"
                 "firmware new $PWD/new.cpp FW_CFLAGS=-fno-exceptions\n"
                 "merged new\n"
                 "llvm-profdata-22 show --memory new.profdata | contexts new.cpp |\n"
                 "  diff - <(printf '1 4 main:1\\n1 9 main:2\\n')");
    PASS();
}

/* QEMU counts instructions, so this repeats exactly. */
TEST an_allocation_and_its_free_take_at_most_250_instructions(const char *board)
{
    ASSERT_SHELL(TOOLS "added=$(added_instructions %s 32)\n"
                       "echo $added; [ $added -gt 100 ]; [ $added -le 250 ]",
                 board);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(counts_and_bytes_are_those_of_the_program, "mps2-an385");
    RUN_TEST1(counts_and_bytes_are_those_of_the_program, "microbit");
    RUN_TEST(every_memprof_version_and_flag_applies);
    RUN_TEST(nothing_is_cold_without_access_counts);
    RUN_TEST(match_knows_that_malloc_gets_no_hints);
    RUN_TEST(gcc_gives_the_call_sites);
    RUN_TEST1(interrupts_lose_nothing, "mps2-an385");
    RUN_TEST1(interrupts_lose_nothing, "microbit");
    RUN_TEST1(lifetimes_outlast_the_clock, "mps2-an385");
    RUN_TEST1(lifetimes_outlast_the_clock, "microbit");
    RUN_TEST(firmware_may_start_the_recorder_itself);
    /* Every release must read this one. Never make it anew. */
    RUN_TEST1(the_pool_firmware_is_read, "$HEAP/frozen");
    RUN_TEST(each_run_in_a_log_counts_once);
    RUN_TEST(blocks_without_a_stack_keep_their_means_past_32_bits);
    RUN_TEST(mistakes_are_named);
    RUN_TEST1(the_manual_moves_the_cold_block, "clang-22");
    RUN_TEST1(the_manual_moves_the_cold_block, "clang-19");
    RUN_TEST(the_manuals_code_compiles);
    RUN_TEST(the_manuals_operator_new_keeps_the_site);
    RUN_TEST1(an_allocation_and_its_free_take_at_most_250_instructions, "mps2-an385");
    RUN_TEST1(an_allocation_and_its_free_take_at_most_250_instructions, "microbit");
    GREATEST_MAIN_END();
}
