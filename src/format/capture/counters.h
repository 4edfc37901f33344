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

/* A walk over those cells of a section that are not 0. */
typedef struct pfc_cells {
    pfc_cursor in;
    pfc_cell_kind kind;
    uint64_t size;         /* Of the section in bytes, which only the ELF file can bound. */
    uint64_t index, value; /* Of the cell last read. */
    uint64_t left;
} pfc_cells;

typedef struct pfc_captured_value {
    uint64_t record; /* Its link-time address. */
    uint64_t site, value, count;
} pfc_captured_value;

typedef struct pfc_captured_counters {
    uint64_t version; /* As in a raw profile, with the flags. */
    uint64_t serial, dropped;
    pfc_cells counters, bitmap;
    pfc_cursor values;
} pfc_captured_counters;

/* Checks all the numbers of a capture, so that the walks in it cannot fail. */
bool pfc_read_counters(pfc_cursor *in, pfc_captured_counters *capture);

/* Each returns false at the end, which ends the walk. */
bool pfc_next_captured_value(pfc_cursor *values, pfc_captured_value *value);

static inline bool pfc_next_cell(pfc_cells *cells)
{
    pfc_cursor *in = &cells->in;
    uint64_t zeros = pfc_read_uleb(in, "run of zeros");
    if (zeros > cells->left) pfc_fail(in, PFC_MALFORMED, "a run of zeros leaves its section");
    if (zeros >= cells->left) return false;
    cells->left -= zeros + 1;
    cells->index += zeros + 1;
    uint64_t value = pfc_read_uleb(in, "cell");
    if (value) cells->value = value;
    if (cells->kind != PFC_CELL_COUNTER && value > UINT8_MAX)
        pfc_fail_with(in, PFC_MALFORMED, "{} is too large for a byte", value, 0);
    return pfc_ok(in);
}

#endif
