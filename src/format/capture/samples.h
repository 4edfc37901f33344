/* The numbers in a capture of samples. */
#ifndef PFC_FORMAT_CAPTURE_SAMPLES_H
#define PFC_FORMAT_CAPTURE_SAMPLES_H

#include "base/cursor.h"

/* The numbers before the samples. The first two count from the sampler's start, modulo 2^32. */
enum {
    PFC_SAMPLES_SEQUENCE,
    PFC_SAMPLES_DROPPED,
    PFC_SAMPLES_PERIOD,
    PFC_SAMPLES_MAX_CALLERS,
    PFC_SAMPLES_RECURSION,
    PFC_SAMPLES_HEADER
};

enum { PFC_MAX_SAMPLED_CALLERS = 255 };

/* Set in a caller that a frame record held, and clear in one that is a guess. */
enum { PFC_FROM_FRAME = 1 };

typedef struct pfc_samples {
    uint32_t header[PFC_SAMPLES_HEADER];
    /* The sample last read: its callers, outermost first; then LR; then the PC. */
    uint32_t entries[PFC_MAX_SAMPLED_CALLERS + 2];
    uint32_t count;
} pfc_samples;

/* `in` is over the capture's numbers. */
void pfc_samples_begin(pfc_samples *samples, pfc_cursor *in);

/* Returns false at the end, or after a failure. */
bool pfc_samples_next(pfc_samples *samples, pfc_cursor *in);

#endif
