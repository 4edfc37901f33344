/* The flags of merge, and each place where it is safer than llvm-profdata. */
#include "support/shell.h"

#define USE ". $ROOT/tests/interop/instr.bash\n"

TEST inputs_come_from_folders_lists_weights_and_response_files(void)
{
    ASSERT_SHELL(
        USE
        "front_end\n"
        "record main 1 5 >'a b.proftext'\n"
        "printf '%%s\\n' '# runs' fe.raw/7.profraw '' 4,fe.raw/33.profraw >list\n"
        "same_bytes fe.raw\n"
        "same_bytes -f list -weighted-input=3,fe.raw/100.profraw -sparse=true\n"
        "profcodec merge -f - -weighted-input 3,fe.raw/100.profraw -sparse <list | cmp - theirs\n"
        "printf '%%s\\r\\n' '-sparse \"a b.proftext\"' 'a\\ b.proftext @inner' >outer\n"
        "echo fe.raw >inner\n"
        "same_bytes @outer\n"
        "echo @outer >inner\n"
        "refuses 'name itself' profcodec merge @outer -o out\n"
        "ln -s $BUILD/profcodec llvm-profdata\n"
        "./llvm-profdata merge fe.raw -o - | cmp - <(profcodec merge --binary fe.raw)");
    PASS();
}

TEST linked_folders_are_followed_and_counted_once(void)
{
    ASSERT_SHELL(USE "front_end\n"
                     "mkdir linked; ln -s ../fe.raw linked/runs; ln -s nowhere linked/dangling\n"
                     "same_bytes linked\n"
                     "ln -s runs linked/latest\n"
                     "profcodec merge linked | cmp - theirs");
    PASS();
}

TEST a_folder_or_list_that_gives_no_input_is_named(void)
{
    ASSERT_SHELL(USE "front_end\n"
                     "mkdir barren; echo '# runs' >none; printf '# runs\\rfe.raw\\r' >returns\n"
                     "refuses 'no input files.* barren' profcodec merge barren -o out\n"
                     "refuses 'no input files.* none' profcodec merge -f none -o out\n"
                     "refuses 'returns: .*CR alone' profcodec merge fe.raw -f returns -o out");
    PASS();
}

TEST all_that_text_can_say_converts_both_ways(void)
{
    ASSERT_SHELL(USE "same_bytes $EVERYTHING\n"
                     "mv theirs everything\n"
                     "same_bytes --text everything\n"
                     "same_bytes --text --keep-vtable-symbols $EVERYTHING $EVERYTHING\n"
                     "same_bytes --sparse everything $EVERYTHING");
    PASS();
}

TEST text_as_people_save_it_reads_like_clean_text(void)
{
    ASSERT_SHELL(USE "llvm-profdata-22 merge $EVERYTHING -o theirs\n"
                     "printf '\\xef\\xbb\\xbf%%s' \"$(sed 's/$/ \\r\\n/' $EVERYTHING)\" >messy\n"
                     "profcodec merge messy | cmp - theirs\n"
                     "iconv -t UTF-16 $EVERYTHING >wide\n"
                     "refuses 'wide: .*UTF-16' profcodec merge wide -o out\n"
                     "tr '\\n' '\\r' <$EVERYTHING >returns\n"
                     "refuses 'returns:1: .*CR alone' profcodec merge returns -o out\n"
                     "record f 1 2 x >bad\n"
                     "refuses \"bad:5: 'x' is not a valid count\" profcodec merge bad -o out");
    PASS();
}

TEST a_name_that_text_would_misread_is_refused(void)
{
    ASSERT_SHELL(USE "record f 1 5 >f.proftext\n"
                     "for name in 42 :ir '$3' $'a\\002'; do\n"
                     "  echo \"f $name\" >names\n"
                     "  refuses 'cannot hold the name' profcodec merge --text -r names f.proftext\n"
                     "done\n"
                     "echo 'parse a,b.c;parse' >names\n"
                     "refuses \"name 'a,b.c;parse'\" profcodec merge --text -r names $EVERYTHING");
    PASS();
}

