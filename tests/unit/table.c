#include "format/table_write.h"
#include "profcodec/indexed.h"
#include "support/unit.h"

static uint64_t memory[256];
static uint8_t output[6 * 1024];

TEST value_size_past_32_bits_is_truncation_on_every_target(void)
{
    /* clang-format off */
    static const uint8_t file[] = {
        LE64(1), LE64(1), LE64(24),  /*  0: one bucket, one item, chain at 24 */
        LE16(1), LE64(7), LE64(1),   /* 24: chain length, hash, key size */
        LE64(0x100000001), 'f', 'v', /* 42: value size (1 if narrowed), key, value */
    };
    /* clang-format on */
    pfc_error err = {0};
    pfc_table table;
    pfc_bytes value;
    ASSERT_STATUS(PFC_OK, pfc_table_open(&table, BYTES(file), 24, 0, "test", &err));
    ASSERT_STATUS(PFC_TRUNCATED, pfc_table_find(&table, 7, TEXT("f"), &value, &err));
    ASSERT_EQ(50, err.offset);
    PASS();
}

TEST bucket_count_must_be_a_power_of_two(void)
{
    static const uint8_t file[] = {LE64(3), LE64(0), LE64(0), LE64(0), LE64(0)};
    pfc_error err = {0};
    pfc_table table;
    ASSERT_STATUS(PFC_MALFORMED, pfc_table_open(&table, BYTES(file), 0, 0, "test", &err));
    PASS();
}

static uint64_t hash_of(const void *context, uint32_t item)
{
    return pfc_xorshift64(*(const uint64_t *)context + item);
}

static void put_item_number(const void *context, uint32_t item, pfc_sink *out)
{
    (void)context;
    pfc_put_u8(out, (uint8_t)item);
}

/* The table follows 8 bytes, since offset 0 cannot hold a chain. */
static size_t write_table(const uint64_t *seed, uint32_t count, pfc_sink *out)
{
    pfc_table_source source = {seed, count, false, hash_of, NULL, put_item_number, 0};
    pfc_arena scratch = ARENA_IN(memory);
    pfc_put_u64(out, 0);
    return pfc_table_write(&source, &scratch, out);
}

TEST bucket_counts_are_llvms(void)
{
    static const uint8_t expected[][2] = {{0, 1},   {2, 1},   {3, 8},   {5, 8},   {6, 16},
                                          {11, 16}, {24, 64}, {47, 64}, {48, 128}};
    const uint64_t seed = 1;
    for (size_t i = 0; i < PFC_COUNT(expected); i++) {
        pfc_sink out = SINK_IN(output);
        size_t table_at = write_table(&seed, expected[i][0], &out);
        ASSERT_EQ(expected[i][1], pfc_load_u64(output + table_at));
    }
    PASS();
}

TEST every_item_written_is_found_and_walked(void)
{
    for (uint64_t seed = 1; seed < 90; seed += 7) {
        uint32_t count = (uint32_t)seed, walked = 0;
        pfc_sink out = SINK_IN(output);
        size_t table_at = write_table(&seed, count, &out);
        pfc_error err = {0};
        pfc_table table;
        ASSERT_STATUS(PFC_OK, pfc_table_open(&table, contents_of(&out), 8, table_at, "test", &err));
        ASSERT_STATUS(PFC_OK, pfc_table_check(&table, &err));
        for (uint32_t i = 0; i <= count; i++) {
            uint8_t key[] = {LE64(hash_of(&seed, i))};
            pfc_bytes value;
            pfc_status status = pfc_table_find(&table, hash_of(&seed, i), BYTES(key), &value, &err);
            ASSERT_STATUS(i < count ? PFC_OK : PFC_NOT_FOUND, status);
            ASSERT(i == count || (value.size == 1 && value.data[0] == i));
        }
        pfc_table_item item;
        for (pfc_table_walk walk = {0}; pfc_table_next(&table, &walk, &item, &err); walked++)
            ASSERT_EQ(hash_of(&seed, item.value.data[0]), item.hash);
        ASSERT_EQ(count, walked);
    }
    PASS();
}

TEST check_finds_an_item_that_a_look_up_would_miss(void)
{
    const uint64_t seed = 5;
    pfc_sink out = SINK_IN(output);
    size_t table_at = write_table(&seed, 4, &out);
    pfc_error err = {0};
    pfc_table table;
    output[10] ^= 1; /* The first item's hash. */
    ASSERT_STATUS(PFC_OK, pfc_table_open(&table, contents_of(&out), 8, table_at, "test", &err));
    ASSERT_STATUS(PFC_MALFORMED, pfc_table_check(&table, &err));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(value_size_past_32_bits_is_truncation_on_every_target);
    RUN_TEST(bucket_count_must_be_a_power_of_two);
    RUN_TEST(bucket_counts_are_llvms);
    RUN_TEST(every_item_written_is_found_and_walked);
    RUN_TEST(check_finds_an_item_that_a_look_up_would_miss);
    GREATEST_MAIN_END();
}
