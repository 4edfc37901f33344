/* Raw profiles that no compiler here writes, and indexed ones as a device reads them. */
#include "profcodec/instr.h"
#include "support/unit.h"

#define BE32(value)                                                                      \
    LE32(((value) & 0xffU) << 24 | ((value) & 0xff00U) << 8 | ((value) >> 8 & 0xff00U) | \
         (value) >> 24)
#define BE64(value) BE32((uint32_t)((uint64_t)(value) >> 32)), BE32((uint32_t)(value))

#define MAIN UINT64_C(0xdb956436e78dd5fa) /* The hash of the name. */
#define NAMES 4, 0, 'm', 'a', 'i', 'n', 0, 0

/* Each holds `main` with hash 9 and the counts 1 and 500. */

/* clang-format off */
static const uint8_t version_4[] = {
    LE64(0xff6c70726f667281), LE64(4),
    LE64(1), LE64(2), LE64(6), LE64(0x7000), LE64(0), LE64(1), /* Records, counters, names, deltas */
    LE64(MAIN), LE64(9), LE64(0x7000), LE64(0), LE64(0), LE32(2), LE32(0),
    LE64(1), LE64(500), NAMES,
};

static const uint8_t version_5[] = {
    LE64(0xff6c70726f665281), LE64(5),
    LE64(1), LE64(8), LE64(2), LE64(8), LE64(6), LE64(0x7000), LE64(0), LE64(1), /* With padding */
    LE64(MAIN), LE64(9), LE32(0x7000), LE32(0), LE32(0), LE32(2), LE32(0), LE32(0),
    LE64(0), LE64(1), LE64(500), LE64(0), NAMES,
};

/* The counters start in the middle of a word, and the pointers have only 32 bits. */
static const uint8_t windows[] = {
    LE64(0xff6c70726f667281), LE64(8),
    LE64(0), LE64(1), LE64(0), LE64(3), LE64(0), LE64(6), LE64(0xffffffb1), LE64(0), LE64(1),
    LE64(MAIN), LE64(9), LE64(0xffffffb8), LE64(0), LE64(0), LE32(2), LE32(0),
    0, 0, 0, 0, 0, 0, 0, LE64(1), LE64(500), 0, NAMES,
};

/* Version 9, with a bitmap and a call site at which main called itself 7 times. */
static const uint8_t big_endian[] = {
    BE64(0xff6c70726f665281), BE64(9),
    BE64(0), BE64(1), BE64(0), BE64(2), BE64(0), BE64(1), BE64(7), BE64(6),
    BE64(0xfffffff0), BE64(0x40), BE64(0), BE64(1),
    BE64(MAIN), BE64(9), BE32(0xfffffff0U), BE32(0x40U), BE32(0x8000U), BE32(0U), BE32(2U),
    0, 1, 0, 0, BE32(1U), BE32(0U),
    BE64(1), BE64(500), 0x2d, 0, 0, 0, 0, 0, 0, 0, NAMES,
    BE32(40U), BE32(1U), BE32(0U), BE32(1U), 1, 0, 0, 0, 0, 0, 0, 0, BE64(0x8000), BE64(7),
};

/* Version 3, where main has a second record with hash 10. */
static const uint8_t indexed[] = {
    LE64(0x8169666f72706cff), LE64(3), LE64(1), LE64(0), LE64(144),
    LE16(1), LE64(MAIN), LE64(4), LE64(72), 'm', 'a', 'i', 'n', /* 40: a chain of one item */
    LE64(9), LE64(2), LE64(1), LE64(500), LE64(8),
    LE64(10), LE64(1), LE64(3), LE64(8), 0, 0,
    LE64(1), LE64(1), LE64(40),                                 /* 144: one bucket */
};
/* clang-format on */

static const pfc_bytes files[] = {
    {version_4, sizeof version_4},   {version_5, sizeof version_5}, {windows, sizeof windows},
    {big_endian, sizeof big_endian}, {indexed, sizeof indexed},
};

static uint8_t memory[2048];

static pfc_status load(pfc_instr_profile *profile, pfc_bytes file, size_t arena_size)
{
    pfc_error err = {0};
    pfc_arena arena = arena_over(memory, arena_size);
    return pfc_instr_load(profile, file, NULL, &arena, &err);
}

