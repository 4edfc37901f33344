/* The calls that were inlined into a function. */
#ifndef PFC_BINARY_DWARF_INLINED_H
#define PFC_BINARY_DWARF_INLINED_H

#include "binary/dwarf/functions.h"
#include "binary/dwarf/lines.h"

typedef struct pfc_inlined_call {
    pfc_named_entry callee;
    pfc_source_place place;
    uint32_t parent; /* The call around it, or PFC_NONE. */
    uint32_t depth;  /* Of its entry, below the function's. */
} pfc_inlined_call;

typedef struct pfc_inline_tree {
    pfc_inlined_call *calls;
    uint32_t call_count;
    pfc_span_map innermost;
} pfc_inline_tree;

/* The tree of the latest function. */
typedef struct pfc_inline_cache {
    const pfc_dwarf_function *function;
    pfc_inline_tree tree;
    pfc_array calls, pieces;
} pfc_inline_cache;

pfc_inline_cache pfc_empty_inline_cache(void);

/* The tree is valid until the next call. A function's first tree is made in the cache, and its
 * second is kept. So addresses in order take the memory of one function, and no order reads a
 * function more than twice. */
pfc_inline_tree *pfc_inlined_calls_of(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                                      pfc_dwarf_function *function, pfc_inline_cache *cache);

#endif
