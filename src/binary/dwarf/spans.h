/* Ranges of addresses: reading them from an entry, and finding the one that holds an address. */
#ifndef PFC_BINARY_DWARF_SPANS_H
#define PFC_BINARY_DWARF_SPANS_H

#include "binary/dwarf/dwarf.h"

typedef struct pfc_span {
    uint64_t start, end;
    uint32_t owner;
} pfc_span;

/* Disjoint spans in ascending order. */
typedef struct pfc_span_map {
    const pfc_span *spans;
    uint32_t count;
    uint32_t latest; /* Where the last search ended. The next often ends there or just after. */
} pfc_span_map;

/* Linkers leave the debug info of the code that they discard, and move it to address 0 or to the
 * highest addresses. Whether `start` is such a place. `has_code_at_zero` acquits 0. */
bool pfc_is_tombstone(const pfc_dwarf_unit *unit, uint64_t start, bool has_code_at_zero);

/* Appends to `spans` the ranges of an entry, less those that are empty or at a tombstone. */
void pfc_read_spans(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, const pfc_dwarf_entry *entry,
                    bool has_code_at_zero, uint32_t owner, pfc_array *spans);

/* Makes a map, in `pieces`, and empties `spans`. Where they overlap, the one that starts last wins,
 * and of those the last in the array: so an inner scope hides an outer one. */
pfc_span_map pfc_map_spans(pfc_dwarf *dwarf, pfc_array *spans, pfc_array *pieces);

/* Makes the first of equal spans win instead. Of identical functions, linkers keep the first and
 * point the debug info of the others at it. */
void pfc_reverse_spans(pfc_array *spans);

/* The first span that ends above `address`, or NULL. */
const pfc_span *pfc_span_from(pfc_span_map *map, uint64_t address);

/* The owner of `address`, or PFC_NONE. Lowers `*end` to where that answer ends. */
uint32_t pfc_span_owner(pfc_span_map *map, uint64_t address, uint64_t *end);

#endif
