/* Turns the counts into a profile, one context at a time. A failure sticks in the profile or the
 * program, and what follows it does nothing. */
#ifndef PFC_PROFILE_GEN_BUILD_H
#define PFC_PROFILE_GEN_BUILD_H

#include "format/sample/model.h"
#include "profile/gen/gen.h"

typedef struct gen_builder {
    pfc_gen *gen;
    gen_program *program;
    pfc_sample_profile *profile;
    pfc_arena *scratch;
    gen_groups groups;
    pfc_array names;  /* For each of the program's, the profile's id plus 1. */
    pfc_array trail;  /* The last context's frames, each with its node. */
    pfc_array frames; /* Room for the frames of one context. */
} gen_builder;

static inline bool pfc_build_ok(const gen_builder *builder)
{
    return builder->profile->status == PFC_OK && builder->program->err.status == PFC_OK;
}

/* Fails the profile unless `allocated`, which it returns. */
bool pfc_build_need(gen_builder *builder, bool allocated);

/* The profile's id for a name of the program's. */
uint32_t pfc_build_name(gen_builder *builder, uint32_t name);

static inline pfc_sample_site site_of_frame(gen_frame frame)
{
    return (pfc_sample_site){frame.line, frame.discriminator};
}

/* The node of the function `leaf` under these callers. It gets a body. */
uint32_t pfc_build_context(gen_builder *builder, const uint32_t *callers, size_t count,
                           uint32_t leaf, bool was_inlined);

/* Adds to the total of a node, and of all that it is inlined into. */
void pfc_build_add_total(gen_builder *builder, uint32_t node, uint64_t count);

/* Adds the name of the function that holds `site`, if any does, to a set of uint32_t. */
void pfc_build_note_function(gen_builder *builder, pfc_set *names, pfc_site site);

/* Instructions from `first` up to `end` that ran `count` times. */
typedef struct gen_span {
    pfc_site first, end;
    uint64_t count;
} gen_span;

/* Replaces `spans` with the ranges of a context. Without contexts it adds, with a count of zero,
 * all of each function that ran, since compilers take a missing count as unknown. */
void pfc_build_spans(gen_builder *builder, uint32_t context, pfc_array *spans);

/* Raises each line of a top-level function to the sum of its calls. */
void pfc_build_cover_calls(gen_builder *builder);

void pfc_build_by_line(gen_builder *builder);
void pfc_build_by_probe(gen_builder *builder);

#endif
