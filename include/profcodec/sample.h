/* Sample profiles (AutoFDO and CSSPGO): building, reading, reshaping, comparing and writing them.
 *
 * A profile is a tree of nodes, each a function reached from its parent at a site. A node that was
 * inlined is part of its parent. Any other node with a body is a top-level function, whose key is
 * its path from the root: a name, or a calling context such as `main:3 @ foo:1 @ bar`.
 *
 * A profile is for one thread at a time. Each `scratch` is an arena other than the profile's, and
 * is given back on return. */
#ifndef PROFCODEC_SAMPLE_H
#define PROFCODEC_SAMPLE_H

#include "profcodec/detect.h"
#include "profcodec/instr.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The model ---- */

#define PFC_SAMPLE_ROOT 0u
#define PFC_SAMPLE_NONE UINT32_MAX
/* Frames of context and levels of inlining, together. */
#define PFC_SAMPLE_MAX_DEPTH 4096

/* Attributes of a function. */
#define PFC_SAMPLE_WAS_INLINED 1u
#define PFC_SAMPLE_SHOULD_INLINE 2u
#define PFC_SAMPLE_ALSO_IN_BASE 4u

/* The offset counts lines from the function's first, or is a probe's id. Files hold 16 bits. */
typedef struct pfc_sample_site {
    uint32_t offset, discriminator;
} pfc_sample_site;

typedef struct pfc_sample_name {
    uint64_t md5;   /* Its identity. */
    pfc_bytes text; /* `data` is NULL while only the hash is known. */
} pfc_sample_name;

typedef struct pfc_sample_node {
    uint32_t parent, name;
    pfc_sample_site site; /* In the parent; zero under the root. */
    uint16_t depth;       /* 1 under the root. */
    bool is_inlined;
    /* Private. */
    uint8_t children;
    uint32_t body, last_child, elder;
} pfc_sample_node;

typedef enum pfc_sample_kind {
    PFC_SAMPLE_LINE,  /* The samples at a site. It has no name. */
    PFC_SAMPLE_CALL,  /* Calls from the line to `name`. */
    PFC_SAMPLE_VTABLE /* Virtual calls at the site through the vtable `name`. */
} pfc_sample_kind;

typedef struct pfc_sample_record {
    pfc_sample_site site;
    pfc_sample_kind kind;
    uint32_t name;
    uint64_t count;
} pfc_sample_record;

typedef struct pfc_sample_body {
    uint64_t total;    /* Inlinees included. It is stored, and need not be the records' sum. */
    uint64_t head;     /* Entries. Files do not hold an inlinee's. */
    uint64_t checksum; /* Of the control flow graph, in a probe-based profile. */
    pfc_sample_record *records; /* By site, then kind. */
    uint32_t record_count;
    uint32_t attributes;
    uint32_t sorted, capacity; /* Private. */
} pfc_sample_body;

typedef enum pfc_sample_warning {
    PFC_SAMPLE_OVERFLOW,     /* A count stopped at UINT64_MAX. */
    PFC_SAMPLE_HASH_MISMATCH /* Samples with another checksum were left out. */
} pfc_sample_warning;

typedef struct pfc_sample_profile {
    /* The first failure: PFC_NO_SPACE, PFC_LIMIT for too deep a node, or PFC_INVALID for a bad id.
     * After one, calls do nothing and the profile is good only for dropping. */
    pfc_status status;
    bool has_contexts; /* Keys are calling contexts. Set by the first that has a caller. */
    bool is_probe_based, is_preinlined, is_flow_sensitive, is_partial;
    uint64_t saturations; /* How many additions stopped at UINT64_MAX. */
    /* Optional. Hears of trouble when functions merge; `node` is the top-level one. */
    void (*warn)(void *context, const struct pfc_sample_profile *profile, uint32_t node,
                 pfc_sample_warning warning);
    void *warn_context;
    /* Optional. Hears that reading is done with a part of the file, so that a host may give up
     * its pages. It must stay readable. */
    void (*release)(void *context, pfc_bytes part);
    void *release_context;
    /* Optional. Reading leaves out calls and vtables, which summaries and comparisons ignore. */
    bool reads_only_lines;

    /* Private. */
    pfc_arena *arena;
    pfc_set names, crowd, symbols;
    pfc_array nodes, bodies;
    bool is_unsettled; /* Some body's records may be out of order. */
} pfc_sample_profile;

