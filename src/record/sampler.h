/* The sampler's ring. A sample is its size in bytes and then its entries: the PC, LR and the
 * callers, innermost first. None wraps: one that starts at or before `last` has room to run on past
 * it, and the next then starts at `first`. */
#ifndef PFC_RECORD_SAMPLER_H
#define PFC_RECORD_SAMPLER_H

#include "format/capture/samples.h"
#include "profcodec/sampler.h"
#include "record/frames.h"

/* The words before a sample's callers. */
enum { PFC_SLOT_SIZE, PFC_SLOT_PC, PFC_SLOT_LR, PFC_SLOT_CALLERS };

/* Sizes are in bytes, which saves a Cortex-M0 the shifts. This one is huge if `to` is the lower. */
PFC_ALWAYS_INLINE size_t pfc_bytes_between(const uint32_t *from, const uint32_t *to)
{
    return (uintptr_t)to - (uintptr_t)from;
}

PFC_ALWAYS_INLINE uint32_t *pfc_bytes_past(uint32_t *word, size_t size)
{
    return (uint32_t *)((uint8_t *)word + size);
}

/* Keeps the compiler from moving the ring's words across `head` or `tail`. */
PFC_ALWAYS_INLINE void pfc_ring_fence(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#endif
