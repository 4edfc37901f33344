/* Where we part from llvm-profdata on sample profiles, and what we refuse. */
#include "support/shell.h"

#define FILES                                                                             \
    "plain=$FIXTURES/sample/program.txt contexts=$FIXTURES/sample/program-contexts.txt\n" \
    "as_llvm_reads() { llvm-profdata-22 merge --sample --text \"$@\"; }\n"

TEST mixed_kinds_are_refused_with_both_names(void)
{
    ASSERT_SHELL(FILES "printf 'f:3:1\\n !CFGChecksum: 1\\n' >probes\n"
                       "refuses 'cannot merge CS profile with non-CS profile: .*contexts.txt is CS "
                       "and .*program.txt is not' profcodec merge $plain $contexts -o out\n"
                       "refuses 'cannot compare CS profile with non-CS profile: .*contexts.txt is' "
                       "profcodec overlap $contexts $plain\n"
                       "refuses 'cannot merge probe-based profile with non-probe-based profile: "
                       "probes is' profcodec merge probes $contexts -o out\n"
                       "refuses 'cannot compare probe-based' profcodec overlap $plain probes\n"
                       "[ ! -e out ]");
    PASS();
}

TEST what_llvm_could_not_read_back_is_not_written(void)
{
    ASSERT_SHELL(
        FILES "refuses 'contexts in a split layout' "
              "profcodec merge $contexts --split-layout -o out\n"
              "refuses 'cannot hold calling contexts' profcodec merge $contexts --binary -o out\n"
              "profcodec merge $plain --use-md5 -o hashed\n"
              "refuses 'inlinees have MD5 names' profcodec merge hashed --text -o out\n"
              "refuses 'cannot hold MD5 names' profcodec merge hashed --binary -o out\n"
              "echo 'choose 9lives' >renaming\n"
              "refuses \"cannot hold the name '9lives'\" "
              "profcodec merge $plain -r renaming --text -o out\n"
              "refuses 'at least 1' "
              "profcodec merge $contexts --sample-frame-depth-for-cold-context=0 -o out\n"
              "refuses 'over --output-size-limit' "
              "profcodec merge $plain --output-size-limit=10 -o out\n"
              "[ ! -e out ]");
    PASS();
}

TEST attributes_vtables_and_the_partial_flag_survive(void)
{
    ASSERT_SHELL(
        FILES "printf 'f:3:1\\n 1: 3\\n 1: vtables A:2 \\n !CFGChecksum: 5\\n"
              " !Attributes: 1\\n' >full\n"
              "profcodec merge full --gen-partial-profile -o once\n"
              "profcodec merge once -o twice\n"
              "as_llvm_reads twice | diff - full\n"
              "llvm-profdata-22 show --sample --show-sec-info-only twice | has partial\n"
              "refuses 'LLVM 19 cannot read vtable counts' profcodec merge full --llvm=19 -o out\n"
              "profcodec merge full --llvm=19 --extbinary-write-vtable-type-prof=false -o out\n"
              "llvm-profdata-19 merge --sample --text out | diff - <(grep -v vtables full)\n"
              "printf 'f:3:1\\n 1: 3\\n 1: vtables A:2 \\n !Attributes: 1\\n"
              " !CFGChecksum: 5\\n' | profcodec merge --text - | diff - full");
    PASS();
}

TEST each_vtable_and_target_counts_once(void)
{
    ASSERT_SHELL(
        "printf 'f:9:1\\n 1: 3 g:3\\n 1: vtables A:2 \\n 7: vtables B:1 \\n 1: g:6\\n' >in\n"
        "profcodec merge --text in | diff - in\n"
        "printf 'f:9:1\\n 1: 3 g:1 g:2\\n' | profcodec merge --text - | has '^ 1: 3 g:3$'");
    PASS();
}

TEST renaming_keeps_contexts_and_checksums(void)
{
    ASSERT_SHELL("printf '[f:1 @ g]:3:1\\n 1: 3 f:3\\n !CFGChecksum: 5\\n' >in\n"
                 "echo 'f ns::h' >renaming\n"
                 "profcodec merge in -r renaming -o out\n"
                 "profcodec merge out --text >text\n"
                 "profcodec merge text --text | diff - <(sed 's/f:/ns::h:/' in)");
    PASS();
}

TEST show_finds_a_context_and_detects_the_kind(void)
{
    ASSERT_SHELL(FILES
                 "profcodec merge $contexts -o packed\n"
                 "for key in 'run:3 @ choose' '[run:3 @ choose]'; do\n"
                 "  profcodec show packed --function=\"$key\" >out\n"
                 "  has '^Function: run:3 @ choose: 100000, 50000, 3 sampled' out\n"
                 "  lacks 'main' out\n"
                 "done\n"
                 "profcodec show packed --function=choose 2>&1 | has \"no context 'choose'\"\n"
                 "profcodec show packed --show-prof-sym-list | has 'Dump profile symbol list'\n"
                 "profcodec show packed --topn=1 | tail -n 1 | has '^ 200000 .* run$'");
    PASS();
}

