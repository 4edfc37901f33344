/* `profcodec match` on real programs: against opt, and after the source has changed. */
#include "support/shell.h"

#define TOOLS                                                                          \
    ". $FIXTURES/dumps/record.sh\n"                                                    \
    "SOURCE=$FIXTURES/dumps/program.cpp\n"                                             \
    "link() { clang++-22 -fuse-ld=lld -Wl,--unresolved-symbols=ignore-all \"$@\"; }\n" \
    "USE='-passes=memprof-use<profile-filename=heap.profdata> -disable-output'\n"

/* Random hotness gives both classes without a run of 200 seconds. */
TEST record_a_profile(void)
{
    ASSERT_SHELL(TOOLS "record app 22\n"
                       "profcodec merge app.raw --profiled-binary app -o heap.profdata \\\n"
                       "  --memprof-random-hotness --memprof-random-hotness-seed=7");
    PASS();
}

/* On 32-bit targets only the link name of 64-bit `new[]` gets hints. */
TEST prints_the_lines_of_opt(const char *flags)
{
    ASSERT_SHELL(TOOLS
                 "flags='%s -fno-exceptions'\n"
                 "clang++-22 $flags $DEBUG_FLAGS -S -emit-llvm $SOURCE -o - |\n"
                 "  sed s/_Znaj/_Znam/ >build.ll\n"
                 "llc-22 -filetype=obj build.ll -o build.o\n"
                 "echo 'void _Znam(void) {}' | clang-22 $flags -xc -c - -o new.o\n"
                 "ld.lld-22 --unresolved-symbols=ignore-all -e main build.o new.o -o build\n"
                 "opt-22 $USE -memprof-print-match-info build.ll 2>&1 | grep context >expected\n"
                 "has ' cold' expected; has notcold expected; has 'with 3 frames' expected\n"
                 "profcodec match heap.profdata --binary-file build --print-match-info |\n"
                 "  diff expected -",
                 flags);
    PASS();
}

TEST follows_calls_into_libraries(const char *flags)
{
    ASSERT_SHELL(TOOLS "link -O2 $DEBUG_FLAGS %s $SOURCE -o build\n"
                       "profcodec match heap.profdata --binary-file build >report\n"
                       "has '^Matched: +8 of 8' report; has 'with hints: +6 of 8' report",
                 flags);
    PASS();
}

/* The program allocates 1008 bytes once, and in each of three rounds 128 through `descend`, 40 with
 * malloc, and 24, 64 or 104 through `filled`; and last 4 with malloc. */
TEST the_profiled_source_matches_whole(void)
{
    ASSERT_SHELL(TOOLS
                 "link -O0 $DEBUG_FLAGS $SOURCE -o build\n"
                 "profcodec match heap.profdata --binary-file build >report\n"
                 "has '^ +1584 +[0-9]+ +6  mixed +/.*/program.cpp:13:19 in _ZL6bufferj$' report\n"
                 "has 'get no hints' report\n"
                 "has '^ +120 .*program.cpp:36:20 in _Z7scratchILi40EEvv$' report\n"
                 "has '^Matched: +8 of 8 contexts, 1708 of 1708 bytes .100.0%%' report\n"
                 "has 'with hints: +6 of 8 contexts, 1584 of' report\n"
                 "lacks 'no longer' report");
    PASS();
}

TEST changes_are_named(void)
{
    ASSERT_SHELL(TOOLS
                 "sed -e 's/scratch<4>/scratch<5>/' -e 's/kept = (char/ &/' \\\n"
                 "  -e 's/^    char .table/\\n&/' $SOURCE >changed.cpp\n"
                 "link -O2 $DEBUG_FLAGS changed.cpp -o build\n"
                 "profcodec match heap.profdata --binary-file build >report\n"
                 "has '^ +120 .* _Z7scratchILi40EEvv has no call at line \\+2, column 20$' report\n"
                 "has '^ +4 .* function 0x[0-9a-f]{16} is not in this build$' report\n"
                 "has '^ +1008 .* main has no call at line \\+2, column 19$' report\n"
                 "has '^Matched: +6 of 8 contexts, 1584 of 1708 bytes .92.7%%' report\n"
                 "has 'stale caller: +6 of 8 contexts' report");
    PASS();
}

