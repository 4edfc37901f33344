#include "record/heap.h"

#include "base/arena.h"
#include "record/frames.h"

_Static_assert(sizeof(pfc_heap_context) <= PFC_HEAP_CONTEXT_SIZE_ &&
                   sizeof(pfc_heap_block) <= 5 * sizeof(void *),
               "PFC_HEAP_ARENA_SIZE relies on these");

/* ---- Contexts ---- */

/* Not 0, which a stack of zeros would keep at any depth. */
enum { EMPTY_HASH = 1 };

/* 2^32 over the golden ratio: the top bits of a product spread evenly over the buckets. */
PFC_ALWAYS_INLINE uint32_t mix(uint32_t hash, uintptr_t address)
{
    return (hash + (uint32_t)address) * UINT32_C(0x9e3779b1);
}

/* A context is known by its call site and the hash of its whole stack. Comparing each frame as well
 * would cost a quarter more, to tell apart one pair in 2^31 of those that share a call site. */
PFC_ALWAYS_INLINE pfc_heap_context *find_context(const pfc_heap_recorder *self, uint32_t hash,
                                                 uintptr_t site)
{
    pfc_heap_context *context = self->context_buckets[hash >> self->context_shift];
    while (context && (context->hash != hash || context->stack[0] != site)) context = context->next;
    return context;
}

/* Finds a stack's context, or adds it if that leaves `reserve` bytes of the pool. */
static pfc_heap_context *intern(pfc_heap_recorder *self, const uintptr_t *stack, size_t depth,
                                size_t reserve)
{
    uint32_t hash = EMPTY_HASH;
    for (size_t i = 0; i < depth; i++) hash = mix(hash, stack[i]);
    pfc_heap_context *context = find_context(self, hash, stack[0]);
    size_t size = pfc_heap_context_size(self, depth);
    if (context || size + reserve > (size_t)(self->pool_end - self->pool_next)) return context;
    pfc_heap_context **bucket = &self->context_buckets[hash >> self->context_shift];
    context = pfc_heap_context_at(self, self->pool_next);
    context->next = *bucket;
    context->hash = hash;
    context->depth = (uint8_t)depth;
    memcpy(context->stack, stack, depth * sizeof *stack);
    *bucket = context;
    self->pool_next += size;
    return context;
}

PFC_APART static void count_folded(pfc_heap_recorder *self, size_t how, size_t size)
{
    pfc_heap_count(&self->folded[how], size);
}

/* Room only shrinks, so a stack that is folded once is folded always, and any other is exact. */
static pfc_heap_context *context_of(pfc_heap_recorder *self, const uintptr_t *stack, size_t depth,
                                    size_t size)
{
    pfc_heap_context *context = NULL;
    if (depth > 1)
        context =
            intern(self, stack, depth, self->options.contexts / 8 * pfc_heap_context_size(self, 1));
    if (depth > 0 && !context) {
        context = intern(self, stack, 1, 0);
        if (context && depth > 1) count_folded(self, PFC_FOLD_SHORTENED, size);
    }
    return context ? context : pfc_heap_context_at(self, self->pool);
}

PFC_ALWAYS_INLINE pfc_frame_walk callers_of(const pfc_heap_recorder *self,
                                            const pfc_heap_call *call)
{
    return pfc_frames_from(call->callers_frame, (uintptr_t)call,
                           (uintptr_t)self->options.stack_end);
}

__attribute__((noinline)) static pfc_heap_context *context_of_chain(pfc_heap_recorder *self,
                                                                    const pfc_heap_call *call)
{
    pfc_frame_walk walk = callers_of(self, call);
    size_t depth = 1;
    self->stack[0] = call->return_address;
    while (depth < self->options.depth && pfc_next_frame(&walk, &self->stack[depth])) depth++;
    return context_of(self, self->stack, depth, call->size);
}

/* All that a known context needs, so it copies no stack. Minding the depth at every step would add
 * half to the cost on a Cortex-M0. */
PFC_ALWAYS_INLINE uint32_t hash_chain(const pfc_heap_recorder *self, const pfc_heap_call *call)
{
    pfc_frame_walk walk = callers_of(self, call);
    uintptr_t address = call->return_address;
    uint32_t hash = EMPTY_HASH, left = self->options.depth;
    do {
#pragma GCC unroll 4
        for (int i = 1; i < PFC_HEAP_DEPTH_STEP; i++) {
            hash = mix(hash, address);
            if (!pfc_next_frame(&walk, &address)) return hash;
        }
        hash = mix(hash, address);
        left -= PFC_HEAP_DEPTH_STEP;
    } while (left && pfc_next_frame(&walk, &address));
    return hash;
}

/* ---- Hooks ---- */

/* Blocks tend to lie at equal steps, some of which the golden ratio puts in a few buckets. This
 * factor was found by search, to spread every multiple of 8 up to 264 well. */
PFC_ALWAYS_INLINE pfc_heap_block **bucket_of(const pfc_heap_recorder *self, uintptr_t address)
{
    return &self->block_buckets[(uint32_t)address * UINT32_C(0x898d43dd) >> self->block_shift];
}

PFC_ALWAYS_INLINE void add_block(pfc_heap_recorder *self, pfc_heap_context *context,
                                 const void *block, size_t size)
{
    pfc_heap_count(&context->total, size);
    pfc_heap_block *entry = self->spare_blocks;
    if (PFC_RARELY(!entry)) {
        context->gaps |= PFC_HEAP_UNTRACKED;
        count_folded(self, PFC_FOLD_UNTRACKED, size);
        return;
    }
    entry->address = (uintptr_t)block;
    entry->size = size;
    entry->context = context;
    self->spare_blocks = entry->next;
    entry->since = self->options.clock();
    pfc_heap_block **bucket = bucket_of(self, entry->address);
    entry->next = *bucket;
    *bucket = entry;
    if (PFC_RARELY(self->options.accesses)) self->options.accesses->watch(self, entry);
}

