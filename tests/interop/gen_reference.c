/* `profcodec gen` against llvm-profgen, on traces of our own programs. */
#include "support/shell.h"

#define GEN ". $FIXTURES/gen/programs.sh\n"

TEST equals_llvm_at_every_depth(const char *source)
{
    ASSERT_SHELL(GEN "source=%s; for mode in line probe; do p=${source%%.*}-$mode\n"
                     "build_program $p $source $mode; trace_of $p 9 2 >$p.perf\n"
                     "for depth in -1 0 1 2 8; do for compression in -1 0; do\n"
                     "    same_as_reference $p --csprof-max-context-depth=$depth \\\n"
                     "        --compress-recursion=$compression; done; done\n"
                     "has '^\\[.* @ .* @ .*\\]:[1-9]' ours\n"
                     "for depth in 1 2; do same_as_reference $p --csprof-merge-cold-context \\\n"
                     "    --csprof-max-cold-context-depth=$depth; done\n"
                     "same_as_reference $p --ignore-stack-samples\n"
                     "same_as_reference $p --skip-symbolization; done",
                 source);
    PASS();
}

TEST equals_llvm_with_the_other_flags(void)
{
    ASSERT_SHELL(
        GEN "for p in recursion-line recursion-probe; do\n"
            "while read flags; do same_as_reference $p $flags; done <<END\n"
            "--compress-recursion=1\n"
            "--csprof-max-unsymbolized-context-depth=1\n"
            "--trim-cold-profile\n"
            "--trim-cold-profile --csprof-merge-cold-context --profile-summary-hot-count=99\n"
            "--trim-cold-profile --ignore-stack-samples --profile-summary-cold-count=999\n"
            "--gen-cs-nested-profile\n"
            "--gen-cs-nested-profile --generate-merged-base-profiles\n"
            "--skip-symbolization --use-offset=0\n"
            "--skip-symbolization --use-first-loadable-segment-as-base --ignore-stack-samples\n"
            "END\ndone\n"
            "same_as_reference recursion-probe --use-dwarf-correlation");
    PASS();
}

TEST branches_without_stacks_and_with_repeat_counts(void)
{
    ASSERT_SHELL(
        GEN "for p in callbacks-line callbacks-probe; do\n"
            "    grep -v $'^\\t' $p.perf | sed 's/^ 0x/   1234 0x/' >branches\n"
            "    TRACE=branches same_as_reference $p; lacks '^\\[' ours\n"
            "    awk '{ print } /^(PERF| 0x)/ { print NR %% 7 + 1 }' $p.perf | sed '$d' >repeats\n"
            "    TRACE=repeats same_as_reference $p\n"
            "done");
    PASS();
}

TEST binary_output_holds_what_llvms_does(void)
{
    ASSERT_SHELL(
        GEN
        "for p in trees-line trees-probe; do\n"
        "for flags in '' '--use-md5 --ignore-stack-samples' --populate-profile-symbol-list; do\n"
        "    profcodec gen --binary $p --perfscript $p.perf $flags -o ours\n"
        "    reference --binary $p --perfscript $p.perf $flags -o theirs\n"
        "    for side in ours theirs; do\n"
        "        llvm-profdata-22 show --sample --all-functions $side \\\n"
        "            $([[ $flags != *list ]] || echo --show-prof-sym-list) >$side.shown; done\n"
        "    diff ours.shown theirs.shown\n"
        "done; done");
    PASS();
}

TEST unsymbolized_profiles_read_back(void)
{
    ASSERT_SHELL(
        GEN
        "for p in callbacks-{line,probe} recursion-{line,probe}; do\n"
        "for flags in '' '--ignore-stack-samples --use-offset=0'; do\n"
        "    reference --binary $p --perfscript $p.perf $flags --skip-symbolization -o listing\n"
        "    profcodec gen --binary $p --perfscript $p.perf $flags --format text -o direct\n"
        "    profcodec gen --binary $p --up listing $flags --format text -o - | diff - direct\n"
        "done; done");
    PASS();
}

