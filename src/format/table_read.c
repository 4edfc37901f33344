#include "base/cursor.h"
#include "profcodec/indexed.h"

static pfc_cursor cursor_at(const pfc_table *table, size_t at, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(table->file, table->section, err);
    pfc_seek(&in, at, "table");
    return in;
}

pfc_status pfc_table_open(pfc_table *table, pfc_bytes file, size_t payload_at, size_t table_at,
                          const char *section, pfc_error *err)
{
    *table = (pfc_table){.file = file, .section = section, .payload_at = payload_at};
    pfc_cursor in = cursor_at(table, table_at, err);
    size_t buckets = pfc_read_size(&in, "table");
    size_t count = pfc_read_size(&in, "table");
    if (buckets == 0 || buckets & (buckets - 1)) pfc_fail(&in, PFC_MALFORMED, "bad bucket count");
    table->buckets_at = in.at;
    pfc_read_bytes(&in, (uint64_t)buckets * sizeof(uint64_t), "table");
    if (pfc_ok(&in)) {
        table->bucket_mask = buckets - 1;
        table->count = count;
    }
    return err->status;
}

static bool read_item(const pfc_table *table, pfc_cursor *in, pfc_table_item *item)
{
    item->hash = pfc_read_u64(in, "item");
    uint64_t key_size = table->omits_key_size ? sizeof(uint64_t) : pfc_read_u64(in, "item");
    uint64_t value_size = pfc_read_u64(in, "item");
    item->key = pfc_read_bytes(in, key_size, "key");
    item->value = pfc_read_bytes(in, value_size, "value");
    return pfc_ok(in);
}

/* Offset 0 marks an empty bucket: the file's header lives there. */
static size_t read_chain_offset(const pfc_table *table, size_t bucket, pfc_cursor *in)
{
    in->at = table->buckets_at + bucket * sizeof(uint64_t);
    return pfc_read_size(in, "chain");
}

pfc_status pfc_table_find(const pfc_table *table, uint64_t hash, pfc_bytes key, pfc_bytes *value,
                          pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(table->file, table->section, err);
    pfc_table_item item;
    in.at = read_chain_offset(table, (size_t)hash & table->bucket_mask, &in);
    unsigned items = in.at ? pfc_read_u16(&in, "chain") : 0;
    for (; items > 0 && read_item(table, &in, &item); items--) {
        if (item.hash == hash && pfc_bytes_equal(item.key, key)) {
            *value = item.value;
            return PFC_OK;
        }
    }
    return pfc_ok(&in) ? PFC_NOT_FOUND : err->status;
}

bool pfc_table_next(const pfc_table *table, pfc_table_walk *walk, pfc_table_item *item,
                    pfc_error *err)
{
    if (walk->seen == table->count) return false;
    pfc_cursor in = cursor_at(table, walk->seen++ ? walk->at : table->payload_at, err);
    if (walk->left_in_chain == 0) walk->left_in_chain = pfc_read_u16(&in, "chain");
    walk->left_in_chain--;
    read_item(table, &in, item);
    walk->at = in.at;
    return pfc_ok(&in);
}

pfc_status pfc_table_check(const pfc_table *table, pfc_error *err)
{
    pfc_cursor buckets = cursor_at(table, 0, err), in = cursor_at(table, table->payload_at, err);
    pfc_table_item item;
    size_t count = 0;
    for (size_t bucket = 0; bucket <= table->bucket_mask && pfc_ok(&in); bucket++) {
        size_t chain_at = read_chain_offset(table, bucket, &buckets);
        if (chain_at == 0) continue;
        if (chain_at != in.at)
            pfc_fail_with(&buckets, PFC_MALFORMED, "a bucket points to offset {}, not {}", chain_at,
                          in.at);
        unsigned items = pfc_read_u16(&in, "chain");
        if (items == 0) pfc_fail(&in, PFC_MALFORMED, "a chain is empty");
        for (; items > 0 && read_item(table, &in, &item); items--, count++)
            if ((item.hash & table->bucket_mask) != bucket)
                pfc_fail_about(&in, PFC_MALFORMED, "an item is in the wrong bucket", item.key);
    }
    if (count != table->count)
        pfc_fail_with(&in, PFC_MALFORMED, "the table counts {} items but holds {}", table->count,
                      count);
    if (in.at + pfc_padding(in.at) + 2 * sizeof(uint64_t) != table->buckets_at)
        pfc_fail(&in, PFC_MALFORMED, "the items do not end where the buckets begin");
    return err->status;
}
