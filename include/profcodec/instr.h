/* Instrumentation profiles: the counters of coverage and PGO builds, as raw (.profraw), indexed
 * (.profdata) and text files. */
#ifndef PROFCODEC_INSTR_H
#define PROFCODEC_INSTR_H

#include "profcodec/indexed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Functions ---- */

/* Set in the hash of a record from the second, context-sensitive round of IR instrumentation. */
#define PFC_HASH_CONTEXT_SENSITIVE (UINT64_C(1) << 60)

/* As a first counter, these say that a function is hot or warm, and that it has no counts. */
#define PFC_COUNT_HOT UINT64_MAX
#define PFC_COUNT_WARM (UINT64_MAX - 1)
/* Where sums of counters stop. */
#define PFC_COUNT_MAX (UINT64_MAX - 2)

/* One function's data. It borrows all that it points to, and none of that need be aligned. */
typedef struct pfc_instr_record {
    uint64_t name_hash; /* pfc_instr_name_hash of the name. */
    uint64_t hash;      /* Of the function's structure. One name may come with several. */
    pfc_bytes name;
    const uint8_t *counters; /* Little-endian u64. */
    const uint8_t *bitmap;   /* MC/DC. */
    const uint8_t *values;   /* NULL, or a block of value data as a reader found or made it. */
    uint32_t counter_count, bitmap_size;
    bool bitmap_is_wide; /* Each byte of the bitmap is the first of 8. */
} pfc_instr_record;

/* The first 8 bytes of the name's MD5, by which profiles refer to functions and vtables. */
uint64_t pfc_instr_name_hash(pfc_bytes name);

/* `index` is below `counter_count`, or `bitmap_size`. */
uint64_t pfc_instr_counter(const pfc_instr_record *record, uint32_t index);
uint8_t pfc_instr_bitmap_byte(const pfc_instr_record *record, uint32_t index);

typedef enum pfc_value_kind {
    PFC_VALUE_CALL_TARGET, /* A function's name hash, or 0 for one that is not instrumented. */
    PFC_VALUE_MEMORY_SIZE, /* The size of a memcpy or the like. */
    PFC_VALUE_VTABLE,      /* A vtable's name hash, or 0. */
    PFC_VALUE_KINDS
} pfc_value_kind;

typedef struct pfc_value {
    uint64_t value, count;
} pfc_value;

/* The places in a function where values of one kind were recorded. Only `count` is public. */
typedef struct pfc_value_sites {
    uint32_t count; /* Those not yet taken. */
    const uint8_t *sizes, *pairs;
} pfc_value_sites;

/* The values seen at one place. Only `count`, at most 255, is public. */
typedef struct pfc_value_site {
    uint32_t count;
    const uint8_t *pairs;
} pfc_value_site;

pfc_value_sites pfc_instr_sites(const pfc_instr_record *record, pfc_value_kind kind);
/* Takes the first of `sites`, whose `count` is not 0. */
pfc_value_site pfc_instr_take_site(pfc_value_sites *sites);
pfc_value pfc_instr_value(pfc_value_site site, uint32_t index);

/* ---- Summaries ---- */

/* The `counts` largest counts, of which the least is `min_count`, make up `share` millionths of the
 * sum of all. */
typedef struct pfc_cutoff {
    uint64_t share, min_count, counts;
} pfc_cutoff;

typedef struct pfc_instr_summary {
    uint64_t functions, counters;
    uint64_t max_first, max, max_later; /* Among first counters, all, and all but the first. */
    uint64_t total;
} pfc_instr_summary;

#ifdef __cplusplus
}
#endif
#endif
