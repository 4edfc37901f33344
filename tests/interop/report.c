/* `report` on each kind of profile. Expected figures come from the fixtures' sources. */
#include "support/shell.h"

#define SAME " | diff - <(cat <<'END'\n"
#define END "END\n)\n"
#define LINE_OF "line_of() { grep -n \"$1\" \"$2\" | cut -d: -f1; }\n"
/* One allocation context as YAML: its record, bytes and lifetime, and its frames from the leaf. */
#define HEAP_YAML                                                                                  \
    "context() { local guid=$1 bytes=$2 life=$3; shift 3\n"                                        \
    "  printf '  - GUID: %%s\\n    AllocSites:\\n      - Callstack:\\n' $guid\n"                   \
    "  printf '          - { Function: %%s, LineOffset: 1, Column: 2, IsInlineFrame: false }\\n' " \
    "\"$@\"\n"                                                                                     \
    "  printf '        MemInfoBlock: { AllocCount: 1, TotalSize: %%s, TotalLifetime: %%s, "        \
    "TotalLifetimeAccessDensity: 0 }\\n' $bytes $life; }\n"                                        \
    "heap() { printf -- '---\\nHeapProfileRecords:\\n'; cat; }\n"

TEST a_real_heap_has_its_names_lines_and_bytes(void)
{
    ASSERT_SHELL(LINE_OF
                 "source=$FIXTURES/report/heap.c\n"
                 "clang-22 -g -fmemory-profile -no-pie -Wl,--build-id $source -o heap\n"
                 "MEMPROF_OPTIONS=log_path=stdout ./heap >heap.raw\n"
                 "llvm-profdata-22 merge heap.raw --profiled-binary heap -o heap.profdata\n"
                 "for input in heap.raw heap.profdata; do\n"
                 "  profcodec report $input --binary-file heap --format=folded 2>errors" SAME
                 "main;load 4000\n"
                 "main;load;parse;make_node 100\n"
                 "main;make_node 280\n"
                 "main;parse;make_node 1000\n" END "  lacks . errors\n"
                 "done\n"
                 "profcodec report heap.profdata --binary-file heap >table\n"
                 "has '^14 blocks allocated, 5,380 bytes allocated, 0 cold bytes$' table\n"
                 "has \"^4,000  74.3%% +1 +0  heap.c:$(line_of TABLE $source)  load$\" table\n"
                 "has \"^1,380  25.7%% +13 +0  heap.c:$(line_of NODE $source) +make_node$\" table\n"
                 "profcodec report heap.profdata --binary-file heap --weight=blocks --topn=1 >top\n"
                 "has '13  92.9%%.*make_node' top; has '^And 7.1%% in 1 more site;' top");
    PASS();
}

TEST without_the_right_program_it_says_what_is_missing(void)
{
    ASSERT_SHELL(
        "profcodec report heap.profdata --format=folded 2>note | has '^0xdb956436e78dd5fa;'\n"
        "has 'by hash; --binary-file' note\n"
        "llvm-objcopy-22 --strip-debug heap symbols\n"
        "profcodec report heap.profdata --binary-file symbols 2>warning | has '\\+2 +load$'\n"
        "has 'no debug info' warning\n"
        "sed 's/^    parse();/\\n&/' $FIXTURES/report/heap.c >moved.c\n"
        "clang-22 -g moved.c -o moved\n"
        "profcodec report heap.profdata --binary-file moved 2>warning | has 'load$'\n"
        "has '1 of the profile.s 8 places are not in moved' warning");
    PASS();
}

TEST cold_bytes_are_blue_and_have_a_weight(void)
{
    ASSERT_SHELL(
        HEAP_YAML
        "{ context 0x1 300 200000 0x1 0x9; context 0x2 100 199999 0x2 0x9; } | heap >h.yaml\n"
        "profcodec report h.yaml --weight=cold --format=folded" SAME
        "0x0000000000000009;0x0000000000000001 300\n" END
        "profcodec report h.yaml -o h.svg; xmllint --noout h.svg\n"
        "grep '0001&' h.svg | has 'x=\"0.000%%\".*width=\"75.000%%\".*class=\"cold\"'\n"
        "grep '0002&' h.svg | has 'x=\"75.000%%\".*width=\"25.000%%\".*class=\"warm'\n"
        "grep '0002&' h.svg | lacks cold\n"
        "grep '0009&' h.svg | has '400 bytes allocated, 100.000%%&#10;300 cold'");
    PASS();
}

