/* The text format from fixed arenas. The expected text is what llvm-profdata 22 writes. */
#include "profcodec/sample.h"
#include "support/unit.h"

static uint64_t memory[512], scratch_memory[256];
static uint8_t output[320];

#define EXPECTED                       \
    "[main:3.1 @ work]:5000000000:7\n" \
    " 1: 4999999960\n"                 \
    " 2.4: 40 send:30 log:5 poll:5\n"  \
    " !CFGChecksum: 281479271677951\n" \
    " !Attributes: 1\n"                \
    "[isr]:12:0\n"                     \
    " 0: 12\n"                         \
    " !CFGChecksum: 0\n"               \
    "[main]:12:1\n"                    \
    " 3.1: 12 work:7\n"                \
    " !CFGChecksum: 0\n"

#define SITE(offset, discriminator) ((pfc_sample_site){offset, discriminator})
#define NAME(literal) pfc_sample_name_id(profile, TEXT(literal))

static void build(pfc_sample_profile *profile, pfc_arena *arena)
{
    pfc_sample_init(profile, arena);
    profile->is_probe_based = true;
    uint32_t caller = pfc_sample_callee(profile, PFC_SAMPLE_ROOT, SITE(0, 0), NAME("main"));
    uint32_t work = pfc_sample_callee(profile, caller, SITE(3, 1), NAME("work"));
    uint32_t handler = pfc_sample_callee(profile, PFC_SAMPLE_ROOT, SITE(0, 0), NAME("isr"));
    pfc_sample_add_call(profile, work, SITE(2, 4), NAME("poll"), 5);
    pfc_sample_add_call(profile, work, SITE(2, 4), NAME("send"), 30);
    pfc_sample_add_call(profile, work, SITE(2, 4), NAME("log"), 5);
    pfc_sample_add_line(profile, work, SITE(2, 4), 15);
    pfc_sample_add_line(profile, work, SITE(1, 0), 4999999960);
    pfc_sample_add_line(profile, work, SITE(2, 4), 25);
    pfc_sample_add_totals(profile, work, 5000000000, 7);
    pfc_sample_add_line(profile, caller, SITE(3, 1), 12);
    pfc_sample_add_call(profile, caller, SITE(3, 1), NAME("work"), 7);
    pfc_sample_add_totals(profile, caller, 12, 1);
    pfc_sample_add_line(profile, handler, SITE(0, 0), 12);
    pfc_sample_add_totals(profile, handler, 12, 0);
    pfc_sample_body *body = pfc_sample_edit(profile, work);
    if (!body) return;
    body->checksum = 281479271677951;
    body->attributes = PFC_SAMPLE_WAS_INLINED;
}

static pfc_status build_and_write(size_t size, size_t scratch_size, pfc_sink *out)
{
    pfc_arena arena = arena_over(memory, size), scratch = arena_over(scratch_memory, scratch_size);
    pfc_sample_profile profile;
    pfc_error err = {0};
    build(&profile, &arena);
    return pfc_sample_write_text(&profile, &scratch, out, &err);
}

TEST a_built_profile_is_written_in_llvms_order(void)
{
    pfc_sink out = SINK_IN(output);
    ASSERT_STATUS(PFC_OK, build_and_write(2048, 512, &out));
    ASSERT_BYTES(TEXT(EXPECTED), contents_of(&out));
    PASS();
}

TEST any_arena_gives_all_or_nothing(void)
{
    for (size_t size = 0; size <= 2048 + 512; size += 8) {
        pfc_sink out = SINK_IN(output);
        pfc_status status = size < 2048 ? build_and_write(size, 512, &out)
                                        : build_and_write(2048, size - 2048, &out);
        ASSERT(status == PFC_OK || status == PFC_NO_SPACE);
        ASSERT_BYTES(status == PFC_OK ? TEXT(EXPECTED) : TEXT(""), contents_of(&out));
    }
    PASS();
}

TEST a_failing_sink_is_a_status(void)
{
    for (size_t size = 0; size < sizeof EXPECTED - 1; size++) {
        size_t budget = size;
        pfc_sink failing = sink_failing_after(&budget), small = sink_over(output, size);
        ASSERT_STATUS(PFC_SINK_FAILED, build_and_write(2048, 512, &failing));
        ASSERT_STATUS(PFC_NO_SPACE, build_and_write(2048, 512, &small));
    }
    PASS();
}

