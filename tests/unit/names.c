#include "format/names.h"
#include "support/unit.h"

/* zlib's stream for the names foo and bar. */
#define STREAM \
    0x78, 0xda, 0x4b, 0xcb, 0xcf, 0x67, 0x4c, 0x4a, 0x2c, 0x02, 0x00, 0x09, 0xf4, 0x02, 0x7b

static const uint8_t blocks[] = {
    7, 15, STREAM, 0, 0,         /*  0: compressed, then padding */
    4, 0,  'f',    1, 1, 'g',    /* 19: plain, with an empty name */
    1, 0,  'h',    0, 0, 0,   0, /* 25 */
};

static uint64_t memory[7 * 128 + 16];

/* Each name followed by a space. */
static pfc_bytes list_names(pfc_bytes file, pfc_error *err)
{
    static uint8_t text[32];
    pfc_sink out = SINK_IN(text);
    pfc_arena arena = ARENA_IN(memory);
    pfc_names names = pfc_names_in(pfc_cursor_over(file, "names", err), &arena);
    for (pfc_bytes name; pfc_names_next(&names, &name); pfc_put_u8(&out, ' '))
        pfc_put_bytes(&out, name);
    return contents_of(&out);
}

TEST names_come_from_every_block(void)
{
    pfc_error err = {0};
    ASSERT_BYTES(TEXT("foo bar f g h "), list_names(BYTES(blocks), &err));
    ASSERT_STATUS(PFC_OK, err.status);
    PASS();
}

TEST a_cut_inside_a_block_is_truncation(void)
{
    for (size_t size = 0; size < sizeof blocks; size++) {
        bool between = size == 0 || (size >= 17 && size <= 19) || size == 25 || size >= 28;
        pfc_error err = {0};
        list_names((pfc_bytes){blocks, size}, &err);
        ASSERT_STATUS(between ? PFC_OK : PFC_TRUNCATED, err.status);
    }
    PASS();
}

TEST blocks_are_written_as_the_format_says(void)
{
    static const uint8_t stream[] = {STREAM};
    uint8_t file[32];
    pfc_sink out = SINK_IN(file);
    pfc_put_name_block(&out, TEXT("foo\001bar"), BYTES(stream));
    pfc_put_uint(&out, 2, 0);
    pfc_put_name_block(&out, TEXT("f\001\001g"), TEXT(""));
    ASSERT_BYTES(pfc_bytes_head(BYTES(blocks), 25), contents_of(&out));
    PASS();
}

/* A sink that only counts reads neither the text nor the stream. */
static size_t block_size(size_t text, size_t stream)
{
    pfc_sink counter = {0};
    pfc_put_name_block(&counter, (pfc_bytes){blocks, text}, (pfc_bytes){blocks, stream});
    return counter.position;
}

TEST a_stream_that_readers_would_refuse_is_not_written(void)
{
    enum { LARGE = 32 << 20 };
    ASSERT_EQ(4 + 3 + 20000, block_size(LARGE, 20000));
    ASSERT_EQ(4 + 1 + LARGE + 1, block_size(LARGE + 1, LARGE / 256));
    ASSERT_EQ(4 + 3 + LARGE / 256 + 1, block_size(LARGE + 1, LARGE / 256 + 1));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(names_come_from_every_block);
    RUN_TEST(a_cut_inside_a_block_is_truncation);
    RUN_TEST(blocks_are_written_as_the_format_says);
    RUN_TEST(a_stream_that_readers_would_refuse_is_not_written);
    GREATEST_MAIN_END();
}