TEST a_context_without_frames_belongs_to_its_record(void)
{
    ASSERT_SHELL(
        HEAP_YAML
        "context 0x7 300 1 0x7 | sed '/Function:/d; s/Callstack:/& []/' | heap >bare.yaml\n"
        "profcodec report bare.yaml --format=folded | has '^0x0+7 300$'");
    PASS();
}

TEST contexts_merge_by_function_and_recursion_counts_once(void)
{
    ASSERT_SHELL("text=$FIXTURES/report/contexts.prof\n"
                 "llvm-profdata-22 merge --sample --extbinary $text -o contexts.bin\n"
                 "llvm-profdata-22 merge --sample --convert-sample-profile-layout=nest "
                 "--generate-merged-base-profiles=0 $text -o nested.bin\n"
                 "for input in $text contexts.bin nested.bin; do\n"
                 "  profcodec report $input --format=folded" SAME "main 10\n"
                 "main;parse 65\n"
                 "main;parse;lex 100\n"
                 "main;parse;parse 25\n" END "done\n"
                 "profcodec report $text" SAME "200 counts from sampling\n\n"
                 "Self  Share  Total  Share  Source  Function\n"
                 " 100  50.0%%    100  50.0%%  +2      lex\n"
                 "  90  45.0%%    190  95.0%%  +3      parse\n"
                 "  10   5.0%%    200 100.0%%  +1      main\n" END);
    PASS();
}

TEST samples_that_are_also_in_a_base_profile_count_once(void)
{
    ASSERT_SHELL(
        "printf 'main:30:1\\n 1: 10\\n 2: f:20\\n  1: 20\\n  !Attributes: 4\\n' >twice.prof\n"
        "printf 'f:20:1\\n 1: 20\\n' >>twice.prof\n"
        "profcodec report twice.prof --format=folded" SAME "f 20\nmain 10\n" END);
    PASS();
}

TEST hashed_samples_get_names_and_lines_from_the_program(void)
{
    ASSERT_SHELL(LINE_OF
                 "printf 'load:7:0\\n 2: 7\\n' >load.prof\n"
                 "llvm-profdata-22 merge --sample --extbinary --use-md5 load.prof -o md5.bin\n"
                 "profcodec report md5.bin --binary-file heap |\n"
                 "  has \"7 100.0%%  heap.c:$(line_of TABLE $FIXTURES/report/heap.c)  load$\"");
    PASS();
}

TEST static_functions_of_one_name_keep_their_own_counts_and_files(void)
{
    ASSERT_SHELL("echo 'static void step(void) {} void a(void) { step(); step(); step(); }' >a.c\n"
                 "printf 'void a(void);\\nstatic void step(void) {}\\n' >b.c\n"
                 "echo 'int main(void) { a(); step(); step(); }' >>b.c\n"
                 "for flag in -fprofile-instr-generate -fprofile-generate; do\n"
                 "  clang-22 -g $flag a.c b.c -o counted; LLVM_PROFILE_FILE=c.profraw ./counted\n"
                 "  llvm-profdata-22 merge c.profraw -o c.profdata\n"
                 "  for input in c.profraw c.profdata; do\n"
                 "    profcodec report $input --binary-file counted" SAME "7 counts\n\n"
                 "Self  Share  Source  Function\n"
                 "   3  42.9%%  a.c:1   step\n"
                 "   2  28.6%%  b.c:2   step\n"
                 "   1  14.3%%  a.c:1   a\n"
                 "   1  14.3%%  b.c:3   main\n" END "  done\n"
                 "done");
    PASS();
}

TEST static_functions_in_files_of_one_name_keep_their_own_lines(void)
{
    ASSERT_SHELL("mkdir -p one two build\n"
                 "echo 'static void step(void) {} void a(void) { step(); step(); }' >one/é.c\n"
                 "printf 'void a(void);\\nstatic void step(void) {}\\n' >two/é.c\n"
                 "echo 'int main(void) { a(); step(); step(); step(); }' >>two/é.c\n"
                 "cd build; clang-22 -g -fprofile-generate ../one/é.c ../two/é.c\n"
                 "LLVM_PROFILE_FILE=raw ./a.out\n"
                 "profcodec report raw --binary-file a.out" SAME "7 counts\n\n"
                 "Self  Share  Source  Function\n"
                 "   3  42.9%%  é.c:2   step\n"
                 "   2  28.6%%  é.c:1   step\n"
                 "   1  14.3%%  é.c:1   a\n"
                 "   1  14.3%%  é.c:3   main\n" END);
    PASS();
}

