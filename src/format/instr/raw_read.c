#include "format/instr/raw_read.h"

#include "coding/md5.h"

enum { TIMESTAMP_SIZE = 8 };

typedef struct first_call {
    uint64_t time, name_hash;
} first_call;

typedef struct reader {
    pfc_instr_draft *draft;
    pfc_name_cache *names;
    pfc_cursor in;    /* At the value data. */
    pfc_cursor place; /* Where a fault in a record is reported. */
    pfc_loaded_part loaded;
    pfc_array first_calls;
} reader;

/* Takes the time of the first call off the front of a record's counters. */
static void take_timestamp(reader *self, pfc_instr_record *record, size_t offset, uint32_t width)
{
    const pfc_raw_part *part = &self->loaded.part;
    uint32_t taken = TIMESTAMP_SIZE / width;
    if (record->counter_count <= taken) {
        pfc_fail_about(&self->place, PFC_MALFORMED, "{s} has no counters", record->name);
        return;
    }
    first_call call = {pfc_raw_u64(part, part->counters.data + offset), record->name_hash};
    if (call.time != 0 && call.time != UINT64_MAX)
        pfc_draft_push(self->draft, &self->first_calls, &call);
    record->counters += taken * sizeof(uint64_t);
    record->counter_count -= taken;
}

/* Gives a record its counters and bitmap, and keeps it. */
static void add_record(reader *self, pfc_instr_record *record, uint64_t counters_at,
                       uint64_t bitmap_at)
{
    const pfc_raw_part *part = &self->loaded.part;
    bool bytes = part->flags & PFC_FLAG_BYTE_COVERAGE;
    uint32_t width = bytes ? 1 : sizeof(uint64_t);
    const char *fault = NULL;
    if (record->counter_count == 0)
        fault = "{s} has no counters";
    else if (counters_at & (width - 1) ||
             !pfc_raw_lies_within(part->counters, counters_at,
                                  (uint64_t)record->counter_count * width))
        fault = "the counters of {s} lie outside their section";
    else if (!pfc_raw_lies_within(part->bitmap, bitmap_at, record->bitmap_size))
        fault = "the bitmap of {s} lies outside its section";
    if (fault) {
        if (pfc_ok(&self->place)) self->place.err->subject = record->name;
        pfc_fail(&self->place, PFC_MALFORMED, fault);
        return;
    }
    pfc_draft_claim(self->draft, &self->place,
                    (uint64_t)record->counter_count * width + record->bitmap_size +
                        record->name.size);
    record->counters = self->loaded.counters + (size_t)counters_at * (bytes ? sizeof(uint64_t) : 1);
    if (record->bitmap_size) record->bitmap = part->bitmap.data + bitmap_at;
    if (part->flags & PFC_FLAG_TEMPORAL) take_timestamp(self, record, (size_t)counters_at, width);
    pfc_instr_record *kept = pfc_array_push(&self->draft->records, self->draft->arena);
    if (pfc_draft_need(self->draft, kept)) *kept = *record;
}

/* `table` is the part itself, or one with the records that its program holds. */
static void add_listed(reader *self, const pfc_raw_part *table, uint32_t index,
                       const uint8_t *values)
{
    const uint8_t *stored = pfc_raw_record(table, index);
    const pfc_raw_fields *fields = &table->fields;
    pfc_instr_record record = {
        .name_hash = pfc_raw_u64(table, stored),
        .hash = pfc_raw_u64(table, stored + sizeof(uint64_t)),
        .values = values,
        .counter_count = pfc_raw_u32(table, stored + fields->counter_count),
        .bitmap_size = fields->bitmap ? pfc_raw_u32(table, stored + fields->bitmap_size) : 0};
    record.name = pfc_name_cache_find(self->names, record.name_hash);
    if (record.name.size == 0)
        pfc_fail_with(&self->place, PFC_MALFORMED, "no name has the hash {x}", record.name_hash, 0);
    add_record(
        self, &record, pfc_raw_offset(table, index, PFC_RAW_COUNTERS_FIELD, table->counters_delta),
        record.bitmap_size ? pfc_raw_offset(table, index, fields->bitmap, table->bitmap_delta) : 0);
}

