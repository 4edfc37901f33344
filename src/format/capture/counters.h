/* The numbers in a capture of counters. */
#ifndef PFC_FORMAT_CAPTURE_COUNTERS_H
#define PFC_FORMAT_CAPTURE_COUNTERS_H

#include "base/cursor.h"

/* A section is sent as cells. For cells of one byte, the kind is what the byte starts as, and the
 * cell holds the bits that have changed. */
typedef enum pfc_cell_kind {
    PFC_CELL_BITMAP = 0,
    PFC_CELL_BYTE_COUNTER = UINT8_MAX,
    PFC_CELL_COUNTER = 1
} pfc_cell_kind;

static inline size_t pfc_cell_size(pfc_cell_kind kind)
{
    return kind == PFC_CELL_COUNTER ? 8 : 1;
}

/* Runs of zeros alternate with cells, of which 0 stands for the one before, or at first for this.
 */
enum { PFC_FIRST_REPEAT = 1 };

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

/* A section's size in bytes, which only the program's ELF file can bound. */
uint64_t pfc_read_section_size(pfc_cursor *in, pfc_cell_kind kind);

/* Restores the section, in the byte order of the cursor. `section` may be NULL, to pass over it. */
void pfc_read_cells(pfc_cursor *in, pfc_cell_kind kind, uint8_t *section, uint64_t size);

/* If any numbers are left, the first counts the values that were dropped, and the rest are these.
 */
pfc_captured_value pfc_read_captured_value(pfc_cursor *in);

#endif
