/* The part of YAML that profiles use: block and flow collections, and scalars of one line. The
 * caller pulls the shape that it expects, so there is no tree and no limit on nesting to keep. */
#ifndef PFC_FORMAT_YAML_H
#define PFC_FORMAT_YAML_H

#include "base/arena.h"
#include "base/cursor.h"
#include "base/sink.h"

typedef struct pfc_yaml {
    pfc_cursor in;
    pfc_arena *scratch; /* For scalars that have escapes. */
    size_t line_at;     /* Where the current line starts. */
    size_t token_at;    /* Where its first token does. */
} pfc_yaml;

typedef enum pfc_yaml_kind { PFC_YAML_DOCUMENT, PFC_YAML_MAP, PFC_YAML_LIST } pfc_yaml_kind;

/* A collection that is being read. */
typedef struct pfc_yaml_scope {
    pfc_yaml_kind kind;
    bool is_flow, has_begun, has_ended;
    size_t indent;
} pfc_yaml_scope;

pfc_yaml pfc_yaml_over(pfc_bytes file, pfc_arena *scratch, pfc_error *err);

/* Moves to the next document that has content, and gives the scope of its one value. */
bool pfc_yaml_next_document(pfc_yaml *yaml, pfc_yaml_scope *document);

/* These read the value that comes next in `parent`. An absent or null value is an empty collection.
 * After a failure collections are empty, and scalars too. */
pfc_yaml_scope pfc_yaml_open(pfc_yaml *yaml, const pfc_yaml_scope *parent, pfc_yaml_kind kind);
pfc_bytes pfc_yaml_scalar(pfc_yaml *yaml, const pfc_yaml_scope *parent);

/* Whether the value that comes next is a list. */
bool pfc_yaml_is_at_list(pfc_yaml *yaml);

/* Each moves to a value, which the caller must then read, or returns false at the end. */
bool pfc_yaml_next_key(pfc_yaml *yaml, pfc_yaml_scope *map, pfc_bytes *key);
bool pfc_yaml_next_item(pfc_yaml *yaml, pfc_yaml_scope *list);

/* Puts `text` as a scalar that reads back as that text, quoted as LLVM would. */
void pfc_yaml_put_string(pfc_sink *out, pfc_bytes text);

#endif
