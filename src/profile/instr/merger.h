/* The inside of a merger, for its own files and for layouts. */
#ifndef PFC_PROFILE_INSTR_MERGER_H
#define PFC_PROFILE_INSTR_MERGER_H

#include "base/set.h"
#include "format/instr/values.h"

/* The parts of a later record that can be added to the first. Bit N is value kind N. */
enum { PFC_FITS_COUNTERS = 1 << PFC_VALUE_KINDS, PFC_FITS_BITMAP = 2 << PFC_VALUE_KINDS };

/* No run counts higher, so LLVM takes a larger raw counter for damage. */
#define PFC_LARGEST_RAW_COUNT (UINT64_C(1) << 56)

/* What a merger knows of a function besides its record. */
typedef struct pfc_merged {
    uint32_t origin;
    uint32_t first_site, sites[PFC_VALUE_KINDS]; /* Sites are numbered through all functions. */
    uint8_t added;                               /* The parts that a later record was added to. */
    uint8_t reported; /* Bit N is set once a conflict of kind N is listed. */
    bool is_plain;    /* It has counts, and no bitmap or sites. */
} pfc_merged;

struct pfc_instr_merger {
    pfc_arena *arena;
    bool is_full;
    pfc_set records;  /* Keyed by both hashes. They own their counters and bitmaps. */
    pfc_array merged; /* One pfc_merged a record. */
    pfc_array conflicts;

    /* The first profile with records, and the first that is known to be IR or front-end. */
    uint32_t flags, first_origin, level_origin;
    bool has_level;
    uint32_t idle_flags; /* Of the profiles without records. */

    pfc_set values;
    uint32_t site_count, next_value;
    uint64_t values_added;

    pfc_set binary_ids, vtables;
    pfc_instr_limits limits;
    pfc_array traces;
    uint64_t traces_seen, random;
};

static inline pfc_instr_record *pfc_merger_record(const pfc_instr_merger *merger, uint32_t id)
{
    return &PFC_ITEMS(merger->records.array, pfc_instr_record)[id];
}

static inline pfc_merged *pfc_merger_state(const pfc_instr_merger *merger, uint32_t id)
{
    return &PFC_ITEMS(merger->merged, pfc_merged)[id];
}

/* Returns `memory`. If that is NULL it marks the merger as full. */
static inline void *pfc_merger_need(pfc_instr_merger *merger, void *memory)
{
    if (!memory) merger->is_full = true;
    return memory;
}

/* Fails as pfc_instr_merge would for a profile that it refuses. */
PFC_MUST_USE pfc_status pfc_merger_admit(const pfc_instr_merger *merger,
                                         const pfc_instr_profile *profile, pfc_error *err);

/* The id of the function that `record` belongs to, or PFC_NONE. `guess` is tried first: files of
 * one program list its functions in one order. */
uint32_t pfc_merger_find(const pfc_instr_merger *merger, const pfc_instr_record *record,
                         uint32_t guess);

/* The parts of `record`, whose values are `block`, that fit function `id`. Lists a conflict for any
 * that does not. */
unsigned pfc_merger_fit(pfc_instr_merger *merger, uint32_t id, const pfc_instr_record *record,
                        const pfc_value_block *block, uint32_t origin);

/* Each adds the parts that `fits` names. */
void pfc_merger_add_counts(pfc_instr_merger *merger, uint32_t id, unsigned fits,
                           const pfc_instr_record *record, uint64_t weight);
void pfc_merger_add_values(pfc_instr_merger *merger, uint32_t id, unsigned fits,
                           const pfc_value_block *block, uint64_t weight);

void pfc_merger_overflowed(pfc_instr_merger *merger, uint32_t id);

pfc_set pfc_merger_no_values(void);
/* Gives each record that has sites its block of values. */
PFC_MUST_USE bool pfc_merger_pack_values(pfc_instr_merger *merger, pfc_arena *scratch);

/* Binary ids, vtable names and traces. */
void pfc_merger_add_extras(pfc_instr_merger *merger, const pfc_instr_profile *profile,
                           uint64_t weight);

#endif
