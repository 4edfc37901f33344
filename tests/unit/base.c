#include "base/arithmetic.h"
#include "base/paths.h"
#include "base/print.h"
#include "base/scan.h"
#include "base/sort.h"
#include "base/strings.h"
#include "support/unit.h"

static uint64_t memory[512];

TEST an_arena_aligns_and_never_passes_its_end(void)
{
    pfc_arena arena = arena_over((uint8_t *)memory + 1, 39);
    ASSERT_EQ(&memory[1], pfc_alloc(&arena, 1, 3));
    ASSERT_EQ(NULL, pfc_alloc(&arena, 25, 1));
    ASSERT_EQ(&memory[2], pfc_alloc(&arena, 3, 8));
    ASSERT_EQ(NULL, pfc_alloc(&arena, 1, 1));
    ASSERT_EQ(32, arena.peak);
    PASS();
}

TEST an_arena_refuses_a_product_that_wraps(void)
{
    pfc_arena arena = ARENA_IN(memory);
    ASSERT_EQ(NULL, pfc_alloc(&arena, SIZE_MAX / 2 + 2, 2));
    ASSERT_EQ(NULL, pfc_alloc(&arena, 2, SIZE_MAX / 2 + 2));
    ASSERT_EQ(NULL, pfc_alloc(&arena, SIZE_MAX, 1));
    PASS();
}

TEST rewinding_frees_what_followed_the_mark(void)
{
    pfc_arena arena = ARENA_IN(memory);
    ASSERT(pfc_alloc(&arena, 1, 8));
    pfc_mark mark = pfc_arena_mark(&arena);
    void *first = pfc_alloc(&arena, 5, 8);
    pfc_arena_rewind(&arena, mark);
    ASSERT_EQ(first, pfc_alloc(&arena, 1, 8));
    ASSERT_EQ(48, arena.peak);
    PASS();
}

TEST a_cursor_keeps_its_first_failure_and_then_reads_zeros(void)
{
    static const uint8_t file[] = {1, 2, 3, 4, 5};
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(BYTES(file), "test", &err);
    ASSERT_EQ(0x0201, pfc_read_u16(&in, "first"));
    ASSERT_EQ(0, pfc_read_u32(&in, "second"));
    ASSERT_EQ(0, pfc_read_u8(&in, "third"));
    uint8_t text[80];
    pfc_sink out = SINK_IN(text);
    pfc_error_describe(&err, &out);
    ASSERT_EQ(2, err.offset);
    ASSERT_BYTES(TEXT("test: truncated: second (expected 4 more bytes, found 3)"),
                 contents_of(&out));
    PASS();
}

/* The first two are the DWARF specification's examples. */
TEST leb128_reads_up_to_64_bits(void)
{
    static const uint8_t file[] = {0xb9, 0x64, 0xff, 0x7e, 0xff, 0xff, 0xff, 0xff,
                                   0xff, 0xff, 0xff, 0xff, 0xff, 0x01, 0xff, 0xff,
                                   0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x02};
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(BYTES(file), NULL, &err);
    ASSERT_EQ(12857, pfc_read_uleb(&in, "number"));
    ASSERT_EQ(-129, pfc_read_sleb(&in, "number"));
    ASSERT_EQ(UINT64_MAX, pfc_read_uleb(&in, "number"));
    ASSERT_EQ(0, pfc_read_uleb(&in, "number"));
    ASSERT_STATUS(PFC_MALFORMED, err.status);
    PASS();
}

TEST a_full_buffer_keeps_a_prefix_and_tells_the_size_needed(void)
{
    uint8_t buffer[6];
    pfc_sink out = SINK_IN(buffer);
    pfc_put_u32(&out, 0x64636261);
    pfc_put_u32(&out, 0);
    pfc_put_u8(&out, 0);
    ASSERT_STATUS(PFC_NO_SPACE, pfc_sink_flush(&out));
    ASSERT_BYTES(TEXT("abcd"), contents_of(&out));
    ASSERT_EQ(9, out.position);
    PASS();
}

TEST a_callback_is_not_called_again_after_it_fails(void)
{
    size_t budget = 3;
    pfc_sink out = sink_failing_after(&budget);
    pfc_put_u32(&out, 0);
    pfc_put_u8(&out, 0);
    ASSERT_STATUS(PFC_SINK_FAILED, pfc_sink_flush(&out));
    ASSERT_EQ(3, budget);
    PASS();
}

TEST a_set_numbers_keys_by_first_appearance_and_survives_a_full_arena(void)
{
    pfc_arena arena = ARENA_IN(memory);
    pfc_set set = PFC_SET_OF(uint32_t, sizeof(uint32_t));
    uint32_t count = 0;
    while (pfc_set_intern(&set, &arena, &(uint32_t){count << 16}) == count) count++;
    ASSERT(count > 100);
    for (uint32_t id = 0; id < count; id++)
        ASSERT_EQ(id, pfc_set_intern(&set, &arena, &(uint32_t){id << 16}));
    ASSERT_EQ(PFC_NONE, pfc_set_find(&set, &(uint32_t){count << 16}));
    PASS();
}

