#include "base/sort.h"
#include "coding/md5.h"
#include "format/instr/record_write.h"
#include "format/instr/summary_write.h"
#include "format/names.h"
#include "format/table_write.h"
#include "record/counters.h"

/* What LLVM 19 writes. */
enum { INDEXED_VERSION = 12 };
#define NO_NAME UINT32_MAX
#define ENDS_BLOCK (UINT32_C(1) << 31)

/* The table has one item for each name, which holds the records of that name. */
typedef struct name_index {
    const pfc_records *records;
    pfc_arena *scratch;
    uint32_t record_count, item_count;
    uint16_t *order;    /* Records by name and hash. */
    uint16_t *first;    /* For each item, where its records start in `order`. */
    uint32_t *name_at;  /* For each item, its name's offset, and perhaps ENDS_BLOCK. */
    bool wants_context; /* Which of the two summaries is being written. */
} name_index;

static const pfc_record_head *record_in_order(const name_index *index, uint32_t place)
{
    return pfc_record_at(index->records, index->order[place]);
}

static uint8_t *counters_of(const pfc_record_head *record)
{
    return (uint8_t *)((uintptr_t)record + record->counters); /* NOLINT(*-no-int-to-ptr) */
}

static uint8_t *bitmap_of(const pfc_record_head *record, const pfc_record_tail *tail)
{
    return (uint8_t *)((uintptr_t)record + tail->bitmap); /* NOLINT(*-no-int-to-ptr) */
}

static uint64_t own_count(const pfc_records *records, const pfc_record_head *record, uint32_t i)
{
    const void *counters = counters_of(record);
    if (pfc_counters_are_bytes(records->counters)) return ((const uint8_t *)counters)[i] == 0;
    return ((const uint64_t *)counters)[i];
}

static bool lies_in(pfc_bytes section, const uint8_t *start, uint32_t count, unsigned shift)
{
    uintptr_t offset = (uintptr_t)start - (uintptr_t)section.data;
    return count == 0 || (offset < section.size && count <= (section.size - offset) >> shift &&
                          offset >> shift << shift == offset);
}

/* False if the records are not of the version that they claim. */
static bool is_sound(const pfc_records *records, const pfc_record_head *record)
{
    const pfc_counters *all = records->counters;
    const pfc_record_tail *tail = pfc_tail_of(records, record);
    return tail->counter_count > 0 &&
           lies_in(all->counters, counters_of(record), tail->counter_count,
                   pfc_counters_are_bytes(all) ? 0 : 3) &&
           lies_in(all->bitmap, bitmap_of(record, tail), tail->bitmap_size, 0);
}

/* ---- Ordering the records ---- */

static bool is_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_record_head *left = pfc_record_at(context, a), *right = pfc_record_at(context, b);
    return left->name_hash != right->name_hash ? left->name_hash < right->name_hash
                                               : left->hash < right->hash;
}

/* A static function in a file that is compiled twice has two records, and readers look at one. So
 * the first of such twins is written with the counts of all. Returns the place after them. */
static uint32_t end_of_twins(const name_index *index, uint32_t first)
{
    uint32_t end = first + 1;
    while (end < index->record_count &&
           !is_before(index->records, index->order[first], index->order[end]))
        end++;
    return end;
}

static uint64_t count_of_twins(const name_index *index, uint32_t first, uint32_t end, uint32_t i)
{
    const pfc_records *records = index->records;
    uint32_t size = pfc_tail_of(records, record_in_order(index, first))->counter_count;
    uint64_t count = 0;
    for (uint32_t place = first; place < end; place++) {
        const pfc_record_head *twin = record_in_order(index, place);
        if (pfc_tail_of(records, twin)->counter_count == size) count += own_count(records, twin, i);
    }
    return count;
}

/* In place, which changes no merged profile. */
static void join_bitmaps(const pfc_records *records, const pfc_record_head *from,
                         const pfc_record_head *to)
{
    const pfc_record_tail *from_tail = pfc_tail_of(records, from), *tail = pfc_tail_of(records, to);
    for (uint32_t i = 0; tail->bitmap_size == from_tail->bitmap_size && i < tail->bitmap_size; i++)
        bitmap_of(to, tail)[i] |= bitmap_of(from, from_tail)[i];
}