TEST other_compilers_and_separate_debug_info(void)
{
    ASSERT_SHELL(GEN
                 "gcc -O2 -g -no-pie $FIXTURES/gen/callbacks.c -o by-gcc\n"
                 "trace_of by-gcc >by-gcc.perf; same_as_reference by-gcc\n"
                 "same_as_reference by-gcc --ignore-stack-samples\n"
                 "mkdir stripped\n"
                 "for p in trees-line trees-probe; do\n"
                 "    llvm-objcopy-22 --only-keep-debug $p debug; llvm-strip-22 $p -o stripped/$p\n"
                 "    profcodec gen --binary $p --ps $p.perf -o whole\n"
                 "    profcodec gen --binary stripped/$p --debug-binary debug --ps $p.perf -o - | "
                 "cmp - whole\n"
                 "done");
    PASS();
}

/* LLVM does not take Thumb's `pop {pc}` for a return, so there it is a reference only for branches.
 */
TEST arm_code_by_line(void)
{
    ASSERT_SHELL(
        GEN
        "for MACHINE in aarch64 arm; do\n"
        "    build_bare $MACHINE recursion.c line $MACHINE; trace_of $MACHINE >$MACHINE.perf\n"
        "    grep -v $'^\\t' $MACHINE.perf >branches; TRACE=branches same_as_reference $MACHINE\n"
        "done\n"
        "same_as_reference aarch64\n"
        "profcodec gen --binary arm --ps arm.perf --format text -o - | grep '^\\[' >keys\n"
        "has 'main:.* @ even:.* @ odd:.* @ fibonacci' keys; grep -v '^\\[_start' keys >strays || "
        "true\n"
        "[ ! -s strays ]");
    PASS();
}

/* Probes are numbered before code is generated, so every machine must give x86's contexts. */
TEST arm_code_by_probe_has_the_callers_that_llvm_loses(void)
{
    ASSERT_SHELL(
        GEN
        "for MACHINE in x86_64 aarch64 arm; do\n"
        "    build_bare $MACHINE recursion.c probe $MACHINE -fno-optimize-sibling-calls\n"
        "    PERIOD=5 trace_of $MACHINE >$MACHINE.perf; done\n"
        "keys() { \"$@\" --format text --csprof-max-context-depth=1 -o - |\n"
        "    grep -o '^\\[.*\\]' | grep -v _start | sort; }\n"
        "keys reference --binary x86_64 --perfscript x86_64.perf >expected\n"
        "has 'main:.* @ _ZL4even' expected\n"
        "for p in aarch64 arm; do\n"
        "    keys profcodec gen --binary $p --perfscript $p.perf | diff - expected; done\n"
        "llvm-objcopy-22 -R '.debug*' aarch64; same_as_reference aarch64 2>warning\n"
        "has 'calls lack their probes.*-g' warning\n"
        "build_bare arm recursion.c probe arm -fno-optimize-sibling-calls -gline-tables-only\n"
        "profcodec gen --binary arm --ps arm.perf -o ours 2>&1 | has 'calls lack their probes'");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(equals_llvm_at_every_depth, "recursion.c");
    RUN_TEST1(equals_llvm_at_every_depth, "callbacks.c");
    RUN_TEST1(equals_llvm_at_every_depth, "trees.cpp");
    RUN_TEST1(equals_llvm_at_every_depth, "maze.c");
    RUN_TEST(equals_llvm_with_the_other_flags);
    RUN_TEST(branches_without_stacks_and_with_repeat_counts);
    RUN_TEST(binary_output_holds_what_llvms_does);
    RUN_TEST(unsymbolized_profiles_read_back);
    RUN_TEST(other_compilers_and_separate_debug_info);
    RUN_TEST(arm_code_by_line);
    RUN_TEST(arm_code_by_probe_has_the_callers_that_llvm_loses);
    GREATEST_MAIN_END();
}
