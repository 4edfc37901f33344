#include "base/arithmetic.h"
#include "base/strings.h"
#include "coding/md5.h"
#include "format/instr/draft.h"
#include "profile/instr/merger.h"
#include "profile/instr/summarize.h"

pfc_instr_merger *pfc_instr_merger_new(pfc_arena *arena, pfc_instr_limits limits)
{
    pfc_instr_merger *merger = PFC_NEW_RAW(arena, pfc_instr_merger, 1);
    if (!merger) return NULL;
    *merger = (pfc_instr_merger){
        .arena = arena,
        .records = PFC_SET_OF(pfc_instr_record, offsetof(pfc_instr_record, name)),
        .merged = PFC_ARRAY_OF(pfc_merged),
        .conflicts = PFC_ARRAY_OF(pfc_instr_conflict),
        .values = pfc_merger_no_values(),
        .binary_ids = PFC_STRINGS_OF(pfc_string),
        .vtables = PFC_SET_OF(pfc_instr_name, sizeof(uint64_t)),
        .limits = limits,
        .traces = PFC_ARRAY_OF(pfc_instr_trace),
        .random = 0x9e3779b97f4a7c15,
    };
    return merger;
}

static void report(pfc_instr_merger *merger, uint32_t id, pfc_conflict_kind kind, uint32_t origin,
                   uint32_t first_size, uint32_t size)
{
    pfc_merged *state = pfc_merger_state(merger, id);
    if (state->reported >> kind & 1) return;
    state->reported |= (uint8_t)(1 << kind);
    pfc_instr_conflict *conflict = pfc_array_push(&merger->conflicts, merger->arena);
    if (pfc_merger_need(merger, conflict))
        *conflict = (pfc_instr_conflict){
            kind, pfc_merger_record(merger, id)->name, {state->origin, origin}, {first_size, size}};
}

void pfc_merger_overflowed(pfc_instr_merger *merger, uint32_t id)
{
    report(merger, id, PFC_CONFLICT_OVERFLOW, 0, 0, 0);
}

const pfc_instr_conflict *pfc_instr_conflicts(const pfc_instr_merger *merger, size_t *count)
{
    *count = merger->conflicts.count;
    return merger->conflicts.items;
}

unsigned pfc_merger_fit(pfc_instr_merger *merger, uint32_t id, const pfc_instr_record *record,
                        const pfc_value_block *block, uint32_t origin)
{
    const pfc_instr_record *first = pfc_merger_record(merger, id);
    const uint32_t *sites = pfc_merger_state(merger, id)->sites;
    if (first->counter_count != record->counter_count) {
        report(merger, id, PFC_CONFLICT_COUNTERS, origin, first->counter_count,
               record->counter_count);
        return 0;
    }
    if (pfc_is_marked(first) != pfc_is_marked(record)) {
        report(merger, id, PFC_CONFLICT_MARKER, origin, pfc_is_marked(first),
               pfc_is_marked(record));
        return 0;
    }
    unsigned fits = PFC_FITS_COUNTERS;
    if (pfc_is_marked(first)) return fits;
    if (first->bitmap_size != record->bitmap_size) {
        report(merger, id, PFC_CONFLICT_BITMAP, origin, first->bitmap_size, record->bitmap_size);
        return fits;
    }
    fits |= PFC_FITS_BITMAP;

    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        if (sites[kind] == block->sites[kind].count)
            fits |= 1U << kind;
        else
            report(merger, id, PFC_CONFLICT_SITES, origin, sites[kind], block->sites[kind].count);
    }
    return fits;
}

static void add_with_limit(pfc_instr_merger *merger, uint32_t id, uint8_t *sums,
                           const uint8_t *counts, size_t size, uint64_t weight)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t sum = pfc_saturating_add(pfc_load_u64(sums + at),
                                          pfc_saturating_mul(pfc_load_u64(counts + at), weight));
        if (sum > PFC_COUNT_MAX) pfc_merger_overflowed(merger, id);
        pfc_store_u64(sums + at, pfc_min(sum, PFC_COUNT_MAX));
    }
}