static pfc_status order_records(name_index *index)
{
    size_t count = index->record_count;
    const pfc_records *records = index->records;
    index->order = PFC_NEW_RAW(index->scratch, uint16_t, 2 * count);
    pfc_mark mark = pfc_arena_mark(index->scratch);
    const uint32_t *sorted = pfc_sorted_ids(index->scratch, count, is_before, records);
    if (!index->order || !sorted) return PFC_NO_SPACE;
    index->first = index->order + count;
    const pfc_record_head *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const pfc_record_head *record = pfc_record_at(records, sorted[i]);
        if (!is_sound(records, record)) return PFC_MALFORMED;
        index->order[i] = (uint16_t)sorted[i];
        if (!last || last->name_hash != record->name_hash) {
            index->first[index->item_count++] = (uint16_t)i;
        } else if (last->hash == record->hash) {
            join_bitmaps(records, record, last);
            continue;
        }
        last = record;
    }
    pfc_arena_rewind(index->scratch, mark);
    return PFC_OK;
}

/* ---- Names ---- */

static uint64_t hash_of_item(const void *context, uint32_t item)
{
    const name_index *index = context;
    return record_in_order(index, index->first[item])->name_hash;
}

/* pfc_read_name_block would link inflate. */
static pfc_bytes read_plain_block(pfc_cursor *in)
{
    uint64_t size = pfc_read_uleb(in, "names");
    if (size && pfc_read_uleb(in, "names")) pfc_fail(in, PFC_UNSUPPORTED, "compressed names");
    return pfc_read_bytes(in, size, "names");
}

static pfc_bytes first_name(pfc_bytes text)
{
    size_t size = 0;
    while (size < text.size && text.data[size] != PFC_NAME_SEPARATOR) size++;
    return pfc_bytes_head(text, size);
}

/* The linker keeps the names of functions that it discards, so some have no item. */
static void place_name(name_index *index, pfc_bytes name, uint32_t flag)
{
    uint64_t hash = pfc_md5(name);
    uint32_t low = 0, high = index->item_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (hash_of_item(index, middle) < hash)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < index->item_count && hash_of_item(index, low) == hash)
        index->name_at[low] = (uint32_t)(name.data - index->records->names.data) | flag;
}

static pfc_status find_names(name_index *index)
{
    index->name_at = PFC_NEW_RAW(index->scratch, uint32_t, index->item_count);
    if (!index->name_at) return PFC_NO_SPACE;
    for (uint32_t i = 0; i < index->item_count; i++) index->name_at[i] = NO_NAME;
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(index->records->names, NULL, &err);
    while (pfc_left(&in) && pfc_ok(&in)) {
        pfc_bytes block = read_plain_block(&in);
        for (size_t at = 0; at < block.size; at++) {
            pfc_bytes name = first_name(pfc_bytes_from(block, at));
            at += name.size;
            place_name(index, name, at == block.size ? ENDS_BLOCK : 0);
        }
    }
    if (err.status == PFC_UNSUPPORTED) return PFC_UNSUPPORTED;
    for (uint32_t i = 0; i < index->item_count; i++)
        if (index->name_at[i] == NO_NAME) return PFC_MALFORMED;
    return pfc_ok(&in) ? PFC_OK : PFC_MALFORMED;
}

/* Nothing ends the last name of a block but the block's size. */
static void put_name(const void *context, uint32_t item, pfc_sink *out)
{
    const name_index *index = context;
    pfc_bytes names = index->records->names;
    uint32_t start = index->name_at[item] & ~ENDS_BLOCK;
    if (index->name_at[item] & ENDS_BLOCK) {
        pfc_error err = {0};
        pfc_cursor in = pfc_cursor_over(names, NULL, &err);
        while (in.at <= start) read_plain_block(&in);
        names.size = in.at;
    }
    pfc_put_bytes(out, first_name(pfc_bytes_from(names, start)));
}

/* ---- The file ---- */

static void put_records(const void *context, uint32_t item, pfc_sink *out)
{
    const name_index *index = context;
    const pfc_records *records = index->records;
    const pfc_value_pool *values = records->counters->values;
    uint32_t end = item + 1 < index->item_count ? index->first[item + 1] : index->record_count;
    for (uint32_t place = index->first[item], next; place < end; place = next) {
        next = end_of_twins(index, place);
        const pfc_record_head *record = record_in_order(index, place);
        const pfc_record_tail *tail = pfc_tail_of(records, record);
        pfc_put_record_head(out, INDEXED_VERSION, record->hash, tail->counter_count);
        for (uint32_t i = 0; i < tail->counter_count; i++)
            pfc_put_u64(out, count_of_twins(index, place, next, i));
        pfc_put_record_bitmap(out, INDEXED_VERSION, bitmap_of(record, tail), tail->bitmap_size, 1);
        if (values)
            values->methods->put_indexed(records, record, out);
        else
            pfc_put_no_values(out);
    }
}

