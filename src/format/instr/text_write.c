#include "format/instr/text_write.h"

#include "base/print.h"
#include "base/scan.h"
#include "base/sort.h"
#include "format/instr/draft.h"
#include "format/instr/order.h"
#include "format/instr/values.h"

static bool add_name(pfc_set *names, pfc_arena *arena, pfc_instr_name name)
{
    uint32_t id = pfc_set_intern(names, arena, &name.hash);
    if (id != PFC_NONE) PFC_ITEMS(names->array, pfc_instr_name)[id] = name;
    return id != PFC_NONE;
}

bool pfc_collect_names(pfc_set *names, const pfc_instr_profile *profile, pfc_arena *arena)
{
    const pfc_instr_record *records = profile->records;
    *names = PFC_SET_OF(pfc_instr_name, sizeof(uint64_t));
    bool needed = profile->trace_count;
    for (uint32_t i = 0; i < profile->record_count && !needed; i++) needed = records[i].values;
    if (!needed) return true;
    bool fits =
        pfc_set_reserve(names, arena, (size_t)profile->record_count + profile->vtable_count);
    for (uint32_t i = 0; fits && i < profile->record_count; i++)
        fits = add_name(names, arena, (pfc_instr_name){records[i].name_hash, records[i].name});
    for (uint32_t i = 0; fits && i < profile->vtable_count; i++)
        fits = add_name(names, arena, profile->vtables[i]);
    for (uint32_t i = 0; fits && i < profile->target_count; i++)
        fits = add_name(names, arena, profile->targets[i]);
    return fits;
}

pfc_bytes pfc_name_of(const pfc_set *names, uint64_t hash)
{
    uint32_t id = pfc_set_find(names, &hash);
    return id == PFC_NONE ? (pfc_bytes){0} : PFC_ITEMS(names->array, pfc_instr_name)[id].text;
}

static void put_line(pfc_sink *out, uint64_t number)
{
    pfc_put_decimal(out, number);
    PFC_PUT(out, "\n");
}

static void put_site(pfc_sink *out, pfc_value_site site, pfc_value_kind kind, const pfc_set *names)
{
    put_line(out, site.count);
    for (uint32_t i = 0; i < site.count; i++) {
        pfc_value pair = pfc_instr_value(site, i);
        if (kind == PFC_VALUE_MEMORY_SIZE) {
            pfc_put_decimal(out, pair.value);
        } else {
            pfc_bytes name = pfc_name_of(names, pair.value);
            pfc_put_bytes(out, name.size ? name : PFC_TEXT(PFC_EXTERNAL_SYMBOL));
        }
        PFC_PUT(out, ":");
        put_line(out, pair.count);
    }
}

static void put_values(pfc_sink *out, pfc_value_block block, const pfc_set *names)
{
    static const char *const labels[] = {"# ValueKind = IPVK_IndirectCallTarget:\n0\n",
                                         "# ValueKind = IPVK_MemOPSize:\n1\n",
                                         "# ValueKind = IPVK_VTableTarget:\n2\n"};
    unsigned kinds = 0;
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) kinds += block.sites[kind].count > 0;
    if (kinds == 0) return;
    PFC_PUT(out, "# Num Value Kinds:\n");
    put_line(out, kinds);
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        pfc_value_sites *sites = &block.sites[kind];
        if (sites->count == 0) continue;
        pfc_put_text(out, labels[kind]);
        PFC_PUT(out, "# NumValueSites:\n");
        put_line(out, sites->count);
        while (sites->count) put_site(out, pfc_instr_take_site(sites), (pfc_value_kind)kind, names);
    }
}

void pfc_put_text_record(pfc_sink *out, const pfc_instr_record *record, const pfc_set *names)
{
    pfc_put_bytes(out, record->name);
    PFC_PUT(out, "\n# Func Hash:\n");
    put_line(out, record->hash);
    PFC_PUT(out, "# Num Counters:\n");
    put_line(out, record->counter_count);
    PFC_PUT(out, "# Counter Values:\n");
    for (uint32_t i = 0; i < record->counter_count; i++)
        put_line(out, pfc_instr_counter(record, i));
    if (record->bitmap_size) {
        PFC_PUT(out, "# Num Bitmap Bytes:\n$");
        put_line(out, record->bitmap_size);
        PFC_PUT(out, "# Bitmap Byte Values:\n");
        for (uint32_t i = 0; i < record->bitmap_size; i++) {
            PFC_PUT(out, "0x");
            pfc_put_hex(out, pfc_instr_bitmap_byte(record, i), 1);
            PFC_PUT(out, "\n");
        }
        PFC_PUT(out, "\n");
    }
    if (record->values) put_values(out, pfc_value_block_at(record->values), names);
    PFC_PUT(out, "\n");
}

