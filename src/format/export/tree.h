/* Call stacks with their costs: what every kind of profile becomes on its way to a report. */
#ifndef PFC_FORMAT_EXPORT_TREE_H
#define PFC_FORMAT_EXPORT_TREE_H

#include "base/paths.h"
#include "base/scan.h"
#include "base/strings.h"

enum { PFC_MOST_METRICS = 5 };

typedef struct pfc_metric {
    const char *type, *unit; /* As pprof has them, such as "alloc_space" and "bytes". */
    const char *noun;        /* What follows a number, such as "bytes allocated". */
} pfc_metric;

/* Names and files are ids of the tree's strings, where 0 is the empty one. Line 0 is unknown. */
typedef struct pfc_tree_function {
    uint64_t key;
    uint32_t name, file, first_line;
} pfc_tree_function;

typedef struct pfc_tree_place {
    uint32_t function, line_offset, column; /* Its key. The offset may be PFC_NONE. */
    uint32_t file, line;
    bool is_located; /* `file` and `line` are final, if only as 0. */
} pfc_tree_place;

/* A stack: the one of `parent`, and then `place`. Equal stacks may have several nodes. */
typedef struct pfc_tree_node {
    uint32_t parent, place;
} pfc_tree_node;

typedef struct pfc_tree_sample {
    uint32_t node;
    uint64_t values[]; /* One for each metric. */
} pfc_tree_sample;

typedef struct pfc_call_tree {
    /* The first failure: PFC_NO_SPACE, or PFC_LIMIT if a total would pass INT64_MAX. After one, the
     * ids that come back mean nothing, and the tree is good only for dropping. */
    pfc_status status;
    pfc_arena *arena;
    const pfc_metric *metrics;
    uint32_t metric_count;
    uint32_t unmeasured; /* Bit N is set if metric N is unknown, and so is to be left out. */
    uint64_t totals[PFC_MOST_METRICS];
    pfc_set strings, functions, places;
    pfc_array nodes; /* The first is PFC_ROOT, which has no place. Parents precede children. */
    pfc_array samples;
} pfc_call_tree;

/* Borrows `metrics`, and keeps using `arena`. */
void pfc_tree_init(pfc_call_tree *tree, const pfc_metric *metrics, uint32_t metric_count,
                   pfc_arena *arena);

/* Records a full arena unless `has_room`, and returns whether the tree is sound. */
static inline bool pfc_tree_need(pfc_call_tree *tree, bool has_room)
{
    if (!has_room && tree->status == PFC_OK) tree->status = PFC_NO_SPACE;
    return has_room && tree->status == PFC_OK;
}

/* Each finds or adds, and returns an id. Text is stored as pfc_put_printable writes it, so it is
 * valid UTF-8 on one line. */
uint32_t pfc_tree_add_string(pfc_call_tree *tree, pfc_bytes text);
uint32_t pfc_tree_add_place(pfc_call_tree *tree, uint32_t function, uint32_t line_offset,
                            uint32_t column);
/* `key` tells functions apart. `name` and `file` may be empty, and fill in only what is unknown. */
uint32_t pfc_tree_add_function(pfc_call_tree *tree, uint64_t key, pfc_bytes name, pfc_bytes file);

/* These always add. A sample's node is not PFC_ROOT. */
uint32_t pfc_tree_add_node(pfc_call_tree *tree, uint32_t parent, uint32_t place);
void pfc_tree_add_sample(pfc_call_tree *tree, uint32_t node, const uint64_t *values);

/* Names each function that has no name by its key, in hex. Returns how many there were. */
uint32_t pfc_tree_name_the_rest(pfc_call_tree *tree);

static inline bool pfc_tree_measures(const pfc_call_tree *tree, uint32_t metric)
{
    return metric < tree->metric_count && !(tree->unmeasured >> metric & 1);
}

static inline pfc_tree_function *pfc_tree_function_at(const pfc_call_tree *tree, uint32_t id)
{
    return &PFC_ITEMS(tree->functions.array, pfc_tree_function)[id];
}

static inline pfc_tree_place *pfc_tree_place_at(const pfc_call_tree *tree, uint32_t id)
{
    return &PFC_ITEMS(tree->places.array, pfc_tree_place)[id];
}

static inline const pfc_tree_node *pfc_tree_node_at(const pfc_call_tree *tree, uint32_t id)
{
    return &PFC_ITEMS(tree->nodes, pfc_tree_node)[id];
}

static inline const pfc_tree_sample *pfc_tree_sample_at(const pfc_call_tree *tree, uint32_t id)
{
    return pfc_array_at(&tree->samples, id);
}

static inline pfc_bytes pfc_tree_name_of(const pfc_call_tree *tree, uint32_t function)
{
    return pfc_string_at(&tree->strings, pfc_tree_function_at(tree, function)->name);
}

static inline pfc_bytes pfc_tree_base_name(const pfc_call_tree *tree, uint32_t file)
{
    return pfc_base_name(pfc_string_at(&tree->strings, file));
}

#endif
