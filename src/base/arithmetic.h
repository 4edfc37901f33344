/* Arithmetic on counts that neither wraps nor needs a 64-bit divide instruction. */
#ifndef PFC_BASE_ARITHMETIC_H
#define PFC_BASE_ARITHMETIC_H

#include "profcodec/base.h"

inline uint64_t pfc_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

inline uint64_t pfc_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The upper half of the 128-bit product. */
uint64_t pfc_mul_high(uint64_t a, uint64_t b);

inline uint64_t pfc_saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

inline uint64_t pfc_saturating_mul(uint64_t a, uint64_t b)
{
    return (a | b) >> 32 && pfc_mul_high(a, b) ? UINT64_MAX : a * b;
}

/* floor(a * b / divisor) from the exact product, saturating. `divisor` is not 0. It takes 64
 * steps, so keep it out of inner loops. */
uint64_t pfc_mul_div(uint64_t a, uint64_t b, uint64_t divisor);

#endif
