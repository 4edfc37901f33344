/* Making MemProf profiles: a builder in the caller's arena, which is filled by hand, from files or
 * by merging, and is written as any version or as YAML. */
#ifndef PROFCODEC_MEMPROF_BUILD_H
#define PROFCODEC_MEMPROF_BUILD_H

#include "profcodec/memprof.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For one thread at a time, even when it is only written: writers borrow from its arena. */
typedef struct pfc_memprof_builder {
    pfc_memprof_schema schema; /* Every field that some site was given. */
    /* Private. */
    pfc_arena *growth, *scratch;
    pfc_set records, frames, stacks;
    pfc_array sites, values;
    struct pfc_memprof_data *data;
} pfc_memprof_builder;

/* Makes an empty builder that grows in `arena`. In a fixed arena, call pfc_memprof_reserve next:
 * growth wastes space, and may leave none for writing. */
void pfc_memprof_init(pfc_memprof_builder *builder, pfc_arena *arena);

typedef struct pfc_memprof_capacity {
    uint32_t functions;
    uint32_t frames;  /* Distinct ones. */
    uint32_t entries; /* The depths of the distinct stacks, summed. Shared callers count once. */
    uint32_t sites;   /* Of both kinds. */
    uint32_t values;  /* For each allocation site 4, and 1 a further field; and 1 a callee. */
} pfc_memprof_capacity;

/* The bytes of arena that are enough to fill a builder and to write it as any version. The
 * arguments are the five members of its capacity, or one macro that lists them. */
#define PFC_MEMPROF_ARENA_SIZE(...) \
    (PFC_MEMPROF_MODEL_SIZE_(__VA_ARGS__) + PFC_MEMPROF_SCRATCH_SIZE_(__VA_ARGS__))

/* Gives an empty builder all its memory now. It then never grows, and as long as nothing else uses
 * the arena it can always be written. After PFC_NO_SPACE, start again with pfc_memprof_init. */
PFC_MUST_USE pfc_status pfc_memprof_reserve(pfc_memprof_builder *builder,
                                            const pfc_memprof_capacity *capacity);

/* ---- Adding ----
 * Frames come leaf first, and everything is copied. Equal sites are kept apart, as LLVM keeps them;
 * pfc_memprof_merge combines. After a failure the builder is valid and lacks the new site.
 * PFC_NO_SPACE  The capacity or the arena is used up.
 * PFC_LIMIT     The stack is deeper than PFC_MEMPROF_MAX_DEPTH, or AllocCount is past UINT32_MAX.
 *               Dividing it and the total lifetime and densities by one number keeps the class. */

/* Any other value too large for a field that files keep in 32 bits is written as UINT32_MAX. */
PFC_MUST_USE pfc_status pfc_memprof_add_allocation(pfc_memprof_builder *builder, uint64_t function,
                                                   const pfc_memprof_frame *frames, size_t depth,
                                                   const pfc_memprof_info *info);

PFC_MUST_USE pfc_status pfc_memprof_add_call(pfc_memprof_builder *builder, uint64_t function,
                                             const pfc_memprof_frame *frames, size_t depth,
                                             const uint64_t *callees, size_t callee_count);

/* Adds all that a compiler needs of one allocation context: an allocation site for the leaf and for
 * each function that it is inlined into, and a call site, unless it is there, for every other
 * frame. That is about `depth` sites and twice `depth` entries. Each call site is sought among all
 * those of its function. A failure may leave some of them added. */
PFC_MUST_USE pfc_status pfc_memprof_add_context(pfc_memprof_builder *builder,
                                                const pfc_memprof_frame *frames, size_t depth,
                                                const pfc_memprof_info *info);

/* Adds to the data-access profile, which only version 4 holds and only a growing builder has room
 * for. An entry that is there already gains the count and the new locations.
 * PFC_INVALID  A name holds the byte 1, which separates names in a file. */
PFC_MUST_USE pfc_status pfc_memprof_add_datum(pfc_memprof_builder *builder,
                                              const pfc_memprof_datum *datum);

/* Each checks a whole file and adds all that it holds, borrowing from `scratch`, which is not the
 * builder's arena. A failure may leave part of it added. Indexed blocks of LLVM 15, which measured
 * no TotalLifetimeAccessDensity, gain one that is worked out from their totals. */
PFC_MUST_USE pfc_status pfc_memprof_load(pfc_memprof_builder *builder, const pfc_memprof *profile,
                                         pfc_arena *scratch, pfc_error *err);
