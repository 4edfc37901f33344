/* The summary of some of a profile's records. */
#ifndef PFC_PROFILE_INSTR_SUMMARIZE_H
#define PFC_PROFILE_INSTR_SUMMARIZE_H

#include "profile/summary.h"

static inline bool pfc_is_marked(const pfc_instr_record *record)
{
    return pfc_load_u64(record->counters) > PFC_COUNT_MAX;
}

static inline bool pfc_is_context_sensitive(const pfc_instr_record *record)
{
    return record->hash & PFC_HASH_CONTEXT_SENSITIVE;
}

/* Counts a record, unless it is marked hot or warm. The total saturates. Returns false if the
 * histogram, which may be NULL, is full. */
PFC_MUST_USE bool pfc_summarize(pfc_instr_summary *summary, pfc_histogram *histogram,
                                const pfc_instr_record *record);

#endif
