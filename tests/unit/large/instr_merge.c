/* Merging, writing and looking up through the library. */
#include "base/strings.h"
#include "profcodec/instr.h"
#include "profile/instr/flat.h"
#include "support/unit.h"

/* One function with a trace, a bitmap and a call site, and one that never ran. */
static const char input[] = ":ir\n:temporal_prof_traces\n1\n1\n1\nf\n"
                            "f\n1\n2\n3\n4000\n$1\n5\n1\n0\n1\n2\nf:6\ng:7\n"
                            "g\n2\n1\n0\n";

static uint8_t memory[32 * 1024], spare[32 * 1024], output[2048];

/* Merges the input with weights 1 and 2, drops what never ran, and writes. */
static pfc_status merge(bool as_text, pfc_sink *out)
{
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory), scratch = ARENA_IN(spare);
    pfc_instr_profile profile;
    pfc_instr_merger *merger = pfc_instr_merger_new(&arena, (pfc_instr_limits){100, 10000});
    if (!merger) return PFC_NO_SPACE;
    if (pfc_instr_load(&profile, pfc_bytes_of(input), NULL, &scratch, &err) != PFC_OK ||
        pfc_instr_merge(merger, &profile, 1, 0, &err) != PFC_OK ||
        pfc_instr_merge(merger, &profile, 2, 1, &err) != PFC_OK)
        return err.status;
    pfc_status status = pfc_instr_merger_finish(merger, &profile, &scratch);
    if (status == PFC_OK) status = pfc_instr_drop_unused(&profile, &scratch);
    if (status != PFC_OK) return status;
    return as_text ? pfc_instr_write_text(&profile, &scratch, out, &err)
                   : pfc_instr_write(&profile, PFC_INDEXED_NEWEST, &scratch, out);
}

static bool holds_three_times_the_input(pfc_bytes file)
{
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory);
    pfc_instr_profile profile;
    if (pfc_instr_load(&profile, file, NULL, &arena, &err) != PFC_OK || profile.record_count != 1)
        return false;
    const pfc_instr_record *f = profile.records;
    pfc_value_sites sites = pfc_instr_sites(f, PFC_VALUE_CALL_TARGET);
    return profile.trace_count == 2 && pfc_instr_counter(f, 0) == 9 &&
           pfc_instr_counter(f, 1) == 12000 && pfc_instr_bitmap_byte(f, 0) == 5 &&
           sites.count == 1 && pfc_instr_value(pfc_instr_take_site(&sites), 0).count == 21;
}

TEST weights_reach_counters_and_values_and_idle_functions_go(bool as_text)
{
    pfc_sink out = SINK_IN(output);
    ASSERT_STATUS(PFC_OK, merge(as_text, &out));
    ASSERT(holds_three_times_the_input(contents_of(&out)));
    PASS();
}

TEST names_that_want_one_slot_are_all_found(void)
{
    enum { NAMES = 40 };
    static uint8_t names[NAMES][8];
    static pfc_instr_record records[NAMES];
    static const uint8_t count[] = {LE64(1)};
    for (uint32_t i = 0, tried = 0; i < NAMES; tried++) {
        pfc_store_u32(names[i], tried);
        pfc_bytes name = BYTES(names[i]);
        if (pfc_hash_bytes(name) % 256) continue;
        records[i] =
            (pfc_instr_record){pfc_instr_name_hash(name), i, name, count, .counter_count = 1};
        i++;
    }
    pfc_error err = {0};
    pfc_arena arena = ARENA_IN(memory);
    pfc_sink out = SINK_IN(spare);
    pfc_instr_profile profile = {.records = records, .record_count = NAMES - 1};
    pfc_instr_index index;
    pfc_instr_record found;
    ASSERT_STATUS(PFC_OK, pfc_instr_write(&profile, PFC_INDEXED_NEWEST, &arena, &out));
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, contents_of(&out), &err));
    ASSERT_STATUS(PFC_OK, pfc_instr_hash_names(&index, &arena, &err));
    for (uint32_t i = 0; i < NAMES; i++)
        ASSERT_STATUS(i < profile.record_count ? PFC_OK : PFC_NOT_FOUND,
                      pfc_instr_find(&index, records[i].name, i, &found, &err));
    PASS();
}

TEST hashing_names_refuses_a_count_that_hides_functions(void)
{
    pfc_error err = {0};
    pfc_sink out = SINK_IN(output);
    pfc_instr_index index;
    ASSERT_STATUS(PFC_OK, merge(false, &out));
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, contents_of(&out), &err));
    pfc_store_u64(output + index.table.buckets_at - sizeof(uint64_t), index.table.count - 1);
    ASSERT_STATUS(PFC_OK, pfc_instr_open(&index, contents_of(&out), &err));
    pfc_arena arena = ARENA_IN(memory);
    ASSERT_STATUS(PFC_MALFORMED, pfc_instr_hash_names(&index, &arena, &err));
    PASS();
}

TEST bitmaps_of_any_length_are_joined_to_their_last_byte(void)
{
    enum { LONGEST = 3 * PFC_FLAT_BLOCK };
    uint32_t seed = 1;
    for (size_t size = 0; size < LONGEST; size++) {
        uint8_t before[LONGEST], sums[LONGEST], bits[LONGEST];
        for (size_t i = 0; i < LONGEST; i++) {
            sums[i] = before[i] = (uint8_t)random_below(&seed, 256);
            bits[i] = (uint8_t)random_below(&seed, 256);
        }
        pfc_flat_or(sums, bits, size);
        for (size_t i = 0; i < LONGEST; i++)
            ASSERT_EQ(before[i] | (i < size ? bits[i] : 0), sums[i]);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(weights_reach_counters_and_values_and_idle_functions_go, false);
    RUN_TEST1(weights_reach_counters_and_values_and_idle_functions_go, true);
    RUN_TEST(names_that_want_one_slot_are_all_found);
    RUN_TEST(hashing_names_refuses_a_count_that_hides_functions);
    RUN_TEST(bitmaps_of_any_length_are_joined_to_their_last_byte);
    GREATEST_MAIN_END();
}
