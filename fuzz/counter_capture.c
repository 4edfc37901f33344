/* Checks the firmware, sums the captures into raw profiles, and merges those. */
#include "captures.h"
#include "instr.h"
#include "profile/device/counter_runs.h"

/* Larger sections only make it slower. */
static bool is_small(const pfc_elf *elf)
{
    for (uint32_t i = 0; i < elf->section_count; i++) {
        uint64_t size = pfc_elf_section_at(elf, i).size;
        if (size > 1 << 14 && size <= UINT64_C(8) * PFC_FIRMWARE_MAX_CELLS) return false;
    }
    return true;
}

/* Each must have a sound header, but the firmware's names may be anything. */
static void merge_profiles(const pfc_counter_runs *runs, unsigned count)
{
    pfc_instr_merger *merger = fresh_merger(1);
    for (unsigned i = 0; i < count; i++) {
        pfc_sink out = fresh_sink(0);
        pfc_error err = {0};
        pfc_counter_runs_put(runs, i, &out);
        if (out.status) return;
        pfc_cursor in = pfc_cursor_over(contents_of(&out), NULL, &err);
        pfc_raw_part part;
        REQUIRE(pfc_raw_next_part(&in, &part));
        pfc_instr_profile profile;
        if (!pfc_instr_load(&profile, contents_of(&out), NULL, fresh_arena(2), &err) &&
            !pfc_instr_merge(merger, &profile, UINT64_C(1) << i, i, &err))
            continue;
        require_explained(&err, out.used);
        return;
    }
    pfc_instr_profile merged;
    write_merged(merger, &merged, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes captures = {data, size};
    pfc_elf elf;
    if (!open_program(&captures, &elf) || !is_small(&elf)) return 0;
    pfc_error err = {0};
    pfc_firmware firmware;
    if (pfc_firmware_check(&firmware, &elf, fresh_arena(0), &err)) require_explained(&err, size);

    pfc_counter_runs runs;
    pfc_counter_runs_init(&runs, &elf, fresh_arena(0));
    for (pfc_bytes numbers; next_capture(&captures, &numbers);) {
        err = (pfc_error){0};
        pfc_counter_runs_add(&runs, numbers, size % 4 == 0, &err);
        require_explained(&err, numbers.size);
    }
    unsigned count = pfc_counter_runs_finish(&runs);
    require_explained(&runs.err, size);
    if (count) merge_profiles(&runs, count);
    return 0;
}