/* Of the counters that are at least `least`. */
static pfc_instr_summary summarize(const name_index *index, uint64_t least)
{
    pfc_instr_summary summary = {0};
    for (uint32_t place = 0, next; place < index->record_count; place = next) {
        next = end_of_twins(index, place);
        const pfc_record_head *record = record_in_order(index, place);
        if ((bool)(record->hash & PFC_HASH_CONTEXT_SENSITIVE) != index->wants_context) continue;
        for (uint32_t i = 0, n = pfc_tail_of(index->records, record)->counter_count; i < n; i++) {
            uint64_t count = count_of_twins(index, place, next, i);
            if (count >= least) pfc_summary_add(&summary, count, i == 0);
        }
    }
    return summary;
}

static uint64_t tally(const void *context, uint64_t least, size_t *counters)
{
    pfc_instr_summary summary = summarize(context, least);
    *counters = (size_t)summary.counters;
    return summary.total;
}

/* The same many times faster, where the summary covers each word of the section once. */
static uint64_t tally_section(const void *context, uint64_t least, size_t *counters)
{
    pfc_bytes section = ((const name_index *)context)->records->counters->counters;
    const uint64_t *counts = (const void *)section.data;
    uint64_t total = 0;
    *counters = 0;
    for (size_t i = 0; i < section.size / sizeof *counts; i++) {
        if (counts[i] < least) continue;
        total += counts[i];
        ++*counters;
    }
    return total;
}

static size_t emit_functions(void *context, pfc_sink *out)
{
    name_index *index = context;
    const pfc_counters *all = index->records->counters;
    bool has_context = pfc_counters_flags(all) & PFC_FLAG_CONTEXT_SENSITIVE;
    for (int round = 0; round <= has_context; round++) {
        index->wants_context = round;
        pfc_instr_summary summary = summarize(index, 0);
        bool covers_section =
            !pfc_counters_are_bytes(all) && summary.counters == all->counters.size / 8;
        pfc_put_summary_by_search(out, &summary, covers_section ? tally_section : tally, index);
    }
    pfc_table_source source = {.context = index,
                               .count = index->item_count,
                               .hash = hash_of_item,
                               .put_key = put_name,
                               .put_value = put_records,
                               .buckets = 1};
    /* Chains of 2 to 4, which are longer than LLVM's and take a fifth of the memory. */
    while (source.buckets * sizeof(size_t) <= source.count) source.buckets *= 2;
    return pfc_table_write(&source, index->scratch, out);
}

static size_t emit_build_id(void *context, pfc_sink *out)
{
    pfc_bytes id = ((const name_index *)context)->records->counters->build_id;
    size_t start = out->position;
    pfc_put_size(out, id.size ? sizeof(uint64_t) + id.size + pfc_padding(id.size) : 0);
    if (id.size) pfc_put_size(out, id.size);
    pfc_put_bytes(out, id);
    pfc_put_padding(out, id.size);
    return start;
}

static pfc_status write_file(name_index *index, pfc_sink *out)
{
    const pfc_counters *counters = index->records->counters;
    const pfc_indexed_parts parts = {INDEXED_VERSION,
                                     pfc_counters_flags(counters),
                                     {[PFC_SECTION_FUNCTIONS] = {emit_functions, index},
                                      [PFC_SECTION_BINARY_IDS] = {emit_build_id, index}}};
    if (counters->values) counters->values->state->is_being_written = true;
    pfc_status status = pfc_indexed_write(&parts, out);
    if (counters->values) counters->values->state->is_being_written = false;
    return status;
}

pfc_status pfc_counters_write_indexed(const pfc_records *records, pfc_arena *scratch, pfc_sink *out)
{
    size_t count = pfc_record_count(records);
    if (*records->counters->serial == 0) return PFC_INVALID;
    if (count > UINT16_MAX) return PFC_LIMIT;
    if (count * pfc_record_size(records) != records->records.size) return PFC_MALFORMED;
    pfc_mark mark = pfc_arena_mark(scratch);
    name_index index = {.records = records, .scratch = scratch, .record_count = (uint32_t)count};
    pfc_status status = order_records(&index);
    if (status == PFC_OK) status = find_names(&index);
    if (status == PFC_OK) status = write_file(&index, out);
    pfc_arena_rewind(scratch, mark);
    return status;
}
