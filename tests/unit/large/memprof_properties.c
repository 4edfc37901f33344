/* Seeded properties that need more memory than a device has, or its floating point. */
#include "fixtures/memprof/small.h"
#include "profcodec/match.h"
#include "support/unit.h"

static uint64_t memory[1 << 21];

static pfc_memprof_class class_in_floats(uint64_t count, uint64_t lifetime, uint64_t density)
{
    float mean_density = (float)density / (float)count / 100;
    if (mean_density < 0.05F && (float)lifetime / (float)count >= 200000) return PFC_MEMPROF_COLD;
    return mean_density > 1000 ? PFC_MEMPROF_HOT : PFC_MEMPROF_NOT_COLD;
}

/* Within a few roundings of `value`. */
static uint64_t near(uint64_t value, uint32_t *state)
{
    uint64_t step = 1 + (value >> 26);
    return value + step * random_below(state, 17) - step * 8;
}

TEST classes_agree_with_floating_point_around_every_threshold(void)
{
    pfc_memprof_thresholds thresholds = pfc_memprof_default_thresholds;
    uint32_t state = 1, seen[3] = {0};
    thresholds.use_hot = true;
    for (int round = 0; round < 300000; round++) {
        uint64_t count = 1 + (random_below(&state, UINT32_MAX) >> random_below(&state, 32));
        uint64_t lifetime = near(count * 200000, &state);
        uint64_t density = near(count * (round % 2 ? 5 : 100000), &state);
        const pfc_memprof_info info = INFO(count, 0, lifetime, density);
        pfc_memprof_class class = class_in_floats(count, lifetime, density);
        ASSERT_EQ(class, pfc_memprof_classify(&info, &thresholds));
        seen[class]++;
    }
    ASSERT(seen[0] > 10000 && seen[1] > 10000 && seen[2] > 10000);
    PASS();
}

/* Adds sites with new functions, frames and stacks, until the builder has room for none. */
static void fill(pfc_memprof_builder *builder, const pfc_memprof_capacity *capacity)
{
    for (uint32_t i = 0; i < capacity->sites; i++) {
        pfc_memprof_frame frames[4] = {0};
        for (uint32_t depth = 0; depth < 4; depth++)
            frames[depth].function = (i * 4 + depth) % capacity->frames;
        size_t depth = capacity->entries > 2 * capacity->sites ? 4 : 1;
        uint64_t function = i % capacity->functions;
        if (pfc_memprof_add_allocation(builder, function, frames, depth, &cold_info) != PFC_OK &&
            pfc_memprof_add_call(builder, function, frames, 0, NULL, 0) != PFC_OK)
            return;
    }
}

TEST the_stated_arena_is_enough_for_any_full_builder(void)
{
    uint32_t state = 1;
    for (int round = 0; round < 3000; round++) {
        uint32_t n[5];
        for (int i = 0; i < 5; i++) n[i] = 1 + random_below(&state, 1U << random_below(&state, 10));
        const pfc_memprof_capacity capacity = {n[0], n[1], n[2], n[3], n[4]};
        size_t writer = (size_t)round % WRITERS,
               size = PFC_MEMPROF_ARENA_SIZE(n[0], n[1], n[2], n[3], n[4]);
        if (writer > PFC_MEMPROF_NEWEST)
            size += PFC_MEMPROF_EXACT_SIZE(n[0], n[1], n[2], n[3], n[4]);
        pfc_arena arena = arena_over((uint8_t *)memory + 1, size);
        pfc_memprof_builder builder;
        pfc_sink counter = {0};
        uint64_t seed = 1;
        pfc_memprof_init(&builder, &arena);
        ASSERT_STATUS(PFC_OK, pfc_memprof_reserve(&builder, &capacity));
        fill(&builder, &capacity);
        ASSERT_STATUS(PFC_OK, pfc_memprof_randomize_hotness(&builder, &seed, NULL));
        ASSERT_STATUS(PFC_OK,
                      pfc_memprof_write(&builder, writers[writer], builder.schema, &counter));
    }
    PASS();
}

enum { FUNCTIONS = 40, SITES = 20, DEEPEST = 150 };

/* A seeded stack for each site, and its depth. */
static size_t stack_of(uint32_t site, pfc_memprof_frame *frames)
{
    uint32_t state = 1 + site * 7919;
    size_t depth = site * 37 % DEEPEST;
    for (size_t i = 0; i < depth; i++)
        frames[i] = (pfc_memprof_frame){random_below(&state, 20000), 1, 2, i % 3 == 0};
    return depth;
}

static bool has_stack_of(pfc_memprof_site *site, uint32_t number, pfc_error *err)
{
    pfc_memprof_frame expected[DEEPEST], frames[DEEPEST];
    size_t depth = stack_of(number, expected);
    bool is_same = pfc_memprof_next_frames(site, frames, DEEPEST, err) == depth;
    for (size_t i = 0; is_same && i < depth; i++)
        is_same = frames[i].function == expected[i].function &&
                  frames[i].is_inline == expected[i].is_inline;
    return is_same;
}