static void put_traces(pfc_sink *out, const pfc_instr_profile *profile, const pfc_set *names)
{
    PFC_PUT(out, ":temporal_prof_traces\n# Num Temporal Profile Traces:\n");
    put_line(out, profile->trace_count);
    PFC_PUT(out, "# Temporal Profile Trace Stream Size:\n");
    put_line(out, profile->traces_seen);
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        const pfc_instr_trace *trace = &profile->traces[i];
        PFC_PUT(out, "# Weight:\n");
        put_line(out, trace->weight);
        for (uint32_t at = 0; at < trace->length; at++) {
            pfc_put_bytes(out, pfc_name_of(names, trace->name_hashes[at]));
            PFC_PUT(out, ",");
        }
        pfc_put_text(out, trace->length ? "\n" : ",\n"); /* A blank line would not be read. */
    }
    PFC_PUT(out, "\n");
}

static void put_directives(pfc_sink *out, uint32_t flags)
{
    if (flags & PFC_FLAG_CONTEXT_SENSITIVE)
        PFC_PUT(out, "# CSIR level Instrumentation Flag\n:csir\n");
    else if (flags & PFC_FLAG_IR)
        PFC_PUT(out, "# IR level Instrumentation Flag\n:ir\n");
    if (flags & PFC_FLAG_ENTRY_FIRST)
        PFC_PUT(out, "# Always instrument the function entry block\n:entry_first\n");
    if (flags & PFC_FLAG_LOOP_ENTRIES)
        PFC_PUT(out, "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
    if (flags & PFC_FLAG_BYTE_COVERAGE)
        PFC_PUT(out, "# Instrument block coverage\n:single_byte_coverage\n");
}

/* A byte below a tab makes a file look binary. This tests eight at a time. */
static bool has_low_control(pfc_bytes name)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    for (; name.size - at >= sizeof ones; at += sizeof ones) {
        uint64_t word = pfc_load_u64(name.data + at);
        if ((word - ones * '\t') & ~word & ones << 7) return true;
    }
    while (at < name.size && name.data[at] >= '\t') at++;
    return at < name.size;
}

/* Whether a line with this name would be read as a name, and as the same one. */
static bool reads_back(pfc_bytes name)
{
    pfc_error ignored = {0};
    pfc_cursor in = pfc_cursor_over(name, NULL, &ignored);
    pfc_bytes line;
    uint64_t number;
    if (has_low_control(name)) return false;
    if (!pfc_read_content_line(&in, &line) || line.size != name.size || name.data[0] == ':')
        return false;
    unsigned base = pfc_consume(&line, PFC_TEXT("$")) ? 0 : 10;
    return !pfc_parse_number(pfc_trim(line), base, &number);
}

static bool by_hash(const void *context, uint32_t a, uint32_t b)
{
    const pfc_instr_record *records = context;
    return records[a].hash < records[b].hash;
}

static void refuse(pfc_bytes name, pfc_error *err)
{
    if (err->status == PFC_OK) err->subject = name;
    pfc_error_set(err, PFC_UNSUPPORTED, "the text format cannot hold the name '{s}'");
}

static void check_names(const pfc_instr_profile *profile, const pfc_set *names, pfc_error *err)
{
    for (uint32_t i = 0; i < profile->record_count; i++)
        if (!reads_back(profile->records[i].name)) refuse(profile->records[i].name, err);
    for (uint32_t i = 0; i < profile->vtable_count; i++)
        if (!reads_back(profile->vtables[i].text)) refuse(profile->vtables[i].text, err);
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        for (uint32_t at = 0; at < profile->traces[i].length; at++) {
            pfc_bytes name = pfc_name_of(names, profile->traces[i].name_hashes[at]);
            if (pfc_find_byte(name, ',') < name.size || pfc_trim(name).size != name.size)
                refuse(name, err);
        }
    }
}

static pfc_status put_profile(const pfc_instr_profile *profile, pfc_arena *scratch, pfc_sink *out,
                              pfc_error *err)
{
    pfc_set names;
    pfc_text_order order;
    uint32_t *spare = PFC_NEW_RAW(scratch, uint32_t, profile->record_count);
    if (!spare || !pfc_collect_names(&names, profile, scratch) ||
        !pfc_sort_by_name(&order, profile, scratch))
        return PFC_NO_SPACE;
    check_names(profile, &names, err);
    if (err->status != PFC_OK) return err->status;
    for (uint32_t i = 0; i < order.distinct; i++)
        pfc_sort(order.ids + order.starts[i], spare, order.starts[i + 1] - order.starts[i], by_hash,
                 profile->records);
    put_directives(out, profile->flags);
    if (profile->flags & PFC_FLAG_TEMPORAL || profile->trace_count)
        put_traces(out, profile, &names);
    for (uint32_t i = 0; i < profile->record_count; i++) {
        pfc_fetch_in_order(&order, profile, i);
        pfc_put_text_record(out, &profile->records[order.ids[i]], &names);
    }
    return pfc_sink_flush(out);
}

pfc_status pfc_instr_write_text(const pfc_instr_profile *profile, pfc_arena *scratch, pfc_sink *out,
                                pfc_error *err)
{
    if (err->status != PFC_OK) return err->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_status status = put_profile(profile, scratch, out, err);
    pfc_arena_rewind(scratch, mark);
    return status == PFC_OK ? status : pfc_error_set(err, status, NULL);
}
