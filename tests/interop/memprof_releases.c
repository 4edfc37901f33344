/* Real profiles through every version, judged by the compilers that use them. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/memprof/tools.sh; . $FIXTURES/memprof/judge.sh; "

TEST a_real_profile_loses_nothing_in_any_version(int release)
{
    ASSERT_SHELL(TOOLS "release=%d\n"
                       "record app $release\n"
                       "index() { llvm-profdata-$release merge app.raw --profiled-binary app "
                       "--memprof-version=$1 \"${@:2}\"; }\n"
                       "index 3 --memprof-full-schema -o reference\n"
                       "content reference >expected\n"
                       "profcodec merge reference --llvm=19 --memprof-version=3 -o for-19\n"
                       "[ $release = 22 ] || cp reference for-19\n"
                       "hints 19 for-19 >expected-hints\n"
                       "has 'MemProf cold context' expected-hints\n"
                       "[ $(grep -c 'context with id' expected-hints) = 6 ]\n"
                       "for from in $([ $release = 19 ] && echo 0 1 2 3 || echo 2 3 4); do\n"
                       "  index $from --memprof-full-schema -o theirs\n"
                       "  for to in 0 1 2 3 4; do\n"
                       "    profcodec merge theirs --memprof-version=$to -o ours\n"
                       "    if [ $to -lt 2 ]; then\n"
                       "      hints 19 ours | diff expected-hints -\n"
                       "      profcodec merge ours -o ours\n"
                       "    fi\n"
                       "    content ours | diff expected -\n"
                       "  done\n"
                       "done",
                 release);
    PASS();
}

TEST each_release_takes_what_is_written_for_it(int release)
{
    if (release == 23) NEED_CLANG_23();
    ASSERT_SHELL(TOOLS "release=%d\n"
                       "profcodec merge app.raw --profiled-binary app --llvm=$release -o ours\n"
                       "profcodec check --json ours | has \"llvm_releases.*$release\"\n"
                       "compiles_with_hints $release ours",
                 release);
    PASS();
}

/* It can only open them. */
TEST release_15_takes_what_is_written_for_it(void)
{
    ASSERT_SHELL(TOOLS "profcodec merge app.raw --profiled-binary app --llvm=15 -o ours\n"
                       "llvm-profdata-15 show ours | has 'Total functions: 0'\n"
                       "profcodec check ours | has 'read by LLVM: 15, 19$' ");
    PASS();
}

/* Release 16 goes by fields that the default schema lacks and random hotness does not set. */
TEST classes_survive_in_releases_without_density(void)
{
    ASSERT_SHELL(
        TOOLS "cold_in() {\n"
              "  clang-16 -O2 $DEBUG_FLAGS -fprofile-use=$1 -S -emit-llvm -o - \\\n"
              "    $FIXTURES/dumps/program.cpp | has '\"cold\"'\n"
              "}\n"
              "llvm-profdata-22 merge app.raw --profiled-binary app -o plain\n"
              "llvm-profdata-22 show --memory plain |\n"
              "  sed -E 's/(TotalLifetime:).*/\\1 4000000000/; s/(Density:).*/\\1 0/' >cold.yaml\n"
              "profcodec merge cold.yaml --llvm=16 -o ours\n"
              "cold_in ours\n"
              "profcodec merge cold.yaml --memprof-full-schema -o - | profcodec merge - --llvm=16 "
              "-o ours\n"
              "cold_in ours\n"
              "profcodec merge app.raw --profiled-binary app --llvm=16 -o ours \\\n"
              "  --memprof-random-hotness{,-seed=1}\n"
              "cold_in ours\n"
              "sed '20s/7/900000/' $SMALL >busy.yaml\n"
              "profcodec merge busy.yaml --llvm=15 -o - | profcodec merge - -o back\n"
              "[ \"$(value_of TotalLifetimeAccessDensity back | cut -d ' ' -f 2)\" = 900 ]");
    PASS();
}

TEST the_previous_version_is_that_of_release_18(void)
{
    ASSERT_SHELL(TOOLS "profcodec merge $SMALL --write-prev-version -o previous\n"
                       "profcodec check previous | has 'read by LLVM: 18 to 19$' ");
    PASS();
}

TEST a_version_that_a_release_cannot_read_is_refused(void)
{
    ASSERT_SHELL(TOOLS
                 "refuses 'LLVM 14 reads no MemProf' profcodec merge $SMALL --llvm=14 -o never\n"
                 "refuses 'LLVM 20 does not read MemProf version 4' \\\n"
                 "  profcodec merge $SMALL --llvm=20 --memprof-version=4 -o never");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(a_real_profile_loses_nothing_in_any_version, 19);
    RUN_TEST1(a_real_profile_loses_nothing_in_any_version, 22);
    RUN_TEST1(each_release_takes_what_is_written_for_it, 16);
    RUN_TEST1(each_release_takes_what_is_written_for_it, 19);
    RUN_TEST1(each_release_takes_what_is_written_for_it, 22);
    RUN_TEST1(each_release_takes_what_is_written_for_it, 23);
    RUN_TEST(release_15_takes_what_is_written_for_it);
    RUN_TEST(classes_survive_in_releases_without_density);
    RUN_TEST(the_previous_version_is_that_of_release_18);
    RUN_TEST(a_version_that_a_release_cannot_read_is_refused);
    GREATEST_MAIN_END();
}
