/* The fast merge against the plain one. A layout is learned from one file, and whatever it then
 * accepts must give the bytes that loading it does. */
#include "instr.h"
#include "profile/instr/layout.h"

static bool add_plainly(pfc_instr_merger *merger, pfc_bytes file, uint64_t weight)
{
    pfc_error err = {0};
    pfc_instr_profile profile;
    pfc_status status = pfc_instr_load(&profile, file, NULL, fresh_arena(0), &err);
    if (status == PFC_OK) status = pfc_instr_merge(merger, &profile, weight, 0, &err);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE);
    return status == PFC_OK;
}

static const pfc_layout *learn(pfc_instr_merger *merger, pfc_bytes file, pfc_arena *arena)
{
    pfc_error err = {0};
    pfc_loaded_file loaded = {.bytes = file};
    pfc_instr_draft draft = pfc_draft_begin(pfc_detect(file), fresh_arena(0), &err);
    pfc_name_cache names = pfc_name_cache_in(draft.arena);
    if (draft.profile.format == PFC_FORMAT_INDEXED)
        pfc_draft_indexed(&draft, file);
    else
        loaded.parts = pfc_draft_raw(&draft, file, NULL, &names);
    if (pfc_draft_end(&draft, &loaded.profile) != PFC_OK ||
        pfc_instr_merge(merger, &loaded.profile, 1, 0, &err) != PFC_OK)
        return NULL;
    return pfc_layout_learn(merger, &loaded, 0, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint64_t weights[] = {1, 3, 1, 250, UINT64_C(1) << 58};
    pfc_bytes files[2];
    if (!split_in_two(data, size, files)) return 0;
    pfc_instr_merger *fast = fresh_merger(1), *plain = fresh_merger(2);
    pfc_arena *arena = fresh_arena(3);
    const pfc_layout *layout = learn(fast, files[0], arena);
    if (!layout || !add_plainly(plain, files[0], 1)) return 0;

    /* As if two workers took turns. */
    pfc_layout_sums sums[2] = {{.arena = arena}, {.arena = arena}};
    for (size_t i = 0; i < PFC_COUNT(weights); i++) {
        pfc_layout_values values = {.arena = arena};
        pfc_bytes file = files[i != 2];
        if (!pfc_layout_add(layout, file, weights[i], &sums[i % 2], &values, fresh_arena(0)))
            continue;
        pfc_layout_merge_values(fast, &values, weights[i]);
        if (!add_plainly(plain, file, weights[i])) return 0;
    }
    pfc_layout_merge_sums(fast, layout, &sums[0]);
    pfc_layout_merge_sums(fast, layout, &sums[1]);

    pfc_instr_profile merged;
    pfc_bytes ours = write_merged(fast, &merged, 0), theirs = write_merged(plain, &merged, 1);
    REQUIRE(!ours.size || !theirs.size || pfc_bytes_equal(ours, theirs));
    return 0;
}
