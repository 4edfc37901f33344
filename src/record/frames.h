/* A walk up a chain of frame records, each {the caller's frame pointer, the return address}.
 * clang's -fno-omit-frame-pointer keeps such a chain on Arm, AArch64 and x86.
 *
 * Code built otherwise leaves anything in the frame pointer. So a record is read only if it is
 * aligned, inside the stack and above the last one, and every walk ends without a fault. */
#ifndef PFC_RECORD_FRAMES_H
#define PFC_RECORD_FRAMES_H

#include "profcodec/base.h"

/* Recorders count their instructions, so this holds in builds for size too. */
#define PFC_ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct pfc_frame_walk {
    uintptr_t frame; /* The record to read next. */
    uintptr_t top;   /* The highest address that a record may have. */
    uintptr_t room;  /* The next record lies fewer words than this below `top`. */
} pfc_frame_walk;

/* Starts at the frame pointer `frame`. It reads only from `low` up to `end`, which are aligned to a
 * word, and nothing if `low` is the greater. */
PFC_ALWAYS_INLINE pfc_frame_walk pfc_frames_from(uintptr_t frame, uintptr_t low, uintptr_t end)
{
    uintptr_t room = low < end ? (end - low) / sizeof(uintptr_t) - 1 : 0;
    return (pfc_frame_walk){frame, end - 2 * sizeof(uintptr_t), room};
}

/* Yields the next return address, innermost first, or returns false. */
PFC_ALWAYS_INLINE bool pfc_next_frame(pfc_frame_walk *walk, uintptr_t *return_address)
{
    enum { SHIFT = sizeof(uintptr_t) == 8 ? 3 : 2, BITS = 8 * sizeof(uintptr_t) };
    /* One comparison makes all three checks: a distance that is negative or odd rotates to a huge
     * one. */
    uintptr_t distance = walk->top - walk->frame;
    uintptr_t words = distance >> SHIFT | distance << (BITS - SHIFT);
    if (words >= walk->room) return false;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register. */
    const uintptr_t *record = (const uintptr_t *)walk->frame;
    walk->room = words;
    walk->frame = record[0];
    *return_address = record[1];
    return true;
}

#endif
