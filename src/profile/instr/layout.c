#include "profile/instr/layout.h"

#include "base/arithmetic.h"
#include "base/strings.h"
#include "profile/instr/flat.h"
#include "profile/instr/merger.h"
#include "profile/instr/skeleton.h"

/* The mask covers this many records, so that it is whole blocks whatever their size. */
enum { MASKED_RECORDS = PFC_FLAT_BLOCK / sizeof(uint64_t) };

/* Where a record's data is in the sums, and where it goes in the merger. */
typedef struct placement {
    uint32_t id, fits;
    uint32_t counters_at, bitmap_at;
} placement;

typedef struct known_part {
    pfc_raw_part part; /* Of the counters, bitmaps and vtables only the sizes are kept. */
    uint8_t mask[MASKED_RECORDS * PFC_RAW_LARGEST_RECORD];
    uint32_t first_record;
    uint32_t *with_sites; /* The records that have value data. */
    uint32_t with_sites_count;
} known_part;

struct pfc_layout {
    known_part *parts;            /* Of a raw file. */
    const pfc_skeleton *skeleton; /* Of an indexed one. */
    placement *placements;
    uint32_t part_count, record_count;
    size_t counter_count, bitmap_size;
};

uint64_t pfc_layout_fingerprint(const pfc_loaded_file *file)
{
    enum { SAMPLE = 256, SAMPLED_RECORDS = 16 };
    const pfc_array *parts = &file->parts;
    uint64_t words[6] = {file->profile.record_count};
    for (uint32_t i = 0; i < file->profile.record_count;
         i += 1 + file->profile.record_count / SAMPLED_RECORDS)
        words[0] = 31 * words[0] + file->profile.records[i].name_hash;
    for (uint32_t i = 0; i < parts->count; i++) {
        const pfc_raw_part *part = &PFC_ITEMS(*parts, pfc_loaded_part)[i].part;
        words[1] = part->records.size;
        words[2] = part->counters.size;
        words[3] = part->names.size;
        words[4] = pfc_hash_bytes(part->binary_ids);
        words[5] =
            pfc_hash_bytes(pfc_bytes_head(part->names, (size_t)pfc_min(part->names.size, SAMPLE)));
        words[0] = pfc_hash_bytes((pfc_bytes){(const uint8_t *)words, sizeof words});
    }
    return words[0];
}

size_t pfc_layout_size(const pfc_loaded_file *file)
{
    const pfc_array *parts = &file->parts;
    if (parts->count == 0)
        return file->bytes.size + 3 * sizeof(placement) * file->profile.record_count;
    size_t size = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        const pfc_loaded_part *loaded = pfc_array_at(parts, i);
        const pfc_raw_part *part = &loaded->part;
        size += sizeof(known_part) + loaded->record_count * sizeof(placement) + part->records.size +
                part->names.size + part->vtable_names.size + part->bitmap.size +
                pfc_raw_counter_count(part) * sizeof(uint64_t);
    }
    return size;
}

/* Leaves out the pointers that move with the program. */
static void make_mask(known_part *known)
{
    const pfc_raw_part *part = &known->part;
    for (size_t i = 0; i < MASKED_RECORDS; i++) {
        uint8_t *record = memset(known->mask + i * part->fields.size, 0xff, part->fields.size);
        memset(record + part->fields.address, 0, part->pointer_size);
        memset(record + part->fields.run_time_values, 0, part->pointer_size);
        if (!part->relative) memset(record + PFC_RAW_COUNTERS_FIELD, 0, part->pointer_size);
    }
}

static bool keep_part(known_part *known, const pfc_raw_part *part, pfc_arena *arena)
{
    known->part = *part;
    known->part.counters.data = known->part.bitmap.data = known->part.vtables.data = NULL;
    make_mask(known);
    known->with_sites = PFC_NEW_RAW(arena, uint32_t, part->record_count);
    if (!known->with_sites) return false;
    for (uint32_t i = 0; i < part->record_count; i++)
        if (pfc_raw_has_sites(part, pfc_raw_record(part, i)))
            known->with_sites[known->with_sites_count++] = i;
    return pfc_keep(arena, &known->part.binary_ids) && pfc_keep(arena, &known->part.records) &&
           pfc_keep(arena, &known->part.names) && pfc_keep(arena, &known->part.vtable_names);
}

static bool place_record(pfc_layout *layout, const pfc_instr_record *record,
                         pfc_instr_merger *merger, uint32_t origin, size_t counters_at,
                         size_t bitmap_at)
{
    placement *place = &layout->placements[layout->record_count++];
    uint32_t id =
        pfc_merger_find(merger, record, place == layout->placements ? 0 : place[-1].id + 1);
    /* An indexed file may store a wrong hash for a name. */
    if (id == PFC_NONE ||
        (layout->skeleton && !pfc_bytes_equal(pfc_merger_record(merger, id)->name, record->name)))
        return false;
    pfc_value_block block = pfc_value_block_at(record->values);
    *place = (placement){id, pfc_merger_fit(merger, id, record, &block, origin),
                         (uint32_t)(layout->counter_count + counters_at),
                         (uint32_t)(layout->bitmap_size + bitmap_at)};
    return true;
}

