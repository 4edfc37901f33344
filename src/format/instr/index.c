#include "format/container.h"
#include "format/instr/look_up.h"
#include "format/instr/values.h"
#include "format/instr/versions.h"

static const char section[] = "function table";

static void read_summary(pfc_cursor *in, pfc_instr_summary *summary)
{
    uint64_t fields = pfc_read_u64(in, "sizes"), cutoffs = pfc_read_u64(in, "sizes");
    uint64_t *known[PFC_SUMMARY_FIELDS] = {&summary->functions, &summary->counters,
                                           &summary->max_first, &summary->max,
                                           &summary->max_later, &summary->total};
    for (int i = 0; i < PFC_SUMMARY_FIELDS && fields; i++, fields--)
        *known[i] = pfc_read_u64(in, "fields");
    pfc_read_array(in, fields, sizeof(uint64_t), "fields");
    pfc_read_array(in, cutoffs, 3 * sizeof(uint64_t), "cutoffs");
}

pfc_status pfc_instr_open(pfc_instr_index *index, pfc_bytes file, pfc_error *err)
{
    *index = (pfc_instr_index){0};
    const pfc_indexed *container = &index->container;
    if (pfc_indexed_open(&index->container, file, err) != PFC_OK) return err->status;
    pfc_cursor in = pfc_cursor_over(file, "summary", err);
    in.at = container->header_size;
    if (container->version >= PFC_SUMMARY_SINCE) {
        pfc_instr_summary second;
        read_summary(&in, &index->summary);
        if (container->flags & PFC_FLAG_CONTEXT_SENSITIVE) read_summary(&in, &second);
    }
    return pfc_table_open(&index->table, file, in.at, container->offsets[PFC_SECTION_FUNCTIONS],
                          section, err);
}

static void read_bitmap(pfc_cursor *in, uint32_t version, pfc_instr_record *record)
{
    uint64_t size = pfc_read_u64(in, "bitmap size");
    if (size > UINT32_MAX) pfc_fail_short(in, "bitmap", size);
    record->bitmap_size = (uint32_t)size;
    record->bitmap_is_wide = version < PFC_PACKED_BITMAP_SINCE;
    size = record->bitmap_is_wide ? size * sizeof(uint64_t) : size + pfc_padding((size_t)size);
    record->bitmap = pfc_read_bytes(in, size, "bitmap").data;
    if (!record->bitmap_is_wide && pfc_read_u64(in, "uniformity bits") != 0)
        pfc_fail(in, PFC_UNSUPPORTED, "the uniformity data of GPU code is not supported");
}

static void read_values(pfc_cursor *in, pfc_instr_record *record)
{
    pfc_value_block block;
    if (pfc_read_value_block(in, &block) && block.bytes.size > PFC_VALUE_HEAD_SIZE)
        record->values = block.bytes.data;
}

/* Most items are one record with counters alone: the hash, their number, the counters, and words
 * which say that nothing follows. Such a one is known by its size, and taken with no cursor. */
static inline bool take_plain_record(uint32_t version, pfc_bytes *value, pfc_instr_record *record)
{
    const size_t word = sizeof(uint64_t);
    size_t zeros = (size_t)(version >= PFC_BITMAP_SINCE) + (version >= PFC_PACKED_BITMAP_SINCE);
    size_t other_words = 3 + zeros;
    if (version < PFC_VALUES_SINCE || value->size % word || value->size <= other_words * word)
        return false;
    uint32_t count = (uint32_t)(value->size / word - other_words);
    const uint8_t *end = value->data + value->size;
    if ((count + other_words) * word != value->size || pfc_load_u64(value->data + word) != count ||
        pfc_load_u64(end - word) != PFC_VALUE_HEAD_SIZE)
        return false;
    for (size_t i = 0; i < zeros; i++)
        if (pfc_load_u64(end - (2 + i) * word) != 0) return false;
    record->hash = pfc_load_u64(value->data);
    record->counters = value->data + 2 * word;
    record->counter_count = count;
    value->size = 0;
    return true;
}

static bool take_any_record(const pfc_indexed *container, pfc_bytes *value,
                            pfc_instr_record *record, pfc_error *err)
{
    uint32_t version = container->version;
    pfc_cursor in = pfc_cursor_over(container->file, section, err);
    pfc_focus(&in, *value);
    record->hash = pfc_read_u64(&in, "function hash");
    uint64_t count = version >= PFC_COUNTER_COUNT_SINCE ? pfc_read_u64(&in, "counter count")
                                                        : pfc_left(&in) / sizeof(uint64_t);
    if (count == 0 || count > UINT32_MAX)
        pfc_fail_with(&in, PFC_MALFORMED, "a function cannot have {} counters", count, 0);
    record->counter_count = (uint32_t)count;
    record->counters = pfc_read_bytes(&in, count * sizeof(uint64_t), "counters").data;
    if (version >= PFC_BITMAP_SINCE) read_bitmap(&in, version, record);
    if (version >= PFC_VALUES_SINCE) read_values(&in, record);
    *value = pfc_bytes_from(*value, value->size - pfc_left(&in));
    return pfc_ok(&in);
}

/* Reads the first record of the item's value, and removes it from that. */
static inline bool take_record(const pfc_instr_index *index, pfc_table_item *item,
                               pfc_instr_record *record, pfc_error *err)
{
    *record = (pfc_instr_record){.name_hash = item->hash, .name = item->key};
    return take_plain_record(index->container.version, &item->value, record) ||
           take_any_record(&index->container, &item->value, record, err);
}

pfc_status pfc_instr_find(const pfc_instr_index *index, pfc_bytes name, uint64_t hash,
                          pfc_instr_record *record, pfc_error *err)
{
    if (err->status != PFC_OK) return err->status;
    pfc_table_item item;
    pfc_status status = pfc_find_name(index, name, &item, err);
    if (status != PFC_OK) return status;
    while (item.value.size && take_record(index, &item, record, err))
        if (record->hash == hash) return PFC_OK;
    return err->status == PFC_OK ? PFC_NOT_FOUND : err->status;
}

bool pfc_instr_next(const pfc_instr_index *index, pfc_instr_walk *walk, pfc_instr_record *record,
                    pfc_error *err)
{
    if (walk->item.value.size == 0 &&
        !pfc_table_next(&index->table, &walk->table, &walk->item, err))
        return false;
    pfc_read_ahead(index->table.file, walk->table.at);
    return take_record(index, &walk->item, record, err);
}