static bool is_main(const pfc_instr_record *record)
{
    return pfc_bytes_equal(TEXT("main"), record->name) && record->hash == 9 &&
           record->counter_count == 2 && pfc_instr_counter(record, 0) == 1 &&
           pfc_instr_counter(record, 1) == 500;
}

TEST each_layout_gives_the_same_function(void)
{
    for (size_t i = 0; i < PFC_COUNT(files); i++) {
        pfc_instr_profile profile;
        ASSERT_STATUS(PFC_OK, load(&profile, files[i], sizeof memory));
        ASSERT(profile.record_count && is_main(profile.records));
    }
    PASS();
}

TEST big_endian_bitmaps_and_call_targets_are_read(void)
{
    pfc_instr_profile profile;
    ASSERT_STATUS(PFC_OK, load(&profile, BYTES(big_endian), sizeof memory));
    ASSERT_EQ(1, profile.records->bitmap_size);
    ASSERT_EQ(0x2d, pfc_instr_bitmap_byte(profile.records, 0));
    pfc_value_sites sites = pfc_instr_sites(profile.records, PFC_VALUE_CALL_TARGET);
    ASSERT_EQ(1, sites.count);
    pfc_value_site site = pfc_instr_take_site(&sites);
    ASSERT_EQ(1, site.count);
    ASSERT_EQ(MAIN, pfc_instr_value(site, 0).value);
    ASSERT_EQ(7, pfc_instr_value(site, 0).count);
    PASS();
}

TEST a_file_cut_anywhere_after_its_magic_is_truncated(void)
{
    pfc_instr_profile profile;
    for (size_t i = 0; i < PFC_COUNT(files); i++)
        for (size_t size = sizeof(uint64_t); size < files[i].size; size++)
            ASSERT_STATUS(PFC_TRUNCATED,
                          load(&profile, pfc_bytes_head(files[i], size), sizeof memory));
    PASS();
}

TEST every_arena_is_too_small_or_gives_the_function(void)
{
    pfc_instr_profile profile;
    for (size_t i = 0; i < PFC_COUNT(files); i++) {
        for (size_t size = 0; size < sizeof memory; size += 8) {
            pfc_status status = load(&profile, files[i], size);
            ASSERT(status == PFC_OK ? is_main(profile.records) : status == PFC_NO_SPACE);
        }
    }
    PASS();
}

TEST a_look_up_needs_both_the_name_and_the_hash(void)
{
    pfc_error err = {0};
    pfc_instr_index index;
    pfc_instr_record record;
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, BYTES(indexed), &err));
    ASSERT_STATUS(PFC_OK, pfc_instr_find(&index, TEXT("main"), 9, &record, &err));
    ASSERT(is_main(&record));
    ASSERT_STATUS(PFC_OK, pfc_instr_find(&index, TEXT("main"), 10, &record, &err));
    ASSERT_EQ(3, pfc_instr_counter(&record, 0));
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_instr_find(&index, TEXT("main"), 11, &record, &err));
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_instr_find(&index, TEXT("mail"), 9, &record, &err));
    ASSERT_STATUS(PFC_OK, err.status);
    PASS();
}

TEST many_are_looked_up_at_once(void)
{
    pfc_error err = {0};
    pfc_instr_index index;
    static pfc_instr_record records[12];
    for (size_t i = 0; i < PFC_COUNT(records); i++)
        records[i] = (pfc_instr_record){.name = TEXT("main"), .hash = i};
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, BYTES(indexed), &err));
    ASSERT_STATUS(PFC_OK, pfc_instr_find_each(&index, records, PFC_COUNT(records), &err));
    ASSERT(is_main(&records[9]));
    for (size_t i = 0; i < PFC_COUNT(records); i++)
        ASSERT_EQ(i == 9 || i == 10, records[i].counter_count > 0);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(each_layout_gives_the_same_function);
    RUN_TEST(big_endian_bitmaps_and_call_targets_are_read);
    RUN_TEST(a_file_cut_anywhere_after_its_magic_is_truncated);
    RUN_TEST(every_arena_is_too_small_or_gives_the_function);
    RUN_TEST(a_look_up_needs_both_the_name_and_the_hash);
    RUN_TEST(many_are_looked_up_at_once);
    GREATEST_MAIN_END();
}
