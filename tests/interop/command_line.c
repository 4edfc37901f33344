/* What all commands share: flags, inputs and outputs. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/memprof/tools.sh; "

TEST flags_are_spelled_as_llvm_allows(void)
{
    ASSERT_SHELL(TOOLS "llvm-profdata-22 merge $SMALL --memprof-version=2 -o theirs\n"
                       "profcodec merge $SMALL -memprof-version 2 --output=a\n"
                       "profcodec merge --memprof-version=2 -o=b -- $SMALL\n"
                       "profcodec merge - --memprof-version 2 -o - <$SMALL >c\n"
                       "cat $SMALL | profcodec merge - -memprof-version=2 -output d\n"
                       "for file in a b c d; do cmp theirs $file; done");
    PASS();
}

TEST mistakes_in_flags_are_named(void)
{
    ASSERT_SHELL(
        TOOLS
        "refuses 'memprof-versoin' profcodec merge $SMALL --memprof-versoin=2 -o never\n"
        "refuses \"memprof-version.*'5'\" profcodec merge $SMALL --memprof-version=5 -o never\n"
        "refuses 'llvm takes a release from 8 to 23' profcodec merge $SMALL --llvm=7 -o never\n"
        "refuses 'no input' profcodec merge -o never\n"
        "refuses 'order command is not supported' profcodec order\n"
        "refuses 'missing.yaml: No such file' profcodec merge missing.yaml -o never\n"
        "[ ! -e never ]");
    PASS();
}

TEST help_has_examples_and_version_has_a_number(void)
{
    ASSERT_SHELL(TOOLS "profcodec --version | has '^profcodec [0-9]+\\.[0-9]+\\.[0-9]+$'\n"
                       "profcodec merge -version | has '^profcodec [0-9]'\n"
                       "for command in merge show overlap check report match gen; do\n"
                       "  profcodec --help | has \"^  $command \"\n"
                       "  profcodec $command --help | has \"^  profcodec $command \"\n"
                       "done");
    PASS();
}

TEST a_failure_leaves_the_old_output_and_nothing_else(void)
{
    ASSERT_SHELL(TOOLS "mkdir out; echo old >out/file\n"
                       "head -c 100 $SMALL >cut.yaml\n"
                       "refuses 'cut.yaml:' profcodec merge cut.yaml -o out/file\n"
                       "random_yaml 1 300 >big.yaml\n"
                       "refuses 'out/file: File too large' bash -c 'ulimit -f 4; exec profcodec "
                       "merge big.yaml -o out/file'\n"
                       "refuses 'memory' bash -c 'ulimit -v 5000; exec profcodec merge "
                       "big.yaml{,,,} -o out/file'\n"
                       "[ \"$(ls -A out) $(cat out/file)\" = 'file old' ]");
    PASS();
}

TEST devices_pipes_and_links_stay_what_they_are(void)
{
    ASSERT_SHELL(TOOLS
                 "llvm-profdata-22 merge $SMALL --memprof-version=4 -o theirs\n"
                 "refuses '/dev/full: No space' profcodec merge $SMALL -o /dev/full\n"
                 "mkfifo pipe; cat pipe >piped &\n"
                 "profcodec merge $SMALL -o pipe; wait\n"
                 "echo old >target; chmod 640 target; ln -s target link\n"
                 "profcodec merge $SMALL -o link\n"
                 "[ -c /dev/full ]; [ -p pipe ]; [ -L link ]; [ $(stat -c %%a target) = 640 ]\n"
                 "cmp theirs piped; cmp theirs target");
    PASS();
}

TEST a_link_to_nothing_gets_its_file(void)
{
    ASSERT_SHELL(TOOLS "mkdir links; ln -s made links/ahead; ln -s loop loop\n"
                       "profcodec merge $SMALL -o links/ahead\n"
                       "[ -L links/ahead ]; cmp theirs links/made\n"
                       "refuses 'loop: Too many levels' profcodec merge $SMALL -o loop");
    PASS();
}

TEST only_a_merged_profile_replaces_its_input(void)
{
    ASSERT_SHELL(
        TOOLS "cp theirs kept; ln -s kept alias; echo kept >list\n"
              "refuses 'would replace the input kept' profcodec show kept -o alias\n"
              "printf 'f\\n1\\n1\\n5\\n' >counts\n"
              "refuses 'would replace the input counts' profcodec overlap counts{,} -o ./counts\n"
              "refuses 'would replace the input kept' profcodec report kept --format=svg -o kept\n"
              "refuses 'would replace the input list' profcodec merge -f list -o list\n"
              "cmp theirs kept\n"
              "profcodec merge kept $SMALL -o kept\n"
              "[ \"$(value_of AllocCount kept)\" = '4 6' ]");
    PASS();
}

TEST a_command_with_nothing_to_give_says_so(void)
{
    ASSERT_SHELL(TOOLS ": >nothing; printf 'main:5:0\\n 1: 5\\n' >cold\n"
                       "refuses 'nothing: empty' profcodec show --sample nothing\n"
                       "refuses 'theirs: heap profiles' profcodec overlap theirs theirs\n"
                       "profcodec merge cold --sample-trim-cold-context -o trimmed \\\n"
                       "  --profile-summary-cold-count=9 2>&1 | has 'no function is left'");
    PASS();
}

TEST earlier_outputs_in_a_directory_are_not_counted_by_accident(void)
{
    ASSERT_SHELL(
        TOOLS "mkdir runs; cp $SMALL runs; cp theirs runs/.profcodec-Killed\n"
              "profcodec merge runs -o runs/sum\n"
              "refuses 'runs/sum: the output is already in' profcodec merge runs/ -o ./runs/sum\n"
              "cmp theirs runs/sum\n"
              "profcodec merge runs runs/sum -o runs/sum\n"
              "[ \"$(value_of AllocCount runs/sum)\" = '4 6' ]");
    PASS();
}

TEST a_closed_pipe_ends_the_tool_quietly(void)
{
    ASSERT_SHELL(TOOLS "status=0\n"
                       "profcodec show big.yaml 2>messages | head -n 1 >/dev/null || status=$?\n"
                       "[ $status = 141 ]; [ ! -s messages ]");
    PASS();
}

TEST a_directory_loop_is_walked_once(void)
{
    ASSERT_SHELL(TOOLS "mkdir -p 'ré p/sub'; cp $SMALL 'ré p/sub/ü.yaml'; ln -s .. 'ré p/sub/up'\n"
                       "profcodec merge 'ré p' -o - | cmp theirs -");
    PASS();
}

TEST check_gives_counts_or_the_first_fault(void)
{
    ASSERT_SHELL(TOOLS "profcodec check theirs >report\n"
                       "has 'theirs: ok, indexed profile' report\n"
                       "has 'allocation sites: 2' report\n"
                       "has 'read by LLVM: 22 to 23' report\n"
                       "head -c 700 theirs >cut\n"
                       "refuses 'cut: .*offset [0-9]+.*truncated' profcodec check theirs cut\n"
                       "if profcodec check --json theirs cut >report; then false; fi\n"
                       "has '\"ok\": false.*\"section\": \"header\", \"offset\": [0-9]+' report\n"
                       "has '\"file\": \"theirs\", \"ok\": true.*\"memprof_version\": 4' report");
    PASS();
}

/* A debugger holds the tool after its first write. */
TEST a_signal_in_mid_write_leaves_the_old_output(void)
{
    ASSERT_SHELL(
        TOOLS
        "mkdir stopped; echo old >stopped/file\n"
        "stop_with() { gdb-multiarch -batch -ex 'catch syscall write' -ex run -ex continue \\\n"
        "  -ex delete -ex \"handle $1 nostop\" -ex \"signal $1\" \\\n"
        "  --args profcodec merge big.yaml -o stopped/file </dev/null 2>&1 |\n"
        "  has \"terminated with signal $1\"; }\n"
        "stop_with SIGTERM\n"
        "[ \"$(ls -A stopped) $(cat stopped/file)\" = 'file old' ]\n"
        "stop_with SIGKILL\n"
        "[ -s stopped/.profcodec-* ]; [ $(cat stopped/file) = old ]");
    PASS();
}

