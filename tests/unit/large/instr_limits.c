/* Small files that would take gigabytes are refused in a small arena. */
#include "coding/deflate.h"

#include "format/names.h"
#include "profcodec/instr.h"
#include "support/unit.h"

enum { KIB = 1024 };

static uint8_t memory[1024 * KIB], file[160 * KIB], names[8 * KIB], text[64 * KIB];

/* A limit counts only if its message has `cause`. */
static pfc_status load(const pfc_sink *out, const char *cause)
{
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory);
    pfc_instr_profile profile;
    pfc_status status = pfc_instr_load(&profile, contents_of(out), NULL, &arena, &err);
    pfc_bytes what = pfc_bytes_of(err.what ? err.what : "");
    return status == PFC_LIMIT && pfc_find(what, pfc_bytes_of(cause)) == what.size ? PFC_INVALID
                                                                                   : status;
}

static void put_words(pfc_sink *out, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) pfc_put_u64(out, words[i]);
}

#define PUT_WORDS(out, ...) \
    put_words(out, (const uint64_t[]){__VA_ARGS__}, PFC_COUNT(((const uint64_t[]){__VA_ARGS__})))

/* Version 4, in which every record is main's and has all the counters. */
static void put_raw(pfc_sink *out, uint32_t records, uint32_t counters, pfc_bytes blocks)
{
    PUT_WORDS(out, 0xff6c70726f667281, 4, records, counters, blocks.size, 0, 0, 1);
    for (uint32_t i = 0; i < records; i++) PUT_WORDS(out, 0xdb956436e78dd5fa, i, 0, 0, 0, counters);
    for (uint32_t i = 0; i < counters; i++) pfc_put_u64(out, 1);
    pfc_put_bytes(out, blocks);
    pfc_put_padding(out, blocks.size);
}

/* A compressed block of 64 KiB of equal names. */
static pfc_bytes block_of(size_t name_size)
{
    pfc_arena arena = ARENA_IN(memory);
    pfc_sink out = SINK_IN(names);
    for (size_t at = 0; at < sizeof text; at++)
        text[at] = at % (name_size + 1) < name_size ? 'a' : PFC_NAME_SEPARATOR;
    pfc_put_name_block(&out, BYTES(text), pfc_deflate_new(BYTES(text), PFC_EFFORT_BEST, &arena));
    return contents_of(&out);
}

static pfc_status load_sharing_counters(uint32_t records)
{
    pfc_sink out = SINK_IN(file);
    put_raw(&out, records, 64 * KIB / 8, TEXT("\4\0main"));
    return load(&out, "share");
}

TEST raw_records_may_share_counters_up_to_a_limit(void)
{
    ASSERT_STATUS(PFC_OK, load_sharing_counters(256));
    ASSERT_STATUS(PFC_LIMIT, load_sharing_counters(300));
    PASS();
}

static pfc_status load_sharing_a_name(uint32_t records)
{
    enum { HEADER = 40, HEAD = 26, PADDING = 6 };
    pfc_sink out = SINK_IN(file);
    uint64_t size = (uint64_t)records * 24;
    PUT_WORDS(&out, 0x8169666f72706cff, 2, 0, 0, HEADER + HEAD + sizeof text + size + PADDING);
    pfc_put_uint(&out, 2, 1);
    PUT_WORDS(&out, 0, sizeof text, size);
    pfc_put_bytes(&out, BYTES(text));
    for (uint32_t i = 0; i < records; i++) PUT_WORDS(&out, i, 1, 1);
    pfc_put_uint(&out, PADDING, 0);
    PUT_WORDS(&out, 1, 1, HEADER);
    return load(&out, "share");
}

TEST indexed_records_may_share_a_name_up_to_a_limit(void)
{
    ASSERT_STATUS(PFC_OK, load_sharing_a_name(256));
    ASSERT_STATUS(PFC_LIMIT, load_sharing_a_name(300));
    PASS();
}

TEST a_block_has_few_names_to_a_byte(void)
{
    pfc_sink out = SINK_IN(file);
    put_raw(&out, 0, 0, block_of(1));
    ASSERT_STATUS(PFC_LIMIT, load(&out, "to a compressed byte"));
    PASS();
}

static pfc_status load_parts(uint32_t parts)
{
    pfc_sink out = SINK_IN(file);
    pfc_bytes block = block_of(sizeof text);
    while (parts--) put_raw(&out, 0, 0, block);
    return load(&out, "grow too far");
}

TEST the_names_of_all_parts_grow_only_as_far_as_one_block(void)
{
    ASSERT_STATUS(PFC_OK, load_parts(512));
    ASSERT_STATUS(PFC_LIMIT, load_parts(513));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(raw_records_may_share_counters_up_to_a_limit);
    RUN_TEST(indexed_records_may_share_a_name_up_to_a_limit);
    RUN_TEST(a_block_has_few_names_to_a_byte);
    RUN_TEST(the_names_of_all_parts_grow_only_as_far_as_one_block);
    GREATEST_MAIN_END();
}
