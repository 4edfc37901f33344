/* A unit's functions, and the calls that were inlined into them. */
#ifndef PFC_BINARY_DWARF_SCOPES_H
#define PFC_BINARY_DWARF_SCOPES_H

#include "binary/dwarf/spans.h"

typedef struct pfc_function_name {
    pfc_bytes text;
    uint64_t guid;
} pfc_function_name;

/* What a scope's entry, and those it refers to, say about it. */
typedef struct pfc_scope_facts {
    pfc_function_name name;
    uint32_t first_line;
    uint32_t call_file, call_line, call_column, call_discriminator;
} pfc_scope_facts;

typedef struct pfc_scope {
    size_t offset;                /* Of its entry. */
    uint64_t entry;               /* Where a function's first range starts. */
    const pfc_scope_facts *facts; /* NULL until they are needed. */
    uint32_t parent;              /* The scope around it, or PFC_NONE. */
    uint16_t depth;               /* Of its entry. */
    bool is_inlined, is_discarded;
} pfc_scope;

typedef struct pfc_scope_tree {
    pfc_scope *scopes;
    pfc_span_map innermost, functions;
    bool has_code_at_zero;
} pfc_scope_tree;

/* What the trees of one program share. */
typedef struct pfc_scope_reader {
    pfc_dwarf dwarf;
    pfc_elf_symbol at_zero; /* The function that really lies at address 0. Else its size is 0. */
    pfc_set names;
    pfc_array scopes, spans, function_spans; /* Scratch, empty between calls. */
} pfc_scope_reader;

/* Prepares all but `dwarf`, which is open. */
void pfc_scope_reader_init(pfc_scope_reader *reader);

pfc_scope_tree pfc_read_scopes(pfc_scope_reader *reader, const pfc_dwarf_unit *unit);

/* Never NULL: after a failure the facts are empty. */
const pfc_scope_facts *pfc_facts_of(pfc_scope_reader *reader, const pfc_dwarf_unit *unit,
                                    pfc_scope *scope);

#endif
