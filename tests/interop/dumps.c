/* Raw dumps from each release's own runtime, against that release's llvm-profdata. */
#include "base/bytes.h"
#include "posix/posix.h"
#include "profcodec/memprof_dump.h"
#include "support/shell.h"

#define TOOLS ". $FIXTURES/dumps/record.sh; "

TEST gives_the_bytes_and_text_of_release_22(const char *recording)
{
    ASSERT_SHELL(TOOLS "%s\n"
                       "for version in 2 3 4; do\n"
                       "  same_bytes app --memprof-version=$version\n"
                       "  same_bytes app --memprof-version=$version --memprof-full-schema\n"
                       "done\n"
                       "same_text app\n"
                       "has 'Inline: 1' expected",
                 recording);
    PASS();
}

/* The full schema has a pointer in LLVM's own memory, so it cannot be compared. */
TEST reads_histograms(int release)
{
    ASSERT_SHELL(TOOLS "record histograms %d $HISTOGRAM_FLAGS\n"
                       "same_bytes histograms\n"
                       "same_text histograms\n"
                       "has 'AccessHistogramValues: 0 0 120 0 0$' expected",
                 release);
    PASS();
}

/* LLVM 22 frees them twice, and aborts. */
TEST adds_the_histograms_of_joined_dumps(void)
{
    ASSERT_SHELL("cat histograms.raw histograms.raw histograms.raw >thrice.raw\n"
                 "profcodec show --memory thrice.raw --profiled-binary histograms |\n"
                 "  has 'AccessHistogramValues: 0 0 360 0 0$'");
    PASS();
}

/* Frame ids, and so the bytes, changed in release 20. */
TEST gives_the_content_of_release_19(void)
{
    ASSERT_SHELL(TOOLS "record old 19\n"
                       "for version in 0 1 2 3; do\n"
                       "  flags=\"old.raw --profiled-binary old --memprof-version=$version\"\n"
                       "  llvm-profdata-19 merge $flags --memprof-full-schema -o expected\n"
                       "  profcodec merge $flags --memprof-full-schema --llvm=19 -o ours\n"
                       "  show=$([ $version -lt 2 ] && echo profcodec || echo llvm-profdata-22)\n"
                       "  $show show --memory expected >expected.yaml\n"
                       "  $show show --memory ours | diff expected.yaml -\n"
                       "  has 'TotalSize: +1008$' expected.yaml\n"
                       "done");
    PASS();
}

/* Their dumps have no build ids, and their tools cannot place a position-independent program. */
TEST gives_the_content_of_older_releases(int release)
{
    ASSERT_SHELL(TOOLS
                 "release=%d\n"
                 "record fixed $release -no-pie\n"
                 "llvm-profdata-$release merge fixed.raw --profiled-binary fixed -o expected\n"
                 "profcodec merge fixed.raw --profiled-binary fixed --llvm=$release -o ours\n"
                 "diff <(profcodec show --memory expected) <(profcodec show --memory ours)\n"
                 "record moved $release -fpie -pie\n"
                 "profcodec merge moved.raw --profiled-binary moved -o ours\n"
                 "stacks() { profcodec show --memory $1 | grep -E 'Function|TotalSize' | sort; }\n"
                 "diff <(stacks expected) <(stacks ours)\n"
                 "refuses 'has the size of the code in old' \\\n"
                 "  profcodec merge moved.raw --profiled-binary old -o never",
                 release);
    PASS();
}

TEST several_dumps_add_up(void)
{
    ASSERT_SHELL(TOOLS "dump app; mv app.raw first.raw; dump app\n"
                       "profcodec merge first.raw app.raw --profiled-binary app -o sum\n"
                       "llvm-profdata-22 show --memory sum | has 'TotalSize: +2016$'");
    PASS();
}

TEST another_program_is_refused_with_both_ids(void)
{
    ASSERT_SHELL("id() { llvm-readelf-22 -n $1 | awk '/Build ID/ { print $3 }'; }\n"
                 "refuses \"app.raw: .*build id $(id app), but old has $(id old)$\" \\\n"
                 "  profcodec merge app.raw --profiled-binary old -o never\n"
                 "[ ! -e never ]");
    PASS();
}