TEST functions_are_filtered_and_renamed(void)
{
    ASSERT_SHELL(USE
                 "front_end\n"
                 "same_bytes --function='^(main|class)' fe.raw\n"
                 "same_bytes --function=c --no-function=never fe.raw\n"
                 "printf '%%s\\n' 'main start' 'classify sort' >names\n"
                 "same_bytes -r names fe.raw fe.raw\n"
                 "ir_level\n"
                 "echo 'program.c;twice double' | sed \"s|^|$(dirname $PROGRAM)/|\" >names\n"
                 "profcodec merge --text -r names ir.raw -o renamed\n"
                 "llvm-profdata-22 merge --text ir.raw | grep -o ';twice:.*' | cut -d: -f2 >calls\n"
                 "has \"^double:$(cat calls)$\" renamed");
    PASS();
}

TEST traces_keep_to_their_limits(void)
{
    ASSERT_SHELL(USE
                 "same_bytes --temporal-profile-max-trace-length=1 $EVERYTHING\n"
                 "profcodec merge --temporal-profile-trace-reservoir-size=3 \\\n"
                 "  $EVERYTHING $EVERYTHING $EVERYTHING -o out\n"
                 "llvm-profdata-22 show --temporal-profile-traces out | has 'samples=3 seen=15'");
    PASS();
}

TEST the_output_may_be_an_input(void)
{
    ASSERT_SHELL(USE
                 "ir_level\n"
                 "profcodec merge ir.raw/100.profraw -o total\n"
                 "for run in 33 7; do profcodec merge total ir.raw/$run.profraw -o total; done\n"
                 "llvm-profdata-22 merge -j 1 ir.raw/* -o theirs\n"
                 "cmp total theirs");
    PASS();
}

TEST an_output_that_is_skipped_as_an_input_stays(void)
{
    ASSERT_SHELL(USE "front_end; ir_level\n"
                     "profcodec merge fe.raw -o sum; cp sum before\n"
                     "for mode in all warn; do\n"
                     "  refuses 'sum: not replaced' \\\n"
                     "    profcodec merge --failure-mode=$mode ir.raw ./sum -o sum\n"
                     "done\n"
                     "cmp sum before");
    PASS();
}

TEST a_profile_with_no_functions_keeps_its_version(void)
{
    ASSERT_SHELL(USE "record f 1 0 >idle.proftext; record f 1 5 >busy.proftext\n"
                     "llvm-profdata-22 merge --sparse --write-prev-version idle.proftext -o idle\n"
                     "profcodec merge idle idle -o out; cmp idle out\n"
                     "same_bytes idle busy.proftext");
    PASS();
}

TEST a_cut_input_adds_nothing_and_is_counted(void)
{
    ASSERT_SHELL(USE "ir_level\n"
                     "head -c -8 ir.raw/7.profraw >cut\n"
                     "head -c 300 ir.raw/7.profraw >short\n"
                     ": >empty\n"
                     "echo old >out\n"
                     "refuses 'short: .*function records: truncated.*expected 320 .*found 140' \\\n"
                     "  profcodec merge short -o out\n"
                     "refuses 'cut: .*value data: truncated' profcodec merge ir.raw cut -o out\n"
                     "refuses '2 of 2' profcodec merge --failure-mode=all cut short -o out\n"
                     "has '^old$' out\n"
                     "llvm-profdata-22 merge -j 1 ir.raw/* -o theirs\n"
                     "for mode in all warn; do\n"
                     "  profcodec merge --failure-mode=$mode cut ir.raw empty cut -o out 2>log\n"
                     "  tail -n 1 log | has '3 of 6 inputs .*1 empty, 2 skipped'\n"
                     "  cmp out theirs\n"
                     "done\n"
                     "profcodec merge empty empty -o out 2>&1 | has '2 of 2 inputs'\n"
                     "llvm-profdata-22 show out | has 'Total functions: 0'");
    PASS();
}

TEST unknown_versions_and_wild_counts_are_refused(void)
{
    ASSERT_SHELL(USE "front_end\n"
                     "for version in 6 12; do\n"
                     "  cp fe.raw/7.profraw odd\n"
                     "  poke odd 8 \"\\\\$(printf %%o $version)\"\n"
                     "  refuses \"odd: .*raw version $version \" profcodec merge odd -o out\n"
                     "done\n"
                     "cp fe.raw/7.profraw wild\n"
                     "poke wild $((128 + 32 + 5 * 64 + 7)) '\\177'\n"
                     "refuses 'wild: .*large counter' profcodec merge fe.raw wild -o out");
    PASS();
}

