#include "coding/deflate.h"
#include "format/container.h"
#include "format/instr/order.h"
#include "format/instr/record_write.h"
#include "format/instr/summary_write.h"
#include "format/instr/values.h"
#include "format/names.h"
#include "format/table_write.h"
#include "profile/instr/summarize.h"

typedef struct whole_summary {
    pfc_instr_summary fields;
    pfc_cutoff cutoffs[PFC_SUMMARY_CUTOFFS];
} whole_summary;

/* One name of the table. The table's writer visits these in no order and mostly to count bytes, so
 * they spare it the visit to the records. */
typedef struct item {
    uint64_t hash;
    pfc_bytes name;
    size_t records_size;
    uint32_t first, count; /* In the writer's `ids`. */
} item;

typedef struct writer {
    const pfc_instr_profile *profile;
    uint32_t version, flags;
    pfc_arena *arena;
    whole_summary summaries[2];
    const uint32_t *ids;
    item *items;
    uint32_t item_count;
    /* A container is put twice, first only to count. That pass imitates LLVM's table and fills
     * `placed` from its end, so that the next has the items in the reverse of the file's order. */
    item *placed;
    uint32_t unplaced, buckets; /* `buckets` is 0 until then. */
    pfc_text_order binary_ids;
    pfc_bytes vtable_names, compressed_vtable_names;
} writer;

uint32_t pfc_instr_version_needed(const pfc_instr_profile *profile)
{
    uint64_t version = profile->vtable_count ? PFC_VTABLES_SINCE : PFC_COUNTER_COUNT_SINCE;
    if (profile->flags & PFC_FLAG_CONTEXT_SENSITIVE) version = pfc_max(version, PFC_SUMMARY_SINCE);
    if (profile->flags & PFC_FLAG_LOOP_ENTRIES) version = pfc_max(version, PFC_LOOP_ENTRIES_SINCE);
    if (profile->trace_count) version = pfc_max(version, pfc_section_since[PFC_SECTION_TRACES]);
    for (uint32_t i = 0; i < profile->record_count; i++) {
        const pfc_instr_record *record = &profile->records[i];
        if (record->bitmap_size) version = pfc_max(version, PFC_BITMAP_SINCE);
        if (!record->values) continue;
        bool has_vtables = pfc_instr_sites(record, PFC_VALUE_VTABLE).count;
        version = pfc_max(version, has_vtables ? PFC_VTABLES_SINCE : PFC_VALUES_SINCE);
    }
    return (uint32_t)version;
}

static void put_values(pfc_sink *out, const uint8_t *values, uint32_t version)
{
    uint32_t size = pfc_load_u32(values), kinds = pfc_load_u32(values + 4);
    const uint8_t *end = values + size, *gap = end, *after_gap = end;
    if (version < PFC_VTABLES_SINCE) {
        pfc_value_block block = pfc_value_block_at(values);
        const pfc_value_sites *vtables = &block.sites[PFC_VALUE_VTABLE];
        if (vtables->sizes) {
            gap = vtables->sizes - PFC_VALUE_HEAD_SIZE;
            after_gap = vtables->pairs + block.pairs[PFC_VALUE_VTABLE] * PFC_VALUE_PAIR_SIZE;
            kinds--;
        }
    }
    pfc_put_u32(out, size - (uint32_t)(after_gap - gap));
    pfc_put_u32(out, kinds);
    pfc_put(out, values + PFC_VALUE_HEAD_SIZE, (size_t)(gap - values) - PFC_VALUE_HEAD_SIZE);
    pfc_put(out, after_gap, (size_t)(end - after_gap));
}

static void put_record(pfc_sink *out, const pfc_instr_record *record, uint32_t version)
{
    pfc_put_record_head(out, version, record->hash, record->counter_count);
    pfc_put(out, record->counters, record->counter_count * sizeof(uint64_t));
    pfc_put_record_bitmap(out, version, record->bitmap, record->bitmap_size,
                          record->bitmap_is_wide ? sizeof(uint64_t) : 1);
    if (version < PFC_VALUES_SINCE) return;
    if (record->values)
        put_values(out, record->values, version);
    else
        pfc_put_no_values(out);
}

static uint64_t item_hash(const void *context, uint32_t index)
{
    return ((const writer *)context)->items[index].hash;
}

static void put_item_name(const void *context, uint32_t index, pfc_sink *out)
{
    pfc_put_bytes(out, ((const writer *)context)->items[index].name);
}

static void put_records(const writer *self, const item *name, pfc_sink *out)
{
    for (uint32_t i = name->first; i < name->first + name->count; i++)
        put_record(out, &self->profile->records[self->ids[i]], self->version);
}