/* Makes an empty profile that grows in `arena`. All text is copied there. */
void pfc_sample_init(pfc_sample_profile *profile, pfc_arena *arena);

/* ---- Building ----
 * These find or add, and give PFC_SAMPLE_NONE or NULL on failure. Check `status` once, at the end.
 * Ids stay valid until the profile is reshaped; pointers only until the next addition. */

/* The id of a name. The first computes an MD5 each time, so keep ids that you use often.
 * As in a file, text that is a decimal number above 32 bits means the hash that it spells. */
uint32_t pfc_sample_name_id(pfc_sample_profile *profile, pfc_bytes text);
uint32_t pfc_sample_md5_id(pfc_sample_profile *profile, uint64_t md5);

/* The context `caller:site @ name`, or the plain function `name` if `caller` is the root. It has no
 * body until it gets samples. */
uint32_t pfc_sample_callee(pfc_sample_profile *profile, uint32_t caller, pfc_sample_site site,
                           uint32_t name);
/* `name` as inlined into `caller`. Both get bodies. */
uint32_t pfc_sample_inlinee(pfc_sample_profile *profile, uint32_t caller, pfc_sample_site site,
                            uint32_t name);
/* The node for a key as text: a name, or a context in brackets. */
uint32_t pfc_sample_key_id(pfc_sample_profile *profile, pfc_bytes key);

/* Gives the node a body and returns it, so that its checksum and attributes can be set. */
pfc_sample_body *pfc_sample_edit(pfc_sample_profile *profile, uint32_t node);

/* Each adds to what is there, saturating, in any order. Records do not add to the total, nor calls
 * to their line. */
void pfc_sample_add_totals(pfc_sample_profile *profile, uint32_t node, uint64_t total,
                           uint64_t head);
void pfc_sample_add_line(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                         uint64_t count);
void pfc_sample_add_call(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                         uint32_t name, uint64_t count);
void pfc_sample_add_vtable(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                           uint32_t name, uint64_t count);

/* Adds to the symbol list: the functions that the program had, sampled or not. */
void pfc_sample_add_symbol(pfc_sample_profile *profile, pfc_bytes symbol);
void pfc_sample_drop_symbols(pfc_sample_profile *profile);

/* ---- Walking ----
 * Node ids run from the root's up to the count, and a parent's is below its children's. */

uint32_t pfc_sample_node_count(const pfc_sample_profile *profile);
const pfc_sample_node *pfc_sample_node_at(const pfc_sample_profile *profile, uint32_t node);
const pfc_sample_name *pfc_sample_name_at(const pfc_sample_profile *profile, uint32_t name);
/* NULL for a node that is only a frame of other contexts. It may finish sorting the records. */
const pfc_sample_body *pfc_sample_body_of(pfc_sample_profile *profile, uint32_t node);

uint32_t pfc_sample_symbol_count(const pfc_sample_profile *profile);
pfc_bytes pfc_sample_symbol_at(const pfc_sample_profile *profile, uint32_t index);

/* A name's text, or else its hash in decimal; and a node's path, as `main:3 @ foo`. */
void pfc_sample_put_name(pfc_sink *out, const pfc_sample_profile *profile, uint32_t name);
void pfc_sample_put_key(pfc_sink *out, const pfc_sample_profile *profile, uint32_t node);

/* ---- Summaries ---- */

/* The shares, in millionths, whose least counts LLVM takes as its thresholds. */
#define PFC_SAMPLE_HOT_SHARE 990000
#define PFC_SAMPLE_COLD_SHARE 999999
#define PFC_SAMPLE_MAX_CUTOFFS 32

