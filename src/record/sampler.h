/* The sampler's ring. A sample is a count and that many entries: the PC, LR and the callers,
 * innermost first. None wraps: one that starts at or before `last` has room to run on past it, and
 * the next then starts at `first`. */
#ifndef PFC_RECORD_SAMPLER_H
#define PFC_RECORD_SAMPLER_H

#include "format/capture/samples.h"
#include "profcodec/sampler.h"
#include "record/frames.h"

/* The words before a sample's callers. */
enum { PFC_SLOT_COUNT, PFC_SLOT_PC, PFC_SLOT_LR, PFC_SLOT_CALLERS };

/* Where the next sample starts, after one that ends at `end`. */
PFC_ALWAYS_INLINE uint32_t *pfc_sample_after(const pfc_sampler *sampler, uint32_t *end)
{
    return end > sampler->last ? sampler->first : end;
}

/* Keeps the compiler from moving the ring's words across `head` or `tail`. */
PFC_ALWAYS_INLINE void pfc_ring_fence(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#endif
