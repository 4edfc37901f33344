/* Captures of counters become raw profiles, with the names and records of the ELF file. */
#include "format/capture/counters.h"
#include "base/arithmetic.h"
#include "base/set.h"
#include "base/sort.h"
#include "cli/device/firmware.h"
#include "cli/device/kinds.h"
#include "format/instr/record_write.h"

/* The counts of one capture, or the sum of several. */
typedef struct snapshot {
    const cli_capture *capture; /* NULL while it holds nothing. */
    uint64_t serial, dropped;
    uint8_t *counters, *bitmap;
    pfc_array values; /* Of pfc_captured_value, with indexes for records. */
} snapshot;

/* The values of one record, in order of site. */
typedef struct record_values {
    const pfc_captured_value *values;
    const uint32_t *order;
    uint32_t count;
    bool big_endian;
} record_values;

static pfc_cell_kind counter_cells(uint64_t version)
{
    return version >> 32 & PFC_FLAG_BYTE_COVERAGE ? PFC_CELL_BYTE_COUNTER : PFC_CELL_COUNTER;
}

void cli_check_counters(pfc_cursor *in)
{
    pfc_cell_kind kind = counter_cells(pfc_read_counters_head(in).version);
    pfc_read_cells(in, kind, NULL, pfc_read_section_size(in, kind));
    pfc_read_cells(in, PFC_CELL_BITMAP, NULL, pfc_read_section_size(in, PFC_CELL_BITMAP));
    if (pfc_left(in)) pfc_read_uleb(in, "dropped values");
    while (pfc_left(in) && pfc_ok(in)) pfc_read_captured_value(in);
}

/* ---- Decoding ---- */

static snapshot empty_snapshot(const pfc_raw_part *part, pfc_arena *arena)
{
    return (snapshot){.counters = cli_need(PFC_NEW(arena, uint8_t, part->counters.size)),
                      .bitmap = cli_need(PFC_NEW(arena, uint8_t, part->bitmap.size)),
                      .values = PFC_ARRAY_OF(pfc_captured_value)};
}

static void read_section(pfc_cursor *in, pfc_cell_kind kind, uint8_t *section, size_t size)
{
    uint64_t claimed = pfc_read_section_size(in, kind);
    if (claimed != size)
        pfc_fail_with(in, PFC_MISMATCH, "a section has {} bytes here and {} in the ELF file",
                      claimed, size);
    pfc_read_cells(in, kind, section, size);
}

static uint32_t site_count(const pfc_raw_part *part, uint32_t record)
{
    uint32_t count = 0;
    for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++)
        count += pfc_raw_sites(part, pfc_raw_record(part, record), kind);
    return count;
}

static void read_values(pfc_cursor *in, const cli_firmware *firmware, snapshot *dump,
                        pfc_arena *arena)
{
    const pfc_raw_part *part = &firmware->part;
    dump->values.count = 0;
    dump->dropped = pfc_left(in) ? pfc_read_uleb(in, "dropped values") : 0;
    while (pfc_left(in) && pfc_ok(in)) {
        pfc_captured_value value = pfc_read_captured_value(in);
        uint64_t offset = value.record - firmware->records.address;
        value.record = offset / part->fields.size;
        if (offset % part->fields.size || value.record >= part->record_count ||
            value.site >= site_count(part, (uint32_t)value.record))
            pfc_fail(in, PFC_MISMATCH, "a value belongs to no site in the ELF file");
        *(pfc_captured_value *)cli_need(pfc_array_push(&dump->values, arena)) = value;
    }
}

/* ---- Writing ---- */

static bool is_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_captured_value *values = context, *left = &values[a], *right = &values[b];
    if (left->record != right->record) return left->record < right->record;
    return left->site != right->site ? left->site < right->site : left->count > right->count;
}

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

static void put_values(const pfc_raw_part *part, const snapshot *dump, const uint32_t *order,
                       pfc_sink *out)
{
    record_values record = {dump->values.items, order, 0, part->big_endian};
    for (uint32_t i = 0; i < part->record_count; i++) {
        record.order += record.count;
        record.count = 0;
        while (record.order + record.count < order + dump->values.count &&
               record.values[record.order[record.count]].record == i)
            record.count++;
        pfc_value_source source = {&record, {0}, site_size, put_site, part->big_endian};
        for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++)
            source.sites[kind] = pfc_raw_sites(part, pfc_raw_record(part, i), kind);
        if (site_count(part, i)) pfc_put_values(out, &source);
    }
}

static pfc_bytes raw_profile_of(const cli_firmware *firmware, const snapshot *dump,
                                pfc_arena *arena)
{
    const pfc_raw_part *part = &firmware->part;
    const uint32_t *order =
        cli_need(pfc_sorted_ids(arena, dump->values.count, is_before, dump->values.items));
    pfc_sink out = {.position = firmware->blank.size};
    put_values(part, dump, order, &out);
    uint8_t *file = cli_need(PFC_NEW_RAW(arena, uint8_t, out.position));
    pfc_sink_init(&out, file, out.position, NULL, NULL);
    pfc_put_bytes(&out, firmware->blank);
    put_values(part, dump, order, &out);
    memcpy(file + (part->counters.data - firmware->blank.data), dump->counters,
           part->counters.size);
    memcpy(file + (part->bitmap.data - firmware->blank.data), dump->bitmap, part->bitmap.size);
    return (pfc_bytes){file, out.used};
}

/* ---- Runs ---- */

