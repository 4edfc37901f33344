/* MemProf files against LLVM 22's, from the host and from other targets. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/memprof/tools.sh; "

TEST random_profiles_give_llvms_bytes_and_text(int seed)
{
    ASSERT_SHELL(TOOLS "seed=%d\n"
                       "random_yaml $seed $((seed ** 3 * 2)) $((seed %% 2)) >in.yaml\n"
                       "for flags in 2 3 4 '4 --memprof-full-schema'; do\n"
                       "  llvm-profdata-22 merge in.yaml --memprof-version=$flags -o theirs\n"
                       "  profcodec merge in.yaml --memprof-version=$flags -o ours\n"
                       "  cmp theirs ours\n"
                       "  llvm-profdata-22 show --memory theirs | diff - <(profcodec show theirs)\n"
                       "done",
                 seed);
    PASS();
}

TEST odd_profiles_give_llvms_bytes_and_text(const char *yaml)
{
    ASSERT_SHELL(TOOLS "cat >in.yaml <<'END'\n"
                       "%s\n"
                       "END\n"
                       "for version in 2 3 4; do\n"
                       "  llvm-profdata-22 merge in.yaml --memprof-version=$version -o theirs\n"
                       "  profcodec merge in.yaml --memprof-version=$version -o ours\n"
                       "  cmp theirs ours\n"
                       "  llvm-profdata-22 show --memory theirs | diff - <(profcodec show theirs)\n"
                       "done",
                 yaml);
    PASS();
}

TEST stacks_past_one_blake3_chunk_get_llvms_ids(void)
{
    ASSERT_SHELL(TOOLS "random_yaml 1 6 0 400 >deep.yaml\n"
                       "llvm-profdata-22 merge deep.yaml --memprof-version=2 -o theirs\n"
                       "profcodec merge deep.yaml --memprof-version=2 -o - | cmp theirs -");
    PASS();
}

TEST every_version_converts_to_every_other(void)
{
    ASSERT_SHELL(TOOLS "random_yaml 7 60 >in.yaml\n"
                       "llvm-profdata-22 merge in.yaml -o theirs\n"
                       "for from in 0 1 2 3 4; do\n"
                       "  profcodec merge theirs --memprof-version=$from -o first\n"
                       "  profcodec check first | has \"memprof version: $from\"\n"
                       "  for to in 0 1 2 3 4; do\n"
                       "    profcodec merge first --memprof-version=$to -o second\n"
                       "    profcodec merge second -o last\n"
                       "    diff <(content theirs) <(content last)\n"
                       "  done\n"
                       "done");
    PASS();
}

TEST every_target_writes_the_same_bytes(void)
{
    ASSERT_SHELL(
        TOOLS "program=$FIXTURES/memprof/write_all.c\n"
              "mkdir host m0 armeb\n"
              "cc -I$ROOT/include -I$ROOT/port -I$ROOT/tests $program \\\n"
              "  $FIXTURES/memprof/host_files.c $BUILD/libprofcodec.a -o host.elf\n"
              "(cd host; ../host.elf)\n"
              "for target in m0 armeb; do\n"
              "  $BUILD/$target/cc $program -o $target.elf\n"
              "  (cd $target; $BUILD/$target/run ../$target.elf)\n"
              "  diff -r host $target\n"
              "done\n"
              "for version in 2 3 4; do\n"
              "  llvm-profdata-22 merge $SMALL --memprof-version=$version -o theirs\n"
              "  cmp theirs m0/plain-$((version + 3))\n"
              "  llvm-profdata-22 show --memory m0/plain-$version >ours.yaml\n"
              "  llvm-profdata-22 show --memory theirs | diff - ours.yaml\n"
              "done\n"
              "profcodec merge $SMALL --memprof-random-hotness{,-seed=3} -o - | cmp - m0/random-7");
    PASS();
}

TEST yaml_reads_the_same_however_it_was_saved(void)
{
    ASSERT_SHELL(TOOLS "random_yaml 3 9 1 >clean.yaml\n"
                       "llvm-profdata-22 merge clean.yaml --memprof-version=4 -o theirs\n"
                       "{ printf '\\xef\\xbb\\xbf# a note\\n\\n'; sed 's/$/  \\r\\n/' clean.yaml | "
                       "head -c -4; } >saved.yaml\n"
                       "profcodec merge saved.yaml -o - | cmp theirs -\n"
                       "cp saved.yaml 'naïve 堆.yaml'\n"
                       "profcodec check 'naïve 堆.yaml' | has '^naïve 堆.yaml: ok'\n"
                       "iconv -t UTF-16 clean.yaml >wide.yaml\n"
                       "refuses 'wide.yaml.*UTF-16' profcodec merge wide.yaml -o never");
    PASS();
}

TEST bad_yaml_names_its_line_and_cause(void)
{
    ASSERT_SHELL(TOOLS "broken() { sed \"$2\" $SMALL >bad.yaml; refuses \"bad.yaml:$1\" profcodec "
                       "merge bad.yaml -o never; }\n"
                       "broken \"10: .*unknown key 'Count'\" '10s/AllocCount/Count/'\n"
                       "broken '10: .*below 2\\^32' '10s/2/4294967296/'\n"
                       "broken '3: .*starts with 0x' '3s/0x//'\n"
                       "broken \"7: .*'Column' is missing\" '7s/Column: 20, //'\n"
                       "broken '11: .*indented' '11s/^/ /'\n"
                       "broken '3: .*no-break space' '3s/0x/\\xc2\\xa00x/'\n"
                       "broken '3: .*unknown escape' '3s/0x.*/\"\\\\q\"/'\n"
                       "broken '1: .*CR alone' ':a; N; $!ba; s/\\n/\\r/g'\n"
                       "broken '1: .*CR alone' '1s/$/ # a note/; :a; N; $!ba; s/\\n/\\r/g'\n"
                       "[ ! -e never ]");
    PASS();
}