TEST names_stay_text(void)
{
    ASSERT_SHELL("printf 'a\"\\033b:3:1\\n 1: 3\\n' >in\n"
                 "profcodec show --json in | grep -qF '\"a\\\"\\u001bb\"'\n"
                 "profcodec show --hot-func-list in | lacks $'\\033'\n"
                 "profcodec overlap --value-cutoff=0 in in | grep -qF 'a\"\\x1bb'\n"
                 "printf 'größe:3:1\\n 1: 3 関数:3\\n' >größe\n"
                 "profcodec merge größe -o 関数\n"
                 "profcodec merge 関数 --text | diff - größe\n"
                 "profcodec show 関数 --function=größe | has 'calls: 関数:3'");
    PASS();
}

TEST bad_inputs_are_placed_and_can_be_skipped(void)
{
    ASSERT_SHELL(FILES
                 "printf 'f:3:1\\n 1: 3\\n 2: x\\n' >bad\n"
                 "refuses \"bad:3: expected a count or 'inlinee:total'\" profcodec show bad\n"
                 "refuses 'bad:3' profcodec overlap $plain bad\n"
                 "refuses 'no profile can be merged' profcodec merge bad $plain -o out\n"
                 "profcodec merge bad $plain bad --failure-mode=all -o out\n"
                 "as_llvm_reads out | diff - <(as_llvm_reads $plain)\n"
                 "head -c 400 out >cut\n"
                 "refuses 'cut: offset [0-9]+: .*truncated' profcodec check cut\n"
                 "tr '\\n' '\\r' <$plain >mac\n"
                 "refuses 'mac:1: lines end in CR alone' profcodec show mac\n"
                 "printf 'f:3:1\\n\\t1: 3\\n' >tabs\n"
                 "refuses 'tabs:2: a tab comes before' profcodec show tabs\n"
                 "iconv -t UTF-16 $plain >wide\n"
                 "refuses 'UTF-16' profcodec show --sample wide\n"
                 "printf 'adcg*704....' >gcc\n"
                 "refuses 'GCC sample profile format is not' profcodec show --sample gcc\n"
                 "{ printf '\\202'; tail -c +2 out; } >compact\n"
                 "refuses 'compact binary sample profile format is not' profcodec show compact");
    PASS();
}

TEST joined_or_hollow_files_are_refused(void)
{
    ASSERT_SHELL(
        FILES
        "profcodec merge $plain -o one\n"
        "cat one one >two\n"
        "refuses \"two: offset $(wc -c <one): .*follow the last section\" profcodec merge "
        "two -o none\n"
        "{ head -c 146 one; printf '\\041'; tail -c +148 one; } >hollow\n"
        "refuses \"hollow: .*no section holds the summary's\" profcodec merge hollow -o none\n"
        "printf 'f:3:1\\n 1: 3\\n !CFGChecksum: %%s\\n' 5 5 >same\n"
        "profcodec merge --text same | has '^f:6:2$'\n"
        "printf 'f:3:1\\n 1: 3\\n !CFGChecksum: %%s\\n' 5 6 >differ\n"
        "refuses 'differ:6: .*checksum other than' profcodec merge differ -o none\n"
        "[ ! -e none ]");
    PASS();
}

TEST sums_past_64_bits_are_told(void)
{
    ASSERT_SHELL(
        "printf '%%s:%%s:1\\n 1: %%s\\n' f 13835058055282163712{,} g 4611686018427387904{,} >vast\n"
        "profcodec show --hot-func-list --detailed-summary vast >out 2>warnings\n"
        "has '^Total count: 18446744073709551615$' out\n"
        "has '^ 13835058055282163712 .75.00%%' out\n"
        "has 'Counter overflow' warnings\n"
        "refuses 'vast with vast: their counts add up to over 64 bits' "
        "profcodec overlap vast vast");
    PASS();
}

TEST too_deep_a_nesting_is_refused(void)
{
    ASSERT_SHELL("{ printf '['; printf 'f:1 @ %%.0s' $(seq 4096); echo 'f]:1:1'; } >deep\n"
                 "refuses 'deep:1: .*nested more than 4096 deep' profcodec show deep");
    PASS();
}

TEST threads_change_nothing(void)
{
    ASSERT_SHELL(". $FIXTURES/sample/agree.sh; make_pair 5 frames=4 attributes=1\n"
                 "inputs='b.txt a.txt a.txt --weighted-input=3,b.txt b.txt a.txt'\n"
                 "profcodec merge -j 1 $inputs -o one\n"
                 "profcodec merge -j 4 $inputs -o four\n"
                 "cmp one four");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(mixed_kinds_are_refused_with_both_names);
    RUN_TEST(what_llvm_could_not_read_back_is_not_written);
    RUN_TEST(attributes_vtables_and_the_partial_flag_survive);
    RUN_TEST(each_vtable_and_target_counts_once);
    RUN_TEST(renaming_keeps_contexts_and_checksums);
    RUN_TEST(show_finds_a_context_and_detects_the_kind);
    RUN_TEST(names_stay_text);
    RUN_TEST(bad_inputs_are_placed_and_can_be_skipped);
    RUN_TEST(joined_or_hollow_files_are_refused);
    RUN_TEST(sums_past_64_bits_are_told);
    RUN_TEST(too_deep_a_nesting_is_refused);
    RUN_TEST(threads_change_nothing);
    GREATEST_MAIN_END();
}