static const uint8_t *read_values(reader *self, pfc_raw_targets *targets, uint32_t index)
{
    const pfc_raw_part *part = &self->loaded.part;
    pfc_arena *arena = self->draft->arena;
    pfc_value_block block;
    if (!targets->part && !pfc_left(&self->in))
        pfc_fail(&self->in, PFC_TRUNCATED,
                 "all of it is missing (for continuous mode, build with -mllvm -disable-vp)");
    if (!pfc_raw_read_values(&self->in, part, index, &block)) return NULL;
    const uint8_t *values = NULL;
    if (targets->part || pfc_raw_targets_init(targets, part, arena))
        values = pfc_raw_resolve(targets, &block, arena);
    if (!values) pfc_draft_need(self->draft, NULL);
    return values;
}

static void read_own_records(reader *self)
{
    const pfc_raw_part *part = &self->loaded.part;
    pfc_cursor names = self->in;
    names.section = "names";
    pfc_focus(&names, part->names);
    pfc_name_cache_select(self->names, names, part->record_count, &self->draft->names);
    pfc_raw_targets targets = {0};
    pfc_focus(&self->place, part->records);
    for (uint32_t i = 0; i < part->record_count && pfc_ok(&self->in); i++) {
        bool has_sites = pfc_raw_has_sites(part, pfc_raw_record(part, i));
        add_listed(self, part, i, has_sites ? read_values(self, &targets, i) : NULL);
        self->place.at += part->fields.size;
    }
}

/* ---- Correlation ---- */

/* A program lists a function once for each object file that had it. The linker kept one copy, and
 * pointed the other entries at that or at no counters at all. */
static bool is_new_function(reader *self, pfc_set *seen, uint64_t counters_at)
{
    uint32_t known = seen->array.count;
    if (counters_at >= self->loaded.part.counters.size) return false;
    uint32_t id = pfc_set_intern(seen, self->draft->arena, &counters_at);
    if (id == PFC_NONE) pfc_draft_need(self->draft, NULL);
    return id == known;
}

static void read_program_records(reader *self, const pfc_instr_program *program, pfc_set *seen)
{
    pfc_raw_part table = self->loaded.part;
    size_t count = program->records.size / table.fields.size;
    table.records = program->records;
    table.relative = false;
    table.counters_delta = program->counters_address;
    table.bitmap_delta = program->bitmap_address;
    pfc_error in_program = {0};
    pfc_name_cache_select(self->names, pfc_cursor_over(program->names, NULL, &in_program), count,
                          &self->draft->names);
    if (in_program.status == PFC_NO_SPACE) pfc_draft_need(self->draft, NULL);
    if (in_program.status != PFC_OK || count * table.fields.size != table.records.size)
        pfc_fail(&self->place, PFC_MISMATCH,
                 "the binary's records or names are damaged, or of another raw version");
    for (uint32_t i = 0; i < count && pfc_ok(&self->in); i++)
        if (is_new_function(
                self, seen,
                pfc_raw_offset(&table, i, PFC_RAW_COUNTERS_FIELD, table.counters_delta)))
            add_listed(self, &table, i, NULL);
}

static void read_probes(reader *self, const pfc_instr_program *program, pfc_set *seen)
{
    bool loses_bitmaps = program->probe_count && self->loaded.part.bitmap.size;
    for (size_t i = 0; i < program->probe_count && pfc_ok(&self->in); i++) {
        const pfc_instr_probe *probe = &program->probes[i];
        if (probe->bitmap_size) loses_bitmaps = false;
        uint64_t counters_at = probe->counters_address - program->counters_address;
        if (!is_new_function(self, seen, counters_at)) continue;
        pfc_instr_record record = {.name_hash = pfc_md5(probe->name),
                                   .hash = probe->hash,
                                   .name = probe->name,
                                   .counter_count = probe->counter_count,
                                   .bitmap_size = probe->bitmap_size};
        self->draft->held += probe->name.size;
        add_record(self, &record, counters_at, probe->bitmap_address - program->bitmap_address);
    }
    if (loses_bitmaps)
        pfc_fail(&self->place, PFC_UNSUPPORTED,
                 "the debug info does not describe the MC/DC bitmaps; build with clang 23, or with "
                 "-profile-correlate=binary");
}

