/* The recorder over sections that are laid out by hand. tests/interop/device_counters.c has LLVM
 * judge it on those of real programs. */
#include "format/capture/counters.h"
#include "coding/md5.h"
#include "record/counters.h"
#include "support/unit.h"

enum { FUNCTIONS = 40, COUNTERS_EACH = 2, NAME_SIZE = 2 };

static uint64_t version, counts[FUNCTIONS * COUNTERS_EACH], bitmap[2];
static uint64_t record_memory[FUNCTIONS * PFC_RECORD_SIZE_10 / 8], memory[160];
static uint8_t names[128], output[5 * 1024];
static uint32_t serial;
static pfc_counters counters;
static pfc_records records;

static pfc_value_slot slots[48];
static pfc_value_state pool_state;
static pfc_value_pool pool;

static pfc_bytes name_of(size_t function)
{
    return (pfc_bytes){names + 2 + function * (NAME_SIZE + 1), NAME_SIZE};
}

static pfc_record_head *record_of(size_t function)
{
    return (pfc_record_head *)pfc_record_at(&records, function);
}

static pfc_record_tail *tail_of(size_t function)
{
    return (pfc_record_tail *)pfc_tail_of(&records, record_of(function));
}

static void lay_out(size_t functions, uint32_t flags)
{
    version = (uint64_t)flags << 32 | 10;
    counters = (pfc_counters){&version,
                              &serial,
                              NULL,
                              TEXT("id"),
                              {(uint8_t *)counts, sizeof counts},
                              {(uint8_t *)bitmap, sizeof bitmap}};
    records = (pfc_records){
        &counters, {(uint8_t *)record_memory, functions * PFC_RECORD_SIZE_10}, BYTES(names)};
    memset(record_memory, 0, sizeof record_memory);
    names[0] = FUNCTIONS * (NAME_SIZE + 1) - 1;
    for (size_t i = 0; i < FUNCTIONS; i++) {
        const uint8_t name[] = {'f', (uint8_t)('A' + i), i + 1 < FUNCTIONS};
        memcpy((uint8_t *)name_of(i).data, name, sizeof name);
        record_of(i)->name_hash = pfc_md5(name_of(i));
        record_of(i)->hash = 7;
        record_of(i)->counters = (uintptr_t)&counts[i * COUNTERS_EACH] - (uintptr_t)record_of(i);
        tail_of(i)->counter_count = COUNTERS_EACH;
    }
    pfc_counters_reset(&counters);
}

static void add_pool(uint16_t capacity)
{
    pool = (pfc_value_pool){slots, &pool_state, &pfc_value_pool_methods, capacity};
    counters.values = &pool;
    pfc_counters_reset(&counters);
}

/* Writes a capture and opens its numbers. */
static pfc_cursor captured(pfc_error *err)
{
    pfc_sink out = SINK_IN(output);
    pfc_arena arena = ARENA_IN(memory);
    pfc_capture capture = {0};
    pfc_counters_write_capture(&counters, &out);
    pfc_log log = {.file = contents_of(&out)};
    if (pfc_log_next(&log, &capture, &arena, err) != PFC_OK) capture.numbers = TEXT("");
    return pfc_cursor_over(capture.numbers, NULL, err);
}

TEST capture_follows_the_specification(void)
{
    /* Version, serial; 160 bytes: 1, 7, 7, 14 zeros, 100, 2 zeros; 8 bytes: 255, 7 zeros. */
    static const uint8_t numbers[] = {10, 1,  0xa0, 1, 0, 0, 0,    7, 0,
                                      0,  14, 100,  2, 8, 0, 0xff, 1, 7};
    pfc_error err = {0};
    lay_out(0, 0);
    counters.counters.size = 160;
    counters.bitmap.size = 8;
    counts[0] = 1, counts[1] = counts[2] = 7, counts[17] = 100;
    *(uint8_t *)bitmap = 255;
    ASSERT_BYTES(BYTES(numbers), captured(&err).file);
    PASS();
}

/* The section as it lay in memory. */
static pfc_bytes restored(pfc_cells cells)
{
    memset(output, cells.kind == PFC_CELL_BYTE_COUNTER ? UINT8_MAX : 0, (size_t)cells.size);
    while (pfc_next_cell(&cells)) {
        if (cells.kind == PFC_CELL_COUNTER)
            memcpy(&output[8 * cells.index], &cells.value, sizeof cells.value);
        else
            output[cells.index] ^= (uint8_t)cells.value;
    }
    return (pfc_bytes){output, (size_t)cells.size};
}

