/* `report` straight from the console logs of an emulated board. */
#include "support/shell.h"

#define TOOLS                                                                  \
    "run() { make -s -C $ROOT firmware OUT=$PWD/$1 \"${@:2}\" >/dev/null; }\n" \
    "report() { profcodec report $1/console.log --binary-file $1/firmware.elf \"${@:2}\"; }\n"

TEST a_heap_shows_what_is_still_live(void)
{
    ASSERT_SHELL(
        TOOLS
        "run heap MODE=heap SRC=$FIXTURES/heap/program.c\n"
        "report heap >table 2>errors; lacks . errors\n"
        "has '^23 blocks allocated, 803 bytes allocated, 4 blocks still live, 65 bytes' table\n"
        "has '^Bytes  Share  Blocks  Live  Source' table\n"
        "has '^ +500  62.3%% +13 +60  program.c:[0-9]+  inlined$' table\n"
        "report heap --weight=live --format=folded | sed 's/.*main;//' |\n"
        "  diff - <(printf 'fails 5\\nleaks;shared;inlined 60\\n')");
    PASS();
}

TEST without_access_counts_it_says_nothing_of_cold(void)
{
    ASSERT_SHELL(TOOLS "report heap --format=svg | lacks '>(not )?cold<'\n"
                       "report heap --format=pprof | tr -cd '[:print:]' | has inuse_space\n"
                       "refuses 'counted no accesses' report heap --weight=cold");
    PASS();
}

TEST a_full_recorder_still_adds_up(void)
{
    ASSERT_SHELL(TOOLS "run full MODE=heap HEAP_CONTEXTS=1 SRC=$FIXTURES/heap/program.c\n"
                       "report full >table 2>warnings; lacks 'not in' warnings\n"
                       "has ' 803 bytes allocated' table; has ' - +\\[no stack\\]$' table");
    PASS();
}

TEST samples_have_their_callers_shares_and_the_library(void)
{
    ASSERT_SHELL(TOOLS
                 "source=$FIXTURES/report/busy.c; run busy MODE=sample SRC=$source\n"
                 "report busy --format=folded >stacks\n"
                 "count() { sed -n \"s/^$1 //p\" stacks; }\n"
                 "ratio=$((100 * $(count 'main;heavy;spin') / $(count 'main;light;spin')))\n"
                 "[ $ratio -gt 270 ]; [ $ratio -lt 330 ]; [ $(count 'main;clear;memset') -gt 20 ]\n"
                 "report busy | has \"busy.c:$(grep -n LOOP $source | cut -d: -f1) +spin$\"\n"
                 "report busy --ignore-stack-samples --format=folded | has '^spin [0-9]+$'");
    PASS();
}

TEST counters_have_their_lines(void)
{
    ASSERT_SHELL(TOOLS "run counted MODE=coverage SRC=$FIXTURES/report/busy.c\n"
                       "report counted | has '^1,600,800 +[0-9.]+%% +busy.c:8 +spin$'");
    PASS();
}

TEST a_damaged_capture_fails_unless_the_rest_is_asked_for(void)
{
    ASSERT_SHELL(
        TOOLS
        "mkdir cut; cp heap/firmware.elf cut\n"
        "{ cat heap/console.log; awk '!/@pfc/ || ++n != 2' heap/console.log; } >cut/console.log\n"
        "refuses 'cut/console.log:[0-9]+: .*failure-mode=all' report cut\n"
        "report cut --failure-mode=all 2>warning | has ' 803 bytes allocated'\n"
        "has '^warning: cut/console.log:' warning\n"
        "refuses 'need --binary-file' profcodec report heap/console.log\n"
        "refuses 'another program' profcodec report heap/console.log --binary-file "
        "busy/firmware.elf");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_heap_shows_what_is_still_live);
    RUN_TEST(without_access_counts_it_says_nothing_of_cold);
    RUN_TEST(a_full_recorder_still_adds_up);
    RUN_TEST(samples_have_their_callers_shares_and_the_library);
    RUN_TEST(counters_have_their_lines);
    RUN_TEST(a_damaged_capture_fails_unless_the_rest_is_asked_for);
    GREATEST_MAIN_END();
}