/* Only in a large file does the reader fetch ahead. */
TEST a_large_file_reads_back_in_bulk(size_t writer)
{
    static uint8_t file[4 << 20];
    pfc_arena arena = ARENA_IN(memory);
    pfc_sink out = SINK_IN(file);
    pfc_error err = {0};
    pfc_memprof_builder builder;
    pfc_memprof profile;
    pfc_memprof_record record;
    pfc_memprof_init(&builder, &arena);
    for (uint32_t site = 0; site < FUNCTIONS * SITES; site++) {
        pfc_memprof_frame frames[DEEPEST];
        size_t depth = stack_of(site, frames);
        ASSERT_STATUS(
            PFC_OK,
            site % SITES < SITES / 2
                ? pfc_memprof_add_allocation(&builder, site / SITES, frames, depth, &cold_info)
                : pfc_memprof_add_call(&builder, site / SITES, frames, depth, callees, site % 3));
    }
    ASSERT_STATUS(PFC_OK, pfc_memprof_write(&builder, writers[writer], builder.schema, &out));
    ASSERT_STATUS(PFC_OK, pfc_memprof_open(&profile, contents_of(&out), &err));
    uint32_t number = 0;
    for (uint64_t function = 0; !pfc_memprof_find(&profile, function, &record, &err); function++)
        for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, &err);)
            ASSERT(has_stack_of(&site, number++, &err));
    ASSERT(number == FUNCTIONS * SITES && out.used > 1 << 19);
    PASS();
}

/* A file in which `sites` sites of function 1 share a stack that claims `depth` frames. */
static pfc_status match_shared_stack(uint32_t sites, uint32_t depth, bool is_call)
{
    enum { BUILT_DEPTH = 3000 };
    static pfc_memprof_frame frames[BUILT_DEPTH];
    static uint8_t file[1 << 17];
    pfc_arena arena = ARENA_IN(memory);
    pfc_sink out = SINK_IN(file);
    pfc_error err = {0};
    pfc_memprof_builder builder;
    pfc_memprof profile;
    pfc_matcher matcher;
    pfc_memprof_init(&builder, &arena);
    if (pfc_memprof_add_allocation(&builder, 1, frames, 5, &cold_info)) return PFC_INVALID;
    for (uint32_t i = 0; i < sites; i++)
        if (is_call ? pfc_memprof_add_call(&builder, 1, frames, BUILT_DEPTH, NULL, 0)
                    : pfc_memprof_add_allocation(&builder, 1, frames, BUILT_DEPTH, &cold_info))
            return PFC_INVALID;
    if (pfc_memprof_write(&builder, &pfc_memprof_v3_exact, 0, &out)) return PFC_INVALID;
    pfc_store_u32(
        file + pfc_find(contents_of(&out), (pfc_bytes){(uint8_t[]){LE32(BUILT_DEPTH)}, 4}), depth);
    if (pfc_memprof_open(&profile, contents_of(&out), &err)) return PFC_INVALID;
    arena = ARENA_IN(memory);
    return pfc_matcher_open(&matcher, &profile, 1, &pfc_memprof_default_thresholds, &arena, &err);
}

TEST the_matcher_refuses_work_out_of_proportion_to_its_file(void)
{
    ASSERT_STATUS(PFC_OK, match_shared_stack(2, 3000, false));
    ASSERT_STATUS(PFC_OK, match_shared_stack(1, 3000, true));
    ASSERT_STATUS(PFC_LIMIT, match_shared_stack(200, PFC_MEMPROF_MAX_DEPTH, false));
    ASSERT_STATUS(PFC_LIMIT, match_shared_stack(11, 3000, true));
    PASS();
}

/* Its hash of a stack has room for no more. Within the limit, it finds the frames missing. */
TEST the_matcher_refuses_a_stack_past_the_deepest_before_reading_it(void)
{
    ASSERT_STATUS(PFC_MALFORMED, match_shared_stack(1, PFC_MEMPROF_MAX_DEPTH, false));
    ASSERT_STATUS(PFC_LIMIT, match_shared_stack(1, PFC_MEMPROF_MAX_DEPTH + 1, false));
    PASS();
}

/* With the 5 frames of the site before them, these lengths add up to 3 in 32 bits. */
TEST the_matcher_refuses_lengths_whose_sum_wraps(void)
{
    ASSERT_STATUS(PFC_MALFORMED, match_shared_stack(1, UINT32_MAX - 1, false));
    ASSERT_STATUS(PFC_LIMIT, match_shared_stack(2, INT32_MAX, false));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(classes_agree_with_floating_point_around_every_threshold);
    RUN_TEST(the_stated_arena_is_enough_for_any_full_builder);
    for (size_t writer = 0; writer < WRITERS; writer++)
        RUN_TEST1(a_large_file_reads_back_in_bulk, writer);
    RUN_TEST(the_matcher_refuses_work_out_of_proportion_to_its_file);
    RUN_TEST(the_matcher_refuses_a_stack_past_the_deepest_before_reading_it);
    RUN_TEST(the_matcher_refuses_lengths_whose_sum_wraps);
    GREATEST_MAIN_END();
}