TEST counters_that_were_placed_differently_do_not_mix(void)
{
    ASSERT_SHELL(USE
                 "front_end; ir_level\n"
                 "fe=fe.raw/7.profraw ir=ir.raw/7.profraw\n"
                 "profcodec merge $fe -o fe.profdata\n"
                 "refuses \"$fe: front-end .* IR-level data, as in $ir\" profcodec merge $ir $fe\n"
                 "refuses \"$ir: IR-level .* as in fe.profdata\" profcodec merge fe.profdata $ir\n"
                 "for kind in single_byte_coverage entry_first instrument_loop_entries; do\n"
                 "  { echo :ir; echo :$kind; record f 1 1; } >$kind\n"
                 "  refuses \"$kind: .* cannot be merged with .*, as in $ir\" \\\n"
                 "    profcodec merge $ir $kind -o out\n"
                 "done\n"
                 "record f 1 1 >unsaid\n"
                 "same_bytes unsaid entry_first unsaid\n"
                 "{ echo :fe; echo :ir; record f 1 1; } >both\n"
                 "same_bytes both");
    PASS();
}

TEST a_mismatch_is_reported_once_with_both_sizes_and_files(void)
{
    ASSERT_SHELL(USE "record f 1 5 6 >two\n"
                     "record f 1 5 6 7 >three\n"
                     "profcodec merge two three three three -o ours 2>log\n"
                     "[ $(wc -l <log) = 1 ]\n"
                     "has 'three: f: .*3 counters here and 2 in two' log\n"
                     "same_bytes two three three two");
    PASS();
}

TEST sums_stop_at_their_limit_and_markers_survive_weights(void)
{
    ASSERT_SHELL(USE "record f 1 1 18446744073709551000 9223372036854775808 >large\n"
                     "same_bytes --text large large 2>&1 | has 'f: counter overflow'\n"
                     "cmp ours theirs\n"
                     "same_bytes --text --weighted-input=3,large\n"
                     "record f 1 18446744073709551615 0 >hot\n"
                     "profcodec merge --weighted-input=2,hot -o out\n"
                     "llvm-profdata-22 show --all-functions out | has PseudoHot");
    PASS();
}

/* Context-sensitive PGO gives each function two records, and templates give it a long name. */
TEST long_names_may_each_have_two_records(void)
{
    ASSERT_SHELL(USE "name=$(printf '%%0200000d' 0)\n"
                     "{ echo :csir; for i in {1..100}; do\n"
                     "  record f$i$name 1 7; record f$i$name $((1 << 60)) 9\n"
                     "done; } >long\n"
                     "llvm-profdata-22 merge long -o long.profdata\n"
                     "same_bytes long.profdata");
    PASS();
}

TEST weights_reach_every_value(void)
{
    ASSERT_SHELL(USE "sizes() { echo :ir; record f 1 1; printf '%%s\\n' 1 1 1 $# \"$@\"; }\n"
                     "sizes 8:1 >first\n"
                     "sizes 8:1 16:5 >second\n"
                     "profcodec merge --text first --weighted-input=10,second -o out\n"
                     "has '^16:50$' out\n"
                     "has '^8:11$' out");
    PASS();
}

TEST a_site_is_cut_to_its_largest_values_only_at_the_end(void)
{
    ASSERT_SHELL(USE "sizes() { echo :ir; record f 1 1; printf '%%s\\n' 1 1 1 $# \"$@\"; }\n"
                     "sizes {1..255}:2 >many\n"
                     "sizes 999:1 >rare\n"
                     "profcodec merge --text many rare rare rare -o out\n"
                     "has '^999:3$' out\n"
                     "[ $(grep -c '^[0-9]*:[0-9]' out) = 255 ]");
    PASS();
}

