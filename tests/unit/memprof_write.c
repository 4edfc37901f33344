/* The builder and its writers in fixed memory. tests/interop has LLVM judge the same files. */
#include "fixtures/memprof/small.h"
#include "support/unit.h"

enum { FIRST_EXACT = PFC_MEMPROF_NEWEST + 1 };
#define SMALL_ARENA PFC_MEMPROF_ARENA_SIZE(SMALL_CAPACITY)

static uint64_t memory[768];
static uint8_t output[1536], again[1536];
static pfc_arena arena;
static pfc_memprof_builder builder;

static pfc_status begin(size_t arena_size, const pfc_memprof_capacity *capacity)
{
    arena = arena_over(memory, arena_size);
    pfc_memprof_init(&builder, &arena);
    return capacity ? pfc_memprof_reserve(&builder, capacity) : PFC_OK;
}

static pfc_status write_small(size_t writer, size_t arena_size, bool reserve, pfc_sink *out)
{
    static const pfc_memprof_capacity capacity = {SMALL_CAPACITY};
    pfc_status status = begin(arena_size, reserve ? &capacity : NULL);
    if (status == PFC_OK) status = add_small(&builder);
    if (status != PFC_OK) return status;
    return pfc_memprof_write(&builder, writers[writer], PFC_MEMPROF_DEFAULT_SCHEMA, out);
}

static bool next_site_is(pfc_memprof_record *record, pfc_memprof_site *site,
                         const pfc_memprof_frame *frames, size_t depth, pfc_error *err)
{
    if (!pfc_memprof_next_site(record, site, err) || site->depth != depth) return false;
    for (pfc_memprof_frame frame; pfc_memprof_next_frame(site, &frame, err); frames++)
        if (frame.function != frames->function || frame.line_offset != frames->line_offset ||
            frame.column != frames->column || frame.is_inline != frames->is_inline)
            return false;
    return err->status == PFC_OK;
}

static bool has_info(const pfc_memprof_site *site, const pfc_memprof_info *expected)
{
    pfc_memprof_info info;
    pfc_memprof_site_info(site, &info);
    return !site->is_call && memcmp(info.values, expected->values, sizeof info.values) == 0;
}

TEST what_was_added_is_read_back(size_t writer)
{
    pfc_sink out = SINK_IN(output);
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_record record;
    pfc_memprof_site site;
    ASSERT_STATUS(PFC_OK, write_small(writer, sizeof memory, true, &out));
    ASSERT_STATUS(PFC_OK, pfc_memprof_open(&profile, contents_of(&out), &err));
    ASSERT_EQ(writer < FIRST_EXACT ? writer : writer - 3, profile.version);
    ASSERT_STATUS(PFC_OK, pfc_memprof_find(&profile, LEAF, &record, &err));
    ASSERT(next_site_is(&record, &site, long_stack, 3, &err) && has_info(&site, &cold_info));
    ASSERT(next_site_is(&record, &site, short_stack, 2, &err) && has_info(&site, &warm_info));
    ASSERT_FALSE(pfc_memprof_next_site(&record, &site, &err));
    ASSERT_STATUS(PFC_OK, pfc_memprof_find(&profile, OUTER, &record, &err));
    ASSERT(next_site_is(&record, &site, &long_stack[2], 1, &err) && site.is_call);
    ASSERT_EQ(profile.version == 4 ? 2 : 0, site.callee_count);
    ASSERT(!site.callee_count || pfc_memprof_site_callee(&site, 1) == LEAF);
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_memprof_find(&profile, MIDDLE, &record, &err));
    PASS();
}

TEST every_truncation_is_refused_on_opening(size_t writer)
{
    pfc_sink out = SINK_IN(output);
    ASSERT_STATUS(PFC_OK, write_small(writer, sizeof memory, true, &out));
    for (size_t size = 0; size < out.used; size++) {
        pfc_error err = {0};
        pfc_memprof profile;
        ASSERT_STATUS(PFC_TRUNCATED, pfc_memprof_open(&profile, (pfc_bytes){output, size}, &err));
        ASSERT(err.offset <= size && err.what);
    }
    PASS();
}

/* An arena uses whole words, so steps of 4 try every size that it can have. */
TEST every_arena_gives_the_whole_file_or_none_of_it(size_t writer)
{
    size_t enough =
        SMALL_ARENA + (writer < FIRST_EXACT ? 0 : PFC_MEMPROF_EXACT_SIZE(SMALL_CAPACITY));
    pfc_sink whole = SINK_IN(output);
    ASSERT_STATUS(PFC_OK, write_small(writer, enough, true, &whole));
    for (size_t size = 0; size < enough; size += 4) {
        pfc_sink out = SINK_IN(again);
        pfc_status status = write_small(writer, size, size % 8, &out);
        ASSERT(status == PFC_OK || (status == PFC_NO_SPACE && out.position == 0));
        ASSERT(status != PFC_OK || pfc_bytes_equal(contents_of(&whole), contents_of(&out)));
    }
    PASS();
}

