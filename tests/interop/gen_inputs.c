/* What `profcodec gen` makes of the traces that people have, of wrong ones, and of a memory limit.
 */
#include "support/shell.h"

#define GEN                         \
    ". $FIXTURES/gen/programs.sh\n" \
    "gen() { profcodec gen --format text \"$@\"; }\n"

TEST a_pipe_and_text_as_people_save_it_give_the_same(void)
{
    ASSERT_SHELL(
        GEN "for p in line probe; do build_program $p recursion.c $p; trace_of $p >$p.perf; done\n"
            "gen --binary line --ps line.perf -o expected\n"
            "gen --binary line --ps line.perf --skip-symbolization -o listing\n"
            "mangle() { printf '\\xef\\xbb\\xbf# saved\\r\\n\\r\\n'; sed 's/$/  \\r/' $1 | head -c "
            "-1; }\n"
            "mangle line.perf | gen --binary ./line --ps - -o - | cmp - expected\n"
            "mangle listing | gen --binary line --up - -o - | cmp - expected\n"
            "cat line.perf{,,} | tr '\\n' '\\r' >long; head -c 999 long >short\n"
            "for f in long short; do\n"
            "    refuses \"$f: lines end in CR alone\" gen --binary line --ps $f -o out; done\n"
            "cp line größe; sed '1s/line$/größe/' line.perf >Ω.perf\n"
            "gen --binary größe --ps Ω.perf -o - | cmp - expected\n"
            "iconv -t UTF-16 line.perf >wide; refuses 'wide: .*UTF-16' gen --binary line --ps wide "
            "-o out");
    PASS();
}

TEST each_run_in_a_trace_has_its_own_load_address(void)
{
    ASSERT_SHELL(GEN
                 "sed 's/4000\\([0-9a-f]\\{6\\}\\)/5550\\1/g; s| 7/7:| 8/8:|' line.perf >moved\n"
                 "cat line.perf line.perf | gen --binary line --ps - -o twice\n"
                 "cat line.perf moved | gen --binary line --ps - -o - | cmp - twice\n"
                 "cat line.perf moved | gen --binary line --ps - --pid 7 -o - | cmp - expected");
    PASS();
}

TEST processes_may_run_side_by_side(void)
{
    ASSERT_SHELL(GEN
                 "for run in line.perf moved; do sed 1d $run | awk '{ printf \"%%s|\", $0 } /^ 0x/ "
                 "{ print \"\" }' >$run.rows; done\n"
                 "{ head -qn 1 line.perf moved; paste -d '' line.perf.rows moved.rows | tr '|' "
                 "'\\n'; } >mixed\n"
                 "gen --binary line --ps mixed -o - | cmp - twice\n"
                 "gen --binary line --ps mixed --pid 8 -o - | cmp - expected\n"
                 "sed 's/^ 0x.*//' line.perf line.perf | gen --binary line --ps - -o estimates\n"
                 "sed 's/^ 0x.*//' mixed | gen --binary line --ps - -o - | cmp - estimates");
    PASS();
}

TEST a_first_sample_without_a_stack_costs_no_contexts(void)
{
    ASSERT_SHELL(
        GEN
        "sed '1a\\ 0x10/0x20/P/-/-/0' line.perf | gen --binary line --ps - -o - | cmp - expected");
    PASS();
}

/* Stacks that come last must give what they give when they come first. */
TEST stacks_may_come_late(void)
{
    ASSERT_SHELL(GEN
                 "for p in line probe; do\n"
                 "    head -n 1 $p.perf >map; sed '1d; s/^ 0x.*//' $p.perf >stacks\n"
                 "    awk -v RS= '{ print \" \" $1 }' stacks >addresses; echo >>addresses\n"
                 "    cat map stacks addresses | gen --binary $p --ps - -o early\n"
                 "    cat map addresses stacks | gen --binary $p --ps - -o late\n"
                 "    has ' @ ' late; cmp early late\n"
                 "    grep '^ 0x' $p.perf | cat map - $p.perf | gen --binary $p --ps - -o late\n"
                 "    has ' @ ' late\n"
                 "done");
    PASS();
}