PFC_MUST_USE pfc_status pfc_memprof_load_yaml(pfc_memprof_builder *builder, pfc_bytes file,
                                              pfc_arena *scratch, pfc_error *err);

/* ---- Changing ---- */

/* The sum of several profiles, in `total`. Only merging may add to that. */
typedef struct pfc_memprof_merger {
    pfc_memprof_builder total;
    /* Private. */
    pfc_set sites, callees, uncapped;
    uint32_t inputs;
} pfc_memprof_merger;

void pfc_memprof_merger_init(pfc_memprof_merger *merger, pfc_arena *arena);

/* Adds `weight` times `input`. Where a function has the same stack in both, totals add and
 * saturate, minima and maxima are kept, and callees are united. An AllocCount stops at UINT32_MAX,
 * and total lifetimes and densities then shrink with it, so that their means hold.
 * PFC_NO_SPACE leaves a part added. */
PFC_MUST_USE pfc_status pfc_memprof_merge(pfc_memprof_merger *merger,
                                          const pfc_memprof_builder *input, uint64_t weight);

/* For testing consumers: makes each allocation context cold or not cold, half and half. The class
 * depends only on the context's frames and `*seed`, on every target. If `*seed` is 0 it is first
 * set from `fresh_seed`, such as pfc_port_seed; without one that is PFC_INVALID. */
PFC_MUST_USE pfc_status pfc_memprof_randomize_hotness(pfc_memprof_builder *builder, uint64_t *seed,
                                                      uint64_t (*fresh_seed)(void));

/* ---- Writing ---- */

/* A program links only the versions that it names. Those before 4 leave out callees and the
 * data-access profile. */
typedef struct pfc_memprof_writer pfc_memprof_writer;
extern const pfc_memprof_writer pfc_memprof_v0, pfc_memprof_v1, pfc_memprof_v2, pfc_memprof_v3,
    pfc_memprof_v4;

/* These give the very bytes of LLVM 22, and for versions 3 and 4 a shorter file. To a reader they
 * are no different. They take more code and stack, and PFC_MEMPROF_EXACT_SIZE more of the arena. */
extern const pfc_memprof_writer pfc_memprof_v2_exact, pfc_memprof_v3_exact, pfc_memprof_v4_exact;
#define PFC_MEMPROF_EXACT_SIZE(...) PFC_MEMPROF_EXACT_SIZE_(__VA_ARGS__)

/* Writes a whole indexed file, in the container of LLVM 19 for versions 0 and 1 and of LLVM 22 for
 * the rest. The builder is unchanged. PFC_NO_SPACE from its arena, and the PFC_LIMIT of
 * pfc_indexed_write, come before any output. */
PFC_MUST_USE pfc_status pfc_memprof_write(const pfc_memprof_builder *builder,
                                          const pfc_memprof_writer *version,
                                          pfc_memprof_schema schema, pfc_sink *out);

/* Prepares the MemProf section alone, for pfc_indexed_write: for another container, or one that has
 * counters too. The emitter lives in the builder's arena, and lasts until the builder changes. */
PFC_MUST_USE pfc_status pfc_memprof_emitter(const pfc_memprof_builder *builder,
                                            const pfc_memprof_writer *version,
                                            pfc_memprof_schema schema, pfc_emitter *emitter);

/* Writes what `llvm-profdata show --memory` prints. A NULL `summary` is computed. */
PFC_MUST_USE pfc_status pfc_memprof_write_yaml(const pfc_memprof_builder *builder,
                                               const pfc_memprof_summary *summary, pfc_sink *out);

/* ---- Private ---- */

#define PFC_MEMPROF_MODEL_SIZE_(functions, frames, entries, sites, values)       \
    ((size_t)(functions) * 36 + (size_t)(frames) * 32 + (size_t)(entries) * 24 + \
     (size_t)(sites) * 20 + (size_t)(values) * 8 + 128)
#define PFC_MEMPROF_SCRATCH_SIZE_(functions, frames, entries, sites, values) \
    (((size_t)(functions) + (frames) + (sites)) * (4 + 3 * sizeof(size_t)) + \
     (size_t)(entries) * 8 + (size_t)(sites) * 4 + 104 * sizeof(size_t) + 96)
#define PFC_MEMPROF_EXACT_SIZE_(functions, frames, entries, sites, values) \
    ((size_t)(frames) * 24 + (size_t)(entries) * 32 + (size_t)(sites) * 8 + 128)

#ifdef __cplusplus
}
#endif
#endif
