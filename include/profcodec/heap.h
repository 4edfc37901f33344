/* The heap recorder: which call paths allocate, how much, and for how long. `profcodec merge` turns
 * its captures into MemProf profiles. docs/device-heap.md tells how to build with it.
 *
 * Once a recorder has started, any thread or interrupt may record, also while a capture is being
 * written. A recorder that is still all zeros records nothing. */
#ifndef PROFCODEC_HEAP_H
#define PROFCODEC_HEAP_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pfc_heap_recorder pfc_heap_recorder;

/* The recorder that the hooks in port/heap use. The program starts it. */
extern pfc_heap_recorder pfc_program_heap;

/* ---- Starting ---- */

typedef struct pfc_heap_access_counting pfc_heap_access_counting;
extern const pfc_heap_access_counting pfc_heap_count_accesses;

#define PFC_HEAP_DEPTH_STEP 4 /* A depth is a multiple of this. */
#define PFC_HEAP_MAX_DEPTH 252
#define PFC_HEAP_MAX_CAPACITY 0x100000 /* Of contexts, and of blocks. */

typedef struct pfc_heap_options {
    /* Both required: pfc_port_mask_interrupts and its partner, or a lock that may nest. */
    uint32_t (*mask_interrupts)(void);
    void (*restore_interrupts)(uint32_t mask);

    /* Required, and called with interrupts masked. It counts up, and wraps at 2^32. For a clock
     * much faster than milliseconds, see pfc_heap_keep_time. */
    uint32_t (*clock)(void);
    uint32_t ticks_per_second;

    /* A context is a call stack, cut to its innermost `depth` frames. At least `contexts` fit. Each
     * one after that is folded into its call site alone, for which an eighth as many entries are
     * kept, or else into one entry with no stack. Totals of blocks and bytes stay exact. */
    uint32_t contexts, depth;

    /* How many live blocks can be followed to their free. Any more are still counted, but have no
     * lifetime and no accesses. */
    uint32_t blocks;

    /* The end of the highest stack. All memory from any stack up to here must be readable. With
     * NULL, the frame chain is not followed, and a context is a call site. */
    const void *stack_end;

    /* &pfc_heap_count_accesses, or NULL. Without counted accesses no context comes out cold. */
    const pfc_heap_access_counting *accesses;
} pfc_heap_options;

/* Enough for these options, at any alignment. For 32 contexts of depth 8 and 64 blocks on a 32-bit
 * target, this and the recorder come to less than 4 KiB. */
#define PFC_HEAP_ARENA_SIZE(contexts, depth, blocks) \
    (PFC_HEAP_POOL_SIZE_(contexts, depth, 0) + PFC_HEAP_TABLES_SIZE_(contexts, depth, blocks) + 12)

/* What counting accesses adds to that. */
#define PFC_HEAP_ACCESS_ARENA_SIZE(contexts, blocks)                  \
    (((size_t)(contexts) + (contexts) / 8 + 1) * 4 * sizeof(void *) + \
     ((size_t)(blocks) + 1) * 5 * sizeof(void *) + 8)

/* Starts recording, or starts anew, with empty tables that stay in `arena`. Nothing may record
 * meanwhile. After a failure the recorder records nothing.
 * PFC_NO_SPACE  The arena is too small.
 * PFC_INVALID   Something required is missing, or a number is 0, too large or out of step. */
PFC_MUST_USE pfc_status pfc_heap_start(pfc_heap_recorder *recorder, const pfc_heap_options *options,
                                       pfc_arena *arena);

/* ---- Hooks for an allocator ----
 * Each ignores a NULL block. A reallocation is a free and then an allocation. */

/* Say this after allocating, in a function that is not inlined: the context starts at its caller.
 * With clang on Arm, AArch64 or x86 it goes on through the callers that were built with
 * -fno-omit-frame-pointer. Otherwise it is the call site alone. */
#define PFC_HEAP_RECORD_ALLOCATION(recorder, block, size)                          \
    do {                                                                           \
        const pfc_heap_call pfc_call_ = {(block), (size), PFC_HEAP_CALLERS_FRAME_, \
                                         (uintptr_t)__builtin_return_address(0)};  \
        if (pfc_call_.address) pfc_heap_record_call(recorder, &pfc_call_);         \
    } while (0)