TEST mistakes_get_advice(void)
{
    ASSERT_SHELL(TOOLS "refuses 'add --profiled-binary' profcodec show --memory app.raw\n"
                       "llvm-objcopy-22 --strip-debug app stripped\n"
                       "refuses 'stripped: there is no debug info' \\\n"
                       "  profcodec merge app.raw --profiled-binary stripped -o never\n"
                       "record bare 22 -g0 -Wl,--build-id=none\n"
                       "refuses 'bare has none; link with -Wl,--build-id' \\\n"
                       "  profcodec merge bare.raw --profiled-binary bare -o never\n"
                       "record lines 22 -fno-debug-info-for-profiling\n"
                       "refuses 'lines: line tables alone .* -fdebug-info-for-profiling' \\\n"
                       "  profcodec merge lines.raw --profiled-binary lines -o never\n"
                       "profcodec merge app.raw --profiled-binary app -o sound 2>&1 | lacks .\n"
                       "profcodec match sound --binary-file lines 2>&1 |\n"
                       "  has 'program.cpp has only line tables'\n"
                       "(cat app.raw; echo 'All tests passed.') >mixed.raw\n"
                       "refuses \"mixed.raw: offset [0-9]+: .*output mixed in\" \\\n"
                       "  profcodec merge mixed.raw --profiled-binary app -o never\n"
                       "head -c 700 app.raw >cut.raw\n"
                       "refuses 'cut.raw: offset 48: header: truncated' \\\n"
                       "  profcodec show --memory cut.raw --profiled-binary app");
    PASS();
}

TEST check_needs_no_program(void)
{
    ASSERT_SHELL("cat old.raw old.raw >twice.raw\n"
                 "profcodec check twice.raw >report\n"
                 "has 'version: 4' report; has 'dumps: 2' report; has 'LLVM: 19 to' report\n"
                 "profcodec check twice.raw --binary-file old | has 'stacks in program: 8'");
    PASS();
}

static pfc_status convert(pfc_bytes dump, pfc_bytes program, pfc_sink *out)
{
    static uint64_t memory[2][1 << 15];
    pfc_arena arenas[2];
    pfc_memprof_builder builder;
    pfc_error err = {0};
    for (int i = 0; i < 2; i++) pfc_arena_init(&arenas[i], memory[i], sizeof memory[i]);
    pfc_memprof_init(&builder, &arenas[0]);
    if (pfc_memprof_load_dump(&builder, dump, program, &arenas[1], &err)) return err.status;
    return pfc_memprof_write(&builder, &pfc_memprof_v2_exact, PFC_MEMPROF_DEFAULT_SCHEMA, out);
}

TEST the_library_gives_the_same_bytes(void)
{
    static uint8_t buffer[1 << 14];
    pfc_posix_input dump, program, other, expected;
    pfc_sink out;
    ASSERT_SHELL(
        "llvm-profdata-22 merge app.raw --profiled-binary app --memprof-version=2 -o expected");
    ASSERT(!pfc_posix_input_open(&dump, "app.raw") && !pfc_posix_input_open(&program, "app") &&
           !pfc_posix_input_open(&other, "old") && !pfc_posix_input_open(&expected, "expected"));
    pfc_sink_init(&out, buffer, sizeof buffer, NULL, NULL);
    ASSERT_EQ(PFC_OK, convert(dump.bytes, program.bytes, &out));
    ASSERT(pfc_bytes_equal(expected.bytes, (pfc_bytes){buffer, out.used}));
    ASSERT_EQ(PFC_MISMATCH, convert(dump.bytes, other.bytes, &out));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(gives_the_bytes_and_text_of_release_22, "record app 22 -O1 -g -no-pie -fuse-ld=lld");
    RUN_TEST1(gives_the_bytes_and_text_of_release_22, "PROGRAM=many.cpp record app 22 -O0");
    RUN_TEST1(gives_the_bytes_and_text_of_release_22, "record app 22");
    RUN_TEST1(gives_the_bytes_and_text_of_release_22, "dump app after-each-round");
    RUN_TEST1(reads_histograms, 19);
    RUN_TEST1(reads_histograms, 22);
    RUN_TEST(adds_the_histograms_of_joined_dumps);
    RUN_TEST(gives_the_content_of_release_19);
    RUN_TEST1(gives_the_content_of_older_releases, 15);
    RUN_TEST1(gives_the_content_of_older_releases, 16);
    RUN_TEST(several_dumps_add_up);
    RUN_TEST(another_program_is_refused_with_both_ids);
    RUN_TEST(mistakes_get_advice);
    RUN_TEST(check_needs_no_program);
    RUN_TEST(the_library_gives_the_same_bytes);
    GREATEST_MAIN_END();
}
