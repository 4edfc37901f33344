/* What the indexed files of one program share: every byte of their functions but the counters, the
 * value data and the sizes that follow from that. */
#ifndef PFC_PROFILE_INSTR_SKELETON_H
#define PFC_PROFILE_INSTR_SKELETON_H

#include "base/array.h"
#include "profcodec/instr.h"

typedef struct pfc_skeleton pfc_skeleton;

/* The block of values of the record with this index. */
typedef struct pfc_found_values {
    uint32_t record;
    const uint8_t *values;
} pfc_found_values;

/* `profile` is what pfc_instr_load made of `file`. NULL if the arena is full, or the file has
 * bitmaps, markers, traces or MemProf data. */
const pfc_skeleton *pfc_skeleton_learn(pfc_bytes file, const pfc_instr_profile *profile,
                                       pfc_arena *arena);

/* Whether `file` is sound and has this skeleton. If so, `counters` holds those of all its records
 * in order, and `found` has a copy of each block that is not empty. */
bool pfc_skeleton_read(const pfc_skeleton *skeleton, pfc_bytes file, uint8_t *counters,
                       pfc_array *found, pfc_arena *arena);

#endif
