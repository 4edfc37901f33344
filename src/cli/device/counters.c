/* Captures of counters become raw profiles, with the names and records of the ELF file. */
#include "format/capture/counters.h"
#include "base/sort.h"
#include "cli/device/firmware.h"
#include "cli/device/kinds.h"
#include "format/instr/record_write.h"

/* One capture, decoded. */
typedef struct snapshot {
    const cli_capture *capture;
    pfc_counters_head head;
    uint8_t *counters, *bitmap;
    uint64_t dropped;
    pfc_array values; /* Of pfc_captured_value. */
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
    return version >> 32 & PFC_FLAG_BYTE_COVERAGE ? PFC_CELL_HITS : PFC_CELL_COUNTER;
}

void cli_check_counters(pfc_cursor *in)
{
    pfc_cell_kind kind = counter_cells(pfc_read_counters_head(in).version);
    pfc_read_cells(in, kind, NULL, pfc_read_section_size(in, kind));
    pfc_read_cells(in, PFC_CELL_BYTE, NULL, pfc_read_section_size(in, PFC_CELL_BYTE));
    if (pfc_left(in)) pfc_read_uleb(in, "dropped values");
    while (pfc_left(in) && pfc_ok(in)) pfc_read_captured_value(in);
}

/* ---- Decoding ---- */

static uint8_t *read_section(pfc_cursor *in, pfc_cell_kind kind, pfc_bytes blank, pfc_arena *arena)
{
    size_t size = pfc_read_section_size(in, kind);
    if (size != blank.size)
        pfc_fail_with(in, PFC_MISMATCH, "a section has {} bytes here and {} in the ELF file", size,
                      blank.size);
    if (!pfc_ok(in)) return NULL;
    uint8_t *section = cli_need(PFC_NEW_RAW(arena, uint8_t, size + 1));
    pfc_read_cells(in, kind, section, size);
    return section;
}

static uint32_t site_count(const pfc_raw_part *part, uint32_t record)
{
    uint32_t count = 0;
    for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++)
        count += pfc_raw_sites(part, pfc_raw_record(part, record), kind);
    return count;
}

/* Gives each value its record's index in place of the address. */
static void read_values(pfc_cursor *in, const cli_firmware *firmware, snapshot *dump,
                        pfc_arena *arena)
{
    const pfc_raw_part *part = &firmware->part;
    dump->values = PFC_ARRAY_OF(pfc_captured_value);
    if (pfc_left(in)) dump->dropped = pfc_read_uleb(in, "dropped values");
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

static void append_snapshot(const cli_captures *captures, const cli_firmware *firmware,
                            const snapshot *dump, cli_batch *batch)
{
    if (dump->dropped)
        cli_warn("%s: the value pool had no room for %ju events; enlarge PFC_DEFINE_VALUE_POOL",
                 dump->capture->name, (uintmax_t)dump->dropped);
    cli_batch_append(batch, cli_input_of(dump->capture->name, captures->weight,
                                         raw_profile_of(firmware, dump, captures->arena)));
}

/* ---- Runs ---- */

static bool no_count_fell(const pfc_raw_part *part, const snapshot *earlier, const snapshot *later)
{
    bool are_bytes = part->flags & PFC_FLAG_BYTE_COVERAGE;
    for (size_t at = 0; at < part->counters.size; at += are_bytes ? 1 : 8) {
        const uint8_t *before = earlier->counters + at, *after = later->counters + at;
        if (are_bytes ? *after > *before : pfc_raw_u64(part, after) < pfc_raw_u64(part, before))
            return false;
    }
    return true;
}

/* Whether no reset came between the two, so that the later one holds all counts of the earlier.
 * Where captures were lost, the first after a reset may be among them, and only the counts tell. */
static bool includes(const pfc_raw_part *part, const snapshot *later, const snapshot *earlier)
{
    if (later->head.serial <= earlier->head.serial) return false;
    return (later->head.serial == earlier->head.serial + 1 && !later->capture->follows_damage) ||
           no_count_fell(part, earlier, later);
}

void cli_convert_counters(const cli_captures *captures, cli_batch *batch)
{
    const cli_program *program = captures->program;
    pfc_arena *arena = captures->arena;
    cli_firmware firmware = {0};
    uint64_t version = 0;
    snapshot last = {0};
    for (const cli_capture *capture = captures->items; capture < captures->items + captures->count;
         capture++) {
        pfc_error err = {0};
        pfc_cursor in = pfc_cursor_over(capture->numbers, "capture", &err);
        in.big_endian = program->elf.big_endian;
        snapshot next = {.capture = capture, .head = pfc_read_counters_head(&in)};
        if (pfc_ok(&in) && !firmware.elf) {
            version = next.head.version;
            const char *mistake = cli_firmware_open(&firmware, &program->elf, version, arena);
            if (mistake) cli_fail("%s: %s", program->input.path, mistake);
        }
        if (next.head.version != version)
            pfc_fail(&in, PFC_MISMATCH, "its version differs from that of the captures before it");
        next.counters = read_section(&in, counter_cells(version), firmware.part.counters, arena);
        next.bitmap = read_section(&in, PFC_CELL_BYTE, firmware.part.bitmap, arena);
        read_values(&in, &firmware, &next, arena);
        if (!pfc_ok(&in) || !next.counters || !next.bitmap) {
            cli_reject_capture(batch, capture, &err);
            continue;
        }
        if (last.capture && !includes(&firmware.part, &next, &last))
            append_snapshot(captures, &firmware, &last, batch);
        last = next;
    }
    if (last.capture) append_snapshot(captures, &firmware, &last, batch);
}
