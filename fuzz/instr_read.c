/* Reads the input as a raw, indexed or text profile. What is accepted must survive being written as
 * an indexed file of any version, and as text. */
#include "instr.h"

/* From the version that it needs on, nothing is lost. Below that, what is left must be sound. */
static void try_version(const pfc_instr_profile *profile, uint32_t version, pfc_bytes newest)
{
    pfc_error err = {0};
    pfc_instr_profile again;
    pfc_sink out = fresh_sink(1);
    pfc_status status = pfc_instr_write(profile, version, fresh_arena(3), &out);
    if (status == PFC_INVALID && version == 1) return;
    if (status == PFC_OK)
        status = pfc_instr_load(&again, contents_of(&out), NULL, fresh_arena(2), &err);
    if (status == PFC_NO_SPACE || status == PFC_LIMIT) return;
    REQUIRE(status == PFC_OK && again.record_count == profile->record_count);
    if (version < pfc_instr_version_needed(profile)) return;
    REQUIRE(((again.flags ^ profile->flags) & ~PFC_FLAG_TEMPORAL) == 0);
    REQUIRE(again.trace_count == profile->trace_count);
    require_found(newest, &again);
}

static void try_text(const pfc_instr_profile *profile, pfc_bytes indexed)
{
    pfc_error err = {0};
    pfc_instr_profile again;
    pfc_sink text = fresh_sink(1);
    if (pfc_instr_write_text(profile, fresh_arena(3), &text, &err) != PFC_OK) return;
    /* A name that comes first can make the file look like another format. */
    if (pfc_detect(contents_of(&text)) != PFC_FORMAT_INSTR_TEXT) return;
    pfc_status status = pfc_instr_load(&again, contents_of(&text), NULL, fresh_arena(2), &err);
    if (status == PFC_NO_SPACE) return;
    REQUIRE(status == PFC_OK && again.record_count == profile->record_count);
    require_found(indexed, &again);
}

/* A look-up follows the buckets, which a walk never reads, and hashed names follow the walk. */
static void try_look_up(pfc_bytes file)
{
    pfc_error err = {0};
    pfc_instr_index index, hashed;
    pfc_instr_walk walk = {0};
    pfc_instr_record record, found;
    if (pfc_instr_open(&index, file, &err) != PFC_OK) return;
    hashed = index;
    if (pfc_instr_hash_names(&hashed, fresh_arena(0), &err) != PFC_OK) REQUIRE(!hashed.slots);
    require_explained(&err, file.size);
    err = (pfc_error){0};
    while (pfc_instr_next(&index, &walk, &record, &err)) {
        if (pfc_instr_find(&index, record.name, record.hash, &found, &err) == PFC_OK)
            REQUIRE(found.hash == record.hash && pfc_bytes_equal(found.name, record.name));
        if (pfc_instr_find(&hashed, record.name, record.hash, &found, &err) == PFC_OK)
            REQUIRE(found.hash == record.hash && pfc_bytes_equal(found.name, record.name));
    }
    require_explained(&err, file.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes file = {data, size};
    pfc_error err = {0};
    pfc_instr_profile profile, merged;
    pfc_instr_merger *merger = fresh_merger(1);
    try_look_up(file);
    if (pfc_instr_load(&profile, file, NULL, fresh_arena(0), &err) != PFC_OK ||
        pfc_instr_merge(merger, &profile, 1 + size % 2, 0, &err) != PFC_OK) {
        require_explained(&err, size);
        return 0;
    }
    pfc_bytes indexed = write_merged(merger, &merged, 0);
    if (indexed.size == 0) return 0;
    require_found(indexed, &merged);
    if (size % 3 == 0) REQUIRE(pfc_instr_drop_unused(&merged, fresh_arena(3)) == PFC_OK);
    try_version(&merged, (uint32_t)(1 + size / 2 % PFC_INDEXED_NEWEST), indexed);
    try_text(&merged, indexed);
    return 0;
}
