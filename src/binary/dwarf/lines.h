/* .debug_line: one unit's map from addresses to lines, and its files. */
#ifndef PFC_BINARY_DWARF_LINES_H
#define PFC_BINARY_DWARF_LINES_H

#include "binary/dwarf/spans.h"

typedef struct pfc_source_place {
    uint32_t file, line, column, discriminator;
} pfc_source_place;

typedef struct pfc_line_row {
    uint64_t address;
    pfc_source_place place;
} pfc_line_row;

/* Rows are decoded this many at a time, and only the latest such block is kept. */
enum { PFC_LINE_BLOCK_ROWS = 16 };

typedef struct pfc_line_block {
    const void *source; /* NULL while it is empty. */
    uint32_t count;
    pfc_line_row rows[PFC_LINE_BLOCK_ROWS];
} pfc_line_block;

/* All zeros is an empty table. */
typedef struct pfc_line_table {
    pfc_dwarf_encoding encoding;
    size_t program, end; /* Offsets in .debug_line. */
    uint8_t instruction_size, line_range, opcode_base;
    int8_t line_base;
    pfc_bytes operand_counts;
    pfc_array directories; /* The first is where the compiler ran. */
    pfc_array files;
    pfc_array sequences, bookmarks;
    pfc_span_map map; /* To sequences. */
} pfc_line_table;

/* Reads the header of the table that a unit's root entry names, if it names one. */
void pfc_read_line_header(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_line_table *table);

/* Adds a file as versions 2 to 4 describe it. Returns false for the empty name that ends a list. */
bool pfc_read_line_file(pfc_dwarf *dwarf, pfc_cursor *in, pfc_line_table *table);

/* The whole path of a file, or nothing if the table has no such file. */
pfc_bytes pfc_line_file(pfc_dwarf *dwarf, pfc_line_table *table, uint64_t index);

/* Finds the sequences, and where their blocks start. `size_at_zero` is that of the unit's function
 * at address 0, or 0 if it has none. `spans` is empty, for scratch. */
void pfc_index_lines(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_line_table *table,
                     uint64_t size_at_zero, pfc_array *spans);

/* The row for `address`, in `block`, or NULL. Lowers `*end` to where that answer ends. */
const pfc_line_row *pfc_line_at(pfc_dwarf *dwarf, pfc_line_table *table, uint64_t address,
                                pfc_line_block *block, uint64_t *end);

#endif
