/* Allocation from an arena. Every result is aligned to 8; NULL means that the arena is full. */
#ifndef PFC_BASE_ARENA_H
#define PFC_BASE_ARENA_H

#include "base/bytes.h"

/* `count` items of `size` bytes, zeroed. A count of 0 succeeds wherever the arena has a block. */
PFC_MUST_USE void *pfc_alloc(pfc_arena *arena, size_t count, size_t size);
/* The same without touching the memory, so that a host maps only the pages that get used. */
PFC_MUST_USE void *pfc_alloc_raw(pfc_arena *arena, size_t count, size_t size);

#define PFC_NEW(arena, type, count) ((type *)pfc_alloc(arena, count, sizeof(type)))
#define PFC_NEW_RAW(arena, type, count) ((type *)pfc_alloc_raw(arena, count, sizeof(type)))

/* Replaces `*bytes` with a copy in the arena. */
PFC_MUST_USE bool pfc_keep(pfc_arena *arena, pfc_bytes *bytes);

/* Says that an allocation is dead, so that a host may take its pages back. */
void pfc_discard(pfc_arena *arena, void *memory, size_t size);

typedef struct pfc_mark {
    const uint8_t *block;
    size_t used;
} pfc_mark;

inline pfc_mark pfc_arena_mark(const pfc_arena *arena)
{
    return (pfc_mark){arena->block, arena->used};
}

/* Frees everything that was allocated after the mark, arrays that grew since included. */
void pfc_arena_rewind(pfc_arena *arena, pfc_mark mark);

#endif
