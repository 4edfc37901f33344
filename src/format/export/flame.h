/* A walk over a call tree as a flame graph shows it: the calls from one frame to one function are
 * one frame, and frames come depth first, in order of name. It merges only the frames that it
 * yields, so a walk that leaves out narrow ones is quick. */
#ifndef PFC_FORMAT_EXPORT_FLAME_H
#define PFC_FORMAT_EXPORT_FLAME_H

#include "base/radix.h"
#include "format/export/tree.h"

/* Which metrics a graph shows. */
typedef struct pfc_flame_view {
    uint32_t width;
    uint32_t cold; /* The part of `width` that is cold, or PFC_NONE. */
} pfc_flame_view;

/* A frame is folded if it is narrower than `least`, which is not 0, or than its depth times
 * `least_per_level`, or if it is deeper than `deepest`. */
typedef struct pfc_flame_limits {
    uint64_t least, least_per_level;
    uint32_t deepest;
} pfc_flame_limits;

#define PFC_FLAME_WHOLE ((pfc_flame_limits){1, 0, UINT32_MAX})

typedef struct pfc_flame_frame {
    uint64_t start; /* The sum of all that lies to its left. */
    uint64_t total, self, cold;
    uint32_t depth;    /* 0 for the root, which comes first. */
    uint32_t function; /* PFC_NONE for the root and for a fold. */
    uint32_t folded;   /* In a fold, the number of sibling frames that it stands for; else 0. */
    uint32_t members;  /* Private. */
} pfc_flame_frame;

/* The fields are private. */
typedef struct pfc_flame {
    const pfc_call_tree *tree;
    pfc_arena *arena;
    pfc_flame_limits limits;
    struct pfc_flame_node *nodes;
    uint32_t *rank_of, *callee_of; /* By function. */
    pfc_flame_frame *callees;
    pfc_keyed *order;
    pfc_array pending;
    pfc_status status;
} pfc_flame;

/* Takes 32 bytes a node and 88 a function from `arena`, and a little more while it walks. */
void pfc_flame_open(pfc_flame *flame, const pfc_call_tree *tree, pfc_flame_view view,
                    pfc_arena *arena);

/* Starts a walk, or starts again. A frame's folded callees come as one fold, after the others. */
void pfc_flame_start(pfc_flame *flame, pfc_flame_limits limits);

/* Returns false at the end, or when the arena is full. */
bool pfc_flame_next(pfc_flame *flame, pfc_flame_frame *frame);

/* PFC_OK, or PFC_NO_SPACE if any of the above failed. */
static inline pfc_status pfc_flame_status(const pfc_flame *flame)
{
    return flame->status;
}

#endif
