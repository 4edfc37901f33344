/* What a section's reader needs of a table beyond the public functions. */
#ifndef PFC_FORMAT_TABLE_READ_H
#define PFC_FORMAT_TABLE_READ_H

#include "base/cursor.h"
#include "profcodec/indexed.h"

/* Completes a table that is all zeros but for `payload_at`, which is within the cursor's file, and
 * `omits_key_size`. The cursor is at the bucket array. */
void pfc_table_read(pfc_table *table, pfc_cursor *in);

/* Where the chain for a hash starts. 0 marks an empty bucket: the file's header lives there. */
static inline uint64_t pfc_table_chain_at(const pfc_table *table, uint64_t hash)
{
    size_t bucket = (size_t)hash & table->bucket_mask;
    return pfc_load_u64(table->file.data + table->buckets_at + bucket * sizeof(uint64_t));
}

/* Asks for two cache lines of the table's file, from an offset that has not been checked. */
static inline void pfc_table_fetch(const pfc_table *table, uint64_t at)
{
    enum { LINE = 64 };
    if (at >= table->file.size || table->file.size - at <= LINE) return;
    PFC_PREFETCH(table->file.data + at);
    PFC_PREFETCH(table->file.data + at + LINE);
}

static inline bool pfc_table_item_has_sizes(const uint8_t *item, size_t value_size)
{
    return pfc_load_u64(item + 8) == sizeof(uint64_t) && pfc_load_u64(item + 16) == value_size;
}

/* A short cut for a table whose keys are their hashes and whose values all have `value_size` bytes.
 * Returns the value that pfc_table_find would, or NULL if that has to be asked. */
static inline const uint8_t *pfc_table_glance(const pfc_table *table, uint64_t key,
                                              size_t value_size)
{
    enum { KEY = 24, VALUE = 32, LONGEST_CHAIN = 16 };
    const size_t item_size = VALUE + value_size, reach = 2 + LONGEST_CHAIN * item_size;
    uint64_t at = pfc_table_chain_at(table, key);
    if (table->file.size < reach || at - 1 >= table->file.size - reach) return NULL;
    const uint8_t *item = table->file.data + at + 2;
    size_t length = pfc_load_u16(item - 2);
    if (length > LONGEST_CHAIN || !pfc_table_item_has_sizes(item, value_size)) return NULL;
    const uint8_t *end = item + length * item_size;
    /* A key is first or second at random, and a branch on that would be mispredicted. */
    item += item_size & (0 - (size_t)(pfc_load_u64(item) != key));
    for (; item < end && pfc_table_item_has_sizes(item, value_size); item += item_size)
        if (pfc_load_u64(item) == key && pfc_load_u64(item + KEY) == key) return item + VALUE;
    return NULL;
}

#endif