void pfc_heap_record_call(pfc_heap_recorder *recorder, const pfc_heap_call *call)
{
    if (!recorder->options.mask_interrupts) return;
    uint32_t hash = hash_chain(recorder, call), mask = recorder->options.mask_interrupts();
    pfc_heap_context *context = find_context(recorder, hash, call->return_address);
    if (PFC_RARELY(!context)) context = context_of_chain(recorder, call);
    add_block(recorder, context, call->address, call->size);
    recorder->options.restore_interrupts(mask);
}

void pfc_heap_record_allocation(pfc_heap_recorder *recorder, const void *block, size_t size,
                                const uintptr_t *stack, size_t depth)
{
    if (!block || !recorder->options.mask_interrupts) return;
    uint32_t mask = recorder->options.mask_interrupts();
    if (depth > recorder->options.depth) depth = recorder->options.depth;
    add_block(recorder, context_of(recorder, stack, depth, size), block, size);
    recorder->options.restore_interrupts(mask);
}

void pfc_heap_record_free(pfc_heap_recorder *recorder, const void *block)
{
    if (!recorder->options.mask_interrupts) return;
    uint32_t mask = recorder->options.mask_interrupts();
    pfc_heap_block **link = bucket_of(recorder, (uintptr_t)block), *entry;
    while ((entry = *link) && entry->address != (uintptr_t)block) link = &entry->next;
    if (entry) {
        *link = entry->next;
        entry->next = recorder->spare_blocks;
        recorder->spare_blocks = entry;
        uint32_t now = recorder->options.clock();
        pfc_heap_add(&entry->context->lifetime, now - entry->since);
        if (PFC_RARELY((now - (uint32_t)recorder->kept.low) >> 31)) pfc_heap_keep_time(recorder);
        if (recorder->options.accesses) recorder->options.accesses->retire(recorder, entry);
    }
    recorder->options.restore_interrupts(mask);
}

void pfc_heap_keep_time(pfc_heap_recorder *recorder)
{
    if (!recorder->options.mask_interrupts) return;
    uint32_t mask = recorder->options.mask_interrupts(), now = recorder->options.clock();
    pfc_heap_add(&recorder->kept, now - (uint32_t)recorder->kept.low);
    for (uint32_t bucket = pfc_heap_bucket_count(recorder); bucket-- > 0;) {
        for (pfc_heap_block *block = recorder->block_buckets[bucket]; block; block = block->next) {
            pfc_heap_add(&block->context->lifetime, now - block->since);
            block->since = now;
        }
    }
    recorder->options.restore_interrupts(mask);
}

/* ---- Starting ---- */

static bool is_within(uint32_t value, uint32_t most)
{
    return value - 1 < most;
}

/* For the top bits of a hash to pick one of at most `most` buckets, but of at least 2. */
PFC_APART static uint32_t shift_for(uint32_t most)
{
    uint32_t shift = 31;
    for (; most >= 4; most /= 2) shift--;
    return shift;
}

static pfc_status start(pfc_heap_recorder *self, pfc_arena *arena)
{
    const pfc_heap_options *options = &self->options;
    uint32_t contexts = options->contexts, depth = options->depth, blocks = options->blocks;
    if (!options->mask_interrupts || !options->restore_interrupts || !options->clock ||
        !options->ticks_per_second || !is_within(depth, PFC_HEAP_MAX_DEPTH) ||
        depth % PFC_HEAP_DEPTH_STEP || !is_within(contexts, PFC_HEAP_MAX_CAPACITY) ||
        !is_within(blocks, PFC_HEAP_MAX_CAPACITY))
        return PFC_INVALID;
    if (options->accesses) {
        self->tally_size = sizeof(pfc_heap_tally);
        if (!options->accesses->start(self, arena)) return PFC_NO_SPACE;
    }
    size_t pool_size = PFC_HEAP_POOL_SIZE_(contexts, depth, self->tally_size);
    self->pool = pfc_alloc(arena, pool_size + PFC_HEAP_TABLES_SIZE_(contexts, depth, blocks), 1);
    if (!self->pool) return PFC_NO_SPACE;
    self->pool_next = self->pool + pfc_heap_context_size(self, 0);
    self->pool_end = self->pool + pool_size;
    self->stack = (void *)self->pool_end;
    self->context_buckets = (void *)(self->stack + depth);
    self->context_shift = shift_for(contexts);
    self->block_buckets = (void *)(self->context_buckets + contexts + 1);
    self->block_shift = shift_for(blocks / 2);
    pfc_heap_block *entry = (void *)(self->block_buckets + blocks / 2 + 2);
    for (; blocks > 0; blocks--) {
        entry->next = self->spare_blocks;
        self->spare_blocks = entry++;
    }
    pfc_heap_keep_time(self);
    return PFC_OK;
}

pfc_status pfc_heap_start(pfc_heap_recorder *recorder, const pfc_heap_options *options,
                          pfc_arena *arena)
{
    *recorder = (pfc_heap_recorder){0};
    recorder->options = *options;
    pfc_status status = start(recorder, arena);
    if (status != PFC_OK) recorder->options.mask_interrupts = NULL;
    return status;
}