static inline void add_counters(pfc_instr_merger *merger, uint32_t id, const uint8_t *counts,
                                uint64_t weight)
{
    const pfc_instr_record *own = pfc_merger_record(merger, id);
    uint8_t *sums = (uint8_t *)own->counters;
    size_t at = 0, size = own->counter_count * sizeof(uint64_t);
    for (; weight == 1 && at < size; at += sizeof(uint64_t)) {
        uint64_t sum = pfc_load_u64(sums + at), count = pfc_load_u64(counts + at);
        if ((sum | count) >> 62) break;
        pfc_store_u64(sums + at, sum + count);
    }
    if (at < size) add_with_limit(merger, id, sums + at, counts + at, size - at, weight);
}

static void add_bitmap(const pfc_instr_record *own, const pfc_instr_record *record)
{
    for (uint32_t i = 0; i < own->bitmap_size; i++)
        ((uint8_t *)own->bitmap)[i] |= pfc_instr_bitmap_byte(record, i);
}

void pfc_merger_add_counts(pfc_instr_merger *merger, uint32_t id, unsigned fits,
                           const pfc_instr_record *record, uint64_t weight)
{
    const pfc_instr_record *own = pfc_merger_record(merger, id);
    uint8_t *sums = (uint8_t *)own->counters;
    if (!(fits & PFC_FITS_COUNTERS)) return;
    pfc_merger_state(merger, id)->added |= (uint8_t)fits;
    if (pfc_is_marked(own))
        pfc_store_u64(sums, pfc_max(pfc_load_u64(sums), pfc_load_u64(record->counters)));
    else
        add_counters(merger, id, record->counters, weight);
    if (fits & PFC_FITS_BITMAP) add_bitmap(own, record);
}

static void number_sites(pfc_instr_merger *merger, pfc_merged *state, const pfc_value_block *block)
{
    state->first_site = merger->site_count;
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        uint32_t sites = state->sites[kind] = block->sites[kind].count;
        if (sites > UINT32_MAX - merger->site_count) merger->is_full = true;
        merger->site_count += sites;
    }
}

static void add_first(pfc_instr_merger *merger, uint32_t id, const pfc_instr_record *record,
                      uint64_t weight, uint32_t origin)
{
    /* Counters, bitmap and name share one allocation. */
    size_t counters_size = (size_t)record->counter_count * sizeof(uint64_t);
    size_t name_at = counters_size + record->bitmap_size;
    uint8_t *memory = pfc_alloc_raw(merger->arena, name_at + record->name.size, 1);
    pfc_merged *state = pfc_array_push(&merger->merged, merger->arena);
    if (!pfc_merger_need(merger, memory) || !pfc_merger_need(merger, state)) return;
    *state =
        (pfc_merged){.origin = origin,
                     .is_plain = !record->values && !record->bitmap_size && !pfc_is_marked(record)};
    pfc_instr_record *own = pfc_merger_record(merger, id);
    own->name = (pfc_bytes){memory + name_at, record->name.size};
    own->counters = memory;
    own->bitmap = memory + counters_size;
    own->counter_count = record->counter_count;
    own->bitmap_size = record->bitmap_size;
    if (record->name.size) memcpy(memory + name_at, record->name.data, record->name.size);
    for (uint32_t i = 0; i < own->bitmap_size; i++)
        memory[counters_size + i] = pfc_instr_bitmap_byte(record, i);

    if (weight == 1 || pfc_is_marked(record))
        memcpy(memory, record->counters, counters_size);
    else
        add_with_limit(merger, id, memset(memory, 0, counters_size), record->counters,
                       counters_size, weight);
    if (!record->values) return;
    pfc_value_block block = pfc_value_block_at(record->values);
    number_sites(merger, state, &block);
    pfc_merger_add_values(merger, id, ~0U, &block, weight);
}

static bool is_function(const pfc_instr_merger *merger, uint32_t id, const pfc_instr_record *record)
{
    if (id >= merger->records.array.count) return false;
    const pfc_instr_record *own = pfc_merger_record(merger, id);
    return own->name_hash == record->name_hash && own->hash == record->hash;
}

