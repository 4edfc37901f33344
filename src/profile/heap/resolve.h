/* From stacks of addresses to MemProf records, by llvm-profdata's rules. Raw dumps and a device's
 * captures both come this way. Each address is symbolized once. */
#ifndef PFC_PROFILE_HEAP_RESOLVE_H
#define PFC_PROFILE_HEAP_RESOLVE_H

#include "format/memprof/model.h"
#include "profcodec/symbolize.h"

/* Whether a frame is from code built with only -gline-tables-only. Its line offset and GUID are
 * then not those that a compiler looks for, and functions that inline nothing have no frames at
 * all. */
bool pfc_has_only_line_tables(const pfc_source_frame *frame);

#define PFC_LINE_TABLES_ADVICE "compile with -g, or add -fdebug-info-for-profiling"

typedef struct pfc_heap_resolver {
    pfc_memprof_builder *builder;
    pfc_symbolizer *symbolizer;
    pfc_arena *scratch;
    pfc_error *err;
    /* Once it has finished: for each allocation site in the order of adding, which of the contexts
     * that were kept it is from. */
    const uint32_t *context_of_site;
    uint64_t allocation_count;
    pfc_bytes file_with_only_lines; /* Of some allocation with only line tables, or empty. */
    /* Private. */
    bool has_first_lines;
    pfc_set places, functions, calls;
    pfc_array contexts, frames, stack;
    uint32_t *recent;
    uint32_t settled; /* The places that have been symbolized. */
} pfc_heap_resolver;

/* Failures go to `err` and stick. They are about the program, or are PFC_NO_SPACE or PFC_LIMIT. */
void pfc_resolver_init(pfc_heap_resolver *resolver, pfc_memprof_builder *builder,
                       pfc_symbolizer *symbolizer, pfc_arena *scratch, pfc_error *err);

/* Announces an address of a later context. That is optional, but a large program is symbolized in
 * less time and memory if all come first. Frames are numbered in the order of their addresses'
 * first mention. */
void pfc_resolver_expect(pfc_heap_resolver *resolver, uint64_t address);

/* Symbolizes the announced addresses now, and not with the first context. */
PFC_MUST_USE pfc_status pfc_resolver_symbolize(pfc_heap_resolver *resolver);

/* Whether `address` will be kept in stacks: it has a function's name, and is not in the MemProf
 * runtime. Calling this is optional. */
bool pfc_resolve_address(pfc_heap_resolver *resolver, uint64_t address);

/* The id in the builder of the stack that a context would get: PFC_ROOT if none of its addresses is
 * kept, and PFC_NONE after a failure. Equal frames give equal ids. */
uint32_t pfc_resolve_stack(pfc_heap_resolver *resolver, const uint64_t *addresses, size_t count);

/* Adds one allocation context. `addresses` are as pfc_symbolize takes them, leaf first. Returns
 * PFC_NOT_FOUND, and adds nothing, if none of them is kept. Equal stacks are not combined. */
PFC_MUST_USE pfc_status pfc_resolve_context(pfc_heap_resolver *resolver, const uint64_t *addresses,
                                            size_t count, const pfc_memprof_info *info);

/* Gives the builder the sites of all contexts. Call it once, last.
 * PFC_UNSUPPORTED  The stacks have only line tables throughout. */
PFC_MUST_USE pfc_status pfc_resolver_finish(pfc_heap_resolver *resolver);

/* The name of a function in any of the frames. */
pfc_bytes pfc_resolved_name(const pfc_heap_resolver *resolver, uint64_t guid);

#endif
