/* Matching a MemProf profile to a program's calls, and turning contexts into hints, by the rules of
 * the `memprof-use` pass in LLVM 22. */
#ifndef PROFCODEC_MATCH_H
#define PROFCODEC_MATCH_H

#include "profcodec/memprof.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most frames in all the stacks of one function's record. */
#define PFC_MATCH_MAX_FRAMES (UINT32_C(1) << 26)

/* The ids that LLVM prints and puts in metadata. Neither depends on `is_inline`. A full stack has
 * at most PFC_MEMPROF_MAX_DEPTH frames, leaf first. */
uint64_t pfc_stack_id(const pfc_memprof_frame *frame);
uint64_t pfc_full_stack_id(const pfc_memprof_frame *frames, size_t depth);

/* Stack ids, leaf first. */
typedef struct pfc_id_stack {
    const uint64_t *ids;
    size_t depth;
} pfc_id_stack;

/* An allocation context. Of those that differ only in inlining, the largest stands for all. */
typedef struct pfc_match_context {
    pfc_id_stack stack;
    uint64_t full_id;
    uint64_t total_size;
    pfc_memprof_class allocation_class;
} pfc_match_context;

/* One function's record, indexed. It lives in its arena and no longer needs the profile. It never
 * changes, so threads may share it. */
typedef struct pfc_matcher {
    const pfc_match_context *contexts; /* Ordered by their ids, so by leaf first. */
    size_t context_count;
    /* The distinct tails of call sites: one from each frame, up to the function's own. They are
     * ordered likewise, and share the ids of their sites. */
    const pfc_id_stack *slices;
    size_t slice_count;
    bool has_columns; /* Otherwise the columns of calls are ignored too. */
    /* Private. */
    const uint64_t *callees;
    const size_t *first_callees;
} pfc_matcher;

/* PFC_NOT_FOUND  The profile has no record for `function`; `err` is untouched.
 * PFC_LIMIT      A stack is deeper than PFC_MEMPROF_MAX_DEPTH, or the record's have more than
 *                PFC_MATCH_MAX_FRAMES, or more than 2^22 and 128 for each byte of the file. */
PFC_MUST_USE pfc_status pfc_matcher_open(pfc_matcher *matcher, const pfc_memprof *profile,
                                         uint64_t function,
                                         const pfc_memprof_thresholds *thresholds, pfc_arena *arena,
                                         pfc_error *err);

/* What a profile says of one call. An allocation has contexts, and any other call has slices. */
typedef struct pfc_match {
    pfc_id_stack stack; /* The call's frames, from the first that the profile knows. */
    const pfc_match_context *contexts;
    size_t context_count;
    size_t slice_count;
    const uint64_t *callees; /* GUIDs of what the slices called. One may occur several times. */
    size_t callee_count;
} pfc_match;

/* Matches a call in the matcher's function. `frames` are its place and those that it is inlined at,
 * innermost first. LLVM takes only the forms of `operator new` for allocations. Takes logarithmic
 * time, and the result points into the matcher. Returns false if nothing matches. */
bool pfc_match_call(const pfc_matcher *matcher, const pfc_memprof_frame *frames, size_t depth,
                    bool is_allocation, pfc_match *match);

/* LLVM's word for a class: "notcold", "cold" or "hot". */
const char *pfc_memprof_class_name(pfc_memprof_class allocation_class);

typedef struct pfc_hint {
    pfc_id_stack stack; /* As much of a context as tells it from those of the other class. */
    pfc_memprof_class allocation_class;
} pfc_hint;

/* Prunes an allocation's contexts to what a compiler attaches to the call, and returns the number
 * of hints. `hints` has room for one a context. A hint with an empty stack is the only one, and
 * holds whatever the callers. Not-cold contexts are kept only where they show how far to clone,
 * unless `keep_all` is set. */
size_t pfc_match_hints(const pfc_match *match, bool keep_all, pfc_hint *hints);

#ifdef __cplusplus
}
#endif
#endif
