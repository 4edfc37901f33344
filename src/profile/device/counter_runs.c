#include "profile/device/counter_runs.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "format/instr/record_write.h"

/* Each thread or handler that is preempted in mid-update can set back one counter. */
enum { MOST_LOST_UPDATES = 4 };

void pfc_counter_runs_init(pfc_counter_runs *runs, const pfc_elf *elf, pfc_arena *arena)
{
    *runs = (pfc_counter_runs){
        .elf = elf,
        .arena = arena,
        .values = PFC_SET_OF(pfc_captured_value, offsetof(pfc_captured_value, count))};
}

static bool has_room(pfc_counter_runs *runs, bool fits)
{
    if (!fits) pfc_error_set(&runs->err, PFC_NO_SPACE, "no room for the counters");
    return fits;
}

static bool has_byte_counters(const pfc_counter_runs *runs)
{
    return runs->firmware.part.flags & PFC_FLAG_BYTE_COVERAGE;
}

/* ---- Checking ---- */

static bool open_firmware(pfc_counter_runs *runs, uint64_t version)
{
    const pfc_raw_part *part = &runs->firmware.part;
    if (pfc_firmware_open(&runs->firmware, runs->elf, version, runs->arena, &runs->err))
        return false;
    runs->last.version = version;
    runs->counts = PFC_NEW(runs->arena, uint64_t, pfc_raw_counter_count(part));
    runs->bitmap = PFC_NEW(runs->arena, uint8_t, part->bitmap.size);
    return has_room(runs, runs->counts && runs->bitmap);
}

static void check_size(const pfc_cells *cells, size_t size)
{
    if (cells->size != size)
        pfc_fail_with(&cells->in, PFC_MISMATCH,
                      "a section has {} bytes here and {} in the ELF file", cells->size, size);
}

/* The next value, with its record's index in place of the address. */
static bool next_value(const pfc_firmware *firmware, pfc_cursor *in, pfc_captured_value *value)
{
    if (!pfc_next_captured_value(in, value)) return false;
    uint64_t offset = value->record - firmware->records.address;
    value->record = (size_t)offset / firmware->part.fields.size;
    if (offset >= firmware->part.records.size || (size_t)offset % firmware->part.fields.size ||
        value->site >= pfc_firmware_site_count(firmware, (uint32_t)value->record))
        pfc_fail(in, PFC_MISMATCH, "a value belongs to no site in the ELF file");
    return pfc_ok(in);
}

static bool fits_firmware(const pfc_counter_runs *runs, const pfc_captured_counters *capture)
{
    pfc_cursor in = capture->values;
    if (capture->version != runs->last.version)
        pfc_fail(&in, PFC_MISMATCH, "its version differs from that of the captures before it");
    check_size(&capture->counters, runs->firmware.part.counters.size);
    check_size(&capture->bitmap, runs->firmware.part.bitmap.size);
    for (pfc_captured_value value; next_value(&runs->firmware, &in, &value);) continue;
    return pfc_ok(&in);
}

/* ---- Telling runs apart ---- */

/* What became of the cells that were not 0. */
typedef struct changes {
    uint64_t held, fallen, cleared;
} changes;

PFC_FLAT static void compare(pfc_cells earlier, pfc_cells later, changes *found)
{
    for (bool has_later = pfc_next_cell(&later); pfc_next_cell(&earlier);) {
        while (has_later && later.index < earlier.index) has_later = pfc_next_cell(&later);
        if (!has_later || later.index != earlier.index)
            found->cleared++;
        else if (earlier.kind == PFC_CELL_COUNTER ? later.value < earlier.value
                                                  : (earlier.value & ~later.value) != 0)
            found->fallen++;
        else
            found->held++;
    }
}

/* The first captures after a reset may never have reached the log, so a count that falls tells of
 * one too. But code that was preempted between its load and its store, while a capture was written,
 * also sets a count back. That touches a few cells, and leaves them above 0. It is the likelier
 * cause, until the log has shown that it loses the start of a run. */
static bool goes_on(pfc_counter_runs *runs, const pfc_captured_counters *next, bool follows_damage)
{
    const pfc_captured_counters *last = &runs->last;
    if (next->serial <= last->serial) {
        runs->loses_starts |= next->serial > 1;
        return false;
    }
    changes found = {0};
    compare(last->counters, next->counters, &found);
    compare(last->bitmap, next->bitmap, &found);
    if (found.cleared) return false;
    if (found.fallen == 0) return true;
    bool is_next = next->serial == last->serial + 1 && !follows_damage && !runs->loses_starts;
    if (!is_next || found.fallen > MOST_LOST_UPDATES || found.fallen >= found.held) return false;
    runs->lost_updates += found.fallen;
    return true;
}

/* ---- Summing ---- */

/* A test vector that any capture shows was taken, even if a later one of its run has lost it. */
static void add_bitmap(pfc_counter_runs *runs, pfc_cells bytes)
{
    while (pfc_next_cell(&bytes)) runs->bitmap[bytes.index] |= (uint8_t)bytes.value;
}

