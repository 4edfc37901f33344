/* Adding functions of one tree to another: the step that merging and all reshaping are made of. */
#ifndef PFC_PROFILE_SAMPLE_COPY_H
#define PFC_PROFILE_SAMPLE_COPY_H

#include "format/sample/links.h"

typedef struct pfc_sample_copier {
    pfc_sample_profile *to;
    const pfc_sample_profile *from;
    pfc_sample_links links; /* Of `from`. */
    const uint32_t *names;  /* The id in `to` of each name, or NULL if the ids are shared. */
    uint64_t weight;
    uint32_t mask; /* Of discriminators. */
    bool only_lines;
} pfc_sample_copier;

/* Sets up a plain copy. Returns false, with `to` failed, if it had failed or `scratch` is full. */
PFC_MUST_USE bool pfc_sample_start_copy(pfc_sample_copier *copier, pfc_sample_profile *to,
                                        pfc_sample_profile *from, pfc_arena *scratch);

/* Puts the records in order, rewinds `scratch` and returns the profile's status. */
pfc_status pfc_sample_finish(pfc_sample_profile *profile, pfc_arena *scratch, pfc_mark mark);

/* An empty tree in `scratch` that shares the ids of the profile's names, and may add none. */
pfc_sample_profile pfc_sample_draft(const pfc_sample_profile *profile, pfc_arena *scratch);

void pfc_sample_copy_records(const pfc_sample_copier *copier, const pfc_sample_body *from,
                             pfc_sample_body *to);

/* Adds `source` and its inlinees to the top-level function `target`. What is new takes over its
 * source's attributes. */
void pfc_sample_graft(const pfc_sample_copier *copier, uint32_t source, uint32_t target);

/* The node in `to` for the last `depth` frames of the context `source`. */
uint32_t pfc_sample_tail_of(const pfc_sample_copier *copier, uint32_t source, uint32_t depth);

/* Whether both have functions, and of different kinds. */
bool pfc_sample_kinds_differ(const pfc_sample_profile *a, const pfc_sample_profile *b);

#endif
