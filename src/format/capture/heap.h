/* The numbers in a capture of the heap, and what they come to in MemProf's terms. */
#ifndef PFC_FORMAT_CAPTURE_HEAP_H
#define PFC_FORMAT_CAPTURE_HEAP_H

#include "base/cursor.h"
#include "profcodec/memprof.h"

/* The flags of a capture. */
enum { PFC_HEAP_HAS_ACCESSES = 1 };

/* What was not measured of some of a context's blocks. */
typedef enum pfc_heap_gap {
    PFC_HEAP_UNTRACKED = 1, /* There was no room to follow them. */
    PFC_HEAP_SUBDIVIDED = 2 /* Other blocks were allocated inside them, and took their accesses. */
} pfc_heap_gap;

/* A block's density is its accesses per byte and tick, with this many bits after the point. */
enum { PFC_HEAP_DENSITY_BITS = 40 };

enum { PFC_CAPTURED_MAX_DEPTH = 255 };

typedef struct pfc_captured_amount {
    uint64_t blocks, bytes;
} pfc_captured_amount;

/* It saturates. */
void pfc_add_amount(pfc_captured_amount *sum, pfc_captured_amount amount);

typedef struct pfc_heap_head {
    uint64_t flags, serial, ticks_per_second;
    pfc_captured_amount shortened, untracked;
} pfc_heap_head;

/* Each sum includes the live blocks. */
typedef struct pfc_captured_context {
    size_t depth;
    uint64_t stack[PFC_CAPTURED_MAX_DEPTH]; /* Return addresses, innermost first. */
    uint64_t gaps;
    pfc_captured_amount total, live;
    uint64_t lifetime, accesses, density;
} pfc_captured_context;

/* `in` is over the capture's numbers: the head, and then contexts to the end. */
pfc_heap_head pfc_read_heap_head(pfc_cursor *in);

/* Returns false at the end or on a failure. */
bool pfc_read_heap_context(pfc_cursor *in, const pfc_heap_head *head,
                           pfc_captured_context *context);

/* LLVM calls every long-lived block with no accesses cold. So where accesses were not measured,
 * each block is given this lifetime access density: 10 a byte and second, far from cold and from
 * hot. */
enum { PFC_UNMEASURED_DENSITY = 1000 };

/* The info block of a run that does the same but takes `time_scale` times as long. */
pfc_memprof_info pfc_captured_info(const pfc_heap_head *head, const pfc_captured_context *context,
                                   uint64_t time_scale);

#endif