TEST any_counters_come_back(uint32_t flags)
{
    for (uint32_t seed = 1, state = 1; seed < 40; seed++) {
        lay_out(0, flags);
        for (uint32_t i = 0; i < seed * 2; i++) {
            if (flags)
                ((uint8_t *)counts)[random_below(&state, sizeof counts)] = 0;
            else
                counts[random_below(&state, PFC_COUNT(counts))] = UINT64_MAX >> state % 16 * 4;
        }
        bitmap[seed % 2] = seed % 3 ? state : UINT64_MAX;
        pfc_error err = {0};
        pfc_cursor in = captured(&err);
        pfc_captured_counters capture;
        ASSERT(pfc_read_counters(&in, &capture));
        ASSERT_EQ(version, capture.version);
        ASSERT_BYTES(counters.counters, restored(capture.counters));
        ASSERT_BYTES(counters.bitmap, restored(capture.bitmap));
        ASSERT(pfc_ok(&in) && pfc_left(&in) == 0);
    }
    PASS();
}

TEST counters_that_were_never_cleared_give_no_profile(void)
{
    pfc_sink out = SINK_IN(output);
    pfc_arena arena = ARENA_IN(memory);
    lay_out(3, 0);
    serial = 0;
    ASSERT_STATUS(PFC_INVALID, pfc_counters_write_raw(&records, &out));
    ASSERT_STATUS(PFC_INVALID, pfc_counters_write_indexed(&records, &arena, &out));
    ASSERT_EQ(0, out.position);
    for (int attempt = 0; attempt < 2; attempt++) {
        pfc_error err = {0};
        pfc_cursor in = captured(&err);
        ASSERT_FALSE(pfc_read_counters(&in, &(pfc_captured_counters){0}));
        ASSERT_STATUS(PFC_MALFORMED, err.status);
    }
    PASS();
}

TEST indexed_writer_keeps_to_its_arena_size(void)
{
    for (size_t functions = 0; functions <= FUNCTIONS; functions++) {
        pfc_sink counter = {0};
        pfc_arena arena = arena_over(memory, PFC_COUNTERS_ARENA_SIZE(functions));
        lay_out(functions, 0);
        ASSERT_STATUS(PFC_OK, pfc_counters_write_indexed(&records, &arena, &counter));
        ASSERT(functions < 12 || arena.peak <= 16 * functions);
        ASSERT_EQ(0, arena.used);
    }
    PASS();
}

static pfc_status write_indexed(size_t arena_size, pfc_sink *out)
{
    pfc_arena arena = arena_over(memory, arena_size);
    return pfc_counters_write_indexed(&records, &arena, out);
}

TEST every_full_arena_and_sink_is_a_status(void)
{
    lay_out(2, PFC_FLAG_IR);
    add_pool(4);
    tail_of(1)->sites[PFC_VALUE_MEMORY_SIZE] = 1;
    pfc_value_pool_count_size(&pool, record_of(1), 0, 5);
    for (size_t size = 0; size <= PFC_COUNTERS_ARENA_SIZE(2); size++) {
        pfc_sink out = SINK_IN(output);
        pfc_status status = write_indexed(size, &out);
        ASSERT(status == PFC_OK || (status == PFC_NO_SPACE && out.position == 0));
    }
    pfc_sink raw = {0}, indexed = {0};
    ASSERT_STATUS(PFC_OK, pfc_counters_write_raw(&records, &raw));
    ASSERT_STATUS(PFC_OK, write_indexed(sizeof memory, &indexed));
    for (size_t size = 0; size < raw.position; size++) {
        size_t budget = size;
        pfc_sink failing = sink_failing_after(&budget), small = sink_over(output, size);
        ASSERT_STATUS(PFC_SINK_FAILED, pfc_counters_write_raw(&records, &failing));
        ASSERT_STATUS(PFC_NO_SPACE, pfc_counters_write_raw(&records, &small));
        ASSERT_EQ(raw.position, small.position);
    }
    for (size_t size = 0; size < indexed.position; size++) {
        size_t budget = size;
        pfc_sink failing = sink_failing_after(&budget);
        ASSERT_STATUS(PFC_SINK_FAILED, write_indexed(sizeof memory, &failing));
    }
    ASSERT_FALSE(pool_state.is_being_written);
    PASS();
}

