/* Raw profiles that no compiler here writes, and indexed ones as a device reads them. */
#include "fixtures/instr/by_hand.h"
#include "profcodec/instr.h"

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

TEST a_look_up_needs_both_the_name_and_the_hash(bool hashes_names)
{
    pfc_arena arena = ARENA_IN(memory);
    pfc_error err = {0};
    pfc_instr_index index;
    pfc_instr_record record;
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, BYTES(indexed), &err));
    if (hashes_names) ASSERT_STATUS(PFC_OK, pfc_instr_hash_names(&index, &arena, &err));
    ASSERT_STATUS(PFC_OK, pfc_instr_find(&index, TEXT("main"), 9, &record, &err));
    ASSERT(is_main(&record) && record.name_hash == MAIN);
    ASSERT_STATUS(PFC_OK, pfc_instr_find(&index, TEXT("main"), 10, &record, &err));
    ASSERT_EQ(3, pfc_instr_counter(&record, 0));
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_instr_find(&index, TEXT("main"), 11, &record, &err));
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_instr_find(&index, TEXT("mail"), 9, &record, &err));
    ASSERT_STATUS(PFC_OK, err.status);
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
    RUN_TEST1(a_look_up_needs_both_the_name_and_the_hash, false);
    RUN_TEST1(a_look_up_needs_both_the_name_and_the_hash, true);
    GREATEST_MAIN_END();
}
