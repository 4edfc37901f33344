/* What each function amounts to, with its inlinees. */
#ifndef PFC_PROFILE_SAMPLE_WEIGHTS_H
#define PFC_PROFILE_SAMPLE_WEIGHTS_H

#include "format/sample/model.h"

typedef struct pfc_sample_weight {
    uint64_t max;     /* Of the lines' counts. */
    uint64_t entries; /* An estimate of how often the function was entered. */
} pfc_sample_weight;

/* A new array in `scratch`, indexed by a node's `body`, or NULL. */
PFC_MUST_USE pfc_sample_weight *pfc_sample_weigh(pfc_sample_profile *profile, pfc_arena *scratch);

#endif
