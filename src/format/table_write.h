/* Writing an on-disk chained hash table, with LLVM's bucket count and chain order. */
#ifndef PFC_FORMAT_TABLE_WRITE_H
#define PFC_FORMAT_TABLE_WRITE_H

#include "base/arena.h"
#include "base/sink.h"

/* Items 0 to `count` - 1, in the order in which LLVM would insert them. Their keys differ. */
typedef struct pfc_table_source {
    const void *context;
    uint32_t count;
    bool omits_key_size;
    uint64_t (*hash)(const void *context, uint32_t item);
    /* NULL if each key is its own hash, as a u64. */
    void (*put_key)(const void *context, uint32_t item, pfc_sink *out);
    void (*put_value)(const void *context, uint32_t item, pfc_sink *out);
    uint32_t buckets; /* A power of two, or 0 for LLVM's number. */
} pfc_table_source;

/* Puts the items and the bucket array, and returns the offset of the latter. It borrows from
 * `scratch` 4 bytes an item and a size_t a bucket; LLVM's number is 64, or under 8/3 an item.
 * The sink fails with PFC_NO_SPACE if that is not there, and with PFC_LIMIT if 65536 items share a
 * bucket. */
size_t pfc_table_write(const pfc_table_source *source, pfc_arena *scratch, pfc_sink *out);

#endif
