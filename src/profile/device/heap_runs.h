/* A log's captures of the heap, as a MemProf profile.
 *
 * A run lasts from one start of the recorder to the next, and its last capture holds all of it. The
 * runs are summed. */
#ifndef PFC_PROFILE_DEVICE_HEAP_RUNS_H
#define PFC_PROFILE_DEVICE_HEAP_RUNS_H

#include "binary/elf.h"
#include "format/capture/heap.h"
#include "profile/heap/resolve.h"

/* The function that stands for every allocation whose stack is unknown. */
#define PFC_UNPLACED_NAME "[no stack]"

/* A capture in brief. Without a restart, none of these falls from one to the next. */
typedef struct pfc_heap_progress {
    uint64_t serial;
    pfc_captured_amount total;
} pfc_heap_progress;

/* Reads all the numbers of a capture. */
pfc_heap_progress pfc_read_heap_progress(pfc_cursor *in);

/* It must not move. */
typedef struct pfc_heap_runs {
    /* About the program, or the arena. After a failure here nothing more is done. */
    pfc_error err;
    pfc_captured_amount total, live;
    pfc_captured_amount shortened;      /* Folded into their call site. */
    pfc_captured_amount overflowed;     /* Folded into the context with no stack. */
    pfc_captured_amount untracked;      /* Not followed to their free. */
    pfc_captured_amount without_source; /* Allocated by code that has no debug info. */
    bool lacks_accesses;                /* Then the densities are stand-ins. */
    pfc_memprof_builder builder;
    pfc_heap_resolver resolver;
    /* Private. */
    const pfc_elf *elf;
    pfc_arena *arena;
    uint64_t time_scale;
    pfc_set rows;
    pfc_bytes last; /* Empty before the first. */
    pfc_heap_progress so_far;
} pfc_heap_runs;

/* Borrows `elf` and its symbolizer, and keeps using `arena`. For `time_scale`, see
 * pfc_captured_info. */
void pfc_heap_runs_init(pfc_heap_runs *runs, const pfc_elf *elf, pfc_symbolizer *symbolizer,
                        uint64_t time_scale, pfc_arena *arena);

/* Takes the numbers of the log's next capture, which must last. A failure in `err` is the
 * capture's, and leaves it out. */
pfc_status pfc_heap_runs_add(pfc_heap_runs *runs, pfc_bytes numbers, pfc_error *err);

/* Ends the log and fills `builder`. Returns false if there was no capture, or after a failure. */
bool pfc_heap_runs_finish(pfc_heap_runs *runs);

/* After that, fills `builder` anew with only the blocks that were still live. */
bool pfc_heap_runs_keep_live(pfc_heap_runs *runs);

#endif
