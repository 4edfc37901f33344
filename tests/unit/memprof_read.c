/* The reader, on sections that are spelled out byte by byte. */
#include "profcodec/memprof.h"
#include "support/unit.h"

/* clang-format off */
/* A container of version 8. Its MemProf section, at 56, follows a word that stands for counters. */
#define CONTAINER 0xff, 'l', 'p', 'r', 'o', 'f', 'i', 0x81, LE32(8), LE32(1 << 30), LE64(0), LE64(0), \
    LE64(48), LE64(56), LE64(0)
#define FRAME(function, line) LE64(function), LE32(line), LE32(9), 0

static const uint8_t version_0[] = {
    CONTAINER,
    LE64(184), LE64(208), LE64(264),     /*  56: record buckets, frame items, frame buckets */
    LE64(2), LE64(5), LE64(1),           /*  80: a schema of TotalSize, then AllocCount */
    LE16(1), LE64(7), LE64(8), LE64(44), /* 104: a chain of one record */
    LE64(7), LE64(1),                    /* 130: its key, and one allocation site */
    LE64(1), LE64(99),                   /* 146: its stack of one frame id */
    LE64(0x100000002), LE32(3),          /* 162: its info block */
    LE64(0), 0, 0,                       /* 174: no call sites, and padding */
    LE64(1), LE64(1), LE64(104),         /* 184: one bucket */
    LE16(1), LE64(99), LE64(8), LE64(17),/* 208: a chain of one frame */
    LE64(99), FRAME(7, 4), 0, 0, 0, 0, 0,/* 234 */
    LE64(1), LE64(1), LE64(208),         /* 264: one bucket */
};

static const uint8_t version_3[] = {
    CONTAINER,
    LE64(3), LE64(164), LE64(200), LE64(264),           /*  56: radix array, items, buckets */
    LE64(0),                                            /*  88: no fields */
    FRAME(0, 0), FRAME(1, 0), FRAME(2, 0), FRAME(3, 0), /*  96 */
    LE32(1), LE32(-7), LE32(3), LE32(2), LE32(-3),      /* 164: stacks at 0 and 2... */
    LE32(3), LE32(3), LE32(1), LE32(0),                 /* 184: ...and at 5 */
    LE16(1), LE64(7), LE64(8), LE64(28), LE64(7),       /* 200: a chain of one record */
    LE64(0), LE64(3), LE32(0), LE32(2), LE32(5), 0, 0,  /* 234: three call sites, and padding */
    LE64(1), LE64(1), LE64(200),                        /* 264: one bucket */
};
/* clang-format on */

static uint8_t file[320];

static pfc_bytes changed(pfc_bytes original, size_t at, uint32_t word)
{
    memcpy(file, original.data, original.size);
    pfc_store_u32(file + at, word);
    return (pfc_bytes){file, original.size};
}

static uint64_t with_frames(uint64_t digits, pfc_memprof_site *site, pfc_error *err)
{
    pfc_memprof_frame frames[2];
    for (size_t count; (count = pfc_memprof_next_frames(site, frames, 2, err)) > 0;)
        for (size_t i = 0; i < count; i++) digits = digits << 4 | frames[i].function;
    return digits;
}

/* Each stack of function 7 as digits: its frames' functions, and then a 9. */
static uint64_t stacks_in(pfc_bytes bytes, pfc_error *err)
{
    pfc_memprof profile;
    pfc_memprof_record record;
    uint64_t digits = 0;
    if (pfc_memprof_open(&profile, bytes, err) || pfc_memprof_find(&profile, 7, &record, err))
        return 0;
    for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, err);
         digits = digits << 4 | 9)
        digits = with_frames(digits, &site, err);
    return digits;
}

TEST version_0_starts_with_an_offset_and_keeps_fields_in_schema_order(void)
{
    pfc_error err = {0};
    pfc_memprof profile;
    pfc_memprof_record record;
    pfc_memprof_site site;
    pfc_memprof_frame frame;
    pfc_memprof_info info;
    ASSERT_STATUS(PFC_OK, pfc_memprof_open(&profile, BYTES(version_0), &err));
    ASSERT_EQ(0, profile.version);
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_memprof_find(&profile, 8, &record, &err));
    ASSERT_STATUS(PFC_OK, pfc_memprof_find(&profile, 7, &record, &err));
    ASSERT(pfc_memprof_next_site(&record, &site, &err) && !site.is_call);
    pfc_memprof_site_info(&site, &info);
    ASSERT_EQ(0x100000002, info.values[PFC_MEMPROF_TOTAL_SIZE]);
    ASSERT_EQ(3, info.values[PFC_MEMPROF_ALLOC_COUNT]);
    ASSERT_EQ(0, info.values[PFC_MEMPROF_TOTAL_LIFETIME]);
    ASSERT(pfc_memprof_next_frame(&site, &frame, &err));
    ASSERT(frame.function == 7 && frame.line_offset == 4 && frame.column == 9 && !frame.is_inline);
    ASSERT_FALSE(pfc_memprof_next_frame(&site, &frame, &err));
    ASSERT_FALSE(pfc_memprof_next_site(&record, &site, &err));
    ASSERT_STATUS(PFC_OK, err.status);
    PASS();
}

