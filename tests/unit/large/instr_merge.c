/* Merging and writing through the library, when memory or the sink gives out. */
#include "profcodec/instr.h"
#include "support/unit.h"

/* One function with a trace, a bitmap and a call site, and one that never ran. */
static const char input[] = ":ir\n:temporal_prof_traces\n1\n1\n1\nf\n"
                            "f\n1\n2\n3\n4000\n$1\n5\n1\n0\n1\n2\nf:6\ng:7\n"
                            "g\n2\n1\n0\n";

static uint8_t memory[32 * 1024], spare[32 * 1024], output[2048];

/* Merges the input with weights 1 and 2, drops what never ran, and writes. */
static pfc_status merge(size_t arena_size, size_t scratch_size, bool as_text, pfc_sink *out)
{
    pfc_error err = {0};
    pfc_arena arena = arena_over(memory, arena_size), scratch = arena_over(spare, scratch_size);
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

TEST every_arena_is_too_small_or_gives_the_whole_result(bool as_text)
{
    for (int is_scratch = 0; is_scratch < 2; is_scratch++) {
        pfc_status status = PFC_NO_SPACE;
        for (size_t size = 0; status != PFC_OK; size += 8) {
            pfc_sink out = SINK_IN(output);
            ASSERT(size <= sizeof memory);
            status = merge(is_scratch ? sizeof memory : size, is_scratch ? size : sizeof spare,
                           as_text, &out);
            ASSERT(status == PFC_OK ? holds_three_times_the_input(contents_of(&out))
                                    : status == PFC_NO_SPACE && out.used == 0);
        }
    }
    PASS();
}

TEST a_sink_that_fails_anywhere_fails_the_write(bool as_text)
{
    pfc_sink counter = {0};
    ASSERT_STATUS(PFC_OK, merge(sizeof memory, sizeof spare, as_text, &counter));
    for (size_t size = 0; size < counter.position; size++) {
        size_t budget = size;
        pfc_sink out = sink_failing_after(&budget);
        ASSERT_STATUS(PFC_SINK_FAILED, merge(sizeof memory, sizeof spare, as_text, &out));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(every_arena_is_too_small_or_gives_the_whole_result, false);
    RUN_TEST1(every_arena_is_too_small_or_gives_the_whole_result, true);
    RUN_TEST1(a_sink_that_fails_anywhere_fails_the_write, false);
    RUN_TEST1(a_sink_that_fails_anywhere_fails_the_write, true);
    GREATEST_MAIN_END();
}
