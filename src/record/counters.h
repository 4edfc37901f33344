/* What the counter recorder's files share. */
#ifndef PFC_RECORD_COUNTERS_H
#define PFC_RECORD_COUNTERS_H

#include "base/sink.h"
#include "format/instr/versions.h"
#include "profcodec/capture.h"
#include "profcodec/counters.h"
#include "profcodec/instr.h"

static inline uint32_t pfc_counters_flags(const pfc_counters *counters)
{
    return (uint32_t)(*counters->version >> 32);
}

static inline bool pfc_counters_are_bytes(const pfc_counters *counters)
{
    return pfc_counters_flags(counters) & PFC_FLAG_BYTE_COVERAGE;
}

/* They put one more pointer into each record. */
static inline bool pfc_has_uniform_counters(const pfc_counters *counters)
{
    return (uint32_t)*counters->version >= PFC_RAW_UNIFORM_COUNTERS_SINCE;
}

/* A function's record, as the compiler lays it out, is a head, perhaps that pointer, a tail, and
 * padding to 8. Its pointers count from the start of the record. */
typedef struct pfc_record_head {
    uint64_t name_hash, hash;
    uintptr_t counters;
} pfc_record_head;

typedef struct pfc_record_tail {
    uintptr_t bitmap, function, values;
    uint32_t counter_count;
    uint16_t sites[PFC_VALUE_KINDS];
    uint32_t bitmap_size;
} pfc_record_tail;

enum {
    PFC_RECORD_HEAD_SIZE = offsetof(pfc_record_head, counters) + sizeof(uintptr_t),
    PFC_RECORD_SIZE_10 = (PFC_RECORD_HEAD_SIZE + sizeof(pfc_record_tail) + 7) & ~7U,
    PFC_RECORD_SIZE_11 = PFC_RECORD_SIZE_10 + 8
};

static inline size_t pfc_record_size(const pfc_records *records)
{
    return pfc_has_uniform_counters(records->counters) ? PFC_RECORD_SIZE_11 : PFC_RECORD_SIZE_10;
}

static inline size_t pfc_record_count(const pfc_records *records)
{
    /* A Cortex-M0 would link 460 bytes to divide. */
    size_t count = 0, step = pfc_record_size(records);
    for (size_t left = records->records.size; left >= step; left -= step) count++;
    return count;
}

static inline const pfc_record_head *pfc_record_at(const pfc_records *records, size_t index)
{
    return (const void *)(records->records.data + index * pfc_record_size(records));
}

static inline const pfc_record_tail *pfc_tail_of(const pfc_records *records,
                                                 const pfc_record_head *record)
{
    size_t extra = pfc_has_uniform_counters(records->counters) ? sizeof(uintptr_t) : 0;
    return (const void *)((const uint8_t *)record + PFC_RECORD_HEAD_SIZE + extra);
}

/* The writers reach a pool only through these, so a program without one links none of them. */
struct pfc_value_methods {
    void (*clear)(const pfc_value_pool *pool);
    void (*put_captured)(const pfc_value_pool *pool, pfc_capture_writer *writer);
    /* The blocks of all records, as a raw profile has them. */
    void (*put_raw)(const pfc_records *records, pfc_sink *out);
    /* One record's block, as an indexed profile has it. The caller sets `is_being_written`. */
    void (*put_indexed)(const pfc_records *records, const pfc_record_head *record, pfc_sink *out);
};

#endif
