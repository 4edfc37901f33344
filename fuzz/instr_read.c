/* Reads the input as a raw, indexed or text profile. What is accepted must survive being written as
 * an indexed file and as text. */
#include "instr.h"

static void require_same_counts(const pfc_instr_record *a, const pfc_instr_record *b)
{
    REQUIRE(a->counter_count == b->counter_count && a->bitmap_size == b->bitmap_size);
    REQUIRE(memcmp(a->counters, b->counters, a->counter_count * sizeof(uint64_t)) == 0);
    for (uint32_t i = 0; i < a->bitmap_size; i++)
        REQUIRE(pfc_instr_bitmap_byte(a, i) == pfc_instr_bitmap_byte(b, i));
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        pfc_value_sites ours = pfc_instr_sites(a, (pfc_value_kind)kind);
        pfc_value_sites theirs = pfc_instr_sites(b, (pfc_value_kind)kind);
        REQUIRE(ours.count == theirs.count);
        while (ours.count) {
            pfc_value_site site = pfc_instr_take_site(&ours), other = pfc_instr_take_site(&theirs);
            REQUIRE(site.count == other.count);
            for (uint32_t i = 0; i < site.count; i++)
                REQUIRE(pfc_instr_value(site, i).count == pfc_instr_value(other, i).count);
        }
    }
}

static void require_found(pfc_bytes file, const pfc_instr_profile *profile)
{
    pfc_error err = {0};
    pfc_instr_index index;
    REQUIRE(pfc_instr_open(&index, file, &err) == PFC_OK);
    for (uint32_t i = 0; i < profile->record_count; i++) {
        pfc_instr_record found, *record = &profile->records[i];
        REQUIRE(pfc_instr_find(&index, record->name, record->hash, &found, &err) == PFC_OK);
        require_same_counts(record, &found);
    }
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

/* A look-up follows the buckets, which a walk never reads. */
static void try_look_up(pfc_bytes file)
{
    pfc_error err = {0};
    pfc_instr_index index;
    pfc_instr_walk walk = {0};
    pfc_instr_record record, found;
    if (pfc_instr_open(&index, file, &err) != PFC_OK) return;
    while (pfc_instr_next(&index, &walk, &record, &err) &&
           pfc_instr_find(&index, record.name, record.hash, &found, &err) == PFC_OK) {
        REQUIRE(pfc_instr_find_each(&index, &record, 1, &err) == PFC_OK);
        require_same_counts(&found, &record);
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
    try_text(&merged, indexed);
    return 0;
}