TEST text_with_too_many_values_at_a_site_keeps_the_largest(void)
{
    ASSERT_SHELL(USE "{ echo :ir; record f 1 1; printf '%%s\\n' 1 1 1 300; } >crowded\n"
                     "for size in {1..300}; do echo $size:$((size * 7 %% 300)); done >>crowded\n"
                     "same_bytes crowded");
    PASS();
}

TEST a_version_without_vtables_keeps_the_other_values(void)
{
    ASSERT_SHELL(
        USE "profcodec merge --llvm=18 $EVERYTHING -o out 2>&1 | has 'no place'\n"
            "llvm-profdata-22 show --function=main --{ic-targets,memop-sizes,show-vtables} \\\n"
            "  out >shown\n"
            "has 'parse, +10 ' shown; has ' 8, +5 ' shown; has 'vtables: 0' shown");
    PASS();
}

/* More programs than there is room for layouts, each with a run of files. */
TEST layouts_make_way_for_those_of_later_programs(void)
{
    ASSERT_SHELL(USE
                 "mkdir programs\n"
                 "for i in {1..260}; do\n"
                 "  { record shared 1 $i; record own$i 1 3; } | profcodec merge - -o programs/$i\n"
                 "  printf 'programs/%%s\\n' $i{,,,,}\n"
                 "done >list\n"
                 "llvm-profdata-22 merge -j 1 -f list -o theirs\n"
                 "for threads in 1 3; do profcodec merge -j $threads -f list | cmp - theirs; done");
    PASS();
}

TEST non_ascii_names_and_paths_work(void)
{
    ASSERT_SHELL(USE "{ echo '# Counts of:'; record 'größe.c;計算' 1 5; } >'données.proftext'\n"
                     "same_bytes données.proftext\n"
                     "tail -n +2 données.proftext | profcodec merge - | cmp - theirs\n"
                     "same_output show --all-functions theirs");
    PASS();
}

TEST the_result_is_the_same_on_any_number_of_threads(void)
{
    ASSERT_SHELL(
        USE
        "ir_level\n"
        "profile other clang-22 -O0 -fprofile-generate $PROGRAM\n"
        "profcodec merge ir.raw -o ir.profdata\n"
        "profcodec merge ir.raw/7.profraw -o one.profdata\n"
        "for i in {1..40}; do printf \"$i,%%s\\n\" {ir,other}.raw {ir,one}.profdata; done >list\n"
        "profcodec merge -j 1 -f list -o one\n"
        "for threads in 2 3 16; do profcodec merge -j $threads -f list | cmp - one; done\n"
        "same_bytes $(for i in {1..40}; do echo {ir,other}.raw/* {ir,one}.profdata; done)");
    PASS();
}

TEST front_end_data_is_never_restamped_across_a_change_of_meaning(void)
{
    ASSERT_SHELL(USE
                 "record f 1 5 >f.proftext\n"
                 "llvm-profdata-16 merge f.proftext -o nine\n"
                 "llvm-profdata-22 merge f.proftext -o thirteen\n"
                 "profcodec merge nine f.proftext -o out\n"
                 "[ $(version_of out) = 12 ]\n"
                 "PROFCODEC_LLVM=13 profcodec merge nine -o out\n"
                 "[ $(version_of out) = 7 ]\n"
                 "refuses 'nine: .*version 9 .* version 13' profcodec merge --llvm=22 nine -o out\n"
                 "refuses 'nine .* and thirteen' profcodec merge nine thirteen -o out\n"
                 "same_bytes --text nine thirteen");
    PASS();
}

TEST counters_and_memprof_share_a_file(void)
{
    ASSERT_SHELL(
        USE "ir_level\n"
            "printf '%%s\\n' --- HeapProfileRecords: '  - GUID: 0x1' '    AllocSites:' \\\n"
            "  '      - Callstack:' \\\n"
            "  '        - { Function: 0x1, LineOffset: 2, Column: 3, IsInlineFrame: false }' \\\n"
            "  '        MemInfoBlock: { AllocCount: 7, TotalSize: 9 }' '    CallSites: []' >heap\n"
            "same_bytes heap ir.raw/7.profraw\n"
            "profcodec merge theirs ir.raw/33.profraw -o out\n"
            "llvm-profdata-22 show --memory out | has 'AllocCount: +7'\n"
            "llvm-profdata-22 merge --text ir.raw/{7,33}.profraw -o theirs.txt\n"
            "llvm-profdata-22 merge --text out | diff theirs.txt -");
    PASS();
}

