/* Shortens a calling context before it is stored, as llvm-profgen does. A frame is any 32-bit
 * label, such as a return address. Small enough for an interrupt handler, and needs no memory. */
#ifndef PFC_BASE_CONTEXT_H
#define PFC_BASE_CONTEXT_H

#include "profcodec/base.h"

/* Removes each run of frames that repeats the run before it: first runs of 1, then of 2, and so on
 * up to `longest`, which may be 0 or SIZE_MAX. Returns the new count. LLVM's frames go from the
 * outermost caller inwards, and leave out the leaf. The other order can give a different result,
 * but only where repeats overlap. */
size_t pfc_compress_recursion(uint32_t *frames, size_t count, size_t longest);

/* Compresses callers that are outermost first, then keeps the last `max_callers`. Returns the first
 * of those, and updates `*count`. */
static inline uint32_t *pfc_shorten_context(uint32_t *callers, size_t *count, size_t longest,
                                            size_t max_callers)
{
    size_t left = pfc_compress_recursion(callers, *count, longest);
    *count = left < max_callers ? left : max_callers;
    return callers + (left - *count);
}

#endif
