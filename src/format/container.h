/* The layout of the indexed container, for its reader and for the writers of its sections. */
#ifndef PFC_FORMAT_CONTAINER_H
#define PFC_FORMAT_CONTAINER_H

#include "profcodec/indexed.h"

/* The first version that has each part. */
enum { PFC_SUMMARY_SINCE = 4 };
extern const uint8_t pfc_section_since[PFC_SECTION_COUNT];

/* For an error whose numbers are the version found and the newest. */
extern const char pfc_unknown_version[];

/* A summary is its two sizes, its fields, and three numbers for each cutoff. */
enum { PFC_SUMMARY_FIELDS = 6, PFC_SUMMARY_CUTOFFS = 16 };

/* The shares of all counts, in millionths, that LLVM's summaries describe. */
extern const uint32_t pfc_summary_cutoffs[PFC_SUMMARY_CUTOFFS];

#endif
