/* Finding calls in machine code, and among them those to `operator new`. They are the only
 * allocations that LLVM hints, and debug info does not say what a call calls. */
#ifndef PFC_BINARY_OPERATOR_NEW_H
#define PFC_BINARY_OPERATOR_NEW_H

#include "base/set.h"
#include "binary/elf.h"
#include "binary/instruction.h"

typedef enum pfc_callee { PFC_CALLS_NOTHING, PFC_CALLS_OTHER, PFC_CALLS_NEW } pfc_callee;

typedef struct pfc_new_finder {
    /* NULL where calls cannot be followed: without code, symbols or a decoder, or through a
     * procedure linkage table other than x86-64's. */
    pfc_decode_fn *decode;
    /* Private. */
    const pfc_elf *elf;
    bool may_have_new;
    pfc_set targets; /* Entry points, and slots of the global offset table. */
    uint64_t code_at;
    pfc_bytes code; /* From the latest address that had to be looked up. */
} pfc_new_finder;

/* Returns false if the arena is full. */
PFC_MUST_USE bool pfc_new_finder_init(pfc_new_finder *finder, const pfc_elf *elf, pfc_arena *arena);

/* What the instructions from `start` to `end` call, or the most that cannot be ruled out. A jump
 * may be a tail call, so it counts. */
pfc_callee pfc_callee_between(pfc_new_finder *finder, uint64_t start, uint64_t end);

#endif