TEST an_unreadable_input_is_named(void)
{
    ASSERT_SHELL(
        TOOLS "cp $SMALL secret; mkdir closed; chmod 0 secret closed\n"
              "[ $UID != 0 ] || user='setpriv --bounding-set=-dac_override,-dac_read_search'\n"
              "refuses 'secret: Permission denied' $user profcodec merge $SMALL secret -o never\n"
              "refuses 'closed: Permission denied' $user profcodec merge $SMALL closed -o never\n"
              "chmod 700 closed; [ ! -e never ]");
    PASS();
}

TEST files_of_words_read_as_people_save_them(const char *flag)
{
    ASSERT_SHELL(
        TOOLS
        "flag='%s'; printf 'f\\n1\\n1\\n5\\n' >é.txt; cp é.txt ü.txt\n"
        "case $flag in -r*) lines='f g\\nh i' input=é.txt ;; *) lines='é.txt\\nü.txt' ;; esac\n"
        "run() { profcodec merge --text $input ${flag}words; }\n"
        "printf \"$lines\" >clean; cp clean words; run >wanted; has '^(g|10)$' wanted\n"
        "sed '1s/^/\\xef\\xbb\\xbf\\r\\n/; s/$/ \\r/' clean >words; run | cmp wanted -\n"
        "iconv -t UTF-16 -f UTF-8 clean >words; refuses 'words: this is UTF-16' run\n"
        "tr '\\n' '\\r' <clean >words; refuses 'words: lines end in CR alone' run",
        flag);
    PASS();
}

