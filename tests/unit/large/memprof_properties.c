/* Seeded properties that need more memory than a device has, or its floating point. */
#include "fixtures/memprof/small.h"
#include "support/unit.h"

static uint64_t memory[1 << 18], spare[1 << 18];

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

static pfc_status load_and_merge(pfc_bytes file, size_t own_size, size_t scratch_size,
                                 size_t total_size)
{
    pfc_arena own = arena_over(memory, own_size), scratch = arena_over(spare, scratch_size);
    pfc_arena total = arena_over(memory + PFC_COUNT(memory) / 2, total_size);
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_builder builder;
    pfc_memprof_merger merger;
    pfc_sink counter = {0};
    pfc_memprof_init(&builder, &own);
    pfc_memprof_merger_init(&merger, &total);
    pfc_status status = file.data[0] == '-' ? pfc_memprof_load_yaml(&builder, file, &scratch, &err)
                                            : pfc_memprof_open(&profile, file, &err);
    if (status == PFC_OK && file.data[0] != '-')
        status = pfc_memprof_load(&builder, &profile, &scratch, &err);
    for (int i = 0; i < 2 && status == PFC_OK; i++)
        status = pfc_memprof_merge(&merger, &builder, 3);
    return status == PFC_OK ? pfc_memprof_write_yaml(&merger.total, NULL, &counter) : status;
}

static bool survives_every_arena(pfc_bytes file)
{
    enum { PLENTY = 32 * 1024 };
    for (size_t size = 0; size <= PLENTY; size += 8) {
        const pfc_status results[] = {load_and_merge(file, size, PLENTY, PLENTY),
                                      load_and_merge(file, PLENTY, size, PLENTY),
                                      load_and_merge(file, PLENTY, PLENTY, size)};
        for (size_t i = 0; i < PFC_COUNT(results); i++)
            if (results[i] != PFC_OK && (results[i] != PFC_NO_SPACE || size == PLENTY))
                return false;
        if (!results[0] && !results[1] && !results[2]) break;
    }
    return true;
}

TEST loading_and_merging_report_every_full_arena(void)
{
    static uint64_t own[1 << 17];
    static uint8_t file[4096];
    const pfc_memprof_location location = {TEXT("a.c"), 1};
    const pfc_memprof_datum datum = {TEXT("global"), .locations = &location, .location_count = 1};
    pfc_arena arena = ARENA_IN(own);
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, &arena);
    ASSERT_STATUS(PFC_OK, add_small(&builder));
    ASSERT_STATUS(PFC_OK, pfc_memprof_add_datum(&builder, &datum));
    for (size_t writer = 0; writer <= WRITERS; writer++) {
        pfc_sink out = SINK_IN(file);
        ASSERT_STATUS(PFC_OK, writer == WRITERS ? pfc_memprof_write_yaml(&builder, NULL, &out)
                                                : pfc_memprof_write(&builder, writers[writer],
                                                                    builder.schema, &out));
        ASSERT(survives_every_arena(contents_of(&out)));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(classes_agree_with_floating_point_around_every_threshold);
    RUN_TEST(the_stated_arena_is_enough_for_any_full_builder);
    RUN_TEST(loading_and_merging_report_every_full_arena);
    GREATEST_MAIN_END();
}
