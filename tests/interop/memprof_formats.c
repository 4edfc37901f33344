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
                       "broken '1: .*CR alone' ':a; N; $!ba; s/\\n/\\r/g'\n"
                       "[ ! -e never ]");
    PASS();
}

TEST names_stay_text(void)
{
    ASSERT_SHELL(
        TOOLS "cat >in.yaml <<'END'\n"
              "---\n"
              "DataAccessProfiles:\n"
              "  KnownColdSymbols: [ 'a: b', \"q\\\"\\n'\", 'true', '- #', '0x10', naïve, '{x}' ]\n"
              "END\n"
              "profcodec merge in.yaml -o ours\n"
              "profcodec show ours >shown.yaml\n"
              "llvm-profdata-22 merge shown.yaml --memprof-version=4 -o theirs\n"
              "diff <(content theirs) <(content ours)\n"
              "has 'known cold symbols: 7' shown.yaml");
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
