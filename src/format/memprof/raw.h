/* Raw dumps (.memprofraw), versions 1 to 5, as compiler-rt writes them: info blocks for stacks of
 * addresses. A file may hold several dumps of one process, which are read as one. */
#ifndef PFC_FORMAT_MEMPROF_RAW_H
#define PFC_FORMAT_MEMPROF_RAW_H

#include "base/cursor.h"
#include "base/set.h"
#include "profcodec/memprof.h"

enum { PFC_DUMP_NEWEST = 5 };

/* What differs between versions. */
typedef struct pfc_dump_layout {
    uint8_t field_count;
    uint8_t bucket_size; /* Of a histogram. */
    bool has_build_ids;
    uint8_t oldest_reader, newest_reader; /* Releases of LLVM. */
} pfc_dump_layout;

/* An executable mapping of the process. */
typedef struct pfc_dump_segment {
    uint64_t start, end;
    uint64_t offset; /* The module's load bias, or without build ids the offset in its file. */
    pfc_bytes build_id;
} pfc_dump_segment;

/* A call stack, and the blocks that were recorded for it. */
typedef struct pfc_dump_context {
    uint64_t id;
    pfc_bytes addresses;              /* As u64, leaf first. Each is a return address less 1. */
    uint32_t first_block, last_block; /* Links, or 0 if it has none. */
} pfc_dump_context;

/* It borrows its file. */
typedef struct pfc_dump {
    uint32_t version, dump_count;
    const pfc_dump_layout *layout;
    pfc_array segments;
    pfc_set contexts; /* In the order of their first blocks. */
    /* Private. */
    pfc_array blocks;
    pfc_array listed; /* Ids of contexts as each dump lists their stacks, and then PFC_NONE. */
} pfc_dump;

/* Checks and indexes the whole file. */
PFC_MUST_USE pfc_status pfc_dump_read(pfc_dump *dump, pfc_bytes file, pfc_arena *arena,
                                      pfc_error *err);

/* The sum of the blocks of a context that has some. */
void pfc_dump_info(const pfc_dump *dump, const pfc_dump_context *context, pfc_memprof_info *info);

/* Adds a context's histograms to `buckets`, which has room for its AccessHistogramSize. */
void pfc_dump_histogram(const pfc_dump *dump, const pfc_dump_context *context, uint64_t *buckets);

/* The ids of all contexts in the order in which llvm-profdata 22 symbolizes them, or NULL if the
 * arena is full. That decides the order of frames in MemProf version 2, and nothing else. */
PFC_MUST_USE const uint32_t *pfc_dump_llvm_order(const pfc_dump *dump, pfc_arena *arena);

#endif
