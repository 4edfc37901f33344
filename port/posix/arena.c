#include "posix.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Untouched pages cost nothing, so blocks start large and double. */
enum {
    FIRST_BLOCK = 1 << 20,
    MAX_BLOCKS = 48,
    FIRST_DENSE_BLOCK = 32 << 20,
    WORTH_A_HUGE_PAGE = 256 * 1024, /* Faulting in this much costs more than clearing one. */
    DISCARD_UNIT = 64 * 1024
};

typedef struct mapped_arena {
    pfc_arena_source source; /* First, so that the callbacks can find the rest. */
    pfc_arena arena;
    size_t count;
    bool is_dense;
    struct {
        void *memory;
        size_t size;
    } blocks[MAX_BLOCKS];
} mapped_arena;

static void *refill(pfc_arena_source *source, size_t *size)
{
    mapped_arena *self = (mapped_arena *)source;
    size_t doubled = self->count ? 2 * self->blocks[self->count - 1].size : FIRST_BLOCK;
    if (self->count == MAX_BLOCKS) return NULL;
    if (self->is_dense && doubled < FIRST_DENSE_BLOCK) doubled = FIRST_DENSE_BLOCK;
    if (*size < doubled) *size = doubled;
    void *memory = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    if (self->is_dense) madvise(memory, *size, MADV_HUGEPAGE);
    self->blocks[self->count].memory = memory;
    self->blocks[self->count++].size = *size;
    return memory;
}

static void discard(pfc_arena_source *source, void *memory, size_t size)
{
    (void)source;
    size_t skip = (0 - (uintptr_t)memory) % DISCARD_UNIT;
    if (size >= skip + DISCARD_UNIT)
        madvise((char *)memory + skip, (size - skip) / DISCARD_UNIT * DISCARD_UNIT, MADV_DONTNEED);
}

pfc_arena *pfc_posix_arena_open(void)
{
    mapped_arena *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->source = (pfc_arena_source){refill, discard};
    self->arena.source = &self->source;
    return &self->arena;
}

void pfc_posix_arena_expect(pfc_arena *arena, size_t size)
{
    if (size >= WORTH_A_HUGE_PAGE) ((mapped_arena *)arena->source)->is_dense = true;
}

void pfc_posix_arena_close(pfc_arena *arena)
{
    mapped_arena *self = (mapped_arena *)arena->source;
    for (size_t i = 0; i < self->count; i++) munmap(self->blocks[i].memory, self->blocks[i].size);
    free(self);
}
