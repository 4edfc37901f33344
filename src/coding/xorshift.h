/* Marsaglia's xorshift generators: the same sequence on every target. A state must not be 0. */
#ifndef PFC_CODING_XORSHIFT_H
#define PFC_CODING_XORSHIFT_H

#include <stdint.h>

/* Each returns the state after `state`. */
static inline uint32_t pfc_xorshift32(uint32_t state)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ state << 5;
}

static inline uint64_t pfc_xorshift64(uint64_t state)
{
    state ^= state << 13;
    state ^= state >> 7;
    return state ^ state << 17;
}

#endif
