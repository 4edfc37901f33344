#include "base/arena.h"

/* AddressSanitizer sees an arena as one object. Poisoning shows it the allocations inside: the
 * padding after each, and all that is rewound or discarded. MemorySanitizer learns instead that
 * memory which is handed out again holds nothing yet. */
#ifndef PFC_POISON_ARENAS
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) ((void)0)
#elif __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) __msan_allocated_memory(memory, size)
#else
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) __asan_poison_memory_region(memory, size)
#define UNPOISON(memory, size) __asan_unpoison_memory_region(memory, size)
#endif

extern inline pfc_mark pfc_arena_mark(const pfc_arena *arena);

void pfc_arena_init(pfc_arena *arena, void *memory, size_t size)
{
    size_t skip = pfc_padding((uintptr_t)memory);
    *arena = (pfc_arena){0};
    if (!memory || size < skip) return;
    arena->block = (uint8_t *)memory + skip;
    arena->capacity = (size - skip) & ~(size_t)7;
    POISON(arena->block, arena->capacity);
}

static bool refill(pfc_arena *arena, size_t size)
{
    uint8_t *block = arena->source ? arena->source->refill(arena->source, &size) : NULL;
    if (!block) return false;
    arena->block = block;
    arena->capacity = size & ~(size_t)7;
    arena->used = 0;
    POISON(block, arena->capacity);
    return true;
}

/* The product, if it is well within a size_t. Shifts and adds, since a Cortex-M0 would link a
 * routine for a wide multiplication or a division. */
static bool multiply(size_t count, size_t size, size_t *product)
{
    size_t total = 0;
    for (; size && count; size >>= 1, count <<= 1) {
        if (count > SIZE_MAX / 4) return false;
        if (size & 1) total += count;
    }
    *product = total;
    return true;
}

PFC_APART void *pfc_alloc_raw(pfc_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (!multiply(count, size, &bytes)) return NULL;
    size_t padded = bytes + pfc_padding(bytes);
    if ((!arena->block || padded > arena->capacity - arena->used) && !refill(arena, padded))
        return NULL;
    uint8_t *memory = arena->block + arena->used;
    arena->used += padded;
    if (arena->peak < arena->used) arena->peak = arena->used;
    UNPOISON(memory, bytes);
    return memory;
}

void *pfc_alloc(pfc_arena *arena, size_t count, size_t size)
{
    void *memory = pfc_alloc_raw(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

bool pfc_keep(pfc_arena *arena, pfc_bytes *bytes)
{
    uint8_t *copy = pfc_alloc_raw(arena, bytes->size, 1);
    if (!copy) return false;
    if (bytes->size) memcpy(copy, bytes->data, bytes->size);
    bytes->data = copy;
    return true;
}

void pfc_discard(pfc_arena *arena, void *memory, size_t size)
{
    if (arena->source && arena->source->discard)
        arena->source->discard(arena->source, memory, size);
    POISON(memory, size);
}

void pfc_arena_rewind(pfc_arena *arena, pfc_mark mark)
{
    /* After a refill, stay in the newest block: it is the largest, and all of it is free. */
    size_t used = mark.block == arena->block ? mark.used : 0;
    if (used < arena->used) POISON(arena->block + used, arena->used - used);
    arena->used = used;
}