TEST indexed_writer_refuses_what_it_cannot_name(void)
{
    pfc_sink out = {0};
    lay_out(3, 0);
    record_of(1)->name_hash++;
    ASSERT_STATUS(PFC_MALFORMED, write_indexed(sizeof memory, &out));
    lay_out(3, 0);
    tail_of(2)->counter_count = PFC_COUNT(counts);
    ASSERT_STATUS(PFC_MALFORMED, write_indexed(sizeof memory, &out));
    lay_out(3, 0);
    records.names = TEXT("\x09\x04zlib");
    ASSERT_STATUS(PFC_UNSUPPORTED, write_indexed(sizeof memory, &out));
    PASS();
}

/* The count of a value, or of all values if it is 0. */
static uint64_t pool_count(uintptr_t value)
{
    uint64_t count = 0;
    for (size_t i = 0; i < pool.capacity; i++)
        if (!value || slots[i].value == value) count += (uint32_t)slots[i].tally;
    return count;
}

TEST every_event_is_counted_or_dropped(void)
{
    for (uint32_t capacity = 1, state = 1; capacity <= PFC_COUNT(slots); capacity++) {
        lay_out(0, 0);
        add_pool((uint16_t)capacity);
        for (int event = 0; event < 300; event++) {
            const void *record = record_of(random_below(&state, 3));
            uint32_t site = random_below(&state, 2);
            pfc_value_pool_count(&pool, record, site, 1 + random_below(&state, 4));
        }
        ASSERT_EQ(300, pool_count(0) + pfc_value_pool_dropped(&pool));
        ASSERT_EQ(capacity < 3 * 2 * 4, pfc_value_pool_dropped(&pool) > 0);
    }
    PASS();
}

TEST a_frequent_value_wins_a_slot_late(void)
{
    lay_out(0, 0);
    add_pool(PFC_COUNT(slots));
    for (uintptr_t event = 0; event < 3 * 32; event++)
        pfc_value_pool_count(&pool, record_of(0), 0, 1 + event % 32);
    for (int event = 0; event < 100; event++) pfc_value_pool_count(&pool, record_of(0), 0, 1000);
    ASSERT_EQ(98, pool_count(1000));
    ASSERT_EQ(5, pfc_value_pool_dropped(&pool));
    PASS();
}

TEST a_pool_may_count_before_its_ram_is_cleared(void)
{
    lay_out(0, 0);
    add_pool(PFC_COUNT(slots));
    memset(slots, 0xa5, sizeof slots);
    pfc_value_pool_count_size(&pool, record_of(0), 0, 100);
    pfc_counters_reset(&counters);
    pfc_value_pool_count_size(&pool, record_of(0), 0, 4);
    ASSERT(pool_count(0) == 1 && pfc_value_pool_dropped(&pool) == 0);
    PASS();
}

TEST sizes_fall_into_llvms_classes(void)
{
    static const uint64_t classes[][2] = {
        {0, 0},    {8, 8},     {9, 9},     {15, 9},    {16, 16},    {17, 17},
        {100, 65}, {511, 257}, {512, 512}, {513, 513}, {1024, 513}, {UINT64_C(1) << 32, 513}};
    for (size_t i = 0; i < PFC_COUNT(classes); i++) {
        lay_out(0, 0);
        add_pool(1);
        pfc_value_pool_count_size(&pool, record_of(0), 0, classes[i][0]);
        ASSERT_EQ(classes[i][1], slots[0].value);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(capture_follows_the_specification);
    RUN_TEST1(any_counters_come_back, 0);
    RUN_TEST1(any_counters_come_back, PFC_FLAG_BYTE_COVERAGE);
    RUN_TEST(counters_that_were_never_cleared_give_no_profile);
    RUN_TEST(indexed_writer_keeps_to_its_arena_size);
    RUN_TEST(every_full_arena_and_sink_is_a_status);
    RUN_TEST(indexed_writer_refuses_what_it_cannot_name);
    RUN_TEST(every_event_is_counted_or_dropped);
    RUN_TEST(a_frequent_value_wins_a_slot_late);
    RUN_TEST(a_pool_may_count_before_its_ram_is_cleared);
    RUN_TEST(sizes_fall_into_llvms_classes);
    GREATEST_MAIN_END();
}
