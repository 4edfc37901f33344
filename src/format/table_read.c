#include "format/table_read.h"

static const char what[] = "table";

void pfc_table_read(pfc_table *table, pfc_cursor *in)
{
    table->file = in->file;
    table->section = in->section;
    size_t buckets = pfc_read_size(in, what);
    size_t count = pfc_read_size(in, what);
    if ((buckets ^ (buckets - 1)) <= buckets - 1) pfc_fail(in, PFC_MALFORMED, "bad bucket count");
    table->buckets_at = in->at;
    pfc_take_words(in, buckets, what);
    if (!pfc_ok(in)) return;
    table->bucket_mask = buckets - 1;
    table->count = count;
}

pfc_status pfc_table_open(pfc_table *table, pfc_bytes file, size_t payload_at, size_t table_at,
                          const char *section, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(file, section, err);
    pfc_seek(&in, payload_at, what);
    *table = (pfc_table){.payload_at = in.at};
    pfc_seek(&in, table_at, what);
    pfc_table_read(table, &in);
    return err->status;
}

/* Reads an item, and first the length of its chain if it starts one. */
PFC_APART static inline bool step(const pfc_table *table, pfc_table_walk *walk,
                                  pfc_table_item *item, pfc_error *err)
{
    pfc_cursor in = {table->file, walk->at, err, table->section, false};
    if (walk->left_in_chain == 0) walk->left_in_chain = pfc_load_u16(pfc_take(&in, 2, what));
    walk->left_in_chain--;
    item->hash = pfc_read_u64(&in, what);
    item->key.size = table->omits_key_size ? sizeof(uint64_t) : pfc_read_size(&in, what);
    item->value.size = pfc_read_size(&in, what);
    item->key.data = pfc_take(&in, item->key.size, what);
    item->value.data = pfc_take(&in, item->value.size, what);
    walk->at = in.at;
    return pfc_ok(&in);
}

static bool is_same(const uint8_t *found, pfc_bytes key)
{
    if (PFC_FOR_SPEED && key.size == 8) return pfc_load_u64(found) == pfc_load_u64(key.data);
    return key.size == 0 || memcmp(found, key.data, key.size) == 0;
}

PFC_FLAT pfc_status pfc_table_find(const pfc_table *table, uint64_t hash, pfc_bytes key,
                                   pfc_bytes *value, pfc_error *err)
{
    if (err->status != PFC_OK) return err->status;
    uint64_t at = pfc_table_chain_at(table, hash);
    pfc_table_walk walk = {at > table->file.size ? table->file.size : (size_t)at, 0, 0};
    pfc_table_item item;
    for (bool has_more = walk.at; has_more; has_more = walk.left_in_chain) {
        if (!step(table, &walk, &item, err)) return err->status;
        if (item.hash == hash && item.key.size == key.size && is_same(item.key.data, key)) {
            *value = item.value;
            return PFC_OK;
        }
    }
    return PFC_NOT_FOUND;
}

bool pfc_table_next(const pfc_table *table, pfc_table_walk *walk, pfc_table_item *item,
                    pfc_error *err)
{
    if (walk->seen == table->count) return false;
    if (walk->seen++ == 0) walk->at = table->payload_at;
    return step(table, walk, item, err);
}

pfc_status pfc_table_check(const pfc_table *table, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(table->file, table->section, err);
    pfc_table_walk walk = {.at = table->payload_at};
    pfc_table_item item;
    for (size_t bucket = 0; bucket <= table->bucket_mask && pfc_ok(&in); bucket++) {
        uint64_t chain_at = pfc_table_chain_at(table, bucket);
        if (chain_at == 0) continue;
        in.at = table->buckets_at + bucket * sizeof(uint64_t);
        if (chain_at != walk.at)
            pfc_fail_with(&in, PFC_MALFORMED, "a bucket points to offset {}, not {}", chain_at,
                          walk.at);
        in.at = walk.at;
        unsigned items = pfc_read_u16(&in, what);
        if (items == 0) pfc_fail(&in, PFC_MALFORMED, "a chain is empty");
        for (; items > 0 && step(table, &walk, &item, err); items--, walk.seen++)
            if ((item.hash & table->bucket_mask) != bucket)
                pfc_fail_about(&in, PFC_MALFORMED, "an item is in the wrong bucket", item.key);
    }
    in.at = walk.at;
    if (walk.seen != table->count)
        pfc_fail_with(&in, PFC_MALFORMED, "the table counts {} items but holds {}", table->count,
                      walk.seen);
    if (in.at + pfc_padding(in.at) + 2 * sizeof(uint64_t) != table->buckets_at)
        pfc_fail(&in, PFC_MALFORMED, "the items do not end where the buckets begin");
    return err->status;
}
