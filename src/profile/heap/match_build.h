/* A profile held against a linked program: which of its places the program still has. */
#ifndef PFC_PROFILE_HEAP_MATCH_BUILD_H
#define PFC_PROFILE_HEAP_MATCH_BUILD_H

#include "binary/operator_new.h"
#include "profcodec/match.h"
#include "profcodec/memprof_build.h"
#include "profcodec/symbolize.h"

typedef struct pfc_tally {
    uint64_t contexts, bytes, cold_bytes;
} pfc_tally;

/* A frame of the profile. */
typedef struct pfc_fit_place {
    uint64_t id; /* Its stack id. */
    pfc_memprof_frame frame;
    pfc_callee callee;       /* What the program calls there. */
    pfc_source_frame source; /* If it calls anything. */
    pfc_tally allocated;     /* The contexts whose leaf it is. */
    pfc_tally cut_off; /* Those with a leaf that matches, and this as the first that does not. */
    pfc_memprof_class allocation_class;
    bool is_mixed; /* Then the class depends on the callers. */
} pfc_fit_place;

/* A function that the profile names. */
typedef struct pfc_fit_function {
    uint64_t guid;
    pfc_bytes name;            /* Empty if the program lacks it. */
    pfc_memprof_record record; /* All zeros if it has none. */
    pfc_matcher *matcher;      /* NULL until it is needed. */
} pfc_fit_function;

/* A context, and the number of frames of a call that matched it. */
typedef struct pfc_fit_match {
    uint64_t full_id, depth;
    const pfc_match_context *context;
} pfc_fit_match;

/* Failures go to `err`. Given a sound profile they are about the program, or are PFC_NO_SPACE, or
 * PFC_LIMIT without a section. */
typedef struct pfc_fit {
    const pfc_memprof *profile;
    const pfc_memprof_thresholds *thresholds;
    pfc_symbolizer *symbolizer;
    pfc_new_finder *finder;
    pfc_arena *arena;
    pfc_error *err;
    /* Results. */
    pfc_set places, functions, matches;
    pfc_bytes file_with_only_lines; /* Of some function of the profile, or empty. */
    /* Private. */
    pfc_array call;
} pfc_fit;

/* Call one of these. `loaded` holds the same profile.
 * The first finds the places in the program, each in its own function whatever was inlined, and
 * adds each context once to their tallies. The second fills `matches` as opt would for the
 * program's final IR, where a call's whole inline chain must match. */
PFC_MUST_USE pfc_status pfc_fit_places(pfc_fit *fit, const pfc_memprof_builder *loaded);
PFC_MUST_USE pfc_status pfc_fit_contexts(pfc_fit *fit, const pfc_memprof_builder *loaded);

/* After pfc_fit_places: a function's name, or nothing if the program lacks it. */
pfc_bytes pfc_fit_name(const pfc_fit *fit, uint64_t guid);

void pfc_tally_add(pfc_tally *sum, pfc_tally more);

#endif