typedef struct pfc_sample_summary {
    uint64_t total, max, lines; /* Of the lines' counts. The total stops at UINT64_MAX. */
    uint64_t max_head, functions;
    uint32_t cutoff_count;
    pfc_cutoff cutoffs[PFC_SAMPLE_MAX_CUTOFFS];
} pfc_sample_summary;

/* With `by_leaf`, as is LLVM's default, the contexts of a function count as one. */
PFC_MUST_USE pfc_status pfc_sample_summarize(pfc_sample_profile *profile, bool by_leaf,
                                             pfc_sample_summary *summary, pfc_arena *scratch);

/* The least count of the first cutoff that reaches `share`, or 0 if none does. */
uint64_t pfc_sample_threshold(const pfc_sample_summary *summary, uint64_t share);

/* ---- Reading ---- */

/* What a file holds beside its profile. */
typedef struct pfc_sample_facts {
    pfc_format format;
    bool has_summary; /* Text has none. */
    bool is_split, is_compressed, has_md5_names, has_vtables;
    /* The first release that reads it rightly. It is 0 if none does: text with a byte-order mark or
     * trailing spaces. */
    unsigned oldest_llvm;
    pfc_sample_summary summary;
} pfc_sample_facts;

/* Reads text, plain binary or extbinary into `profile`, which must be empty and which does not
 * borrow the file. An empty file is an empty profile. `facts` may be NULL. After a failure, drop
 * the profile. */
PFC_MUST_USE pfc_status pfc_sample_read(pfc_sample_profile *profile, pfc_bytes file,
                                        pfc_sample_facts *facts, pfc_arena *scratch,
                                        pfc_error *err);

/* The same, but reads at least the function with this key (see pfc_sample_key_id) and stores its
 * node, or returns PFC_NOT_FOUND. An extbinary file's offset table spares decoding the others. */
PFC_MUST_USE pfc_status pfc_sample_look_up(pfc_sample_profile *profile, pfc_bytes file,
                                           pfc_bytes key, uint32_t *node, pfc_arena *scratch,
                                           pfc_error *err);

/* ---- Writing ----
 * What a format cannot hold, or LLVM would misread, is PFC_UNSUPPORTED, and nothing is written. */

typedef struct pfc_sample_encoding {
    pfc_format format; /* PFC_FORMAT_SAMPLE_TEXT, _BINARY or _EXTBINARY. */
    bool split;        /* Set the functions without inlinees apart. Not for plain binary. */
    bool drop_vtables;
    /* Extbinary only. Names are hashed anyway if any is known only by its hash. Readers refuse
     * sections that grow to over 32 MiB and 256 times their size, so those stay uncompressed. */
    bool use_md5, compress;
    /* Optional: the summary to store, in place of the usual one. */
    const pfc_sample_summary *summary;
    /* Optional: an LLVM release that must be able to read the file. */
    unsigned llvm;
} pfc_sample_encoding;

PFC_MUST_USE pfc_status pfc_sample_write(pfc_sample_profile *profile,
                                         const pfc_sample_encoding *encoding, pfc_arena *scratch,
                                         pfc_sink *out, pfc_error *err);

/* Text alone, so that a device links no other writer. Only extbinary holds the symbol list and
 * the partial and flow-sensitive flags. */
PFC_MUST_USE pfc_status pfc_sample_write_text(pfc_sample_profile *profile, pfc_arena *scratch,
                                              pfc_sink *out, pfc_error *err);

/* ---- Merging and reshaping ----
 * These return the profile's status. Reshaping gives the nodes new ids. */

/* Adds `weight` times `from`. Returns PFC_MISMATCH, changing nothing, if both have functions and
 * differ in `is_probe_based` or `has_contexts`. */
