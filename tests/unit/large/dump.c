#include "format/memprof/raw.h"
#include "support/unit.h"

#define MAGIC LE64(0xff6d70726f667281)
#define ZEROS_8 LE64(0)
#define ZEROS_32 ZEROS_8, ZEROS_8, ZEROS_8, ZEROS_8
/* A segment list, with one whose build id is the two bytes "id". */
#define SEGMENTS \
    LE64(1), LE64(0x1000), LE64(0x2000), LE64(0), LE64(2), LE64(0x6469), ZEROS_8, ZEROS_8, ZEROS_8
/* 132 bytes: 3 blocks of 48 bytes in all, and a largest lifetime density of 9. */
#define FIELDS                                                                                   \
    LE32(3), ZEROS_8, ZEROS_8, ZEROS_8, LE64(48), ZEROS_32, ZEROS_32, ZEROS_8, ZEROS_8, ZEROS_8, \
        LE32(0), LE32(9)
#define STACKS LE64(1), LE64(7), LE64(2), LE64(0x1004), LE64(0x1008)
#define HEADER(version, size, stacks_at) \
    MAGIC, LE64(version), LE64(size), LE64(48), LE64(120), LE64(stacks_at)
/* A list of one block, for stack 7. */
#define BLOCKS LE64(1), LE64(7), FIELDS
/* Its size, a pointer that means nothing, three buckets, and padding. */
#define HISTOGRAM LE32(3), LE64(0xdeadbeef), LE16(0x0fff), LE16(0x1800), LE16(0xffff), LE16(0)

static const uint8_t version_3[] = {HEADER(3, 312, 272), SEGMENTS, BLOCKS, LE32(0), STACKS};
static const uint8_t version_5[] = {HEADER(5, 328, 288), SEGMENTS, BLOCKS, HISTOGRAM, STACKS};

static uint64_t memory[256];
static pfc_dump dump;
static pfc_error err;

static pfc_status read_dump(pfc_bytes file)
{
    pfc_arena arena = ARENA_IN(memory);
    err = (pfc_error){0};
    return pfc_dump_read(&dump, file, &arena, &err);
}

TEST version_3_has_build_ids_and_25_fields(void)
{
    pfc_memprof_info info;
    ASSERT_STATUS(PFC_OK, read_dump(BYTES(version_3)));
    const pfc_dump_segment *segment = dump.segments.items;
    const pfc_dump_context *context = dump.contexts.array.items;
    ASSERT_BYTES(TEXT("id"), segment->build_id);
    ASSERT(context->id == 7 && context->addresses.size == 16);
    pfc_dump_info(&dump, context, &info);
    ASSERT_EQ(PFC_MEMPROF_BIT(26) - 2, info.schema);
    ASSERT_EQ(3, info.values[PFC_MEMPROF_ALLOC_COUNT]);
    ASSERT_EQ(48, info.values[PFC_MEMPROF_TOTAL_SIZE]);
    ASSERT_EQ(9, info.values[PFC_MEMPROF_MAX_LIFETIME_ACCESS_DENSITY]);
    PASS();
}

TEST version_5_has_buckets_with_exponents(void)
{
    uint64_t buckets[3] = {0};
    pfc_memprof_info info;
    ASSERT_STATUS(PFC_OK, read_dump(BYTES(version_5)));
    pfc_dump_histogram(&dump, dump.contexts.array.items, buckets);
    ASSERT(buckets[0] == 4095 && buckets[1] == 4096 && buckets[2] == 4095 << 15);
    pfc_dump_info(&dump, dump.contexts.array.items, &info);
    ASSERT_EQ(0, info.values[PFC_MEMPROF_ACCESS_HISTOGRAM]);
    PASS();
}

TEST damage_is_refused(void)
{
    static const struct {
        size_t at;
        uint64_t value;
        pfc_status status;
    } changes[] = {
        {8, 6, PFC_UNSUPPORTED},                 /* The version. */
        {16, 0, PFC_MALFORMED},                  /* A dump of no size would be read for ever. */
        {32, 329, PFC_MALFORMED},                /* The blocks' offset. */
        {48, UINT64_MAX, PFC_TRUNCATED},         /* The segment count. */
        {80, 33, PFC_MALFORMED},                 /* The build id's size. */
        {120, UINT64_MAX, PFC_TRUNCATED},        /* The block count. */
        {128, 8, PFC_MALFORMED},                 /* A block without a stack. */
        {268, UINT32_MAX, PFC_TRUNCATED},        /* The histogram's size. */
        {304, UINT64_C(1) << 61, PFC_TRUNCATED}, /* A depth whose size in bytes wraps to 0. */
    };
    for (size_t i = 0; i < PFC_COUNT(changes); i++) {
        uint8_t file[sizeof version_5];
        memcpy(file, version_5, sizeof file);
        pfc_store_u64(file + changes[i].at, changes[i].value);
        ASSERT_STATUS(changes[i].status, read_dump(BYTES(file)));
    }
    PASS();
}

TEST only_dumps_of_one_process_are_joined(void)
{
    uint8_t file[2 * sizeof version_5];
    memcpy(file, version_5, sizeof version_5);
    memcpy(file + sizeof version_5, version_5, sizeof version_5);
    ASSERT_STATUS(PFC_OK, read_dump(BYTES(file)));
    ASSERT(dump.dump_count == 2 && dump.contexts.array.count == 1);
    file[sizeof file - 8]++; /* The second stack 7 differs. */
    ASSERT_STATUS(PFC_MALFORMED, read_dump(BYTES(file)));
    file[sizeof version_5 + 57]++; /* The second program lies elsewhere. */
    ASSERT_STATUS(PFC_MISMATCH, read_dump(BYTES(file)));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(version_3_has_build_ids_and_25_fields);
    RUN_TEST(version_5_has_buckets_with_exponents);
    RUN_TEST(damage_is_refused);
    RUN_TEST(only_dumps_of_one_process_are_joined);
    GREATEST_MAIN_END();
}