/* The same with a stack from elsewhere: `depth` return addresses, innermost first. */
void pfc_heap_record_allocation(pfc_heap_recorder *recorder, const void *block, size_t size,
                                const uintptr_t *stack, size_t depth);

/* Call it before the block can be handed out again. It ignores a block that it does not know. */
void pfc_heap_record_free(pfc_heap_recorder *recorder, const void *block);

/* Counts `count` accesses to the live block that holds `address`, if there is one. */
void pfc_heap_record_access(pfc_heap_recorder *recorder, const void *address, uint32_t count);

/* Lifetimes may span any number of the clock's wraps, if the recorder looks at it once in every
 * 2^31 ticks: 24 days in milliseconds, 35 minutes in microseconds. Frees and captures do. If the
 * program may go longer without either, call this from a timer. It masks interrupts for one pass
 * over the live blocks. */
void pfc_heap_keep_time(pfc_heap_recorder *recorder);

/* ---- Output ---- */

/* Writes all that was recorded since the start, live blocks included with their age so far, and
 * flushes the sink. Of several captures since one start, `profcodec merge` counts only the last.
 * `build_id` is usually &pfc_port_build_id. Only one call may be under way.
 *
 * Interrupts are masked for one pass over the live blocks for each context, never while writing.
 * PFC_INVALID  The recorder has not started. Nothing was written. */
pfc_status pfc_heap_write_capture(pfc_heap_recorder *recorder, const pfc_bytes *build_id,
                                  pfc_sink *out);

/* ---- Private ---- */

#define PFC_HEAP_CONTEXT_SIZE_ (8 + 7 * sizeof(void *))
#define PFC_HEAP_POOL_SIZE_(contexts, depth, extra)                                   \
    (((size_t)(contexts) + (contexts) / 8 + 1) * (PFC_HEAP_CONTEXT_SIZE_ + (extra)) + \
     ((size_t)(contexts) * (depth) + (contexts) / 8) * sizeof(void *))

#define PFC_HEAP_TABLES_SIZE_(contexts, depth, blocks) \
    (((size_t)(contexts) + (depth) + 5 * (size_t)(blocks) + (blocks) / 2 + 3) * sizeof(void *))

/* The allocator itself may be built with any flags. Its frame then still starts with its caller's
 * frame pointer, but the return address need not come next. */
#if defined __clang__ && \
    (defined __arm__ || defined __aarch64__ || defined __x86_64__ || defined __i386__)
#define PFC_HEAP_CALLERS_FRAME_ (*(const uintptr_t *)__builtin_frame_address(0))
#else
#define PFC_HEAP_CALLERS_FRAME_ 0
#endif

/* It lies on the stack, below every caller's frame. */
typedef struct pfc_heap_call {
    const void *address;
    size_t size;
    uintptr_t callers_frame, return_address;
} pfc_heap_call;

void pfc_heap_record_call(pfc_heap_recorder *recorder, const pfc_heap_call *call);

typedef struct pfc_heap_total {
    size_t low, high;
} pfc_heap_total;

typedef struct pfc_heap_amount {
    pfc_heap_total blocks, bytes;
} pfc_heap_amount;

struct pfc_heap_recorder {
    pfc_heap_options options;
    uintptr_t *stack; /* Room for one. */
    struct pfc_heap_context **context_buckets;
    struct pfc_heap_block **block_buckets, *spare_blocks;
    uint32_t context_shift, block_shift;
    size_t tally_size; /* Of the access counts before each context. */
    size_t saw_access; /* A word is the cheapest to reach on a Cortex-M0. */
    uint8_t *pool, *pool_next, *pool_end;
    struct pfc_heap_spans *spans;
    uint32_t serial;
    pfc_heap_total kept; /* The clock at the last pfc_heap_keep_time, as if it never wrapped. */
    pfc_heap_amount folded[2];
};

#ifdef __cplusplus
}
#endif
#endif
