#include "cli/instr/versions.h"

#include "format/container.h"
#include "format/instr/versions.h"

static uint32_t default_version(void)
{
    return pfc_llvm_release_of(PFC_LLVM_DEFAULT)->indexed_version;
}

/* That of the default release if it writes this raw version, or else the one that all the releases
 * that do can read. */
static uint32_t version_for_raw(uint32_t raw_version)
{
    const pfc_llvm_release *release = pfc_llvm_release_of(PFC_LLVM_DEFAULT);
    for (unsigned number = PFC_LLVM_OLDEST; release->raw_version != raw_version; number++)
        release = pfc_llvm_release_of(number);
    return release->indexed_version;
}

static bool has_bitmaps(const pfc_instr_profile *profile)
{
    for (uint32_t i = 0; i < profile->record_count; i++)
        if (profile->records[i].bitmap_size) return true;
    return false;
}

/* Whether clang's front end, given a file of this version, hashes functions or numbers their
 * counters or bitmaps otherwise than for the version before. */
static bool changes_meaning(uint32_t version, const pfc_instr_profile *profile)
{
    return version == 5 || version == 6 || version == 7 || version == 13 ||
           (version == 12 && has_bitmaps(profile));
}

static void note_meaning(cli_versions *versions, const pfc_instr_profile *profile, const char *path)
{
    uint32_t lowest = profile->version, highest = profile->version;
    while (lowest > 1 && !changes_meaning(lowest, profile)) lowest--;
    while (highest < PFC_INDEXED_NEWEST && !changes_meaning(highest + 1, profile)) highest++;
    if (lowest > versions->lowest.version)
        versions->lowest = (cli_version_bound){lowest, profile->version, path};
    if (!versions->highest.version || highest < versions->highest.version)
        versions->highest = (cli_version_bound){highest, profile->version, path};
}

void cli_versions_note(cli_versions *versions, const pfc_instr_profile *profile, const char *path)
{
    uint32_t suitable = profile->version;
    if (profile->format == PFC_FORMAT_INSTR_RAW)
        suitable = version_for_raw(profile->version);
    else if (profile->format != PFC_FORMAT_INDEXED)
        suitable = default_version();
    else if (profile->record_count && !(profile->flags & PFC_FLAG_IR))
        note_meaning(versions, profile, path);
    uint32_t *newest = profile->record_count ? &versions->suitable : &versions->idle;
    if (suitable > *newest) *newest = suitable;
}

static _Noreturn void fail_restamp(const cli_version_bound *bound, uint32_t version)
{
    cli_fail("%s: front-end data of indexed version %u cannot be written as version %u, where its "
             "hashes or bitmaps would mean something else; merge the raw profiles again",
             bound->path, bound->input_version, version);
}

uint32_t cli_versions_choose(const cli_versions *versions, const pfc_llvm_release *asked_for,
                             const pfc_instr_profile *merged, bool has_heap)
{
    const cli_version_bound *lowest = &versions->lowest, *highest = &versions->highest;
    if (lowest->version > highest->version)
        cli_fail("%s (indexed version %u) and %s (version %u) hold front-end data from compilers "
                 "that hash functions differently, and one file cannot serve both; --text can "
                 "hold them",
                 highest->path, highest->input_version, lowest->path, lowest->input_version);
    uint32_t needed = pfc_instr_version_needed(merged), version = versions->suitable;
    if (asked_for) {
        version = asked_for->indexed_version;
    } else {
        if (version == 0 && !has_heap) version = versions->idle;
        if (version == 0 || (has_heap && version < default_version())) version = default_version();
        if (highest->version && version > highest->version) version = highest->version;
        if (version < needed) version = needed;
    }
    if (version < lowest->version) fail_restamp(lowest, version);
    if (highest->version && version > highest->version) fail_restamp(highest, version);
    if (version < needed)
        cli_warn("indexed version %u has no place for some of the data, which is dropped: temporal "
                 "traces need version %u, MC/DC and loop entries %u, and vtables %u",
                 version, pfc_section_since[PFC_SECTION_TRACES], PFC_BITMAP_SINCE,
                 PFC_VTABLES_SINCE);
    return version;
}