TEST samples_that_lack_the_others_branches_are_reported(void)
{
    ASSERT_SHELL(GEN
                 "sed 's/^ 0x.*//' line.perf >stacks\n"
                 "for order in 'stacks line.perf' 'line.perf stacks'; do\n"
                 "    cat $order | gen --binary line --ps - -o - 2>messages | cmp - expected\n"
                 "    has '[1-9][0-9]* of [0-9]+ samples lack the branch records' messages; done");
    PASS();
}

/* Every instruction is sampled once, so the estimate must be how often each block ran: `main` calls
 * `even` in each of its 24 rounds. */
TEST addresses_and_stacks_need_no_branches(void)
{
    ASSERT_SHELL(GEN
                 "build_bare bare recursion.c probe x86_64\n"
                 "qemu-x86_64 -singlestep -d exec,nochain -D /dev/stdout bare |\n"
                 "    awk -F/ '{ print \" \" $2 }' >addresses\n"
                 "gen --binary bare --ps addresses -o flat\n"
                 "sed -n '/^main:/,/^[^ ]/p' flat | has '^ 5: 2(39|40).. _ZL4even.*:2(39|40)..$'\n"
                 "for p in line probe; do\n"
                 "    sed 's/^ 0x.*//' $p.perf | gen --binary $p --ps - -o stacks\n"
                 "    has '^\\[main:[0-9.]* @ [^ ]*even.* @ [^ ]*odd.* @ [^ ]*fibonacci[^ "
                 "]*\\]:[1-9]' stacks\n"
                 "    sed 's/^ 0x.*//' $p.perf | gen --binary $p --ps - --ignore-stack-samples -o "
                 "- | lacks '^\\['\n"
                 "done");
    PASS();
}

/* Only `fibonacci` is sampled, so nothing but its stacks shows that the others ran. */
TEST callers_without_samples_get_a_profile(void)
{
    ASSERT_SHELL(GEN
                 "read size start < <(llvm-nm-22 -S bare | awk '/fibonacci/ { print $2, $1 }')\n"
                 "trace_of bare >bare.perf; sed 's/^ 0x.*//' bare.perf | sed 1d |\n"
                 "    awk -v RS= -v ORS='\\n\\n' -v low=$(printf %%x $((0x$start))) \\\n"
                 "        -v high=$(printf %%x $((0x$start + 0x$size))) \\\n"
                 "        '$1 \"\" >= low \"\" && $1 \"\" < high \"\"' >leaves\n"
                 "gen --binary bare --ps leaves -o ours\n"
                 "reference --binary bare --perfscript bare.perf --format text -o theirs\n"
                 "caller() { sed -n '/^\\[[^ ]* @ main:5 @ _ZL4even[^ ]*]:/,/CFG/p' $1; }\n"
                 "caller ours | has '^ [0-9]+: 1 _ZL7descend[^ ]*:1$'\n"
                 "[ \"$(caller ours | tail -n 1)\" = \"$(caller theirs | tail -n 1)\" ]");
    PASS();
}

/* lld puts code one page above its offset in the file. */
TEST stacks_as_offsets_into_files_need_the_files_names(void)
{
    ASSERT_SHELL(
        GEN
        "{ echo 'PERF_RECORD_MMAP2 7/7: [0x7000000(0x9000) @ 0 0:0 0 0]: r-xp /lib/libc.so'\n"
        "while IFS= read -r text; do\n"
        "    if [[ $text != $'\\t'* ]]; then echo \"$text\"; continue; fi\n"
        "    offset=$((0x${text##* } - 0x4000001000))\n"
        "    if ((offset >= 0 && offset < 0x1000)); then\n"
        "        printf '\\t%%16x f(int) (inlined)\\n\\t%%16x g (/bin/line)\\n' $offset $offset\n"
        "    else printf '\\t%%16x [unknown] (/lib/libc.so)\\n' $((offset & 0xfff)); fi\n"
        "done <line.perf; } | sed '/^ 0x/s|\\(0x[0-9a-f]*\\)/|\\1(/bin/line)/|g' >offsets\n"
        "gen --binary line --ps offsets -o - | cmp - expected\n"
        "sed '/inlined/d; /^\\t/s/ [^ ]* (.*//' offsets >nameless\n"
        "refuses 'nameless:[0-9]+: .*add `dso`' gen --binary line --ps nameless -o out");
    PASS();
}