static size_t count_sites(pfc_bytes file, pfc_error *err)
{
    pfc_memprof profile;
    pfc_memprof_record record;
    size_t count = 0;
    if (pfc_memprof_open(&profile, file, err) != PFC_OK) return 0;
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(&profile, &walk, &record, err);)
        for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, err); count++)
            for (pfc_memprof_frame frame; pfc_memprof_next_frame(&site, &frame, err);) continue;
    return count;
}

TEST a_failed_add_leaves_the_builder_writable(void)
{
    static const pfc_memprof_capacity short_of_one[] = {
        {1, 3, 4, 3, 10}, {2, 3, 4, 2, 10}, {2, 3, 4, 3, 9}, {2, 3, 3, 3, 10}, {2, 2, 4, 3, 10}};
    static const uint8_t sites_added[] = {2, 2, 2, 1, 0};
    for (size_t i = 0; i < PFC_COUNT(short_of_one); i++) {
        ASSERT_STATUS(PFC_OK, begin(SMALL_ARENA, &short_of_one[i]));
        ASSERT_STATUS(PFC_NO_SPACE, add_small(&builder));
        for (size_t writer = 0; writer < FIRST_EXACT; writer++) {
            pfc_error err = {0};
            pfc_sink out = SINK_IN(output);
            ASSERT_STATUS(PFC_OK,
                          pfc_memprof_write(&builder, writers[writer], builder.schema, &out));
            ASSERT_EQ(sites_added[i], count_sites(contents_of(&out), &err));
            ASSERT_STATUS(PFC_OK, err.status);
        }
    }
    PASS();
}

/* Blocks that live 150 s are not cold. With only their count clamped they would be. */
TEST a_count_past_32_bits_is_refused(void)
{
    static const pfc_memprof_info most = INFO(UINT32_MAX, 8, UINT64_C(150000) * UINT32_MAX, 0);
    static const pfc_memprof_info more = INFO(UINT64_C(1) << 33, 8, UINT64_C(150000) << 33, 0);
    ASSERT_STATUS(PFC_OK, begin(sizeof memory, NULL));
    ASSERT_STATUS(PFC_LIMIT, pfc_memprof_add_allocation(&builder, LEAF, long_stack, 3, &more));
    ASSERT_STATUS(PFC_LIMIT, pfc_memprof_add_context(&builder, long_stack, 3, &more));
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_allocation(&builder, LEAF, long_stack, 3, &most));
    PASS();
}

TEST a_context_reaches_every_function_that_a_compiler_asks_about(void)
{
    pfc_sink out = SINK_IN(output);
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_record record;
    pfc_memprof_site site;
    ASSERT_STATUS(PFC_OK, begin(sizeof memory, NULL));
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_context(&builder, long_stack, 3, &cold_info));
    /* This adds only its two allocation sites: the call sites are there. */
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_context(&builder, long_stack, 3, &warm_info));
    ASSERT_STATUS(PFC_OK, pfc_memprof_write(&builder, &pfc_memprof_v3, builder.schema, &out));
    ASSERT_EQ(6, count_sites(contents_of(&out), &err));
    ASSERT_STATUS(PFC_OK, pfc_memprof_open(&profile, contents_of(&out), &err));
    ASSERT_STATUS(PFC_OK, pfc_memprof_find(&profile, MIDDLE, &record, &err));
    ASSERT(next_site_is(&record, &site, long_stack, 3, &err) && has_info(&site, &cold_info));
    ASSERT(next_site_is(&record, &site, long_stack, 3, &err) && has_info(&site, &warm_info));
    ASSERT(next_site_is(&record, &site, long_stack, 2, &err) && site.is_call);
    ASSERT_STATUS(PFC_OK, pfc_memprof_find(&profile, OUTER, &record, &err));
    ASSERT(next_site_is(&record, &site, &long_stack[2], 1, &err) && site.is_call);
    PASS();
}

static uint64_t port_seed(void)
{
    return 77;
}

TEST a_seed_of_0_asks_the_port(void)
{
    uint64_t seed = 0;
    ASSERT_STATUS(PFC_OK, begin(sizeof memory, NULL));
    ASSERT_STATUS(PFC_INVALID, pfc_memprof_randomize_hotness(&builder, &seed, NULL));
    ASSERT_STATUS(PFC_OK, pfc_memprof_randomize_hotness(&builder, &seed, port_seed));
    ASSERT_EQ(77, seed);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t writer = 0; writer < WRITERS; writer++)
        RUN_TEST1(what_was_added_is_read_back, writer);
    for (size_t writer = 0; writer < WRITERS; writer++)
        RUN_TEST1(every_truncation_is_refused_on_opening, writer);
    for (size_t writer = 0; writer < WRITERS; writer++)
        RUN_TEST1(every_arena_gives_the_whole_file_or_none_of_it, writer);
    RUN_TEST(a_failed_add_leaves_the_builder_writable);
    RUN_TEST(a_count_past_32_bits_is_refused);
    RUN_TEST(a_context_reaches_every_function_that_a_compiler_asks_about);
    RUN_TEST(a_seed_of_0_asks_the_port);
    GREATEST_MAIN_END();
}