TEST thresholds_move_the_classes(void)
{
    ASSERT_SHELL(
        TOOLS "lines() { profcodec match app.raw --binary-file app --print-match-info \"$@\"; }\n"
              "lines | lacks ' (cold|hot) '\n"
              "lines --memprof-use-hot-hints \\\n"
              "  --memprof-min-ave-lifetime-access-density-hot-threshold=0 | lacks cold\n"
              "lines --memprof-ave-lifetime-cold-threshold=0 \\\n"
              "  --memprof-lifetime-access-density-cold-threshold=4000 | lacks notcold");
    PASS();
}

/* Release 15 stored accesses but no density. All these blocks live long. */
TEST a_profile_without_densities_is_classed_by_its_accesses(void)
{
    ASSERT_SHELL(
        "with_density() {\n"
        "  llvm-profdata-22 show --memory heap.profdata |\n"
        "    sed -E \"s/(TotalLifetime:).*/\\1 4000000/; s/(Density:).*/\\1 $1/\" |\n"
        "    profcodec merge - --llvm=15 -o old\n"
        "  profcodec match old --binary-file app --print-match-info | grep context >lines\n"
        "}\n"
        "with_density 0; has ' cold' lines; lacks notcold lines\n"
        "with_density 9000; has notcold lines; lacks ' cold' lines");
    PASS();
}

/* Each of the 300 functions has both call sites in its record, so the file is small for them. */
TEST a_deep_chain_of_inlined_templates_matches(void)
{
    ASSERT_SHELL(TOOLS "PROGRAM=inlined.cpp record inlined 22\n"
                       "profcodec match inlined.raw --binary-file inlined >report\n"
                       "has '^Matched: +2 of 2 contexts, 20 of 20 bytes' report");
    PASS();
}

TEST a_machine_without_a_decoder_matches_by_lines(void)
{
    ASSERT_SHELL(TOOLS
                 "link --target=riscv32-none-elf -nostdlib -fno-exceptions -O2 $DEBUG_FLAGS \\\n"
                 "  -Wl,-e,main $SOURCE -o build\n"
                 "profcodec match heap.profdata --binary-file build >report 2>notes\n"
                 "has 'cannot be followed' notes\n"
                 "has '^Matched: +8 of 8' report; has 'with hints: +0 of 8' report");
    PASS();
}

TEST mistakes_get_advice(void)
{
    ASSERT_SHELL(
        "refuses 'one profile and --binary-file' profcodec match heap.profdata\n"
        "refuses 'app: expected a MemProf profile' profcodec match app --binary-file app\n"
        "refuses 'app.raw: not an ELF' profcodec match heap.profdata --binary-file app.raw\n"
        "head -c 900 heap.profdata >cut\n"
        "refuses 'cut: offset [0-9]+: .*truncated' profcodec match cut --binary-file app\n"
        "refuses 'from 0 to 4294' profcodec match heap.profdata --binary-file app \\\n"
        "  --memprof-lifetime-access-density-cold-threshold=-1");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(record_a_profile);
    RUN_TEST1(prints_the_lines_of_opt, "--target=x86_64-linux-gnu -O0");
    RUN_TEST1(prints_the_lines_of_opt, "--target=x86_64-linux-gnu -O2");
    RUN_TEST1(prints_the_lines_of_opt, "--target=aarch64-none-elf -O2");
    RUN_TEST1(prints_the_lines_of_opt, "--target=thumbv7m-none-eabi -O2");
    RUN_TEST1(follows_calls_into_libraries,
              "-fmemory-profile-use=heap.profdata -mllvm -optimize-hot-cold-new");
    RUN_TEST1(follows_calls_into_libraries, "-fno-plt");
    RUN_TEST1(follows_calls_into_libraries, "-fcf-protection -Wl,-z,force-ibt");
    RUN_TEST(the_profiled_source_matches_whole);
    RUN_TEST(changes_are_named);
    RUN_TEST(thresholds_move_the_classes);
    RUN_TEST(a_profile_without_densities_is_classed_by_its_accesses);
    RUN_TEST(a_deep_chain_of_inlined_templates_matches);
    RUN_TEST(a_machine_without_a_decoder_matches_by_lines);
    RUN_TEST(mistakes_get_advice);
    GREATEST_MAIN_END();
}
