/* The MemProf reader and the matcher in place, beside the loader: what passes the whole check
 * must read cleanly. */
#include "memprof.h"
#include "profcodec/match.h"

/* The first frames of each site must be the same at once as one by one. */
static void compare_ways(pfc_memprof_record *record)
{
    pfc_error err = {0}, other = {0};
    for (pfc_memprof_site site; pfc_memprof_next_site(record, &site, &err);) {
        pfc_memprof_site copy = site;
        pfc_memprof_frame frames[16], frame;
        size_t count = pfc_memprof_next_frames(&site, frames, PFC_COUNT(frames), &err), at = 0;
        for (; at < PFC_COUNT(frames) && pfc_memprof_next_frame(&copy, &frame, &other); at++)
            REQUIRE(at < count && frames[at].function == frame.function &&
                    frames[at].column == frame.column);
        REQUIRE(at == count && site.at == copy.at && err.status == other.status);
    }
}

/* Asks about the leaf of each of a record's sites. */
static void match_sites(const pfc_memprof *profile, pfc_memprof_record record, size_t file_size)
{
    pfc_error err = {0};
    pfc_matcher matcher;
    pfc_arena *arena = fresh_arena(1);
    pfc_memprof_frame frames[2];
    pfc_match match;
    if (pfc_matcher_open(&matcher, profile, record.function, &pfc_memprof_default_thresholds, arena,
                         &err) != PFC_OK) {
        require_explained(&err, file_size);
        return;
    }
    pfc_hint *hints = PFC_NEW_RAW(arena, pfc_hint, matcher.context_count);
    for (pfc_memprof_site site; hints && pfc_memprof_next_site(&record, &site, &err);) {
        size_t depth = pfc_memprof_next_frames(&site, frames, 1 + site.depth % 2, &err);
        if (pfc_match_call(&matcher, frames, depth, !site.is_call, &match))
            REQUIRE(pfc_match_hints(&match, site.depth % 2, hints) <= match.context_count);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes file = {data, size};
    pfc_error verdict = {0}, err = {0};
    pfc_memprof profile;
    pfc_memprof_builder builder;
    bool is_sound = load_indexed(file, 0, &profile, &builder, &verdict);
    pfc_error audit = {0};
    if (is_sound) pfc_heap_audit_summary(&profile, &builder, &audit);
    require_explained(&audit, size);
    require_explained(&verdict, size);
    if (pfc_memprof_open(&profile, file, &err) != PFC_OK) return 0;

    digest sum;
    pfc_memprof_summary summary;
    pfc_memprof_record walked, found;
    digest_of(&profile, &sum, &err);
    REQUIRE(!pfc_memprof_read_summary(&profile, &summary) || profile.version == 4);
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(&profile, &walk, &walked, &err);)
        REQUIRE(pfc_memprof_find(&profile, walked.function, &found, &err) == PFC_OK || !is_sound);
    pfc_error ignored = {0};
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(&profile, &walk, &walked, &ignored);) {
        if (walk.seen <= 2) match_sites(&profile, walked, size);
        compare_ways(&walked);
    }
    REQUIRE(err.status == PFC_OK || !is_sound);
    require_explained(&err, size);
    return 0;
}
