/* The generator's state, and what its parts offer each other. Samples pass from an input (script.c,
 * listing_read.c) through the unwinder (unwind.c) into the counts (counts.c), from which the
 * outputs are made (by_line.c, by_probe.c, listing_write.c). A listing is what LLVM calls an
 * unsymbolized profile. */
#ifndef PFC_PROFILE_GEN_GEN_H
#define PFC_PROFILE_GEN_GEN_H

#include "profcodec/gen.h"
#include "profile/gen/counts.h"
#include "profile/gen/program.h"

typedef enum gen_edge_kind { GEN_RANGE, GEN_BRANCH } gen_edge_kind;

/* Instructions that ran one after another, both ends included, or a taken branch. */
typedef struct gen_edge {
    pfc_site from, to;
    uint32_t kind; /* Ends the key. The rest is worked out when it is first needed. */
    bool is_checked;
    bool is_sound, is_judged; /* Whether the code allows it, and whether that is known. */
    bool matters;             /* Whether a branch can show in the output. */
    bool is_known;            /* Whether a range starts in a function with probes or lines. */
    /* By line with contexts: a range is counted in pieces that are each inlined alike. */
    bool is_split;
    uint32_t first_piece, rest; /* Edges; `rest` may be PFC_NONE. */
    gen_place place;            /* Of `from`. */
} gen_edge;

/* A call on the stack. Its context is `labels` from `start` to `end`. */
typedef struct gen_call {
    pfc_site site;
    uint32_t start, end;
} gen_call;

/* A context under the present stack, so that it is shortened and looked up only once. */
typedef struct gen_recent {
    uint64_t era;
    uint32_t chain, leaf, context;
} gen_recent;

typedef struct gen_stack {
    pfc_array calls;   /* Outermost first. */
    uint32_t expanded; /* How many of them have their labels. */
    pfc_array labels;  /* Their sites, or by line their frames. */
    pfc_array shortened;
    uint64_t era; /* Changes with the calls, and with the ids of contexts. */
    gen_recent recent[16];
} gen_stack;

typedef struct gen_script gen_script;
typedef struct gen_listing gen_listing;

struct pfc_gen {
    pfc_gen_options options;
    gen_program program;
    pfc_set edges;
    gen_counts counts;
    gen_stack stack;
    bool has_contexts, is_full;
    bool is_estimated; /* Whether the counts come from single addresses. */
    uint64_t samples, unused_samples, branchless_samples;
    uint64_t checks, contradictions; /* Of sampled addresses against the code. */
    gen_script *script;              /* Each input's state, once it is used. */
    gen_listing *listing;
};

static inline bool pfc_gen_ok(const pfc_gen *gen)
{
    return !gen->is_full && gen->program.err.status == PFC_OK;
}

/* Passes on any failure of the generator's own, and returns the status that stands. */
pfc_status pfc_gen_check(const pfc_gen *gen, pfc_error *err);

/* A cursor over a piece of either kind of text. It has failed if the lines cannot be told apart. */
pfc_cursor pfc_gen_cursor_over(pfc_bytes lines, pfc_error *err);

void pfc_gen_tally(pfc_gen *gen, uint64_t samples, bool were_used);

/* The most callers that a stored context has. */
static inline size_t pfc_gen_cap(const pfc_gen *gen)
{
    size_t cap = gen->options.max_callers, further = gen->options.max_unsymbolized_callers;
    return gen->program.has_probes && further < cap ? further : cap;
}

uint64_t pfc_gen_origin_address(const pfc_gen *gen, pfc_gen_origin origin);

static inline gen_edge *pfc_edge_at(const pfc_gen *gen, uint32_t id)
{
    return &PFC_ITEMS(gen->edges.array, gen_edge)[id];
}

/* ---- unwind.c ---- */

/* The site of an address where an instruction must have started; one inside the code that is none
 * counts against the trace. */
pfc_site pfc_gen_sampled_site(pfc_gen *gen, uint64_t address);

/* Sets the stack from return addresses, innermost first, which lie `bias` above the linked ones.
 * Returns false if it ends early, at an address in the program that follows no call. */
bool pfc_gen_set_stack(pfc_gen *gen, const uint64_t *returns, size_t count, uint64_t bias);

/* Each counts a sample under that stack, and returns whether it was of use. `ends` has the source
 * and target of each branch, newest first. */
bool pfc_gen_unwind(pfc_gen *gen, const uint64_t *ends, size_t branches, uint64_t bias,
                    uint64_t count);
bool pfc_gen_spread(pfc_gen *gen, pfc_site site, uint64_t instructions);

/* For a trace whose first stack comes late: what is counted so far gets contexts without callers.
 */
void pfc_gen_begin_contexts(pfc_gen *gen);

/* Counts an edge under a context that is given whole. */
void pfc_gen_count_in(pfc_gen *gen, const uint32_t *callers, size_t depth, uint32_t leaf,
                      gen_edge_kind kind, pfc_site from, pfc_site to, uint64_t count);

/* ---- The inputs' parts of pfc_gen_finish ---- */

void pfc_gen_finish_script(pfc_gen *gen, pfc_error *err);
void pfc_gen_finish_listing(pfc_gen *gen, pfc_error *err);

#endif
