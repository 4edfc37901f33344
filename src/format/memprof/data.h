/* The data-access profile in a builder. */
#ifndef PFC_FORMAT_MEMPROF_DATA_H
#define PFC_FORMAT_MEMPROF_DATA_H

#include "base/strings.h"
#include "format/memprof/model.h"

/* In the order in which files list them. */
typedef enum pfc_data_list { PFC_COLD_SYMBOLS, PFC_COLD_LITERALS, PFC_SAMPLED } pfc_data_list;

typedef struct pfc_data_entry {
    struct {
        uint64_t id; /* A literal's hash, or a symbol's place among the names. */
        uint32_t is_literal, list;
    } key;
    pfc_memprof_datum datum; /* With the builder's own copies of the names and locations. */
    pfc_array locations;
} pfc_data_entry;

typedef struct pfc_memprof_data {
    /* Makes the block of version 4 in the builder's scratch arena. It is called through here so
     * that a program without such data links no compressor. */
    bool (*encode)(const pfc_memprof_builder *builder, pfc_bytes *block);
    pfc_set names, entries, locations;
} pfc_memprof_data;

bool pfc_data_encode(const pfc_memprof_builder *builder, pfc_bytes *block);

static inline uint32_t pfc_data_count(const pfc_memprof_builder *builder)
{
    return builder->data ? builder->data->entries.array.count : 0;
}

static inline const pfc_data_entry *pfc_data_at(const pfc_memprof_builder *builder, uint32_t id)
{
    return &PFC_ITEMS(builder->data->entries.array, pfc_data_entry)[id];
}

uint32_t pfc_data_count_in(const pfc_memprof_builder *builder, pfc_data_list list);

#endif
