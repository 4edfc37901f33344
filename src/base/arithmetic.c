#include "base/arithmetic.h"

extern inline uint64_t pfc_min(uint64_t a, uint64_t b);
extern inline uint64_t pfc_max(uint64_t a, uint64_t b);
extern inline uint64_t pfc_saturating_add(uint64_t a, uint64_t b);
extern inline uint64_t pfc_saturating_mul(uint64_t a, uint64_t b);

uint64_t pfc_mul_high(uint64_t a, uint64_t b)
{
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

uint64_t pfc_mul_div(uint64_t a, uint64_t b, uint64_t divisor)
{
    uint64_t remainder = pfc_mul_high(a, b), bits = a * b;
    if (remainder >= divisor) return UINT64_MAX;
    /* The product's bits leave `bits` at the top as the quotient's enter at the bottom. */
    for (int step = 0; step < 64; step++) {
        bool carry = remainder >> 63;
        remainder = remainder << 1 | bits >> 63;
        bits <<= 1;
        if (carry || remainder >= divisor) {
            remainder -= divisor;
            bits |= 1;
        }
    }
    return bits;
}