TEST a_static_function_in_a_header_is_placed_there(void)
{
    ASSERT_SHELL("printf '\\n\\nstatic inline void step(void) {}\\n' >step.h\n"
                 "printf '#include \"step.h\"\\nvoid a(void) { step(); step(); step(); }\\n' >a.c\n"
                 "printf 'void a(void);\\nstatic void step(void) {}\\n' >b.c\n"
                 "echo 'int main(void) { a(); step(); step(); }' >>b.c\n"
                 "for flag in -fprofile-instr-generate -fprofile-generate; do\n"
                 "  clang-22 -g $flag b.c a.c -o counted; LLVM_PROFILE_FILE=c.profraw ./counted\n"
                 "  profcodec report c.profraw --binary-file counted" SAME "7 counts\n\n"
                 "Self  Share  Source    Function\n"
                 "   3  42.9%%  step.h:3  step\n"
                 "   2  28.6%%  b.c:2     step\n"
                 "   1  14.3%%  a.c:2     a\n"
                 "   1  14.3%%  b.c:3     main\n" END "done");
    PASS();
}

/* LLVM then gives that function's record the context twice. */
TEST a_function_inlined_into_itself_allocates_once(void)
{
    ASSERT_SHELL("clang-22 -O2 -g -fmemory-profile -no-pie -Wl,--build-id "
                 "$FIXTURES/report/callback.c -o callback\n"
                 "MEMPROF_OPTIONS=log_path=stdout ./callback >callback.raw\n"
                 "llvm-profdata-22 merge callback.raw --profiled-binary callback -o once\n"
                 "profcodec merge once once -o twice\n"
                 "folded() { profcodec report $1 --binary-file callback --format=folded; }\n"
                 "folded callback.raw | has '^main;with;inner;with 100$'\n"
                 "folded once | has '^main;with;inner;with 100$'\n"
                 "folded twice | has '^main;with;inner;with 200$'");
    PASS();
}

TEST a_function_that_is_only_inlined_is_found(void)
{
    ASSERT_SHELL(LINE_OF
                 "printf 'with:7:0\\n 5: 7\\n' >with.prof\n"
                 "profcodec report with.prof --binary-file callback |\n"
                 "  has \"callback.c:$(line_of malloc $FIXTURES/report/callback.c)  with$\"");
    PASS();
}

TEST a_file_of_two_kinds_reports_either(void)
{
    ASSERT_SHELL(
        "profcodec merge c.profdata heap.profdata -o both.profdata\n"
        "profcodec report both.profdata 2>note | has '5,380 bytes'\n"
        "has 'also holds counters: see --instr' note\n"
        "profcodec report both.profdata --instr | has '^7 counts'\n"
        "refuses 'holds a heap profile, not samples' profcodec report both.profdata --sample");
    PASS();
}

TEST names_stay_text(void)
{
    ASSERT_SHELL(
        "printf '%%b:5:0\\n 1: 5\\n' '</title><script>x()</script>&amp' 'a;b\"]]>' "
        "'bad\\xff\\x1b[2J\\xef\\xbf\\xbf' _ZN2ns1fEi >names.prof\n"
        "profcodec report names.prof --title='<b>&' -o names.svg; xmllint --noout names.svg\n"
        "xpath() { xmllint --xpath \"$1\" names.svg; }\n"
        "[ $(xpath 'count(//*[name()=\"script\" or name()=\"b\"])') = 1 ]\n"
        "xpath 'string(//*[@id=\"frames\"])' | has '^</title><script>x\\(\\)</script>&amp$'\n"
        "profcodec report names.prof -o names.folded; profcodec report names.prof -o names.txt\n"
        "has '^a\\\\x3bb\"]]> 5$' names.folded\n"
        "for text in names.folded names.txt; do\n"
        "  has 'bad\\\\xff\\\\x1b\\[2J' $text; c++filt <$text | has 'ns::f\\(int\\)'\n"
        "done");
    PASS();
}