PFC_MUST_USE pfc_status pfc_sample_merge(pfc_sample_profile *profile, pfc_sample_profile *from,
                                         uint64_t weight, pfc_arena *scratch);

typedef struct pfc_sample_cold {
    uint64_t threshold; /* A context is cold if its total is less. */
    bool merge;         /* Merge cold contexts by their last `depth` frames, at least 1. */
    bool trim;          /* Drop what is cold, after any merging. */
    uint32_t depth;
} pfc_sample_cold;

/* A profile without contexts has nothing to merge, but can be trimmed. */
PFC_MUST_USE pfc_status pfc_sample_fold_cold(pfc_sample_profile *profile,
                                             const pfc_sample_cold *cold, pfc_arena *scratch);

/* Turns contexts into inlinees of their callers. With `also_in_base`, each is also added to the
 * top-level function of its name. */
PFC_MUST_USE pfc_status pfc_sample_nest(pfc_sample_profile *profile, bool also_in_base,
                                        pfc_arena *scratch);

/* Merges contexts by their leaves, or if there are none, lifts inlinees to the top level. */
PFC_MUST_USE pfc_status pfc_sample_flatten(pfc_sample_profile *profile, pfc_arena *scratch);

/* Keeps the top-level functions that `keep` approves, or the `count` with the largest totals. */
typedef bool pfc_sample_keep_fn(void *context, const pfc_sample_profile *profile, uint32_t node);
PFC_MUST_USE pfc_status pfc_sample_filter(pfc_sample_profile *profile, pfc_sample_keep_fn *keep,
                                          void *context);
PFC_MUST_USE pfc_status pfc_sample_keep_hottest(pfc_sample_profile *profile, uint32_t count,
                                                pfc_arena *scratch);

/* Replaces each name for which `rename` does not return NULL, everywhere but in the symbol list. */
typedef const pfc_bytes *pfc_sample_rename_fn(void *context, const pfc_sample_name *name);
PFC_MUST_USE pfc_status pfc_sample_rename(pfc_sample_profile *profile, pfc_sample_rename_fn *rename,
                                          void *context, pfc_arena *scratch);

/* Keeps the bits `mask` of the discriminators within functions, adding up what collides. */
PFC_MUST_USE pfc_status pfc_sample_mask(pfc_sample_profile *profile, uint32_t mask,
                                        pfc_arena *scratch);

/* ---- Comparing ---- */

/* Something counted in a base and a test profile. Samples are sums of lines' counts. */
typedef struct pfc_sample_shared {
    uint64_t base, test, both, either;
} pfc_sample_shared;

typedef struct pfc_sample_likeness {
    double similarity;             /* 0 to 1. */
    pfc_sample_shared samples;     /* `both` sums the lesser counts, `either` the greater. */
    uint64_t base_only, test_only; /* Samples in places that the other side lacks. */
} pfc_sample_likeness;

typedef struct pfc_sample_pair {
    uint32_t base, test; /* Nodes. `base` may be PFC_SAMPLE_NONE. */
    uint64_t test_max;   /* The largest count in the test function. */
    pfc_sample_likeness likeness;
} pfc_sample_pair;

typedef struct pfc_sample_overlap {
    /* Set by the caller: each side's least hot count, and an optional callback for each top-level
     * function of the test profile. */
    uint64_t base_threshold, test_threshold;
    void (*visit)(void *context, const pfc_sample_pair *pair);
    void *context;

    pfc_sample_likeness program;
    pfc_sample_shared functions, hot_functions, hot_lines;
} pfc_sample_overlap;

/* Measures as `llvm-profdata overlap` does. Mixed kinds are PFC_MISMATCH, as in merging, and
 * lines whose counts in both add up to UINT64_MAX or more are PFC_LIMIT. */
PFC_MUST_USE pfc_status pfc_sample_compare(pfc_sample_profile *base, pfc_sample_profile *test,
                                           pfc_sample_overlap *overlap, pfc_arena *scratch);

#ifdef __cplusplus
}
#endif
#endif
