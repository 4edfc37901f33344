/* Merging MemProf profiles, and random hotness. LLVM 22 reads the results. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/memprof/tools.sh; "

TEST equal_contexts_combine_with_their_weights(void)
{
    ASSERT_SHELL(TOOLS "llvm-profdata-22 merge $SMALL --memprof-version=4 -o indexed\n"
                       "profcodec merge --weighted-input=10,indexed $SMALL -o sum\n"
                       "[ \"$(value_of AllocCount sum)\" = '22 33' ]\n"
                       "[ \"$(value_of TotalSize sum)\" = '47244641356 528' ]\n"
                       "[ $(llvm-profdata-22 show --memory sum | grep -c 'Frames:') = 1 ]");
    PASS();
}

TEST totals_saturate_and_extremes_are_kept(void)
{
    ASSERT_SHELL(TOOLS "with() { sed \"10s/2/$1\\n          MinSize: $2\\n          MaxSize: $3/; "
                       "12s/600000/$4/\" $SMALL; }\n"
                       "with 2 8 9 18446744073709551615 >a.yaml\n"
                       "with 5 4 6 1 >b.yaml\n"
                       "profcodec merge a.yaml b.yaml -o sum\n"
                       "[ \"$(value_of AllocCount sum)\" = '7 6' ]\n"
                       "[ \"$(value_of TotalLifetime sum)\" = '18446744073709551615 14' ]\n"
                       "[ \"$(value_of MinSize sum) $(value_of MaxSize sum)\" = '4 0 9 0' ]");
    PASS();
}

/* Blocks that live 150 s are not cold. With thrice the lifetime for one count they would be. */
TEST a_count_past_32_bits_keeps_its_means(void)
{
    ASSERT_SHELL(TOOLS "sed '10s/2/4294967295/; 12s/600000/644245094250000/' $SMALL >a.yaml\n"
                       "profcodec merge a.yaml a.yaml a.yaml -o sum 2>messages\n"
                       "has 'AllocCount stops at 2\\^32 - 1 in 1 allocation' messages\n"
                       "[ \"$(value_of AllocCount sum)\" = '4294967295 9' ]\n"
                       "[ \"$(value_of TotalLifetime sum)\" = '644245094250000 21' ]\n"
                       "[ \"$(value_of TotalSize sum)\" = '12884902188 144' ]\n"
                       "llvm-profdata-22 show --memory sum | has 'cold contexts: 0'\n"
                       "profcodec merge a.yaml a.yaml a.yaml $SMALL -o forward\n"
                       "profcodec merge $SMALL --weighted-input=3,a.yaml -o - | cmp - forward");
    PASS();
}

TEST zeros_that_fill_a_schema_are_no_minima(void)
{
    ASSERT_SHELL(TOOLS "llvm-profdata-22 merge $SMALL --memprof-full-schema -o padded\n"
                       "sed '18s/3/3\\n          MinSize: 8\\n          MaxSize: 32\\n          "
                       "MinLifetime: 2/' $SMALL >measured.yaml\n"
                       "for inputs in 'padded measured.yaml' 'measured.yaml padded'; do\n"
                       "  profcodec merge $inputs -o sum\n"
                       "  [ \"$(value_of MinSize sum) $(value_of MinLifetime sum)\" = '0 8 0 2' ]\n"
                       "done");
    PASS();
}

TEST a_bucket_that_overflows_is_named(void)
{
    ASSERT_SHELL(
        "{ echo HeapProfileRecords:; seq -f '- GUID: 0x%%.0f00000000' 65536; } >crowd.yaml\n"
        "refuses 'never: not written: more than 65535 hashes' profcodec merge crowd.yaml -o never\n"
        "echo 'int main(void) { return 0; }' | cc -g -xc - -o app\n"
        "refuses 'crowd.yaml: more than 65535 GUIDs' profcodec match crowd.yaml --binary-file app\n"
        "sed '$d' crowd.yaml | profcodec merge - -o full\n"
        "profcodec check full | has 'memprof records: 65535$' ");
    PASS();
}

TEST a_huge_name_may_be_used_once_and_a_path_often(void)
{
    ASSERT_SHELL("data() {\n"
                 "  echo '---'; echo 'DataAccessProfiles:'; echo '  SampledRecords:'\n"
                 "  printf '  - Symbol: s%%0100000d\\n    AccessCount: 1\\n    Locations:\\n' 0\n"
                 "  for line in $(seq 20); do printf \"    - { FileName: f%%0$1d, Line: $line "
                 "}\\n\" 0; done\n"
                 "}\n"
                 "data 4095 >paths.yaml; data 100000 >huge.yaml\n"
                 "for name in paths huge; do llvm-profdata-22 merge $name.yaml --memprof-version=4 "
                 "-o $name; done\n"
                 "[ $(profcodec show paths | grep -c FileName) = 20 ]\n"
                 "refuses 'huge: .*names of more than 4096 bytes' profcodec check huge");
    PASS();
}

