/* A unit's functions, and their names. */
#ifndef PFC_BINARY_DWARF_FUNCTIONS_H
#define PFC_BINARY_DWARF_FUNCTIONS_H

#include "binary/dwarf/spans.h"

typedef struct pfc_dwarf_function_name {
    pfc_bytes text;
    uint64_t guid;
    uint32_t first_line;
} pfc_dwarf_function_name;

/* The entry of a function or of an inlined call. */
typedef struct pfc_named_entry {
    size_t offset;
    uint32_t name; /* An id + 1, or 0 until it is needed. */
} pfc_named_entry;

typedef struct pfc_dwarf_function {
    pfc_named_entry entry;
    uint64_t address; /* Where its first range starts. */
    /* For pfc_inlined_calls_of. */
    struct pfc_inline_tree *calls;
    bool was_visited;
} pfc_dwarf_function;

typedef struct pfc_dwarf_function_table {
    pfc_dwarf_function *functions; /* Those that were linked. */
    pfc_span_map map;
    bool has_code_at_zero;
} pfc_dwarf_function_table;

/* What the units of one program share. */
typedef struct pfc_dwarf_function_reader {
    pfc_dwarf dwarf;
    pfc_elf_symbol at_zero; /* The function that really lies at address 0. Else its size is 0. */
    pfc_set names;
    pfc_array spans; /* Scratch, empty between calls. */
} pfc_dwarf_function_reader;

/* Prepares all but `dwarf`, which is open. */
void pfc_dwarf_function_reader_init(pfc_dwarf_function_reader *reader);

pfc_dwarf_function_table pfc_dwarf_read_functions(pfc_dwarf_function_reader *reader,
                                                  const pfc_dwarf_unit *unit);

/* After a failure the name is empty. */
pfc_dwarf_function_name pfc_entry_name(pfc_dwarf_function_reader *reader,
                                       const pfc_dwarf_unit *unit, pfc_named_entry *entry);

#endif
