/* LLVM classifies in 32-bit floats, and exact arithmetic disagrees with it at the edges. This is as
 * much of IEEE 754 as that takes: numbers that are not negative, nor near the ends of the range. */
#include "format/memprof/classes.h"

#include "base/bytes.h"

/* A float's bits, which order as the numbers do. */
typedef uint32_t real;

enum { FRACTION_BITS = 23, BIAS = 127, ONE = 1 << FRACTION_BITS };
enum { HUNDRED = 0x42c80000, MILLION = 0x49742400, INFINITE = 0x7f800000 };

const pfc_memprof_thresholds pfc_memprof_default_thresholds = {50000, 200, 1000, false};

/* The float nearest to `value` * 2^`exponent`, ties to even. */
PFC_APART static real nearest(uint64_t value, int32_t exponent)
{
    if (value == 0) return 0;
    /* Down to 24 bits and two more, the last of which remembers all that was shifted out. */
    for (; value >> (FRACTION_BITS + 3); exponent++) value = value >> 1 | (value & 1);
    uint32_t bits = (uint32_t)value;
    for (; bits < 4 * ONE; exponent--) bits <<= 1;
    bits = (bits + 1 + (bits >> 2 & 1)) >> 2;
    return (uint32_t)(exponent + BIAS + FRACTION_BITS + 1) * ONE + bits;
}

PFC_APART static real real_of(uint64_t value)
{
    return nearest(value, 0);
}

/* 0 / 0 is 0: like LLVM's NaN it is neither long-lived nor hot. */
static real divide(real dividend, real divisor)
{
    enum { QUOTIENT_BITS = 28 };
    if (dividend == 0) return 0;
    if (divisor == 0 || dividend == INFINITE) return INFINITE;
    uint32_t rest = dividend % ONE + ONE, step = divisor % ONE + ONE, quotient = 0;
    for (int i = 0; i < QUOTIENT_BITS; i++, rest <<= 1) {
        quotient <<= 1;
        if (rest < step) continue;
        rest -= step;
        quotient |= 1;
    }
    return nearest(quotient | (rest != 0),
                   (int32_t)(dividend / ONE) - (int32_t)(divisor / ONE) - (QUOTIENT_BITS - 1));
}

pfc_memprof_class pfc_memprof_class_of(const pfc_memprof_totals *totals,
                                       const pfc_memprof_thresholds *thresholds)
{
    real count = real_of(*totals->count);
    real density = divide(divide(real_of(*totals->density), count), HUNDRED);
    if (count && density < divide(real_of(thresholds->cold_density_millionths), MILLION) &&
        divide(real_of(*totals->lifetime), count) >=
            real_of((uint32_t)(thresholds->cold_lifetime_seconds * 1000)))
        return PFC_MEMPROF_COLD;
    if (thresholds->use_hot && density > real_of(thresholds->hot_density)) return PFC_MEMPROF_HOT;
    return PFC_MEMPROF_NOT_COLD;
}

pfc_memprof_class pfc_memprof_classify(const pfc_memprof_info *info,
                                       const pfc_memprof_thresholds *thresholds)
{
    pfc_memprof_totals totals = {&info->values[PFC_MEMPROF_ALLOC_COUNT],
                                 &info->values[PFC_MEMPROF_TOTAL_LIFETIME],
                                 &info->values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY]};
    return pfc_memprof_class_of(&totals, thresholds);
}
