/* Each kind of profile as a call tree, and its names and lines from the program. Failures go to
 * the tree's status. A tree takes any number of profiles of the kind whose metrics it has. */
#ifndef PFC_PROFILE_REPORT_TREES_H
#define PFC_PROFILE_REPORT_TREES_H

#include "binary/elf.h"
#include "format/export/tree.h"
#include "profcodec/memprof_build.h"
#include "profcodec/sample.h"
#include "profcodec/symbolize.h"

/* ---- Heaps ---- */

enum {
    PFC_HEAP_BLOCKS,
    PFC_HEAP_BYTES,
    PFC_HEAP_COLD_BYTES,
    PFC_HEAP_LIVE_BLOCKS,
    PFC_HEAP_LIVE_BYTES,
    PFC_HEAP_METRICS
};
extern const pfc_metric pfc_heap_metrics[PFC_HEAP_METRICS];

/* A sample for each allocation context, however many functions' records repeat it. With
 * `is_live`, `heap` holds the blocks that another profile's run had not freed. */
void pfc_tree_add_heap(pfc_call_tree *tree, const pfc_memprof_builder *heap, bool is_live,
                       pfc_arena *scratch);

/* ---- Samples and counters: one metric each ---- */

/* Stacks are samples. A profile has counts of lines instead, of which one sample gives many. */
extern const pfc_metric pfc_sample_metric, pfc_sampled_count_metric, pfc_counter_metric;

/* A sample for each line's count, as the profile's summary adds them up. The ids of probes are not
 * lines, so the places of such a profile have no offsets. */
void pfc_tree_add_samples(pfc_call_tree *tree, pfc_sample_profile *profile, pfc_arena *scratch);

/* A stack of one frame for each function that ran, with the sum of its counters. */
void pfc_tree_add_counters(pfc_call_tree *tree, const pfc_instr_profile *profile);

/* ---- The program ---- */

typedef struct pfc_tree_program {
    const pfc_elf *elf;
    pfc_symbolizer *symbolizer; /* NULL if it has no debug info. */
} pfc_tree_program;

/* A sample for each stack of Thumb code, with its names and lines. A stack is its depth, which is
 * not 0, the PC, and the return addresses. `err` is about the program. */
void pfc_tree_add_stacks(pfc_call_tree *tree, const uint64_t *words, size_t count,
                         const pfc_tree_program *program, pfc_arena *scratch, pfc_error *err);

/* Gives functions their names, files and first lines, and places theirs, where the debug info has
 * them. Returns how many places have an offset that it lacks. `err` is about the program. */
uint32_t pfc_tree_locate(pfc_call_tree *tree, pfc_symbolizer *symbolizer, pfc_arena *scratch,
                         pfc_error *err);

/* Names what still has no name from the symbol table. */
void pfc_tree_name_from_symbols(pfc_call_tree *tree, const pfc_elf *elf);

/* Undoes what -funique-internal-linkage-names, which pseudo probes imply, does to static functions:
 * `_ZL4spinj.__uniq.1234` is `spin` again. Do it last, since the program has the long names. */
void pfc_tree_shorten_names(pfc_call_tree *tree);

#endif