uint32_t pfc_merger_find(const pfc_instr_merger *merger, const pfc_instr_record *record,
                         uint32_t guess)
{
    return is_function(merger, guess, record) ? guess : pfc_set_find(&merger->records, record);
}

/* Records are looked up some at a time, so that their reads overlap and their names can be hashed
 * together. */
enum { BATCH = 128 };

typedef struct batch {
    const pfc_instr_record *records;
    uint32_t count, last_id;
    uint32_t ids[BATCH];         /* PFC_NONE for a function that was not found. */
    uint64_t name_hashes[BATCH]; /* One for each of those. */
} batch;

/* An indexed file stores each name's hash, which may be damaged. Hashing every name again would
 * double the cost of a merge, so a stored hash is believed if it leads to the same name. */
static void look_up_by_name(const pfc_instr_merger *merger, batch *some)
{
    pfc_bytes unknown[BATCH];
    uint32_t count = 0, id = some->last_id;
    for (uint32_t i = 0; i < some->count; i++) {
        const pfc_instr_record *record = &some->records[i];
        id = pfc_merger_find(merger, record, id + 1);
        if (id != PFC_NONE && !pfc_bytes_equal(pfc_merger_record(merger, id)->name, record->name))
            id = PFC_NONE;
        some->ids[i] = id;
        if (id == PFC_NONE) unknown[count++] = record->name;
    }
    pfc_md5_each(unknown, count, some->name_hashes);
}

static void look_up(const pfc_instr_merger *merger, batch *some)
{
    uint32_t count = 0, id = some->last_id;
    for (uint32_t i = 0; i < some->count; i++) {
        id = some->ids[i] = pfc_merger_find(merger, &some->records[i], id + 1);
        if (id == PFC_NONE) some->name_hashes[count++] = some->records[i].name_hash;
    }
}

/* Whether the record is only counters, and so is the function, with as many. */
static bool is_plain_match(const pfc_instr_merger *merger, uint32_t id,
                           const pfc_instr_record *record)
{
    const pfc_instr_record *own = pfc_merger_record(merger, id);
    return pfc_merger_state(merger, id)->is_plain && own->counter_count == record->counter_count &&
           !record->values && !record->bitmap_size && !pfc_is_marked(record);
}

static void add_later(pfc_instr_merger *merger, uint32_t id, const pfc_instr_record *record,
                      uint64_t weight, uint32_t origin)
{
    if (is_plain_match(merger, id, record)) {
        add_counters(merger, id, record->counters, weight);
        return;
    }
    pfc_value_block block = pfc_value_block_at(record->values);
    unsigned fits = pfc_merger_fit(merger, id, record, &block, origin);
    pfc_merger_add_counts(merger, id, fits, record, weight);
    if (pfc_block_has_pairs(&block)) pfc_merger_add_values(merger, id, fits, &block, weight);
}

static void add_batch(pfc_instr_merger *merger, batch *some, uint64_t weight, uint32_t origin)
{
    const uint64_t *name_hash = some->name_hashes;
    for (uint32_t i = 0; i < some->count && !merger->is_full; i++) {
        const pfc_instr_record *record = &some->records[i];
        uint32_t id = some->ids[i];
        if (id == PFC_NONE)
            id = pfc_set_intern(&merger->records, merger->arena,
                                (uint64_t[]){*name_hash++, record->hash});
        if (id == PFC_NONE)
            merger->is_full = true;
        else if (id == merger->merged.count)
            add_first(merger, id, record, weight, origin);
        else
            add_later(merger, id, record, weight, origin);
        some->last_id = id;
    }
}

static void add_records(pfc_instr_merger *merger, const pfc_instr_profile *profile, uint64_t weight,
                        uint32_t origin)
{
    if (!pfc_set_reserve(&merger->records, merger->arena,
                         merger->merged.count ? 0 : profile->record_count) ||
        !pfc_array_reserve(&merger->merged, merger->arena, merger->records.array.capacity))
        merger->is_full = true;
    batch some;
    some.last_id = PFC_NONE;
    for (uint32_t done = 0; done < profile->record_count && !merger->is_full; done += some.count) {
        some.records = profile->records + done;
        some.count = (uint32_t)pfc_min(profile->record_count - done, BATCH);
        if (profile->format == PFC_FORMAT_INDEXED)
            look_up_by_name(merger, &some);
        else
            look_up(merger, &some);
        add_batch(merger, &some, weight, origin);
    }
}

