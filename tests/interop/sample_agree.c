/* Sample profiles against LLVM's tools. SAMPLE_SEEDS=N runs more random programs than one. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/sample/agree.sh\n"

TEST random_profiles_agree_through_every_format_and_operation(void)
{
    ASSERT_SHELL(TOOLS "for shape in $(seq ${SAMPLE_SEEDS:-1}); do agree $shape; done");
    PASS();
}

/* Large enough for sorting names by radix, for forecasts and for printing on threads. The last
 * function outgrows a worker's buffer. */
TEST a_large_profile_agrees(void)
{
    ASSERT_SHELL(TOOLS
                 "make_pair 4 functions=2500 levels=5 lines=9\n"
                 "{ echo wide:9:1; seq -f ' %%g: 7 a_callee_with_a_long_name:7' 30000; } >>a.txt\n"
                 "same show a.txt\n"
                 "same show --json b.txt\n"
                 "same_extbinary a.txt b.txt\n"
                 "same overlap ours.ext a.txt");
    PASS();
}

/* Readers refuse what grows 256 times and past 32 MiB: one section, or all of them together. */
TEST what_compresses_too_well_is_still_read(void)
{
    ASSERT_SHELL(
        TOOLS "name() { head -c $1 /dev/zero | tr '\\0' $2; }\n"
              "{ name 33M f; printf ':1:1\\n 1: 1\\n'; } >a.txt\n"
              "profcodec merge a.txt --compress-all-sections -o one.ext\n"
              "profcodec merge --text one.ext | cmp - a.txt\n"
              "tail -c 17M a.txt >b.txt; name 17M s >symbols\n"
              "profcodec merge b.txt --prof-sym-list=symbols --compress-all-sections -o two.ext\n"
              "[ $(wc -c <two.ext) -lt 18000000 ]\n"
              "same show --show-prof-sym-list two.ext");
    PASS();
}

TEST renaming_and_symbol_lists_agree(void)
{
    ASSERT_SHELL(TOOLS "make_pair 2 levels=2\n"
                       "grep -o '_Z[0-9]*f[0-9]*' a.txt | sort -u >names\n"
                       "awk 'NR %% 2 { print $0, \"new\" NR %% 7 }' names >renaming\n"
                       "same merge --text a.txt b.txt --remapping-file=renaming\n"
                       "same_extbinary a.txt --prof-sym-list=names\n"
                       "mv ours.ext listed.ext; echo another >more\n"
                       "same show --show-prof-sym-list --function=$(head -n1 names) listed.ext\n"
                       "same_extbinary listed.ext b.txt --prof-sym-list=more\n"
                       "same_extbinary listed.ext --drop-profile-symbol-list");
    PASS();
}

TEST hashed_names_match_their_text(void)
{
    ASSERT_SHELL(TOOLS "printf 'f:9:1\\n 1: 9\\ng:5:1\\n 1: 5 f:2\\n' >a.txt\n"
                       "llvm merge a.txt --use-md5 -o hashed.ext\n"
                       "same merge --text hashed.ext --function=f\n"
                       "same show --json hashed.ext\n"
                       "same merge --text hashed.ext\n"
                       "llvm merge --text a.txt a.txt >twice\n"
                       "profcodec merge --text ours a.txt | diff - twice\n"
                       "profcodec merge hashed.ext -o again.ext\n"
                       "llvm merge hashed.ext --use-md5 -o theirs.ext; cmp theirs.ext again.ext\n"
                       "profcodec overlap hashed.ext a.txt | has 'similarity: 100.000%%'");
    PASS();
}

