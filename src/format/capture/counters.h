/* The numbers in a capture of counters. */
#ifndef PFC_FORMAT_CAPTURE_COUNTERS_H
#define PFC_FORMAT_CAPTURE_COUNTERS_H

#include "base/cursor.h"

/* A section is sent as cells: 64-bit counters, the hits among 8 one-byte counters, or bytes. */
typedef enum pfc_cell_kind { PFC_CELL_COUNTER, PFC_CELL_HITS, PFC_CELL_BYTE } pfc_cell_kind;

static inline size_t pfc_cell_size(pfc_cell_kind kind)
{
    return kind == PFC_CELL_BYTE ? 1 : 8;
}

/* A token is the last cell that was not 0 (at first, 1); or a run of 1 to PFC_LONGEST_RUN zeros; or
 * a cell plus PFC_LONGEST_RUN. */
enum { PFC_TOKEN_REPEAT = 0, PFC_LONGEST_RUN = 12 };

typedef struct pfc_counters_head {
    uint64_t version; /* As in a raw profile, with the flags. */
    uint64_t serial;
} pfc_counters_head;

typedef struct pfc_captured_value {
    uint64_t record; /* Its link-time address. */
    uint64_t site, value, count;
} pfc_captured_value;

/* In the order of the capture. `in` is over its numbers. */
pfc_counters_head pfc_read_counters_head(pfc_cursor *in);

/* A section's size in bytes, which the numbers that are left can fill. */
size_t pfc_read_section_size(pfc_cursor *in, pfc_cell_kind kind);

/* Restores the section, in the byte order of the cursor. `section` may be NULL, to pass over it. */
void pfc_read_cells(pfc_cursor *in, pfc_cell_kind kind, uint8_t *section, size_t size);

/* If any numbers are left, the first counts the values that were dropped, and the rest are these.
 */
pfc_captured_value pfc_read_captured_value(pfc_cursor *in);

#endif
