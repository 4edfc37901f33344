/* Reading the records of a raw profile. */
#ifndef PFC_FORMAT_INSTR_RAW_READ_H
#define PFC_FORMAT_INSTR_RAW_READ_H

#include "format/instr/draft.h"
#include "format/instr/name_cache.h"
#include "format/instr/raw.h"

/* A part, and the records that came from it. */
typedef struct pfc_loaded_part {
    pfc_raw_part part;
    const uint8_t *counters; /* From pfc_raw_counters. The records point into it. */
    uint32_t first_record, record_count;
} pfc_loaded_part;

/* Returns the file's parts, as an array of pfc_loaded_part. `program` may be NULL. */
pfc_array pfc_draft_raw(pfc_instr_draft *draft, pfc_bytes file, const pfc_instr_program *program,
                        pfc_name_cache *names);

#endif