static bool learn_raw(pfc_layout *layout, const pfc_loaded_file *file, pfc_instr_merger *merger,
                      uint32_t origin, pfc_arena *arena)
{
    layout->part_count = file->parts.count;
    layout->parts = PFC_NEW(arena, known_part, layout->part_count);
    for (uint32_t i = 0; layout->parts && i < layout->part_count; i++) {
        const pfc_loaded_part *loaded = pfc_array_at(&file->parts, i);
        if (!keep_part(&layout->parts[i], &loaded->part, arena)) return false;
        layout->parts[i].first_record = loaded->first_record;
        while (layout->record_count < loaded->first_record + loaded->record_count) {
            const pfc_instr_record *record = &file->profile.records[layout->record_count];
            size_t counters_at = (size_t)(record->counters - loaded->counters) / sizeof(uint64_t);
            size_t bitmap_at =
                record->bitmap ? (size_t)(record->bitmap - loaded->part.bitmap.data) : 0;
            if (!place_record(layout, record, merger, origin, counters_at, bitmap_at)) return false;
        }
        layout->counter_count += pfc_raw_counter_count(&loaded->part);
        layout->bitmap_size += loaded->part.bitmap.size;
    }
    return layout->parts != NULL;
}

static bool learn_indexed(pfc_layout *layout, const pfc_loaded_file *file, pfc_instr_merger *merger,
                          uint32_t origin, pfc_arena *arena)
{
    layout->skeleton = pfc_skeleton_learn(file->bytes, &file->profile, arena);
    for (uint32_t i = 0; layout->skeleton && i < file->profile.record_count; i++) {
        if (!place_record(layout, &file->profile.records[i], merger, origin, 0, 0)) return false;
        layout->counter_count += file->profile.records[i].counter_count;
    }
    return layout->skeleton != NULL;
}

const pfc_layout *pfc_layout_learn(pfc_instr_merger *merger, const pfc_loaded_file *file,
                                   uint32_t origin, pfc_arena *arena)
{
    const pfc_instr_profile *profile = &file->profile;
    if (profile->flags & PFC_FLAG_TEMPORAL || profile->record_count == 0) return NULL;
    pfc_layout *layout = PFC_NEW(arena, pfc_layout, 1);
    if (!layout) return NULL;
    layout->placements = PFC_NEW_RAW(arena, placement, profile->record_count);
    if (!layout->placements ||
        !(file->parts.count ? learn_raw : learn_indexed)(layout, file, merger, origin, arena))
        return NULL;
    return (uint64_t)(layout->counter_count | layout->bitmap_size) >> 32 ? NULL : layout;
}

static bool same_counter_places(const pfc_raw_part *a, const pfc_raw_part *b)
{
    if (a->relative) return a->counters_delta == b->counters_delta;
    for (uint32_t i = 0; i < a->record_count; i++)
        if (pfc_raw_offset(a, i, PFC_RAW_COUNTERS_FIELD, a->counters_delta) !=
            pfc_raw_offset(b, i, PFC_RAW_COUNTERS_FIELD, b->counters_delta))
            return false;
    return true;
}

static bool matches(const known_part *known, const pfc_raw_part *part)
{
    const pfc_raw_part *first = &known->part;
    pfc_bytes mask = {known->mask, MASKED_RECORDS * (size_t)first->fields.size};
    return part->records.size == first->records.size &&
           part->counters.size == first->counters.size && part->bitmap.size == first->bitmap.size &&
           part->version == first->version && part->flags == first->flags &&
           part->big_endian == first->big_endian && part->pointer_size == first->pointer_size &&
           (part->bitmap.size == 0 || part->bitmap_delta == first->bitmap_delta) &&
           pfc_bytes_equal(part->binary_ids, first->binary_ids) &&
           pfc_bytes_equal(part->names, first->names) &&
           pfc_bytes_equal(part->vtable_names, first->vtable_names) &&
           pfc_flat_equal(part->records.data, first->records.data, part->records.size, mask) &&
           same_counter_places(part, first);
}

static bool read_values(const known_part *known, const pfc_raw_part *part, pfc_cursor *in,
                        pfc_layout_values *values, pfc_arena *scratch)
{
    pfc_raw_targets targets;
    if (known->with_sites_count && !pfc_raw_targets_init(&targets, part, scratch)) return false;
    for (uint32_t i = 0; i < known->with_sites_count; i++) {
        uint32_t index = known->with_sites[i];
        pfc_value_block block;
        if (!pfc_raw_read_values(in, part, index, &block)) return false;
        if (!pfc_block_has_pairs(&block)) continue;
        pfc_found_values *found = pfc_array_push(&values->blocks, values->arena);
        if (!found) return false;
        *found = (pfc_found_values){known->first_record + index,
                                    pfc_raw_resolve(&targets, &block, values->arena)};
        if (!found->values) return false;
    }
    return true;
}