/* Asks for what the next items will read: a record, and once that has come, its counters. */
static void read_ahead(const writer *self, uint32_t index)
{
    enum { NEAR = 6, FAR = 12, CACHE_LINE = 64 };
    if (index < FAR) return;
    const pfc_instr_record *records = self->profile->records;
    const pfc_instr_record *far = &records[self->ids[self->items[index - FAR].first]];
    PFC_PREFETCH(far);
    PFC_PREFETCH(&far->bitmap_is_wide);
    const item *near = &self->items[index - NEAR];
    PFC_PREFETCH(records[self->ids[near->first]].counters);
    for (size_t at = 0; at < near->name.size; at += CACHE_LINE) PFC_PREFETCH(near->name.data + at);
}

static void place_item(const void *context, uint32_t index, pfc_sink *out)
{
    writer *self = (writer *)context;
    self->placed[--self->unplaced] = self->items[index];
    out->position += self->items[index].records_size;
}

static void put_item_records(const void *context, uint32_t index, pfc_sink *out)
{
    const writer *self = context;
    const item *name = &self->items[index];
    if (pfc_sink_only_counts(out)) {
        out->position += name->records_size;
        return;
    }
    read_ahead(self, index);
    put_records(self, name, out);
}

static void put_summary(pfc_sink *out, const whole_summary *summary)
{
    pfc_put_summary_head(out, &summary->fields);
    for (int i = 0; i < PFC_SUMMARY_CUTOFFS; i++) pfc_put_cutoff(out, &summary->cutoffs[i]);
}

static size_t emit_functions(void *context, pfc_sink *out)
{
    writer *self = context;
    if (self->item_count < self->profile->record_count && self->version < PFC_COUNTER_COUNT_SINCE)
        pfc_sink_fail(out, PFC_INVALID);
    if (self->version >= PFC_SUMMARY_SINCE) put_summary(out, &self->summaries[0]);
    if (self->flags & PFC_FLAG_CONTEXT_SENSITIVE) put_summary(out, &self->summaries[1]);
    pfc_table_source source = {.context = self,
                               .count = self->item_count,
                               .hash = item_hash,
                               .put_key = put_item_name,
                               .put_value = put_item_records,
                               .buckets = self->buckets};
    if (self->buckets || !pfc_sink_only_counts(out))
        return pfc_table_write(&source, self->arena, out);
    source.put_value = place_item;
    self->unplaced = self->item_count;
    size_t table_at = pfc_table_write(&source, self->arena, out);
    if (out->status == PFC_OK) {
        self->items = self->placed;
        self->buckets = (uint32_t)((out->position - table_at) / sizeof(uint64_t) - 2);
    }
    return table_at;
}

static size_t emit_binary_ids(void *context, pfc_sink *out)
{
    const writer *self = context;
    const pfc_text_order *order = &self->binary_ids;
    size_t start = out->position, size = 0;
    for (uint32_t i = 0; i < order->distinct; i++) {
        size_t length = self->profile->binary_ids[order->ids[order->starts[i]]].size;
        size += sizeof(uint64_t) + length + pfc_padding(length);
    }
    pfc_put_size(out, size);
    for (uint32_t i = 0; i < order->distinct; i++) {
        pfc_bytes id = self->profile->binary_ids[order->ids[order->starts[i]]];
        pfc_put_size(out, id.size);
        pfc_put_bytes(out, id);
        pfc_put_padding(out, id.size);
    }
    return start;
}

static size_t emit_vtable_names(void *context, pfc_sink *out)
{
    const writer *self = context;
    size_t start = out->position;
    pfc_sink block = {0};
    pfc_put_name_block(&block, self->vtable_names, self->compressed_vtable_names);
    pfc_put_size(out, block.position);
    pfc_put_name_block(out, self->vtable_names, self->compressed_vtable_names);
    pfc_put_padding(out, block.position);
    return start;
}

static size_t emit_traces(void *context, pfc_sink *out)
{
    const pfc_instr_profile *profile = ((const writer *)context)->profile;
    size_t start = out->position;
    pfc_put_size(out, profile->trace_count);
    pfc_put_u64(out, profile->traces_seen);
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        const pfc_instr_trace *trace = &profile->traces[i];
        pfc_put_u64(out, trace->weight);
        pfc_put_size(out, trace->length);
        for (uint32_t at = 0; at < trace->length; at++) pfc_put_u64(out, trace->name_hashes[at]);
    }
    return start;
}

static bool summarize(writer *self, bool context_sensitive)
{
    whole_summary *summary = &self->summaries[context_sensitive];
    pfc_mark mark = pfc_arena_mark(self->arena);
    pfc_histogram histogram;
    bool fits = pfc_histogram_init(&histogram, self->arena);
    for (uint32_t i = 0; fits && i < self->profile->record_count; i++) {
        const pfc_instr_record *record = &self->profile->records[i];
        if (pfc_is_context_sensitive(record) == context_sensitive)
            fits = pfc_summarize(&summary->fields, &histogram, record);
    }
    fits = fits && pfc_histogram_cutoffs(&histogram, pfc_summary_cutoffs, PFC_SUMMARY_CUTOFFS,
                                         summary->cutoffs);
    pfc_arena_rewind(self->arena, mark);
    return fits;
}