TEST a_trace_of_another_program_is_refused(void)
{
    ASSERT_SHELL(
        GEN "mkdir other; build_program other/line recursion.c line -O1 -Wl,--build-id=0xabcd\n"
            "refuses 'line.perf: .*another build' gen --binary other/line --ps line.perf -o out\n"
            "sed 's/^ 0x.*//' line.perf >stacks\n"
            "refuses 'another build' gen --binary other/line --ps stacks -o out\n"
            "refuses 'another build' gen --binary other/line --up listing -o out\n"
            "set -- $(llvm-nm-22 -n line | awk '$2 ~ /^[tT]$/ { print $1 }')\n"
            "printf '1\\n%%s-%%s:1\\n0\\n' $1 $5 >leap\n"
            "refuses 'another build' gen --binary line --up leap --use-offset=0 -o out\n"
            "sed '1s/08:01 12 0/<abce>/' line.perf >identified\n"
            "refuses 'identified:1: .*abce' gen --binary other/line --ps identified -o out\n"
            "refuses 'another build id' gen --binary line --debug-binary other/line --ps line.perf "
            "-o out\n"
            "cp line renamed; refuses \"no mmap event names 'renamed'\" \\\n"
            "    gen --binary renamed --ps line.perf -o out\n"
            "sed 1d line.perf >unmapped\n"
            "refuses show-mmap-events gen --binary line --ps unmapped -o out\n"
            "build_bare a64 recursion.c line aarch64; build_bare other/a64 recursion.c line "
            "aarch64 -O1\n"
            "MACHINE=aarch64 trace_of a64 | sed 's/^ 0x.*//' >stacks; gen --binary a64 --ps stacks "
            "-o ours\n"
            "refuses 'another build' gen --binary other/a64 --ps stacks -o out\n"
            "refuses 'listing:[0-9]+: .*with probes' gen --binary probe --up listing -o out\n"
            "[ ! -e out ]");
    PASS();
}

/* `bare` has neither lines nor probes. */
TEST an_empty_profile_is_refused_and_a_thin_one_reported(void)
{
    ASSERT(write_file("bare.c", "void bare(void) {}"));
    ASSERT(write_file("start.c", "void bare(void); void _start(void) { for (;;) bare(); }"));
    ASSERT_SHELL(
        GEN "clang-22 -O1 -c bare.c\n"
            "for kind in 'debug information:' 'pseudo probes:-fpseudo-probe-for-profiling'; do\n"
            "    clang-22 -O1 -g ${kind#*:} -nostdlib -static -fuse-ld=lld start.c bare.o -o two\n"
            "    set -- $(llvm-nm-22 two | awk '/ T / { print $1 }') gen --binary two -o none\n"
            "    echo \" $2\" >outside\n"
            "    refuses \"no sample lies in a function that has ${kind%%:*}\" \"${@:3}\" --ps "
            "outside\n"
            "    printf '\\t10\\n 0x%%s/0x10/P/-/-/0\\n' $2 >leaving\n"
            "    for flag in '' --skip-symbolization; do\n"
            "        refuses 'leaving: .*code running' \"${@:3}\" --ps leaving $flag; done\n"
            "    refuses 'no function is left' \"${@:3}\" --ps - --trim-cold-profile \\\n"
            "        --profile-summary-cold-count=100000 <<<\" $1\"\n"
            "    printf ' %%s\\n' $1 $2 $2 $2 $2 | gen --binary two --ps - -o some 2>messages\n"
            "    has \"two: [89][0-9]%% of the counts .* without ${kind%%:*}\" messages\n"
            "    printf ' %%s\\n' $1 10 10 | gen --binary two --ps - -o some 2>messages\n"
            "    has '2 of 3 samples were left out' messages\n"
            "done; [ ! -e none ]");
    PASS();
}

