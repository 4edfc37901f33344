/* Writing one function's record of an indexed profile, from any model. A record is its head, each
 * counter as a u64, its bitmap, and from PFC_VALUES_SINCE on its value data. */
#ifndef PFC_FORMAT_INSTR_RECORD_WRITE_H
#define PFC_FORMAT_INSTR_RECORD_WRITE_H

#include "base/sink.h"
#include "format/instr/versions.h"
#include "profcodec/instr.h"

static inline void pfc_put_record_head(pfc_sink *out, uint32_t version, uint64_t hash,
                                       size_t counters)
{
    pfc_put_u64(out, hash);
    if (version >= PFC_COUNTER_COUNT_SINCE) pfc_put_size(out, counters);
}

/* The bitmap's `size` bytes lie `stride` apart. Puts nothing if the version has no place for it. */
void pfc_put_record_bitmap(pfc_sink *out, uint32_t version, const uint8_t *bitmap, size_t size,
                           size_t stride);

/* The value data of a function with no sites. */
static inline void pfc_put_no_values(pfc_sink *out)
{
    pfc_put_size(out, 2 * sizeof(uint32_t));
}

/* A function's value sites, numbered from 0 through all the kinds. */
typedef struct pfc_value_source {
    const void *context;
    uint32_t sites[PFC_VALUE_KINDS];
    uint8_t (*size)(const void *context, uint32_t site);
    /* Puts that many pairs of u64, value and count, with the largest count first. */
    void (*put)(const void *context, uint32_t site, pfc_value_kind kind, pfc_sink *out);
    bool big_endian; /* For a raw profile. `put` sees to the order of its own bytes. */
} pfc_value_source;

void pfc_put_values(pfc_sink *out, const pfc_value_source *source);

#endif