/* A run lasts from one reset to the next, and its last capture holds all of its counts. */
typedef struct run_total {
    const cli_captures *captures;
    cli_firmware firmware;
    uint64_t version;
    snapshot next, last, sum;
    pfc_set values; /* The sum's. */
} run_total;

static bool has_byte_counters(const pfc_raw_part *part)
{
    return part->flags & PFC_FLAG_BYTE_COVERAGE;
}

/* The first captures after a reset may never have reached the log, so the counts have a say too. */
static bool is_same_run(const pfc_raw_part *part, const snapshot *earlier, const snapshot *later)
{
    if (later->serial <= earlier->serial) return false;
    for (size_t at = 0; at < part->counters.size; at += has_byte_counters(part) ? 1 : 8) {
        const uint8_t *before = earlier->counters + at, *after = later->counters + at;
        if (has_byte_counters(part) ? *after > *before
                                    : pfc_raw_u64(part, after) < pfc_raw_u64(part, before))
            return false;
    }
    for (size_t at = 0; at < part->bitmap.size; at++)
        if (earlier->bitmap[at] & ~later->bitmap[at]) return false;
    return true;
}

static void add_to_sum(run_total *total, const snapshot *run)
{
    const pfc_raw_part *part = &total->firmware.part;
    snapshot *sum = &total->sum;
    if (!sum->capture) sum->capture = run->capture;
    for (size_t at = 0; at < part->counters.size; at += 8) {
        uint64_t count = pfc_saturating_add(pfc_raw_u64(part, sum->counters + at),
                                            pfc_raw_u64(part, run->counters + at));
        pfc_store_u64(sum->counters + at, part->big_endian ? pfc_swap_u64(count) : count);
    }
    for (size_t at = 0; at < part->bitmap.size; at++) sum->bitmap[at] |= run->bitmap[at];
    for (uint32_t i = 0; i < run->values.count; i++) {
        const pfc_captured_value *value = pfc_array_at(&run->values, i);
        uint32_t id = pfc_set_intern(&total->values, total->captures->arena, value);
        pfc_captured_value *known =
            cli_need(id == PFC_NONE ? NULL : pfc_array_at(&total->values.array, id));
        known->count = pfc_saturating_add(known->count, value->count);
    }
    sum->values = total->values.array;
}

static void append_profile(const run_total *total, const snapshot *dump, cli_batch *batch)
{
    pfc_bytes profile = raw_profile_of(&total->firmware, dump, total->captures->arena);
    cli_batch_append(batch, cli_input_of(dump->capture->name, total->captures->weight, profile));
}

static void end_run(run_total *total, cli_batch *batch)
{
    const snapshot *run = &total->last;
    if (!run->capture) return;
    total->sum.dropped = pfc_saturating_add(total->sum.dropped, run->dropped);
    /* A byte cannot hold a sum. */
    if (has_byte_counters(&total->firmware.part))
        append_profile(total, run, batch);
    else
        add_to_sum(total, run);
}

static void open_firmware(run_total *total, uint64_t version)
{
    const cli_program *program = total->captures->program;
    pfc_arena *arena = total->captures->arena;
    const char *mistake = cli_firmware_open(&total->firmware, &program->elf, version, arena);
    if (mistake) cli_fail("%s: %s", program->input.path, mistake);
    total->version = version;
    total->next = empty_snapshot(&total->firmware.part, arena);
    total->last = empty_snapshot(&total->firmware.part, arena);
    total->sum = empty_snapshot(&total->firmware.part, arena);
}

static bool read_next(run_total *total, const cli_capture *capture, pfc_error *err)
{
    const pfc_raw_part *part = &total->firmware.part;
    pfc_cursor in = pfc_cursor_over(capture->numbers, "capture", err);
    in.big_endian = total->captures->program->elf.big_endian;
    pfc_counters_head head = pfc_read_counters_head(&in);
    if (!pfc_ok(&in)) return false;
    if (!total->firmware.elf) open_firmware(total, head.version);
    if (head.version != total->version)
        pfc_fail(&in, PFC_MISMATCH, "its version differs from that of the captures before it");
    total->next.capture = capture;
    total->next.serial = head.serial;
    read_section(&in, counter_cells(total->version), total->next.counters, part->counters.size);
    read_section(&in, PFC_CELL_BITMAP, total->next.bitmap, part->bitmap.size);
    read_values(&in, &total->firmware, &total->next, total->captures->arena);
    return pfc_ok(&in);
}

void cli_convert_counters(const cli_captures *captures, cli_batch *batch)
{
    run_total total = {.captures = captures,
                       .values =
                           PFC_SET_OF(pfc_captured_value, offsetof(pfc_captured_value, count))};
    for (size_t i = 0; i < captures->count; i++) {
        pfc_error err = {0};
        if (!read_next(&total, &captures->items[i], &err)) {
            cli_reject_capture(batch, &captures->items[i], &err);
            continue;
        }
        if (!is_same_run(&total.firmware.part, &total.last, &total.next)) end_run(&total, batch);
        snapshot spare = total.last;
        total.last = total.next;
        total.next = spare;
    }
    end_run(&total, batch);
    if (total.sum.dropped)
        cli_warn("%s: the value pool had no room for %ju events; enlarge PFC_DEFINE_VALUE_POOL, or "
                 "VALUE_SLOTS for make firmware (a place keeps at most 32 values in any pool)",
                 captures->path, (uintmax_t)total.sum.dropped);
    if (total.sum.capture) append_profile(&total, &total.sum, batch);
}