TEST damage_is_refused_with_its_line(void)
{
    ASSERT_SHELL(GEN "bad() { refuses \"$1\" gen --binary line $2 bad -o out; }\n"
                     "{ cat line.perf; echo ' 0x12/0x34/P/-/-/0 0x56/zz'; } >bad\n"
                     "bad \"bad:$(wc -l <bad): '0x56/zz' is not a branch\" --ps\n"
                     "{ cat line.perf; echo 5; } >bad; bad 'count has no sample' --ps\n"
                     ": >bad; bad 'bad: there are no samples' --ps; bad 'no samples' --up\n"
                     "printf '   4711 \\n\\t 57e6\\n' >bad; bad 'bad:2: .*only the fields' --ps\n"
                     "echo PERFILE2 >bad; bad 'perf script' --ps\n"
                     "cp line bad; bad 'not a text file' --ps\n"
                     "printf '%%300000s' x >bad; bad 'bad:1: the line is longer' --ps\n"
                     "printf '\\t%%d\\n' $(seq 4097) >bad; bad 'bad:4097: .*4096 frames' --ps\n"
                     "printf ' 0x1/0x%%d' $(seq 1025) >bad; bad '1024 branches' --ps\n"
                     "sed '$d' listing >bad; bad truncated --up\n"
                     "printf '1\\n9-8:1\\n0\\n' >bad; bad \"bad:2: '9-8:1' is not a range\" --up\n"
                     "{ cat listing; echo 0; } >bad; bad 'only some of the counts' --up\n"
                     "rm bad; bad 'bad: No such file' --ps\n"
                     "llvm-strip-22 -g line -o other/line\n"
                     "refuses 'other/line: .*-g' gen --binary other/line --ps line.perf -o out\n"
                     "[ ! -e out ]");
    PASS();
}

/* Each body has no probes, and one inlinee. */
TEST probes_nest_up_to_a_limit(void)
{
    ASSERT_SHELL(
        GEN "llvm-objcopy-22 --dump-section .pseudo_probe_desc=functions probe /dev/null\n"
            "guid=$(head -c 8 functions | od -An -to1 | tr ' ' '\\\\')\n"
            "printf \"$guid\\\\0\\\\1\\\\1%%.0s\" $(seq 1025) >bodies\n"
            "llvm-objcopy-22 --update-section .pseudo_probe=bodies probe nested\n"
            "refuses 'nested: .*more than 1024 deep' gen --binary nested --ps probe.perf -o out");
    PASS();
}

/* A sample stands for 1000 instructions, over a piece of 256. */
TEST a_long_block_is_counted_in_pieces(void)
{
    ASSERT(write_file("flat.c", "void _start(void) { __asm__(\".fill 8000000, 1, 0x90\"); }"));
    ASSERT_SHELL(
        GEN "clang-22 -O1 -g -nostdlib -static -fuse-ld=lld -Wl,-Ttext=0x1000000 flat.c -o flat\n"
            "echo ' 1500142' >address; set -- gen --binary flat --ps address\n"
            "\"$@\" --skip-symbolization --use-offset=0 -o - | has '^1500100-15001ff:4$'\n"
            "refuses 'limit is too low for flat' \"$@\" --memory-limit 5M -o out");
    PASS();
}