/* The tool waits at a pipe while its other input changes. */
TEST an_input_that_vanishes_or_shrinks_is_an_error_that_names_it(void)
{
    ASSERT_SHELL(USE
                 "rm -f out\n"
                 "mkfifo pipe\n"
                 "record f 1 5 >gone\n"
                 "{ rm gone; record f 1 5; } >pipe &\n"
                 "refuses 'gone: No such file' profcodec merge -j 1 pipe gone -o out\n"
                 "record f 1 $(seq 200000) >shrinking\n"
                 "{ truncate -s 0 shrinking; echo f g; } >pipe &\n"
                 "refuses 'shrinking: the file shrank' profcodec merge -r pipe shrinking -o out\n"
                 "refuses 'Is a directory' profcodec show . -o out\n"
                 "[ ! -e out ]");
    PASS();
}

TEST a_long_merge_shows_progress_only_on_a_terminal(void)
{
    ASSERT_SHELL(USE "record f 1 5 >f.proftext\n"
                     "slow='profcodec merge -j 1 f.proftext <(sleep 1.2) f.proftext'\n"
                     "bash -c \"$slow -o quiet\" 2>log &\n"
                     "SHELL=bash script -qec \"$slow -o out\" /dev/null | has 'merging: 2 of 3'\n"
                     "wait $!\n"
                     "lacks merging log");
    PASS();
}

TEST what_is_missing_is_refused_by_name(void)
{
    ASSERT_SHELL(USE
                 "refuses 'order .*not supported' profcodec order $EVERYTHING\n"
                 "for flag in supplement-instr-with-sample=x debuginfod correlate=binary; do\n"
                 "  refuses \"${flag%%=*} is not supported\" profcodec merge --$flag $EVERYTHING\n"
                 "done");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(inputs_come_from_folders_lists_weights_and_response_files);
    RUN_TEST(linked_folders_are_followed_and_counted_once);
    RUN_TEST(a_folder_or_list_that_gives_no_input_is_named);
    RUN_TEST(all_that_text_can_say_converts_both_ways);
    RUN_TEST(text_as_people_save_it_reads_like_clean_text);
    RUN_TEST(a_name_that_text_would_misread_is_refused);
    RUN_TEST(functions_are_filtered_and_renamed);
    RUN_TEST(traces_keep_to_their_limits);
    RUN_TEST(the_output_may_be_an_input);
    RUN_TEST(an_output_that_is_skipped_as_an_input_stays);
    RUN_TEST(a_profile_with_no_functions_keeps_its_version);
    RUN_TEST(a_cut_input_adds_nothing_and_is_counted);
    RUN_TEST(unknown_versions_and_wild_counts_are_refused);
    RUN_TEST(counters_that_were_placed_differently_do_not_mix);
    RUN_TEST(a_mismatch_is_reported_once_with_both_sizes_and_files);
    RUN_TEST(sums_stop_at_their_limit_and_markers_survive_weights);
    RUN_TEST(long_names_may_each_have_two_records);
    RUN_TEST(weights_reach_every_value);
    RUN_TEST(a_site_is_cut_to_its_largest_values_only_at_the_end);
    RUN_TEST(text_with_too_many_values_at_a_site_keeps_the_largest);
    RUN_TEST(a_version_without_vtables_keeps_the_other_values);
    RUN_TEST(layouts_make_way_for_those_of_later_programs);
    RUN_TEST(non_ascii_names_and_paths_work);
    RUN_TEST(the_result_is_the_same_on_any_number_of_threads);
    RUN_TEST(front_end_data_is_never_restamped_across_a_change_of_meaning);
    RUN_TEST(counters_and_memprof_share_a_file);
    RUN_TEST(an_input_that_vanishes_or_shrinks_is_an_error_that_names_it);
    RUN_TEST(a_long_merge_shows_progress_only_on_a_terminal);
    RUN_TEST(what_is_missing_is_refused_by_name);
    GREATEST_MAIN_END();
}
