/* Turns what the device's sampler saw into a call stack, by reading the program's Thumb code.
 *
 * The frame chain alone skips a caller wherever the running function has no record on it: in a
 * prologue or epilogue, on an early exit, and in code built without frame pointers. There the
 * caller is LR or another guess. Every link is checked against the call that it follows, and a
 * stack ends at the first that fails, so it is more likely to be short than wrong. */
#ifndef PFC_BINARY_REPAIR_H
#define PFC_BINARY_REPAIR_H

#include "base/set.h"
#include "binary/code.h"
#include "format/capture/samples.h"

/* The most jumps between functions that are followed to explain one link. */
enum { PFC_REPAIR_MAX_JUMPS = 4096 };

/* For one thread at a time. It learns about the code as samples need it. */
typedef struct pfc_repairer {
    const pfc_elf *elf;
    pfc_arena *arena;
    pfc_code code;
    pfc_array functions;
    pfc_array jumps; /* For each branch out of a function, the function that it leads to. */
    uint8_t *states; /* By site: whether the running function's record heads the chain. */
    pfc_set reaches;
    pfc_array pending;
    uint32_t search;
    bool is_full;
} pfc_repairer;

typedef struct pfc_repaired_stack {
    /* The PC and then the return addresses, innermost first, without the Thumb bit. They end at
     * `main`, if not before. */
    uint64_t addresses[PFC_MAX_SAMPLED_CALLERS + 1];
    uint32_t count;
    bool has_chain; /* Whether any of its functions keeps a frame record. */
} pfc_repaired_stack;

/* Borrows `elf`, and keeps using `arena`. */
PFC_MUST_USE pfc_status pfc_repairer_open(pfc_repairer *repairer, const pfc_elf *elf,
                                          pfc_arena *arena, pfc_error *err);

/* Repairs the sample last read. Returns false if the arena is full. */
PFC_MUST_USE bool pfc_repair_stack(pfc_repairer *repairer, const pfc_samples *samples,
                                   pfc_repaired_stack *stack);

#endif
