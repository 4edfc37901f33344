#include "coding/md5.h"
#include "format/container.h"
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

/* Reads the first record of the item's value, and removes it from that. */
static bool take_record(const pfc_instr_index *index, pfc_table_item *item,
                        pfc_instr_record *record, pfc_error *err)
{
    uint32_t version = index->container.version;
    pfc_cursor in = pfc_cursor_over(index->container.file, section, err);
    pfc_focus(&in, item->value);
    *record = (pfc_instr_record){.name_hash = item->hash, .name = item->key};
    record->hash = pfc_read_u64(&in, "function hash");
    uint64_t count = version >= PFC_COUNTER_COUNT_SINCE ? pfc_read_u64(&in, "counter count")
                                                        : pfc_left(&in) / sizeof(uint64_t);
    if (count == 0 || count > UINT32_MAX)
        pfc_fail_with(&in, PFC_MALFORMED, "a function cannot have {} counters", count, 0);
    record->counter_count = (uint32_t)count;
    record->counters = pfc_read_bytes(&in, count * sizeof(uint64_t), "counters").data;
    if (version >= PFC_BITMAP_SINCE) read_bitmap(&in, version, record);
    if (version >= PFC_VALUES_SINCE) {
        pfc_cursor start = in;
        pfc_value_block block;
        /* Most blocks are only a head that says so. */
        if (pfc_read_u64(&in, "value data") != PFC_VALUE_HEAD_SIZE) {
            in = start;
            if (pfc_read_value_block(&in, &block)) record->values = block.bytes.data;
        }
    }
    item->value = pfc_bytes_from(item->value, item->value.size - pfc_left(&in));
    return pfc_ok(&in);
}

pfc_status pfc_instr_find(const pfc_instr_index *index, pfc_bytes name, uint64_t hash,
                          pfc_instr_record *record, pfc_error *err)
{
    pfc_table_item item = {.hash = pfc_md5(name)};
    pfc_status status = pfc_table_find(&index->table, item.hash, name, &item.value, err);
    if (status != PFC_OK) return status;
    item.key = (pfc_bytes){item.value.data - name.size, name.size};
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
    return take_record(index, &walk->item, record, err);
}
