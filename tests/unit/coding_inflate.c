#include "coding/inflate.h"
#include "support/unit.h"

#define SPELL "abracadabra, abracadabra, abracadabra!"
#define THROWS "ccaabacaabdbacbaddcdabdbaaabddacacbabacbaacaacabadcaaabdabbbcbdbbababa"

/* Made by zlib: one stream for each type of block. */
static const uint8_t stored[] = {0x78, 0x01, 0x01, 0x26, 0x00, 0xd9, 0xff, 0x61, 0x62, 0x72,
                                 0x61, 0x63, 0x61, 0x64, 0x61, 0x62, 0x72, 0x61, 0x2c, 0x20,
                                 0x61, 0x62, 0x72, 0x61, 0x63, 0x61, 0x64, 0x61, 0x62, 0x72,
                                 0x61, 0x2c, 0x20, 0x61, 0x62, 0x72, 0x61, 0x63, 0x61, 0x64,
                                 0x61, 0x62, 0x72, 0x61, 0x21, 0x0f, 0xbf, 0x0d, 0xb6};
static const uint8_t fixed[] = {0x78, 0xda, 0x4b, 0x4c, 0x2a, 0x4a, 0x4c, 0x4e,
                                0x4c, 0x49, 0x04, 0x52, 0x3a, 0x0a, 0x89, 0x38,
                                0x38, 0x8a, 0x00, 0x0f, 0xbf, 0x0d, 0xb6};
static const uint8_t dynamic[] = {0x78, 0xda, 0x1d, 0x8a, 0xc1, 0x11, 0x00, 0x00, 0x0c, 0xc1, 0x66,
                                  0x0d, 0xf6, 0x9f, 0xa1, 0xf4, 0x83, 0x4b, 0xd8, 0x20, 0x16, 0x69,
                                  0x89, 0xc4, 0xf9, 0x3d, 0x92, 0x8a, 0xb2, 0x17, 0xfb, 0xb8, 0x33,
                                  0x7e, 0x85, 0x24, 0xf7, 0x37, 0x2b, 0x0e, 0xb8, 0xda, 0x1a, 0xd1};

static uint64_t memory[7 * 128 + 16];

static pfc_bytes inflate_in(size_t room, pfc_bytes stream, uint64_t size, pfc_error *err)
{
    pfc_arena arena = arena_over(memory, room);
    *err = (pfc_error){0};
    pfc_cursor in = pfc_cursor_over(stream, "test", err);
    return pfc_inflate_new(&in, stream, size, &arena);
}

TEST gives_back_the_text_only_at_its_size(const pfc_bytes pair[2])
{
    pfc_bytes stream = pair[0], plain = pair[1];
    pfc_error err;
    ASSERT_BYTES(plain, inflate_in(sizeof memory, stream, plain.size, &err));
    inflate_in(sizeof memory, stream, plain.size - 1, &err);
    ASSERT_STR_EQ("compressed data holds more than the stated {} bytes", err.what);
    inflate_in(sizeof memory, stream, plain.size + 1, &err);
    ASSERT_STR_EQ("compressed data should hold {} bytes, but holds {}", err.what);
    PASS();
}

TEST no_cut_or_flipped_bit_gives_other_text(const pfc_bytes pair[2])
{
    pfc_bytes stream = pair[0], plain = pair[1];
    uint8_t damaged[64];
    pfc_error err;
    for (size_t size = 1; size < stream.size; size++) {
        ASSERT_EQ(0,
                  inflate_in(sizeof memory, pfc_bytes_head(stream, size), plain.size, &err).size);
        ASSERT_STR_EQ("compressed data ends early", err.what);
    }
    for (size_t bit = 0; bit < 8 * stream.size; bit++) {
        memcpy(damaged, stream.data, stream.size);
        damaged[bit / 8] ^= (uint8_t)(1 << bit % 8);
        pfc_bytes got =
            inflate_in(sizeof memory, (pfc_bytes){damaged, stream.size}, plain.size, &err);
        ASSERT(err.status == PFC_MALFORMED || pfc_bytes_equal(plain, got));
    }
    PASS();
}

TEST an_impossible_ratio_is_refused_before_memory_is_asked_for(void)
{
    pfc_error err;
    inflate_in(0, BYTES(fixed), sizeof fixed * 1032 + 1, &err);
    ASSERT_STATUS(PFC_MALFORMED, err.status);
    inflate_in(0, BYTES(fixed), sizeof fixed * 1032, &err);
    ASSERT_STATUS(PFC_NO_SPACE, err.status);
    inflate_in(1024, BYTES(fixed), sizeof SPELL - 1, &err);
    ASSERT_STATUS(PFC_NO_SPACE, err.status);
    PASS();
}

/* The stream is never read, so its size can be a claim. */
TEST only_large_data_has_a_limit_on_its_ratio(void)
{
    const uint32_t large = 32 << 20;
    pfc_error err;
    inflate_in(0, (pfc_bytes){fixed, large / 1024}, large, &err);
    ASSERT_STATUS(PFC_NO_SPACE, err.status);
    inflate_in(0, (pfc_bytes){fixed, large / 256}, large + 1, &err);
    ASSERT_STATUS(PFC_LIMIT, err.status);
    inflate_in(0, (pfc_bytes){fixed, large / 256 + 1}, large + 256, &err);
    ASSERT_STATUS(PFC_NO_SPACE, err.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    const pfc_bytes cases[][2] = {
        {BYTES(stored), TEXT(SPELL)}, {BYTES(fixed), TEXT(SPELL)}, {BYTES(dynamic), TEXT(THROWS)}};
    for (size_t i = 0; i < PFC_COUNT(cases); i++) {
        RUN_TEST1(gives_back_the_text_only_at_its_size, cases[i]);
        RUN_TEST1(no_cut_or_flipped_bit_gives_other_text, cases[i]);
    }
    RUN_TEST(an_impossible_ratio_is_refused_before_memory_is_asked_for);
    RUN_TEST(only_large_data_has_a_limit_on_its_ratio);
    GREATEST_MAIN_END();
}