TEST other_first_words_below_24_are_refused_by_number(void)
{
    for (uint32_t word = 0; word < 24; word = word ? word + 1 : 5) {
        pfc_error err = {0};
        stacks_in(changed(BYTES(version_3), 56, word), &err);
        ASSERT_STATUS(PFC_UNSUPPORTED, err.status);
        ASSERT(err.offset == 56 && err.numbers[0] == word && err.numbers[1] == 4);
    }
    PASS();
}

TEST unknown_containers_and_fields_are_refused_by_number(void)
{
    pfc_error container = {0}, field = {0};
    stacks_in(changed(BYTES(version_0), 8, 15), &container);
    ASSERT(container.status == PFC_UNSUPPORTED && container.numbers[0] == 15);
    stacks_in(changed(BYTES(version_0), 88, 28), &field);
    ASSERT(field.status == PFC_UNSUPPORTED && field.numbers[0] == 28);
    PASS();
}

TEST a_file_without_the_section_is_no_failure(void)
{
    pfc_error err = {0};
    pfc_memprof profile;
    ASSERT_STATUS(PFC_NOT_FOUND,
                  pfc_memprof_open(&profile, changed(BYTES(version_0), 40, 0), &err));
    ASSERT_STATUS(PFC_OK, err.status);
    PASS();
}

TEST radix_stacks_follow_their_jumps(void)
{
    pfc_error err = {0};
    ASSERT_EQ(0x0921093109, stacks_in(BYTES(version_3), &err));
    ASSERT_STATUS(PFC_OK, err.status);
    PASS();
}

TEST indexes_and_jumps_stay_within_their_arrays(void)
{
    static const uint32_t faults[][2] = {
        {176, 4},          /* The frame after the last. */
        {176, 0x0f0f0f10}, /* A frame whose offset wraps to 16. */
        {168, 0xfffffff8}, /* A jump past the last word. */
        {168, 0xfffffffd}, /* A jump to a jump. */
        {168, 0x80000000}, /* The longest jump. */
        {184, 4},          /* A stack that runs off the end. */
        {250, 9},          /* A stack that starts there. */
    };
    for (size_t i = 0; i < PFC_COUNT(faults); i++) {
        pfc_error err = {0};
        stacks_in(changed(BYTES(version_3), faults[i][0], faults[i][1]), &err);
        ASSERT_STATUS(PFC_MALFORMED, err.status);
    }
    PASS();
}

TEST a_frame_id_must_be_in_its_table(void)
{
    pfc_error err = {0};
    stacks_in(changed(BYTES(version_0), 154, 98), &err);
    ASSERT(err.status == PFC_MALFORMED && err.offset == 154);
    PASS();
}

TEST guids_ignore_only_final_suffixes(void)
{
    ASSERT_EQ(0xdb956436e78dd5fa, pfc_memprof_guid(TEXT("main")));
    ASSERT_EQ(0x7f8d88fcc70a347b, pfc_memprof_guid(TEXT("_Z3foov.part.1.llvm.23")));
    ASSERT(pfc_memprof_guid(TEXT("_Z3foov.llvm.1.cold")) != 0x7f8d88fcc70a347b);
    ASSERT(pfc_memprof_guid(TEXT("_Z3foov.__uniq.5")) != 0x7f8d88fcc70a347b);
    PASS();
}

static pfc_memprof_class class_of(uint64_t count, uint64_t lifetime, uint64_t density)
{
    pfc_memprof_thresholds thresholds = pfc_memprof_default_thresholds;
    pfc_memprof_info info = {PFC_MEMPROF_DEFAULT_SCHEMA, {0}};
    info.values[PFC_MEMPROF_ALLOC_COUNT] = count;
    info.values[PFC_MEMPROF_TOTAL_LIFETIME] = lifetime;
    info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] = density;
    thresholds.use_hot = true;
    return pfc_memprof_classify(&info, &thresholds);
}

/* As opt classes them. */
TEST classes_round_as_llvms_do(void)
{
    ASSERT_EQ(PFC_MEMPROF_COLD, class_of(1, 200000, 4));
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_of(1, 199999, 4));
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_of(1, 200000, 5));
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_of(1, 0, 100000));
    ASSERT_EQ(PFC_MEMPROF_HOT, class_of(1, 0, 100001));
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_of(0, 1000000, 0));
    ASSERT_EQ(PFC_MEMPROF_COLD, class_of(1000, 199999999, 0));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(version_0_starts_with_an_offset_and_keeps_fields_in_schema_order);
    RUN_TEST(other_first_words_below_24_are_refused_by_number);
    RUN_TEST(unknown_containers_and_fields_are_refused_by_number);
    RUN_TEST(a_file_without_the_section_is_no_failure);
    RUN_TEST(radix_stacks_follow_their_jumps);
    RUN_TEST(indexes_and_jumps_stay_within_their_arrays);
    RUN_TEST(a_frame_id_must_be_in_its_table);
    RUN_TEST(guids_ignore_only_final_suffixes);
    RUN_TEST(classes_round_as_llvms_do);
    GREATEST_MAIN_END();
}