TEST saturation_and_checksums_warn_as_in_llvm(void)
{
    ASSERT_SHELL(TOOLS
                 "printf 'f:18446744073709551614:1\\n 1: 9223372036854775808 g:3\\n' >big\n"
                 "same merge --text big big\n"
                 "same merge --text --weighted-input=2,big\n"
                 "profcodec merge --text big big 2>&1 | has 'big: f: Counter overflow'\n"
                 "printf 'f:3:1\\n 1: 3\\n !CFGChecksum: 1\\n' >one\n"
                 "printf 'f:4:1\\n 1: 4\\n !CFGChecksum: 2\\n' >two\n"
                 "same merge --text one two\n"
                 "profcodec merge --text one two 2>&1 | has 'two: f: Function hash mismatch'");
    PASS();
}

TEST clang_gives_the_same_code(const char *profile_and_flags)
{
    ASSERT_SHELL(TOOLS "compile() { clang-22 -O2 -gmlt -S -emit-llvm \"$@\" -o - "
                       "$FIXTURES/sample/program.c; }\n"
                       "profcodec merge $FIXTURES/sample/%s -o ours.prof\n"
                       "llvm merge $FIXTURES/sample/%s -o theirs.prof\n"
                       "compile -fprofile-sample-use=ours.prof >ours.ll\n"
                       "compile -fprofile-sample-use=theirs.prof | diff - ours.ll\n"
                       "has 'branch_weights\", i32 (10[01]|499[0-9][0-9]),' ours.ll",
                 profile_and_flags, profile_and_flags);
    PASS();
}

TEST release_reads_what_is_written_for_it(int release)
{
    ASSERT_SHELL(TOOLS "make_pair 3 levels=2\n"
                       "llvm merge --text a.txt >expected\n"
                       "profcodec merge a.txt --llvm=%d --compress-all-sections -o ours.ext\n"
                       "llvm-profdata-%d merge --sample --text ours.ext -o back\n"
                       "diff back expected\n"
                       "llvm-profdata-%d merge --sample --extbinary expected -o theirs.ext\n"
                       "profcodec merge --text theirs.ext | diff - expected",
                 release, release, release);
    PASS();
}

TEST check_names_the_releases_that_read_a_file(void)
{
    ASSERT_SHELL("profcodec merge $FIXTURES/sample/program.txt -o usual\n"
                 "profcodec check usual | has 'read by LLVM: 14 to'\n"
                 "refuses . llvm-profdata-13 show --sample usual\n"
                 "profcodec merge usual --llvm=13 -o old\n"
                 "profcodec check old | has 'read by LLVM: 10 to'\n"
                 "profcodec merge usual --llvm=9 -o older\n"
                 "profcodec check older | has 'ok, binary sample profile'\n"
                 "refuses 'LLVM 13 cannot read calling contexts; that takes LLVM 14' "
                 "profcodec merge $FIXTURES/sample/program-contexts.txt --llvm=13 -o never\n"
                 "printf 'f:1:1\\n 1: 1 \\n' >untidy\n"
                 "profcodec check untidy | has 'read by LLVM: none'\n"
                 "refuses . llvm-profdata-22 show --sample untidy");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(random_profiles_agree_through_every_format_and_operation);
    RUN_TEST(a_large_profile_agrees);
    RUN_TEST(what_compresses_too_well_is_still_read);
    RUN_TEST(renaming_and_symbol_lists_agree);
    RUN_TEST(hashed_names_match_their_text);
    RUN_TEST(saturation_and_checksums_warn_as_in_llvm);
    RUN_TEST1(clang_gives_the_same_code, "program.txt --binary");
    RUN_TEST1(clang_gives_the_same_code, "program.txt --split-layout");
    RUN_TEST1(clang_gives_the_same_code, "program.txt --use-md5 --compress-all-sections");
    RUN_TEST1(clang_gives_the_same_code, "program-contexts.txt");
    RUN_TEST1(clang_gives_the_same_code, "program-contexts.txt --use-md5");
    RUN_TEST1(release_reads_what_is_written_for_it, 13);
    RUN_TEST1(release_reads_what_is_written_for_it, 14);
    RUN_TEST1(release_reads_what_is_written_for_it, 19);
    RUN_TEST(check_names_the_releases_that_read_a_file);
    GREATEST_MAIN_END();
}