TEST call_sites_and_callees_are_united(void)
{
    ASSERT_SHELL(
        TOOLS "sed 's/0x2200000000000022, 0x11/0x5, 0x11/' $SMALL >a.yaml\n"
              "sed '25s/LineOffset: 3/LineOffset: 4/' $SMALL >b.yaml\n"
              "profcodec merge $SMALL a.yaml b.yaml -o sum\n"
              "content sum | has '0x2200000000000022, 0x1100000000000011, 0x5 .*LineOffset: 4' ");
    PASS();
}

TEST a_version_that_drops_something_says_what(void)
{
    ASSERT_SHELL(TOOLS "random_yaml 1 20 1 >in.yaml\n"
                       "profcodec merge in.yaml -o out 2>messages\n"
                       "profcodec check out | has 'memprof version: 4'\n"
                       "[ ! -s messages ]\n"
                       "profcodec merge out --memprof-version=3 -o out 2>messages\n"
                       "has 'dropped [0-9]+ callee GUIDs' messages\n"
                       "has 'dropped the data-access profile' messages\n"
                       "sed '10s/$/\\n          MinSize: 8/' $SMALL | profcodec merge - "
                       "--memprof-version=4 -o out 2>&1 |\n"
                       "  has 'only --memprof-full-schema keeps: MinSize$' ");
    PASS();
}

TEST counters_and_heap_share_a_file(void)
{
    ASSERT_SHELL(
        TOOLS "printf ':ir\\nmain\\n1\\n1\\n5\\n' >counts.proftext\n"
              "llvm-profdata-22 merge -j 1 counts.proftext $SMALL --memprof-version=4 -o theirs\n"
              "profcodec merge counts.proftext $SMALL -o - | cmp theirs -\n"
              "profcodec merge theirs theirs -o twice\n"
              "[ \"$(value_of AllocCount twice)\" = '4 6' ]\n"
              "llvm-profdata-22 show twice | has 'Maximum function count: 10$'\n"
              "refuses 'add --llvm=19' profcodec merge theirs --memprof-version=1 -o never");
    PASS();
}

TEST hotness_is_half_and_half_and_follows_the_seed_alone(void)
{
    ASSERT_SHELL(TOOLS
                 "random_yaml 1 1000 >a.yaml\n"
                 "random_yaml 2 20 >b.yaml\n"
                 "shuffle() { profcodec merge -memprof-random-hotness -memprof-random-hotness-seed "
                 "\"$@\"; }\n"
                 "shuffle 9 a.yaml -o nine 2>&1 | has '^random hotness seed = 9$'\n"
                 "cold=$(value_of TotalLifetime nine | grep -o 18446744073709551615 | wc -l)\n"
                 "((cold > 440 && cold < 560))\n"
                 "llvm-profdata-22 show --memory nine | has \"cold contexts: $cold$\"\n"
                 "[ $(value_of TotalLifetimeAccessDensity nine | grep -ow 0 | wc -l) = $cold ]\n"
                 "shuffle 8 a.yaml -o eight\n"
                 "[ \"$(value_of TotalLifetime eight)\" != \"$(value_of TotalLifetime nine)\" ]\n"
                 "sites() { content $1 | sed 's/~ *- Callstack/\\n/g; s/~ *CallSites/\\n/' | grep "
                 "Lifetime | sort; }\n"
                 "shuffle 9 a.yaml b.yaml -o forward\n"
                 "shuffle 9 b.yaml a.yaml -o backward\n"
                 "diff <(sites forward) <(sites backward)");
    PASS();
}

TEST copies_of_a_context_agree_and_a_fresh_seed_can_be_given_again(void)
{
    ASSERT_SHELL(TOOLS
                 "{ head -n 21 $SMALL; sed -n '3s/0x11/0x22/; 3,21p' $SMALL; } >copies.yaml\n"
                 "for run in 1 2 3 4 5 6; do\n"
                 "  seed=$(profcodec merge --memprof-random-hotness copies.yaml -o fresh 2>&1)\n"
                 "  set -- $(value_of TotalLifetime fresh)\n"
                 "  [ $# = 4 ]; [ \"$1 $2\" = \"$3 $4\" ]\n"
                 "  profcodec merge --memprof-random-hotness{,-seed=${seed##* }} copies.yaml -o - "
                 "| cmp - fresh\n"
                 "  echo $seed\n"
                 "done | sort -u | wc -l | has '^6$' ");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(equal_contexts_combine_with_their_weights);
    RUN_TEST(totals_saturate_and_extremes_are_kept);
    RUN_TEST(a_count_past_32_bits_keeps_its_means);
    RUN_TEST(zeros_that_fill_a_schema_are_no_minima);
    RUN_TEST(a_bucket_that_overflows_is_named);
    RUN_TEST(a_huge_name_may_be_used_once_and_a_path_often);
    RUN_TEST(call_sites_and_callees_are_united);
    RUN_TEST(a_version_that_drops_something_says_what);
    RUN_TEST(counters_and_heap_share_a_file);
    RUN_TEST(hotness_is_half_and_half_and_follows_the_seed_alone);
    RUN_TEST(copies_of_a_context_agree_and_a_fresh_seed_can_be_given_again);
    GREATEST_MAIN_END();
}
