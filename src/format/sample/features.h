/* What each format can hold, and since which release of LLVM. */
#ifndef PFC_FORMAT_SAMPLE_FEATURES_H
#define PFC_FORMAT_SAMPLE_FEATURES_H

#include "profcodec/sample.h"

/* A set of these is a word with one bit for each. */
typedef enum pfc_sample_feature {
    PFC_USES_FORMAT,        /* Always set. */
    PFC_USES_CONTEXT_TABLE, /* Even one with no entries. */
    PFC_USES_CONTEXTS,
    PFC_USES_PROBES,
    PFC_USES_ATTRIBUTES,
    PFC_USES_INLINEE_METADATA,
    PFC_USES_VTABLES,
    PFC_USES_SPLIT,
    PFC_USES_MD5,
    PFC_USES_COMPRESSION,
    PFC_USES_PARTIAL,
    PFC_USES_FLOW,
    PFC_SAMPLE_FEATURES
} pfc_sample_feature;

static inline uint32_t feature_if(bool condition, pfc_sample_feature feature)
{
    return (uint32_t)condition << feature;
}

static inline bool has_feature(uint32_t features, pfc_sample_feature feature)
{
    return features >> feature & 1;
}

/* Those that the profile's flags imply. */
uint32_t pfc_sample_features_of(const pfc_sample_profile *profile);

/* Whether release `llvm` reads the feature in this format. 0 stands for the newest. */
bool pfc_sample_llvm_reads(unsigned llvm, pfc_format format, pfc_sample_feature feature);

unsigned pfc_sample_oldest_llvm(pfc_format format, uint32_t features);

/* Fails if the format cannot hold a feature, or release `llvm`, unless it is 0, cannot read it. */
pfc_status pfc_sample_check_features(pfc_format format, uint32_t features, unsigned llvm,
                                     pfc_error *err);

#endif
