/* Loops over whole sections, shaped so that compilers turn them into vector code at -O2. Words are
 * little-endian u64 at any alignment, and the arrays do not overlap. */
#ifndef PFC_PROFILE_INSTR_FLAT_H
#define PFC_PROFILE_INSTR_FLAT_H

#include "base/bytes.h"

enum { PFC_FLAT_BLOCK = 64 };

/* All the words, ORed: a bound on the largest. */
uint64_t pfc_flat_bound(const uint8_t *words, size_t count);

/* sums += words * weight. The caller has made sure that nothing overflows. */
void pfc_flat_add(uint8_t *restrict sums, const uint8_t *restrict words, size_t count,
                  uint64_t weight);

void pfc_flat_or(uint8_t *restrict sums, const uint8_t *restrict bytes, size_t size);

/* Whether `a` and `b` agree in the bits of `mask`, which repeats. Its size is a multiple of
 * PFC_FLAT_BLOCK. */
bool pfc_flat_equal(const uint8_t *a, const uint8_t *b, size_t size, pfc_bytes mask);

#endif
