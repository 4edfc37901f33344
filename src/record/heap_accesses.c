/* Counting accesses, which come as addresses anywhere inside a block. */
#include "base/arena.h"
#include "base/arithmetic.h"
#include "record/heap.h"

typedef struct span {
    uintptr_t start;
    const pfc_heap_block *block;
    uint32_t accesses; /* It saturates. */
    pfc_heap_total birth;
} span;

/* The live blocks in order of address. */
typedef struct pfc_heap_spans {
    /* Around every block so far. They only widen, so they can be read without masking. */
    volatile uintptr_t lowest, highest;
    size_t count;
    span items[];
} pfc_heap_spans;

static bool start(pfc_heap_recorder *recorder, pfc_arena *arena)
{
    size_t blocks = recorder->options.blocks;
    recorder->spans = pfc_alloc(arena, 1, sizeof(pfc_heap_spans) + blocks * sizeof(span));
    if (recorder->spans) recorder->spans->lowest = UINTPTR_MAX;
    return recorder->spans;
}

/* How many spans start at or below `address`. */
PFC_ALWAYS_INLINE size_t rank_of(const pfc_heap_spans *spans, uintptr_t address)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

PFC_ALWAYS_INLINE span *holder_of(pfc_heap_spans *spans, uintptr_t address)
{
    size_t rank = rank_of(spans, address);
    if (rank == 0) return NULL;
    span *below = &spans->items[rank - 1];
    return address - below->start < below->block->size ? below : NULL;
}

static span *span_of(pfc_heap_spans *spans, const pfc_heap_block *block)
{
    span *at = &spans->items[rank_of(spans, block->address) - 1];
    while (at->block != block) at--;
    return at;
}

/* A reading of the clock since the last pfc_heap_keep_time, as if it never wrapped. */
PFC_APART static pfc_heap_total unwrap(const pfc_heap_recorder *recorder, uint32_t reading)
{
    pfc_heap_total time = recorder->kept;
    pfc_heap_add(&time, reading - (uint32_t)time.low);
    return time;
}

static void watch(pfc_heap_recorder *recorder, const pfc_heap_block *block)
{
    pfc_heap_spans *spans = recorder->spans;
    const span *outer = holder_of(spans, block->address);
    if (outer) outer->block->context->gaps |= PFC_HEAP_SUBDIVIDED;
    span *at = &spans->items[spans->count++];
    for (; at > spans->items && at[-1].start > block->address; at--) *at = at[-1];
    *at = (span){block->address, block, 0, unwrap(recorder, block->since)};
    if (spans->lowest > block->address) spans->lowest = block->address;
    if (spans->highest < block->address + block->size)
        spans->highest = block->address + block->size;
}

/* LLVM's rule takes the mean of the blocks' densities, which no sums of their terms can give. */
static void add_to_tally(pfc_heap_tally tally, const span *at, pfc_heap_total now)
{
    if (at->accesses == 0) return;
    uint64_t age = pfc_heap_value_of(now) - pfc_heap_value_of(at->birth);
    uint64_t density = pfc_mul_div(at->accesses, UINT64_C(1) << PFC_HEAP_DENSITY_BITS,
                                   pfc_saturating_mul(at->block->size, age ? age : 1));
    density = pfc_saturating_add(density, pfc_heap_value_of(tally[1]));
    pfc_heap_add(&tally[0], at->accesses);
    tally[1] = (pfc_heap_total){(size_t)density, (size_t)(density >> 32)};
}

static void retire(pfc_heap_recorder *recorder, const pfc_heap_block *block)
{
    pfc_heap_spans *spans = recorder->spans;
    span *at = span_of(spans, block);
    add_to_tally(pfc_heap_tally_of(block->context), at,
                 unwrap(recorder, recorder->options.clock()));
    for (const span *last = &spans->items[--spans->count]; at < last; at++) *at = at[1];
}

static void peek(const pfc_heap_recorder *recorder, pfc_heap_context *context, pfc_heap_tally tally)
{
    const pfc_heap_spans *spans = recorder->spans;
    memcpy(tally, pfc_heap_tally_of(context), sizeof(pfc_heap_tally));
    for (const span *at = spans->items; at < spans->items + spans->count; at++)
        if (at->block->context == context)
            add_to_tally(tally, at, unwrap(recorder, at->block->since));
}

const pfc_heap_access_counting pfc_heap_count_accesses = {start, watch, retire, peek};

void pfc_heap_record_access(pfc_heap_recorder *recorder, const void *address, uint32_t count)
{
    pfc_heap_spans *spans = recorder->spans;
    if (!spans || (uintptr_t)address < spans->lowest || (uintptr_t)address >= spans->highest)
        return;
    uint32_t mask = recorder->options.mask_interrupts();
    span *at = holder_of(spans, (uintptr_t)address);
    if (at) {
        if (__builtin_add_overflow(at->accesses, count, &at->accesses)) at->accesses = UINT32_MAX;
        recorder->saw_access = true;
    }
    recorder->options.restore_interrupts(mask);
}