PFC_FLAT static void add_last(pfc_counter_runs *runs)
{
    pfc_captured_counters run = runs->last;
    while (pfc_next_cell(&run.counters)) {
        uint64_t *sum = &runs->counts[run.counters.index], cell = run.counters.value;
        *sum = pfc_saturating_add(*sum, has_byte_counters(runs) ? cell == UINT8_MAX : cell);
    }
    runs->dropped = pfc_saturating_add(runs->dropped, run.dropped);
    for (pfc_captured_value value; next_value(&runs->firmware, &run.values, &value);) {
        uint32_t id = pfc_set_intern(&runs->values, runs->arena, &value);
        if (!has_room(runs, id != PFC_NONE)) return;
        pfc_captured_value *sum = pfc_array_at(&runs->values.array, id);
        sum->count = pfc_saturating_add(sum->count, value.count);
    }
}

pfc_status pfc_counter_runs_add(pfc_counter_runs *runs, pfc_bytes numbers, bool follows_damage,
                                pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(numbers, "capture", err);
    pfc_captured_counters next;
    if (runs->err.status || !pfc_read_counters(&in, &next) ||
        !(runs->counts || open_firmware(runs, next.version)) || !fits_firmware(runs, &next))
        return err->status;
    if (runs->last.serial && !goes_on(runs, &next, follows_damage)) add_last(runs);
    add_bitmap(runs, next.bitmap);
    runs->last = next;
    /* It is sound, and outlasts `err`. */
    runs->last.counters.in.err = runs->last.bitmap.in.err = runs->last.values.err = &runs->err;
    return PFC_OK;
}

static bool is_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_captured_value *values = context, *left = &values[a], *right = &values[b];
    if (left->record != right->record) return left->record < right->record;
    return left->site != right->site ? left->site < right->site : left->count > right->count;
}

unsigned pfc_counter_runs_finish(pfc_counter_runs *runs)
{
    if (runs->err.status || runs->last.serial == 0) return 0;
    add_last(runs);
    const pfc_array *values = &runs->values.array;
    runs->order = pfc_sorted_ids(runs->arena, values->count, is_before, values->items);
    if (!has_room(runs, runs->order) || runs->err.status) return 0;
    unsigned count = 1;
    for (size_t i = 0; has_byte_counters(runs) && i < runs->firmware.part.counters.size; i++)
        while (runs->counts[i] >> count) count++;
    return count;
}

/* ---- Writing ---- */

/* The values of one record, in order of site. */
typedef struct record_values {
    const pfc_captured_value *values;
    const uint32_t *order;
    uint32_t count;
    bool big_endian;
} record_values;

/* The first of the record's values whose site is not below `site`. */
static uint32_t start_of_site(const record_values *record, uint32_t site)
{
    uint32_t low = 0, high = record->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (record->values[record->order[middle]].site < site)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint8_t site_size(const void *context, uint32_t site)
{
    uint32_t size = start_of_site(context, site + 1) - start_of_site(context, site);
    return size > UINT8_MAX ? UINT8_MAX : (uint8_t)size;
}

static void put_site(const void *context, uint32_t site, pfc_value_kind kind, pfc_sink *out)
{
    const record_values *record = context;
    const uint32_t *ids = record->order + start_of_site(record, site);
    (void)kind;
    for (uint32_t i = 0, size = site_size(record, site); i < size; i++) {
        const pfc_captured_value *value = &record->values[ids[i]];
        pfc_put_u64(out, record->big_endian ? pfc_swap_u64(value->value) : value->value);
        pfc_put_u64(out, record->big_endian ? pfc_swap_u64(value->count) : value->count);
    }
}

static void put_values(const pfc_counter_runs *runs, uint32_t count, pfc_sink *out)
{
    const pfc_raw_part *part = &runs->firmware.part;
    record_values record = {runs->values.array.items, runs->order, 0, part->big_endian};
    for (uint32_t i = 0; i < part->record_count; i++) {
        record.order += record.count;
        record.count = 0;
        while (record.order + record.count < runs->order + count &&
               record.values[record.order[record.count]].record == i)
            record.count++;
        pfc_value_source source = {&record, {0}, site_size, put_site, part->big_endian};
        for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++)
            source.sites[kind] = pfc_raw_sites(part, pfc_raw_record(part, i), kind);
        if (pfc_firmware_site_count(&runs->firmware, i)) pfc_put_values(out, &source);
    }
}

static void put_range(pfc_sink *out, const uint8_t *start, const uint8_t *end)
{
    pfc_put(out, start, (size_t)(end - start));
}

void pfc_counter_runs_put(const pfc_counter_runs *runs, unsigned profile, pfc_sink *out)
{
    const pfc_raw_part *part = &runs->firmware.part;
    pfc_bytes blank = runs->firmware.blank;
    put_range(out, blank.data, part->counters.data);
    for (size_t i = 0; i < pfc_raw_counter_count(part); i++) {
        uint64_t count = runs->counts[i];
        if (has_byte_counters(runs))
            pfc_put_u8(out, count >> profile & 1 ? 0 : UINT8_MAX);
        else
            pfc_put_u64(out, part->big_endian ? pfc_swap_u64(count) : count);
    }
    put_range(out, part->counters.data + part->counters.size, part->bitmap.data);
    pfc_put(out, runs->bitmap, part->bitmap.size);
    put_range(out, part->bitmap.data + part->bitmap.size, blank.data + blank.size);
    put_values(runs, profile == 0 ? runs->values.array.count : 0, out);
}