static pfc_status rewrite(pfc_bytes text, pfc_sink *out, pfc_error *err)
{
    pfc_arena arena = ARENA_IN(memory), scratch = ARENA_IN(scratch_memory);
    pfc_sample_profile profile;
    pfc_sample_init(&profile, &arena);
    if (pfc_sample_read(&profile, text, NULL, &scratch, err) != PFC_OK) return err->status;
    return pfc_sample_write_text(&profile, &scratch, out, err);
}

TEST reads_as(const char *text, const char *expected)
{
    pfc_sink out = SINK_IN(output);
    pfc_error err = {0};
    ASSERT_STATUS(PFC_OK, rewrite(pfc_bytes_of(text), &out, &err));
    ASSERT_BYTES(pfc_bytes_of(expected), contents_of(&out));
    PASS();
}

TEST text_is_read_as_people_save_it(void)
{
    CHECK_CALL(reads_as("\xef\xbb\xbf# made by hand\r\n\r\nf:9:1  \r\n 1: 4 g:4 \r\n   \r\n"
                        "  # inlined\r\n 2: h:5\t\r\n  1: 5",
                        "f:9:1\n 1: 4 g:4\n 2: h:5\n  1: 5\n"));
    CHECK_CALL(reads_as("# nothing\n", ""));
    PASS();
}

TEST repeats_add_up_and_names_may_hold_colons(void)
{
    CHECK_CALL(reads_as("a::f:1:1\n 2: 1 b::g(int, int):1  c:2\n 1: i:1\n     1: 1\n"
                        "a::f:2:3\n 1: i:2\n  1: 2\n 2: 5 c:1\n",
                        "a::f:3:4\n 2: 6 c:3 b::g(int, int):1\n 1: i:3\n  1: 3\n"));
    PASS();
}

TEST faults_are_placed_on_their_line(void)
{
    static const char *const faulty[] = {
        "f:1:1\ng:1\n",
        "f:1:1\n\t1: 1\n",
        "f:1:1\n[g:1:1\n",
        "f:1:1\n 1:1\n",
        "f:1:1\n 1: 1x\n",
        "f:1:1\n 1: 1 g\n",
        "f:1:1\n 1: 18446744073709551616\n",
        "f:1:1\n 65536: 1\n",
        "f:1:1\n 1.4294967296: 1\n",
        "f:1:1\n !Other: 1\n",
        "f:1:1\n !Attributes: 4294967296\n",
        "f:1:1\nf:18446744073709551615:0\n",
    };
    for (size_t at = 0; at < PFC_COUNT(faulty); at++) {
        pfc_sink out = SINK_IN(output);
        pfc_error err = {0};
        pfc_bytes text = pfc_bytes_of(faulty[at]);
        ASSERT_STATUS(PFC_MALFORMED, rewrite(text, &out, &err));
        ASSERT(err.offset >= sizeof "f:1:1" && err.offset < text.size);
    }
    PASS();
}

/* Or else a name would change on its way through a file. */
TEST a_decimal_name_is_the_hash_that_readers_take_it_for(void)
{
    pfc_arena arena;
    pfc_sample_profile built, *profile = &built;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_sample_init(profile, &arena);
    ASSERT_EQ(pfc_sample_md5_id(profile, 4294967296), NAME("4294967296"));
    ASSERT(pfc_sample_md5_id(profile, 4294967295) != NAME("4294967295"));
    ASSERT_STATUS(PFC_OK, built.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_built_profile_is_written_in_llvms_order);
    RUN_TEST(any_arena_gives_all_or_nothing);
    RUN_TEST(a_failing_sink_is_a_status);
    RUN_TEST(text_is_read_as_people_save_it);
    RUN_TEST(repeats_add_up_and_names_may_hold_colons);
    RUN_TEST(a_decimal_name_is_the_hash_that_readers_take_it_for);
    RUN_TEST(faults_are_placed_on_their_line);
    GREATEST_MAIN_END();
}