static void check_raw_counts(const pfc_instr_profile *profile, pfc_error *err)
{
    for (uint32_t i = 0; i < profile->record_count && err->status == PFC_OK; i++) {
        const pfc_instr_record *record = &profile->records[i];
        uint64_t max = 0;
        for (size_t at = 0; at < record->counter_count; at++)
            max = pfc_max(max, pfc_load_u64(record->counters + at * sizeof max));
        if (max <= PFC_LARGEST_RAW_COUNT) continue;
        err->subject = record->name;
        err->numbers[0] = max;
        pfc_error_set(err, PFC_MALFORMED,
                      "{s}: the excessively large counter value {} suggests corrupted data");
    }
}

pfc_status pfc_merger_admit(const pfc_instr_merger *merger, const pfc_instr_profile *profile,
                            pfc_error *err)
{
    if (profile->format == PFC_FORMAT_INSTR_RAW) check_raw_counts(profile, err);
    if (err->status != PFC_OK || !profile->record_count || !merger->merged.count)
        return err->status;
    uint32_t flags = profile->flags;
    if (profile->any_level || !merger->has_level)
        flags = (flags & ~PFC_LEVEL_FLAGS) | (merger->flags & PFC_LEVEL_FLAGS);
    const char *conflict = pfc_kind_conflict(flags, merger->flags);
    if (!conflict) return PFC_OK;
    err->numbers[0] =
        (flags ^ merger->flags) & PFC_LEVEL_FLAGS ? merger->level_origin : merger->first_origin;
    return pfc_error_set(err, PFC_MISMATCH, conflict);
}

static void take_kind(pfc_instr_merger *merger, const pfc_instr_profile *profile, uint32_t origin)
{
    if (profile->record_count == 0) {
        merger->idle_flags |= profile->flags;
        return;
    }
    merger->flags |= profile->flags;
    if (merger->merged.count == 0) merger->first_origin = origin;
    if (!merger->has_level) merger->level_origin = origin;
    merger->has_level |= !profile->any_level;
}

pfc_status pfc_instr_merge(pfc_instr_merger *merger, const pfc_instr_profile *profile,
                           uint64_t weight, uint32_t origin, pfc_error *err)
{
    if (pfc_merger_admit(merger, profile, err) != PFC_OK) return err->status;
    if (weight == 0) return pfc_error_set(err, PFC_INVALID, "a weight must be positive");
    take_kind(merger, profile, origin);
    add_records(merger, profile, weight, origin);
    pfc_merger_add_extras(merger, profile, weight);
    return merger->is_full ? pfc_error_set(err, PFC_NO_SPACE, NULL) : PFC_OK;
}

pfc_status pfc_instr_merger_finish(pfc_instr_merger *merger, pfc_instr_profile *result,
                                   pfc_arena *scratch)
{
    uint32_t id_count = merger->binary_ids.array.count;
    pfc_bytes *ids = PFC_NEW_RAW(merger->arena, pfc_bytes, id_count);
    *result = (pfc_instr_profile){0};
    if (merger->is_full || !ids || !pfc_merger_pack_values(merger, scratch)) return PFC_NO_SPACE;
    for (uint32_t i = 0; i < id_count; i++) ids[i] = pfc_string_at(&merger->binary_ids, i);
    *result = (pfc_instr_profile){
        .flags = (merger->merged.count ? merger->flags : merger->idle_flags) |
                 (merger->traces.count ? PFC_FLAG_TEMPORAL : 0),
        .any_level = !merger->has_level,
        .records = merger->records.array.items,
        .record_count = merger->records.array.count,
        .binary_ids = ids,
        .binary_id_count = id_count,
        .vtables = merger->vtables.array.items,
        .vtable_count = merger->vtables.array.count,
        .traces = merger->traces.items,
        .trace_count = merger->traces.count,
        .traces_seen = merger->traces_seen,
    };
    return PFC_OK;
}