static void correlate(reader *self, const pfc_instr_program *program, uint32_t first_id)
{
    const pfc_raw_part *part = &self->loaded.part;
    const pfc_array *ids = &self->draft->binary_ids;
    const pfc_cursor *place = &self->place;
    self->place.section = "correlation";
    if (!program) {
        pfc_fail(place, PFC_MISMATCH, "the profile holds only counters, and needs its binary");
        return;
    }
    bool same_id = program->build_id.size == 0 || ids->count == first_id;
    for (uint32_t i = first_id; i < ids->count; i++)
        same_id |= pfc_bytes_equal(PFC_ITEMS(*ids, pfc_bytes)[i], program->build_id);
    if (!same_id) pfc_fail(place, PFC_MISMATCH, "the binary has another build id");
    if (program->counters_size != part->counters.size)
        pfc_fail_with(place, PFC_MISMATCH, "the profile has {} bytes of counters, the binary {}",
                      part->counters.size, program->counters_size);
    pfc_set seen = PFC_SET_OF(uint64_t, sizeof(uint64_t));
    if (program->records.size) read_program_records(self, program, &seen);
    read_probes(self, program, &seen);
    if (seen.array.count == 0)
        pfc_fail(place, PFC_MISMATCH, "the binary does not list its functions; is it stripped?");
}

/* ---- The file ---- */

static void take_kind(reader *self)
{
    pfc_instr_profile *profile = &self->draft->profile;
    const pfc_raw_part *part = &self->loaded.part;
    if (self->loaded.first_record == 0)
        profile->flags = profile->version = 0;
    else if (part->counters.size == 0)
        return;
    const char *conflict = profile->version ? pfc_kind_conflict(part->flags, profile->flags) : NULL;
    if (conflict) pfc_fail(&self->place, PFC_MALFORMED, conflict);
    profile->flags |= part->flags & PFC_KIND_FLAGS;
    if (part->version > profile->version) profile->version = part->version;
}

static void read_part(reader *self, const pfc_instr_program *program)
{
    pfc_instr_draft *draft = self->draft;
    const pfc_raw_part *part = &self->loaded.part;
    uint32_t first_id = draft->binary_ids.count;
    self->loaded.first_record = draft->records.count;
    self->place = self->in;
    self->place.section = "function records";
    take_kind(self);
    pfc_draft_binary_ids(draft, self->in, part->binary_ids);
    pfc_draft_vtable_names(draft, self->in, part->vtable_names);
    self->loaded.counters = pfc_raw_counters(part, draft->arena);
    if (!self->loaded.counters || !pfc_array_reserve(&draft->records, draft->arena,
                                                     draft->records.count ? 0 : part->record_count))
        pfc_draft_need(draft, NULL);
    if (!pfc_ok(&self->in)) return;
    if (part->record_count == 0 && part->counters.size)
        correlate(self, program, first_id);
    else
        read_own_records(self);
    self->loaded.record_count = draft->records.count - self->loaded.first_record;
}

static void make_trace(reader *self)
{
    pfc_instr_draft *draft = self->draft;
    const first_call *calls = self->first_calls.items;
    uint32_t count = self->first_calls.count;
    uint64_t *hashes = pfc_draft_need(draft, PFC_NEW_RAW(draft->arena, uint64_t, count));
    pfc_keyed *order =
        pfc_draft_need(draft, PFC_NEW_RAW(draft->arena, pfc_keyed, 2 * (size_t)count));
    if (!hashes || !order) return;
    for (uint32_t i = 0; i < count; i++) order[i] = (pfc_keyed){calls[i].name_hash, i};
    pfc_radix_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) order[i].key = calls[order[i].id].time;
    pfc_radix_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) hashes[i] = calls[order[i].id].name_hash;
    pfc_draft_push(draft, &draft->traces, &(pfc_instr_trace){1, hashes, count});
    draft->profile.traces_seen = 1;
}

pfc_array pfc_draft_raw(pfc_instr_draft *draft, pfc_bytes file, const pfc_instr_program *program,
                        pfc_name_cache *names)
{
    pfc_array parts = PFC_ARRAY_OF(pfc_loaded_part);
    reader self = {.draft = draft,
                   .names = names,
                   .in = pfc_cursor_over(file, NULL, draft->err),
                   .first_calls = PFC_ARRAY_OF(first_call)};
    draft->held = file.size;
    while (pfc_raw_next_part(&self.in, &self.loaded.part)) {
        read_part(&self, program);
        pfc_draft_push(draft, &parts, &self.loaded);
    }
    if (self.first_calls.count) make_trace(&self);
    return parts;
}
