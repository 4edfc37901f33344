/* The layout of raw profiles. A file is one or more parts, each written by one executable or shared
 * library: a header, the sections that it gives the sizes of, and value data. */
#ifndef PFC_FORMAT_INSTR_RAW_H
#define PFC_FORMAT_INSTR_RAW_H

#include "base/radix.h"
#include "base/set.h"
#include "format/instr/values.h"

/* Offsets in a function's record, which begins with the name's hash and its own. The counters'
 * pointer comes next. A field that the version lacks has offset 0. */
typedef struct pfc_raw_fields {
    uint8_t bitmap, address, run_time_values, counter_count, sites, bitmap_size;
    uint8_t kinds, size;
} pfc_raw_fields;

enum { PFC_RAW_COUNTERS_FIELD = 16, PFC_RAW_LARGEST_RECORD = 72 };

typedef struct pfc_raw_part {
    uint32_t version, flags;
    bool big_endian;
    bool relative; /* Pointers count from their record. */
    uint8_t pointer_size;
    pfc_raw_fields fields;
    uint64_t counters_delta, bitmap_delta;
    uint32_t record_count, vtable_count;
    pfc_bytes binary_ids, records, counters, bitmap, names, vtables, vtable_names;
} pfc_raw_part;

/* Reads the next part up to its value data, and sets the cursor's byte order. Returns false at the
 * end of the file or on a failure. */
bool pfc_raw_next_part(pfc_cursor *in, pfc_raw_part *part);

static inline uint32_t pfc_raw_u32(const pfc_raw_part *part, const uint8_t *at)
{
    return part->big_endian ? pfc_swap_u32(pfc_load_u32(at)) : pfc_load_u32(at);
}

static inline uint64_t pfc_raw_u64(const pfc_raw_part *part, const uint8_t *at)
{
    return part->big_endian ? pfc_swap_u64(pfc_load_u64(at)) : pfc_load_u64(at);
}

static inline uint64_t pfc_raw_pointer(const pfc_raw_part *part, const uint8_t *at)
{
    return part->pointer_size == 8 ? pfc_raw_u64(part, at) : pfc_raw_u32(part, at);
}

static inline const uint8_t *pfc_raw_record(const pfc_raw_part *part, uint32_t index)
{
    return part->records.data + (size_t)index * part->fields.size;
}

static inline uint32_t pfc_raw_sites(const pfc_raw_part *part, const uint8_t *record, unsigned kind)
{
    const uint8_t *at = record + part->fields.sites + 2 * (size_t)kind;
    if (kind >= part->fields.kinds) return 0;
    return part->big_endian ? (uint32_t)at[0] << 8 | at[1] : pfc_load_u16(at);
}

static inline bool pfc_raw_has_sites(const pfc_raw_part *part, const uint8_t *record)
{
    return pfc_load_u32(record + part->fields.sites) || pfc_raw_sites(part, record, 2);
}

/* Where a pointer of record `index` leads, from the start of the section that `delta` is for. */
static inline uint64_t pfc_raw_offset(const pfc_raw_part *part, uint32_t index, size_t field,
                                      uint64_t delta)
{
    uint64_t offset = pfc_raw_pointer(part, pfc_raw_record(part, index) + field) - delta;
    if (part->relative) offset += (uint64_t)index * part->fields.size;
    return part->pointer_size == 8 ? offset : (uint32_t)offset;
}

/* The pointer to no bytes may lead anywhere. */
static inline bool pfc_raw_lies_within(pfc_bytes section, uint64_t offset, uint64_t size)
{
    return size == 0 || (offset < section.size && size <= section.size - offset);
}

static inline size_t pfc_raw_counter_count(const pfc_raw_part *part)
{
    return part->flags & PFC_FLAG_BYTE_COVERAGE ? part->counters.size
                                                : part->counters.size / sizeof(uint64_t);
}

/* All the part's counters as little-endian u64: in place if they are so, or else in the arena. NULL
 * if that is full. */
const uint8_t *pfc_raw_counters(const pfc_raw_part *part, pfc_arena *arena);

/* The run-time addresses of a part's functions and vtables, which differ from run to run. */
typedef struct pfc_raw_targets {
    const pfc_raw_part *part;
    uint32_t *slots; /* Record + 1, by the hash of its function's address. */
    unsigned shift;
    pfc_keyed *vtables;
} pfc_raw_targets;

PFC_MUST_USE bool pfc_raw_targets_init(pfc_raw_targets *targets, const pfc_raw_part *part,
                                       pfc_arena *arena);

/* Reads the value data of a record that has sites. */
bool pfc_raw_read_values(pfc_cursor *in, const pfc_raw_part *part, uint32_t index,
                         pfc_value_block *block);

/* The block as a record holds it, with name hashes for addresses. NULL if the arena is full. */
const uint8_t *pfc_raw_resolve(const pfc_raw_targets *targets, const pfc_value_block *block,
                               pfc_arena *arena);

#endif