static bool list_names(writer *self)
{
    const pfc_instr_record *records = self->profile->records;
    pfc_text_order order;
    if (!pfc_sort_by_name(&order, self->profile, self->arena)) return false;
    self->ids = order.ids;
    self->item_count = order.distinct;
    self->items = PFC_NEW_RAW(self->arena, item, order.distinct);
    self->placed = PFC_NEW_RAW(self->arena, item, order.distinct);
    if (!self->items || !self->placed) return false;
    for (uint32_t i = 0; i < order.distinct; i++) {
        uint32_t first = order.starts[i], count = order.starts[i + 1] - first;
        const pfc_instr_record *record = &records[order.ids[first]];
        pfc_sink counter = {0};
        pfc_fetch_in_order(&order, self->profile, first);
        self->items[i] = (item){record->name_hash, record->name, 0, first, count};
        if (!pfc_order_as_llvm(order.ids + first, count, records, self->arena)) return false;
        put_records(self, &self->items[i], &counter);
        self->items[i].records_size = counter.position;
    }
    return true;
}

static bool join_vtable_names(writer *self)
{
    const pfc_instr_profile *profile = self->profile;
    pfc_text_order order;
    size_t size = 0;
    for (uint32_t i = 0; i < profile->vtable_count; i++) size += profile->vtables[i].text.size + 1;
    uint8_t *text = pfc_alloc_raw(self->arena, size, 1);
    if (!text ||
        !pfc_sort_texts(&order, profile->vtables, sizeof *profile->vtables,
                        offsetof(pfc_instr_name, text), profile->vtable_count, self->arena))
        return false;
    pfc_sink joined;
    pfc_sink_init(&joined, text, size, NULL, NULL);
    for (uint32_t i = 0; i < order.distinct; i++) {
        if (i) pfc_put_u8(&joined, PFC_NAME_SEPARATOR);
        pfc_put_bytes(&joined, profile->vtables[order.ids[order.starts[i]]].text);
    }
    self->vtable_names = (pfc_bytes){text, joined.used};
    /* In an arena too small to compress in they are stored as they are. */
    self->compressed_vtable_names =
        pfc_deflate_new(self->vtable_names, PFC_EFFORT_BEST, self->arena);
    return true;
}

static bool offer(pfc_indexed_parts *parts, pfc_section section, pfc_emit_fn *emit, writer *self)
{
    if (parts->version < pfc_section_since[section]) return false;
    parts->sections[section] = (pfc_emitter){emit, self};
    return true;
}

pfc_status pfc_instr_prepare(const pfc_instr_profile *profile, pfc_arena *arena,
                             pfc_indexed_parts *parts)
{
    writer *self = PFC_NEW(arena, writer, 1);
    if (!self) return PFC_NO_SPACE;
    parts->flags = profile->flags;
    if (parts->version < PFC_SUMMARY_SINCE) parts->flags &= ~PFC_FLAG_CONTEXT_SENSITIVE;
    if (parts->version < PFC_LOOP_ENTRIES_SINCE) parts->flags &= ~PFC_FLAG_LOOP_ENTRIES;
    self->profile = profile;
    self->version = parts->version;
    self->flags = parts->flags;
    self->arena = arena;
    if (!summarize(self, false) ||
        (self->flags & PFC_FLAG_CONTEXT_SENSITIVE && !summarize(self, true)) || !list_names(self) ||
        !pfc_sort_texts(&self->binary_ids, profile->binary_ids, sizeof *profile->binary_ids, 0,
                        profile->binary_id_count, arena))
        return PFC_NO_SPACE;
    /* The container can write an empty table itself, though with only one summary. */
    if (profile->record_count || self->flags & PFC_FLAG_CONTEXT_SENSITIVE)
        offer(parts, PFC_SECTION_FUNCTIONS, emit_functions, self);
    offer(parts, PFC_SECTION_BINARY_IDS, emit_binary_ids, self);
    if (profile->flags & PFC_FLAG_TEMPORAL || profile->trace_count)
        offer(parts, PFC_SECTION_TRACES, emit_traces, self);
    if (profile->vtable_count && offer(parts, PFC_SECTION_VTABLE_NAMES, emit_vtable_names, self) &&
        !join_vtable_names(self))
        return PFC_NO_SPACE;
    return PFC_OK;
}

pfc_status pfc_instr_write(const pfc_instr_profile *profile, uint32_t version, pfc_arena *scratch,
                           pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_indexed_parts parts = {.version = version};
    pfc_status status = pfc_instr_prepare(profile, scratch, &parts);
    if (status == PFC_OK) status = pfc_indexed_write(&parts, out);
    pfc_arena_rewind(scratch, mark);
    return status;
}