TEST a_picture_of_any_profile_is_small(void)
{
    ASSERT_SHELL(
        "awk 'BEGIN { for (i = 0; i < 20000; i++) printf \"[main:1 @ f%%d]:1:0\\n 1: 1\\n\", i;"
        " print \"[main:1 @ big]:1:0\\n 1: 20000\" }' >wide.prof\n"
        "profcodec report wide.prof -o wide.svg\n"
        "[ $(grep -c '<title>' wide.svg) = 4 ]\n"
        "has 'x=\"50.000%%\".*width=\"50.000%%\".*20,000 more' wide.svg\n"
        "awk 'BEGIN { for (i = 0; i < 300; i++) { printf \"[\";"
        " for (j = 0; j < 400; j++) printf \"f%%d:1 @ \", i; print \"g]:1:0\\n 1: \" 1 + i * i } "
        "}' "
        ">deep.prof\n"
        "profcodec report deep.prof -o deep.svg; xmllint --noout deep.svg\n"
        "frames=$(grep -c '<title>' deep.svg); [ $frames -gt 256 ]; [ $frames -le 8000 ]");
    PASS();
}

TEST the_ending_gz_compresses_the_same_protobuf(void)
{
    ASSERT_SHELL("profcodec report wide.prof -o wide.pb; profcodec report wide.prof -o wide.pb.gz\n"
                 "gzip -dc wide.pb.gz | cmp - wide.pb");
    PASS();
}

TEST mistakes_are_refused_and_write_nothing(void)
{
    ASSERT_SHELL("no() { refuses \"$1\" profcodec report \"${@:2}\"; [ ! -e out.svg ]; }\n"
                 "no 'takes one profile' -o out.svg\n"
                 "no 'out.png: end the name in' heap.profdata -o out.png\n"
                 "no 'topn is for the table' heap.profdata --topn=3 -o out.svg\n"
                 "no 'title is for the flame graph' heap.profdata --title=x\n"
                 "no 'weight is for heap' load.prof --weight=cold -o out.svg\n"
                 "no 'only a device.s console log' heap.profdata --weight=live -o out.svg\n"
                 "no 'expected a profile, found: .*ELF' heap -o out.svg\n"
                 ": >empty; no 'empty: the profile is empty' empty -o out.svg\n"
                 "head -c 300 heap.profdata >cut; no 'cut: offset' cut -o out.svg\n"
                 "printf 'f:1:0\\n 1: 9223372036854775807\\n 2: 1\\n' >huge.prof\n"
                 "no 'huge.prof: .*overflowed' huge.prof -o out.svg");
    PASS();
}

TEST a_profile_of_zeros_is_an_empty_report(void)
{
    ASSERT_SHELL("printf 'f:0:0\\n 1: 0\\n' >zero.prof\n"
                 "[ \"$(profcodec report zero.prof)\" = '0 counts from sampling' ]\n"
                 "profcodec report zero.prof --format=folded | lacks .\n"
                 "profcodec report zero.prof --format=svg | xmllint --noout -");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_real_heap_has_its_names_lines_and_bytes);
    RUN_TEST(without_the_right_program_it_says_what_is_missing);
    RUN_TEST(cold_bytes_are_blue_and_have_a_weight);
    RUN_TEST(a_context_without_frames_belongs_to_its_record);
    RUN_TEST(contexts_merge_by_function_and_recursion_counts_once);
    RUN_TEST(samples_that_are_also_in_a_base_profile_count_once);
    RUN_TEST(hashed_samples_get_names_and_lines_from_the_program);
    RUN_TEST(static_functions_of_one_name_keep_their_own_counts_and_files);
    RUN_TEST(static_functions_in_files_of_one_name_keep_their_own_lines);
    RUN_TEST(a_static_function_in_a_header_is_placed_there);
    RUN_TEST(a_function_inlined_into_itself_allocates_once);
    RUN_TEST(a_function_that_is_only_inlined_is_found);
    RUN_TEST(a_file_of_two_kinds_reports_either);
    RUN_TEST(names_stay_text);
    RUN_TEST(a_picture_of_any_profile_is_small);
    RUN_TEST(the_ending_gz_compresses_the_same_protobuf);
    RUN_TEST(mistakes_are_refused_and_write_nothing);
    RUN_TEST(a_profile_of_zeros_is_an_empty_report);
    GREATEST_MAIN_END();
}