static bool has_lower_key(const void *keys, uint32_t a, uint32_t b)
{
    return ((const uint8_t *)keys)[a] < ((const uint8_t *)keys)[b];
}

TEST sorting_is_stable(void)
{
    uint8_t keys[100];
    uint32_t state = 1;
    for (size_t count = 1; count <= sizeof keys; count += 9) {
        pfc_arena arena = ARENA_IN(memory);
        for (size_t i = 0; i < count; i++) keys[i] = (uint8_t)random_below(&state, 10);
        const uint32_t *ids = pfc_sorted_ids(&arena, count, has_lower_key, keys);
        for (size_t i = 1; i < count; i++)
            ASSERT(keys[ids[i - 1]] * 256U + ids[i - 1] < keys[ids[i]] * 256U + ids[i]);
    }
    PASS();
}

TEST arithmetic_saturates(void)
{
    ASSERT_EQ(UINT64_MAX, pfc_saturating_add(UINT64_MAX - 1, 2));
    ASSERT_EQ(UINT64_MAX, pfc_saturating_mul(0x100000000, 0x100000000));
    ASSERT_EQ(0xffffffff00000000, pfc_saturating_mul(0xffffffff, 0x100000000));
    ASSERT_EQ(0xbfffffffffffffff, pfc_mul_div(UINT64_MAX, 3, 4));
    ASSERT_EQ(UINT64_MAX, pfc_mul_div(UINT64_MAX, 4, 3));
    PASS();
}

TEST lines_read_the_same_however_they_were_saved(void)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(TEXT("\xef\xbb\xbfone \t\r\n\r\n # note\n two"), NULL, &err);
    pfc_bytes line;
    ASSERT(pfc_read_content_line(&in, &line));
    ASSERT_BYTES(TEXT("one"), line);
    ASSERT(pfc_read_content_line(&in, &line));
    ASSERT_BYTES(TEXT(" two"), line);
    ASSERT_FALSE(pfc_read_content_line(&in, &line));
    PASS();
}

/* The top bit of one word, and two bits of the next in its lane, cancel in the quick hash. */
TEST strings_that_share_a_hash_do_not_queue_for_keys(void)
{
    enum { STRIDE = PFC_FOR_SPEED ? 32 : 8 };
    static uint64_t room[512];
    pfc_arena arena = ARENA_IN(room);
    pfc_set strings = PFC_STRINGS_OF(pfc_string);
    for (uint32_t id = 0; id < 8; id++) {
        uint8_t text[5 * STRIDE] = {0};
        uint64_t plain_hash = pfc_hash_bytes(BYTES(text));
        for (size_t word = 0; word < 3; word++) {
            if (!(id >> word & 1)) continue;
            text[STRIDE * word + 7] ^= 0x80;
            text[STRIDE * (word + 1) + 7] ^= 0x80;
            text[STRIDE * (word + 1) + 4] ^= 0x04;
        }
        ASSERT_EQ(plain_hash, pfc_hash_bytes(BYTES(text)));
        ASSERT_EQ(id, pfc_string_intern(&strings, &arena, BYTES(text)));
        ASSERT_EQ(id, pfc_string_find(&strings, BYTES(text)));
        ASSERT(id == 0 || PFC_ITEMS(strings.array, pfc_string)[id].key - plain_hash > 8);
    }
    PASS();
}

TEST decimals_of_every_length(void)
{
    uint8_t buffer[48];
    uint64_t power = 1;
    for (size_t zeros = 1; zeros < 20; zeros++) {
        pfc_sink out = SINK_IN(buffer);
        power *= 10;
        pfc_put_decimal(&out, power - 1);
        pfc_put_decimal(&out, power);
        ASSERT_EQ(2 * zeros + 1, out.used);
        for (size_t at = 0; at < out.used; at++)
            ASSERT_EQ(at < zeros ? '9' : at == zeros ? '1' : '0', buffer[at]);
    }
    pfc_sink out = SINK_IN(buffer);
    pfc_put_decimal(&out, 0);
    pfc_put_decimal(&out, 12345678);
    ASSERT_BYTES(TEXT("012345678"), contents_of(&out));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(an_arena_aligns_and_never_passes_its_end);
    RUN_TEST(an_arena_refuses_a_product_that_wraps);
    RUN_TEST(rewinding_frees_what_followed_the_mark);
    RUN_TEST(a_cursor_keeps_its_first_failure_and_then_reads_zeros);
    RUN_TEST(leb128_reads_up_to_64_bits);
    RUN_TEST(a_full_buffer_keeps_a_prefix_and_tells_the_size_needed);
    RUN_TEST(a_callback_is_not_called_again_after_it_fails);
    RUN_TEST(a_set_numbers_keys_by_first_appearance_and_survives_a_full_arena);
    RUN_TEST(sorting_is_stable);
    RUN_TEST(arithmetic_saturates);
    RUN_TEST(lines_read_the_same_however_they_were_saved);
    RUN_TEST(strings_that_share_a_hash_do_not_queue_for_keys);
    RUN_TEST(decimals_of_every_length);
    GREATEST_MAIN_END();
}