TEST a_long_response_file_that_names_itself_is_refused(void)
{
    ASSERT_SHELL("{ echo @itself; seq 200000; } >itself\n"
                 "refuses '@itself: .* does one name itself' \\\n"
                 "  bash -c 'ulimit -v 1000000; exec profcodec merge @itself'");
    PASS();
}

/* The tool waits at the pipe while the file that it has mapped loses its last word. */
TEST an_input_that_shrinks_within_its_last_page_is_an_error(const char *command)
{
    ASSERT_SHELL("{ printf 'f\\n1\\n200000\\n'; seq 200000; } | profcodec merge - -o shrinking\n"
                 "[ $(($(stat -c %%s shrinking) %% 4096)) -gt 32 ]\n"
                 "[ -p waiting ] || mkfifo waiting\n"
                 "{ truncate -s -8 shrinking; printf '%s'; } >waiting &\n"
                 "refuses 'shrinking: the file shrank' profcodec %s -o never; [ ! -e never ]",
                 command[0] == 'm' ? "f g" : "f\\n1\\n1\\n5", command);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(flags_are_spelled_as_llvm_allows);
    RUN_TEST(mistakes_in_flags_are_named);
    RUN_TEST(help_has_examples_and_version_has_a_number);
    RUN_TEST(a_failure_leaves_the_old_output_and_nothing_else);
    RUN_TEST(devices_pipes_and_links_stay_what_they_are);
    RUN_TEST(a_link_to_nothing_gets_its_file);
    RUN_TEST(only_a_merged_profile_replaces_its_input);
    RUN_TEST(a_command_with_nothing_to_give_says_so);
    RUN_TEST(earlier_outputs_in_a_directory_are_not_counted_by_accident);
    RUN_TEST(a_closed_pipe_ends_the_tool_quietly);
    RUN_TEST(a_directory_loop_is_walked_once);
    RUN_TEST(check_gives_counts_or_the_first_fault);
    RUN_TEST(a_signal_in_mid_write_leaves_the_old_output);
    RUN_TEST(an_unreadable_input_is_named);
    RUN_TEST1(files_of_words_read_as_people_save_them, "-f ");
    RUN_TEST1(files_of_words_read_as_people_save_them, "-r ");
    RUN_TEST1(files_of_words_read_as_people_save_them, "@");
    RUN_TEST(a_long_response_file_that_names_itself_is_refused);
    RUN_TEST1(an_input_that_shrinks_within_its_last_page_is_an_error, "merge -r waiting shrinking");
    RUN_TEST1(an_input_that_shrinks_within_its_last_page_is_an_error, "overlap shrinking waiting");
    GREATEST_MAIN_END();
}