/* Counters and bitmaps that lie together in a file and in the sums. */
typedef struct stretch {
    const uint8_t *counters;
    size_t counter_count;
    pfc_bytes bitmap;
} stretch;

/* These two check the whole file. The first gives one stretch a part, the second one in all. */
static bool read_raw(const pfc_layout *layout, pfc_bytes file, stretch *stretches,
                     pfc_layout_values *values, pfc_arena *scratch)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(file, NULL, &err);
    pfc_raw_part part;
    for (uint32_t i = 0; i < layout->part_count; i++) {
        if (!pfc_raw_next_part(&in, &part) || !matches(&layout->parts[i], &part)) return false;
        stretches[i] =
            (stretch){pfc_raw_counters(&part, scratch), pfc_raw_counter_count(&part), part.bitmap};
        if (!stretches[i].counters || !read_values(&layout->parts[i], &part, &in, values, scratch))
            return false;
    }
    return !pfc_raw_next_part(&in, &part) && pfc_ok(&in);
}

static bool read_indexed(const pfc_layout *layout, pfc_bytes file, stretch *stretches,
                         pfc_layout_values *values, pfc_arena *scratch)
{
    uint8_t *counters = pfc_alloc_raw(scratch, layout->counter_count, sizeof(uint64_t));
    *stretches = (stretch){counters, layout->counter_count, {0}};
    return counters &&
           pfc_skeleton_read(layout->skeleton, file, counters, &values->blocks, values->arena);
}

static bool add_stretches(const pfc_layout *layout, const stretch *first, const stretch *end,
                          uint64_t weight, pfc_layout_sums *sums)
{
    uint64_t largest = 0;
    for (const stretch *next = first; next < end; next++)
        largest |= pfc_flat_bound(next->counters, next->counter_count);
    uint64_t bound = pfc_saturating_add(sums->bound, pfc_saturating_mul(largest, weight));
    if (largest > PFC_LARGEST_RAW_COUNT || bound > PFC_COUNT_MAX) return false;
    if (!sums->counters) {
        sums->bitmap = pfc_alloc(sums->arena, layout->bitmap_size, 1);
        if (sums->bitmap)
            sums->counters = pfc_alloc(sums->arena, layout->counter_count, sizeof(uint64_t));
        if (!sums->counters) return false;
    }
    sums->bound = bound;
    uint8_t *counters = sums->counters, *bitmap = sums->bitmap;
    for (const stretch *next = first; next < end; next++) {
        pfc_flat_add(counters, next->counters, next->counter_count, weight);
        pfc_flat_or(bitmap, next->bitmap.data, next->bitmap.size);
        counters += next->counter_count * sizeof(uint64_t);
        bitmap += next->bitmap.size;
    }
    return true;
}

bool pfc_layout_add(const pfc_layout *layout, pfc_bytes file, uint64_t weight,
                    pfc_layout_sums *sums, pfc_layout_values *values, pfc_arena *scratch)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    size_t count = layout->skeleton ? 1 : layout->part_count;
    stretch *stretches = PFC_NEW_RAW(scratch, stretch, count);
    values->layout = layout;
    values->blocks = PFC_ARRAY_OF(pfc_found_values);
    bool added =
        stretches &&
        (layout->skeleton ? read_indexed : read_raw)(layout, file, stretches, values, scratch) &&
        add_stretches(layout, stretches, stretches + count, weight, sums);
    pfc_arena_rewind(scratch, mark);
    return added;
}

void pfc_layout_merge_values(pfc_instr_merger *merger, const pfc_layout_values *values,
                             uint64_t weight)
{
    for (uint32_t i = 0; i < values->blocks.count; i++) {
        const pfc_found_values *found = pfc_array_at(&values->blocks, i);
        const placement *place = &values->layout->placements[found->record];
        pfc_value_block block = pfc_value_block_at(found->values);
        pfc_merger_add_values(merger, place->id, place->fits, &block, weight);
    }
}

void pfc_layout_merge_sums(pfc_instr_merger *merger, const pfc_layout *layout,
                           const pfc_layout_sums *sums)
{
    for (uint32_t i = 0; sums->counters && i < layout->record_count; i++) {
        const placement *place = &layout->placements[i];
        pfc_instr_record totals = {.counters = sums->counters +
                                               (size_t)place->counters_at * sizeof(uint64_t),
                                   .bitmap = sums->bitmap + place->bitmap_at};
        pfc_merger_add_counts(merger, place->id, place->fits, &totals, 1);
    }
}
