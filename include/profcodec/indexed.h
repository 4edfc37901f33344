/* LLVM's indexed container (.profdata) and the hash tables in it, read in place. The counters and
 * the MemProf data inside have their own headers. */
#ifndef PROFCODEC_INDEXED_H
#define PROFCODEC_INDEXED_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The on-disk chained hash table ---- */

/* It borrows its file and never changes once open, so threads may share it. Only `count` is
 * public. */
typedef struct pfc_table {
    pfc_bytes file;
    const char *section;
    size_t payload_at, buckets_at, bucket_mask;
    size_t count;
    bool omits_key_size; /* Every key is 8 bytes, and items do not say so. */
} pfc_table;

typedef struct pfc_table_item {
    uint64_t hash;
    pfc_bytes key, value; /* Views into the table's file. */
} pfc_table_item;

/* A place among a table's items. Start with all zeros. */
typedef struct pfc_table_walk {
    size_t at, seen, left_in_chain;
} pfc_table_walk;

/* Opens the table whose items start at `payload_at` and whose bucket array is at `table_at`.
 * `section` is static text for errors. Checks that the bucket array is whole, and no item. */
PFC_MUST_USE pfc_status pfc_table_open(pfc_table *table, pfc_bytes file, size_t payload_at,
                                       size_t table_at, const char *section, pfc_error *err);

/* Finds the value stored under `key`. Reads one chain and uses no arena.
 * PFC_OK         `*value` points into the table's file.
 * PFC_NOT_FOUND  An answer, not a failure: `err` is untouched.
 * PFC_TRUNCATED  The chain leaves the file; `err` says where. */
PFC_MUST_USE pfc_status pfc_table_find(const pfc_table *table, uint64_t hash, pfc_bytes key,
                                       pfc_bytes *value, pfc_error *err);

/* Yields the next item in file order. Returns false at the end or on a failure: check `err`. */
bool pfc_table_next(const pfc_table *table, pfc_table_walk *walk, pfc_table_item *item,
                    pfc_error *err);

/* Checks in one pass that a look-up and a walk see the same items. */
PFC_MUST_USE pfc_status pfc_table_check(const pfc_table *table, pfc_error *err);

/* ---- The container ---- */

#define PFC_INDEXED_NEWEST 14

/* The upper half of the version word, which raw profiles share. */
#define PFC_FLAG_LOOP_ENTRIES (UINT32_C(1) << 23)
#define PFC_FLAG_IR (UINT32_C(1) << 24)
#define PFC_FLAG_CONTEXT_SENSITIVE (UINT32_C(1) << 25)
#define PFC_FLAG_ENTRY_FIRST (UINT32_C(1) << 26)
#define PFC_FLAG_DEBUG_CORRELATED (UINT32_C(1) << 27)
#define PFC_FLAG_BYTE_COVERAGE (UINT32_C(1) << 28)
#define PFC_FLAG_ENTRY_ONLY (UINT32_C(1) << 29)
#define PFC_FLAG_MEMPROF (UINT32_C(1) << 30)
#define PFC_FLAG_TEMPORAL (UINT32_C(1) << 31)

/* The sections that the header points to, in the header's order. */
typedef enum pfc_section {
    PFC_SECTION_FUNCTIONS, /* Its offset is that of the bucket array. */
    PFC_SECTION_MEMPROF,
    PFC_SECTION_BINARY_IDS,
    PFC_SECTION_TRACES,
    PFC_SECTION_VTABLE_NAMES,
    PFC_SECTION_COUNT
} pfc_section;

/* A container's header. It borrows its file. */
typedef struct pfc_indexed {
    pfc_bytes file;
    uint32_t version, flags;
    size_t header_size;                /* The summaries start here. */
    size_t offsets[PFC_SECTION_COUNT]; /* Within the file; 0 for a section that is absent. */
} pfc_indexed;

/* Reads the header of a container of version 1 to PFC_INDEXED_NEWEST. */
PFC_MUST_USE pfc_status pfc_indexed_open(pfc_indexed *indexed, pfc_bytes file, pfc_error *err);

/* Writes one section. It runs twice, first into a sink that only counts, and must put the same
 * number of bytes both times; offsets that it learns in the first run it may use in the second.
 * Returns the offset for the header. It reports a failure in the sink's status. */
typedef size_t pfc_emit_fn(void *context, pfc_sink *out);

typedef struct pfc_emitter {
    pfc_emit_fn *emit;
    void *context;
} pfc_emitter;

/* What a container will hold. The emitter of PFC_SECTION_FUNCTIONS puts the summaries too. A
 * section with no emitter is left empty or absent. */
typedef struct pfc_indexed_parts {
    uint32_t version, flags; /* The MemProf and temporal flags follow from the sections. */
    pfc_emitter sections[PFC_SECTION_COUNT];
} pfc_indexed_parts;

/* Writes a whole container and flushes. Nothing reaches `out` unless the counting run succeeds.
 * PFC_INVALID  The version is unknown, or has no place for a section that is given.
 * PFC_LIMIT    More than 65535 keys of one table fall in one bucket. */
PFC_MUST_USE pfc_status pfc_indexed_write(const pfc_indexed_parts *parts, pfc_sink *out);

/* ---- LLVM's releases ---- */

#define PFC_LLVM_OLDEST 8
#define PFC_LLVM_NEWEST 23
/* The release whose output profcodec matches by default. */
#define PFC_LLVM_DEFAULT 22

/* What one release of LLVM reads and writes. */
typedef struct pfc_llvm_release {
    uint8_t number;
    uint8_t raw_version;      /* The only one that it reads. */
    uint8_t indexed_version;  /* It writes this and reads all up to it. */
    uint8_t memprof_versions; /* Bit N is set if it reads MemProf version N. */
    uint8_t memprof_default;
    uint8_t memprof_fields;  /* It knows the info-block fields with ids 1 to this. */
    bool memprof_any_schema; /* Otherwise it needs exactly those fields. */
} pfc_llvm_release;

/* NULL for a release outside PFC_LLVM_OLDEST to PFC_LLVM_NEWEST. */
const pfc_llvm_release *pfc_llvm_release_of(uint64_t number);

#ifdef __cplusplus
}
#endif
#endif
