/* The fast way to merge raw and indexed files. Those of one program differ only in their counters,
 * bitmaps, addresses and values. Once one has been merged, each further one is compared with it,
 * and its counters are added as one array. The result is always that of pfc_instr_merge. */
#ifndef PFC_PROFILE_INSTR_LAYOUT_H
#define PFC_PROFILE_INSTR_LAYOUT_H

#include "format/instr/raw_read.h"

/* It never changes, so threads may share it. */
typedef struct pfc_layout pfc_layout;

/* A raw or indexed file, and what a reader made of it. */
typedef struct pfc_loaded_file {
    pfc_bytes bytes;
    pfc_instr_profile profile;
    pfc_array parts; /* From pfc_draft_raw; empty for an indexed file. */
} pfc_loaded_file;

/* Equal for files of one layout, and seldom otherwise. It reads little of them. */
uint64_t pfc_layout_fingerprint(const pfc_loaded_file *file);

/* About how many bytes the layout and one pfc_layout_sums would take. */
size_t pfc_layout_size(const pfc_loaded_file *file);

/* The layout of a file that has just been merged. NULL if the arena is full, or the file is of a
 * kind that has none, such as a temporal one. */
const pfc_layout *pfc_layout_learn(pfc_instr_merger *merger, const pfc_loaded_file *file,
                                   uint32_t origin, pfc_arena *arena);

/* One thread's totals for one layout. Start with zeros and an arena. */
typedef struct pfc_layout_sums {
    pfc_arena *arena;
    uint8_t *counters, *bitmap;
    uint64_t bound; /* No counter is larger. */
} pfc_layout_sums;

/* A file's value data. Unlike counters, it must reach the merger in input order. */
typedef struct pfc_layout_values {
    pfc_arena *arena;
    const pfc_layout *layout;
    pfc_array blocks;
} pfc_layout_values;

/* Adds a file to `sums` and fills `values`, whose arena is set. Returns false, with the totals
 * unchanged, for a file that must go the plain way: one of another layout, damaged, or with counts
 * that might overflow. It touches no merger. */
bool pfc_layout_add(const pfc_layout *layout, pfc_bytes file, uint64_t weight,
                    pfc_layout_sums *sums, pfc_layout_values *values, pfc_arena *scratch);

void pfc_layout_merge_values(pfc_instr_merger *merger, const pfc_layout_values *values,
                             uint64_t weight);

/* Once for each pfc_layout_sums, at any time before the merger is finished. */
void pfc_layout_merge_sums(pfc_instr_merger *merger, const pfc_layout *layout,
                           const pfc_layout_sums *sums);

#endif