TEST names_stay_text(void)
{
    ASSERT_SHELL(
        TOOLS
        "cat >in.yaml <<'END'\n"
        "---\n"
        "DataAccessProfiles:\n"
        "  KnownColdSymbols: [ 'a: b', \"q\\\"\\n'\", 'true', '- #', '0x10', naïve, '{x}', 1e-3 ]\n"
        "END\n"
        "profcodec merge in.yaml -o ours\n"
        "profcodec show ours >shown.yaml\n"
        "llvm-profdata-22 merge shown.yaml --memprof-version=4 -o theirs\n"
        "diff <(content theirs) <(content ours)\n"
        "has 'known cold symbols: 8' shown.yaml");
    PASS();
}

/* LLVM's summary follows its threshold flags, and random hotness can tell copies of a context
 * apart. */
TEST check_holds_the_stored_summary_against_the_records(void)
{
    ASSERT_SHELL(
        TOOLS
        "v4() { llvm-profdata-22 merge --memprof-version=4 \"$@\"; }\n"
        "{ head -n 21 $SMALL; sed -n '3s/0x11/0x22/; 11s/4/5/; 3,21p' $SMALL; } >copies.yaml\n"
        "for seed in 1 2 3 4; do\n"
        "  v4 copies.yaml --memprof-random-hotness{,-seed=$seed} -o sound\n"
        "  profcodec check sound | lacks summary\n"
        "done\n"
        "v4 $SMALL -memprof-ave-lifetime-cold-threshold=1000 -o other\n"
        "profcodec check other | has 'summary: .*default thresholds'\n"
        "v4 $SMALL -o sound\n"
        "summary=$(($(od -An -tu8 -j40 -N8 sound) + 44))\n"
        "for field in 0 1 2 3 4 5; do\n"
        "  cp sound bad$field\n"
        "  printf '\\7' | dd of=bad$field bs=1 seek=$((summary + 8 * field)) conv=notrunc\n"
        "  refuses \"bad$field: offset $summary: MemProf: the summary\" profcodec check bad$field\n"
        "done\n"
        "refuses 'counts 7 contexts but the records hold 2' profcodec check bad0");
    PASS();
}

TEST the_deepest_stack_is_read_and_a_deeper_one_refused(void)
{
    ASSERT_SHELL(
        "deep() {\n"
        "  printf -- '---\\nHeapProfileRecords:\\n- GUID: f\\n  CallSites:\\n  - Frames:\\n'\n"
        "  seq -f '    - { Function: f, LineOffset: %%.0f, Column: 0, IsInlineFrame: true }' $1\n"
        "}\n"
        "deep 65536 >deeper.yaml\n"
        "refuses 'deeper.yaml:65541: .*deeper than 65535' profcodec check deeper.yaml\n"
        "deep 65535 | profcodec merge - --memprof-version=2 -o deepest\n"
        "[ $(llvm-profdata-22 show --memory deepest | grep -c LineOffset) = 65535 ]\n"
        "echo 'int main(void) { return 0; }' | cc -g -xc - -o app\n"
        "refuses 'deepest: .*too deep to match' profcodec match deepest --binary-file app");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (int seed = 1; seed <= 6; seed++)
        RUN_TEST1(random_profiles_give_llvms_bytes_and_text, seed);
    RUN_TEST1(odd_profiles_give_llvms_bytes_and_text, "---\nHeapProfileRecords:\n  - GUID: main");
    RUN_TEST1(odd_profiles_give_llvms_bytes_and_text,
              "---\nHeapProfileRecords:\n"
              "- { GUID: 0x0, CallSites: [ { Frames: [] } ],\n"
              "    AllocSites: [ { Callstack: [], MemInfoBlock: { AllocCount: 1 } } ] }");
    RUN_TEST(stacks_past_one_blake3_chunk_get_llvms_ids);
    RUN_TEST(every_version_converts_to_every_other);
    RUN_TEST(every_target_writes_the_same_bytes);
    RUN_TEST(yaml_reads_the_same_however_it_was_saved);
    RUN_TEST(bad_yaml_names_its_line_and_cause);
    RUN_TEST(names_stay_text);
    RUN_TEST(check_holds_the_stored_summary_against_the_records);
    RUN_TEST(the_deepest_stack_is_read_and_a_deeper_one_refused);
    RUN_TEST1(odd_profiles_give_llvms_bytes_and_text,
              "---\nHeapProfileRecords:\n- GUID: f\n  AllocSites:\n"
              "  - MemInfoBlock: { AllocCount: 1 }\n"
              "    Callstack: [ { Function: 0xffffffffffffffff, LineOffset: 4294967295,\n"
              "                   Column: 4294967295, IsInlineFrame: false } ]\n"
              "  - MemInfoBlock: { AllocCount: 1 }\n"
              "    Callstack: [ { Function: 0xffffffffffffffff, LineOffset: 4294967295,\n"
              "                   Column: 4294967295, IsInlineFrame: true } ]");
    RUN_TEST1(odd_profiles_give_llvms_bytes_and_text,
              "---\nHeapProfileRecords:\n"
              "- { GUID: f, CallSites: [ { Frames: [], CalleeGuids: [ a, b, c, d, e, f, g ] } ] }");
    GREATEST_MAIN_END();
}
