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
    uint32_t survey_pass; /* The latest that took it. */
} pfc_dwarf_function;

typedef struct pfc_dwarf_function_table {
    pfc_dwarf_function *functions; /* Those that were linked. */
    pfc_span_map map;
    bool has_code_at_zero;
} pfc_dwarf_function_table;

enum { PFC_RECENT_NAME_BITS = 9 };

/* What the units of one program share. */
typedef struct pfc_dwarf_function_reader {
    pfc_dwarf dwarf;
    pfc_elf_symbol at_zero; /* The function that really lies at address 0. Else its size is 0. */
    pfc_set names;
    pfc_named_entry recent[1 << PFC_RECENT_NAME_BITS]; /* By a hash of the offset. */
    pfc_array spans;                                   /* Scratch, empty between calls. */
} pfc_dwarf_function_reader;

/* `dwarf` is open, and the rest is zero. */
void pfc_dwarf_function_reader_init(pfc_dwarf_function_reader *reader);

pfc_dwarf_function_table pfc_dwarf_read_functions(pfc_dwarf_function_reader *reader,
                                                  const pfc_dwarf_unit *unit);

/* For the entry at `offset`. One that leaves its name to another in the unit is replaced by that,
 * which all the calls to a function then share. */
pfc_named_entry pfc_named_entry_of(const pfc_dwarf_unit *unit, const pfc_dwarf_entry *entry,
                                   size_t offset);

/* After a failure the name is empty. */
pfc_dwarf_function_name pfc_entry_name(pfc_dwarf_function_reader *reader,
                                       const pfc_dwarf_unit *unit, pfc_named_entry *entry);

#endif