TEST what_we_lack_is_refused_by_name(void)
{
    ASSERT_SHELL(GEN "set -- gen --binary line --ps line.perf -o\n"
                     "\"$@\" - $PLAIN $UNNESTED $UNMERGED | cmp - expected\n"
                     "for flag in csspgo-preinliner infer-missing-frames perfdata kernel dwp; do\n"
                     "    refuses \"^error: --$flag is not supported\" \"$@\" out --$flag; done\n"
                     "refuses 'at least 1' \"$@\" out --csprof-max-cold-context-depth=0\n"
                     "refuses extbinary \"$@\" out --use-md5\n"
                     "for size in 1M 64 64Q ''; do refuses 'such as 256M' \"$@\" out "
                     "--memory-limit=$size; done\n"
                     "for flag in $(llvm-profgen-22 --help-hidden | sed -n '/^ProfGen/,$s/^  "
                     "--\\([a-z-]*\\).*/\\1/p'); do\n"
                     "    { profcodec gen --$flag 2>&1 || true; } | lacks 'unknown flag'; done");
    PASS();
}

TEST a_memory_limit_holds_and_loses_no_count(void)
{
    ASSERT_SHELL(
        GEN
        "total() { awk -F: \"$1\"' { sum += $NF } END { print sum }'; }\n"
        "ranges='/^ *[0-9a-f]+-[0-9a-f]+:/'\n"
        "for mode in line probe; do\n"
        "    build_program maze maze.c $mode; trace_of maze 40 6 >maze.perf\n"
        "    set -- --binary maze --perfscript maze.perf\n"
        "    /usr/bin/time -f %%M -o free profcodec gen \"$@\" -o whole\n"
        "    /usr/bin/time -f %%M -o bound profcodec gen \"$@\" -o folded --memory-limit 8M "
        "2>note\n"
        "    [ $(cat free) -gt 8192 ]; [ $(cat bound) -le 8192 ]\n"
        "    sum=$(reference \"$@\" --csprof-max-context-depth=0 --skip-symbolization -o - | total "
        "\"$ranges\")\n"
        "    [ $(gen \"$@\" --skip-symbolization -o - --memory-limit 6M | total \"$ranges\") = "
        "$sum ]\n"
        "    has '[1-9][0-9]* of [0-9]+ counts .* were folded' note\n"
        "    profcodec gen \"$@\" -o - --memory-limit 1GiB 2>note | cmp - whole; [ ! -s note ]\n"
        "done\n"
        "has \" of $sum counts\" <(profcodec gen \"$@\" -o folded --memory-limit 8M 2>&1)\n"
        "for p in whole folded; do\n"
        "    llvm-profdata-22 merge --sample --text --convert-sample-profile-layout=flat $p -o "
        "$p.flat; done\n"
        "cmp <(grep -v '!' whole.flat) <(grep -v '!' folded.flat)");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_pipe_and_text_as_people_save_it_give_the_same);
    RUN_TEST(each_run_in_a_trace_has_its_own_load_address);
    RUN_TEST(processes_may_run_side_by_side);
    RUN_TEST(a_first_sample_without_a_stack_costs_no_contexts);
    RUN_TEST(stacks_may_come_late);
    RUN_TEST(samples_that_lack_the_others_branches_are_reported);
    RUN_TEST(addresses_and_stacks_need_no_branches);
    RUN_TEST(callers_without_samples_get_a_profile);
    RUN_TEST(stacks_as_offsets_into_files_need_the_files_names);
    RUN_TEST(a_trace_of_another_program_is_refused);
    RUN_TEST(an_empty_profile_is_refused_and_a_thin_one_reported);
    RUN_TEST(damage_is_refused_with_its_line);
    RUN_TEST(probes_nest_up_to_a_limit);
    RUN_TEST(a_long_block_is_counted_in_pieces);
    RUN_TEST(what_we_lack_is_refused_by_name);
    RUN_TEST(a_memory_limit_holds_and_loses_no_count);
    GREATEST_MAIN_END();
}
