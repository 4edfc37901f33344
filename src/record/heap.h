/* The heap recorder's tables.
 *
 * Contexts lie end to end in a pool, each as long as its stack, and never move. The first has no
 * stack and takes what fits nowhere else. Contexts and live blocks both hang from buckets. */
#ifndef PFC_RECORD_HEAP_H
#define PFC_RECORD_HEAP_H

#include "format/capture/heap.h"
#include "profcodec/heap.h"
#include "record/frames.h"

#define PFC_RARELY(condition) __builtin_expect(!!(condition), 0)

/* On a Cortex-M0 this takes four instructions, where a 64-bit addition takes seven. */
PFC_ALWAYS_INLINE void pfc_heap_add(pfc_heap_total *total, size_t amount)
{
    if (PFC_RARELY(__builtin_add_overflow(total->low, amount, &total->low))) total->high++;
}

PFC_ALWAYS_INLINE void pfc_heap_count(pfc_heap_amount *amount, size_t size)
{
    pfc_heap_add(&amount->blocks, 1);
    pfc_heap_add(&amount->bytes, size);
}

/* With words of 64 bits, nothing gets as far as `high`. */
static inline uint64_t pfc_heap_value_of(pfc_heap_total total)
{
    return (uint64_t)total.high << 32 | total.low;
}

/* The order of `folded` in a recorder. */
enum { PFC_FOLD_SHORTENED, PFC_FOLD_UNTRACKED };

typedef struct pfc_heap_context {
    struct pfc_heap_context *next;
    uint32_t hash;
    uint8_t depth;
    uint8_t gaps; /* Of pfc_heap_gap. */
    pfc_heap_amount total;
    pfc_heap_total lifetime; /* In ticks, less what each live block has aged `since`. */
    uintptr_t stack[];
} pfc_heap_context;

typedef struct pfc_heap_block {
    struct pfc_heap_block *next;
    uintptr_t address;
    size_t size;
    pfc_heap_context *context;
    uint32_t since; /* Its birth, or the last pfc_heap_keep_time if that is later. */
} pfc_heap_block;

/* If accesses are counted, one of these comes just before each context: accesses, then density. */
typedef pfc_heap_total pfc_heap_tally[2];

static inline pfc_heap_total *pfc_heap_tally_of(pfc_heap_context *context)
{
    return (pfc_heap_total *)context - 2;
}

/* What a context takes of the pool, and the context that starts there, tally included. */
static inline size_t pfc_heap_context_size(const pfc_heap_recorder *recorder, size_t depth)
{
    return recorder->tally_size + sizeof(pfc_heap_context) + depth * sizeof(uintptr_t);
}

static inline pfc_heap_context *pfc_heap_context_at(const pfc_heap_recorder *recorder, uint8_t *at)
{
    return (void *)(at + recorder->tally_size);
}

/* Of the live blocks. */
static inline uint32_t pfc_heap_bucket_count(const pfc_heap_recorder *recorder)
{
    return (UINT32_MAX >> recorder->block_shift) + 1;
}

/* All but `start` are called with interrupts masked. */
struct pfc_heap_access_counting {
    bool (*start)(pfc_heap_recorder *recorder, pfc_arena *arena);
    void (*watch)(pfc_heap_recorder *recorder, const pfc_heap_block *block);
    /* Adds the block to its context's tally, and forgets it. */
    void (*retire)(pfc_heap_recorder *recorder, const pfc_heap_block *block);
    /* Sets `tally` to the context's, plus its live blocks with their ages up to `since`. */
    void (*peek)(const pfc_heap_recorder *recorder, pfc_heap_context *context,
                 pfc_heap_tally tally);
};

#endif
