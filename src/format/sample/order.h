/* A profile made ready for output: what it uses, and everything in LLVM's order. */
#ifndef PFC_FORMAT_SAMPLE_ORDER_H
#define PFC_FORMAT_SAMPLE_ORDER_H

#include "format/sample/links.h"

/* What a name is used for, as bits. */
enum { PFC_NAMES_KEY = 1, PFC_NAMES_INLINEE = 2, PFC_NAMES_TARGET = 4 };

typedef struct pfc_sample_order {
    const pfc_sample_profile *profile;
    pfc_sample_links links; /* Children go by site, then name. */

    uint32_t name_count;
    uint32_t *names; /* Those in use: bare hashes by value, then texts bytewise. */
    uint32_t *ranks; /* Each name's place among them. */
    uint8_t *roles;

    uint32_t function_count;
    uint32_t *by_key;   /* The top-level functions. */
    uint32_t *by_total; /* The same, the largest first. */

    bool has_hashes, has_vtables, has_attributes, has_inlinee_metadata;
    uint32_t widest_offset, widest_frame_offset; /* Within functions, and in contexts. */
    uint32_t longest;                            /* The most records in one body. */
    uint32_t *spare; /* Room for twice as many, for pfc_sample_arrange. */
} pfc_sample_order;

/* The arrays stay in `scratch`. Returns the profile's status, or PFC_NO_SPACE. */
PFC_MUST_USE pfc_status pfc_sample_order_of(pfc_sample_order *order, pfc_sample_profile *profile,
                                            bool drop_vtables, pfc_arena *scratch);

/* `by_total[at]`, for a loop over them all. They are scattered in memory, so this starts fetching
 * the next few. */
uint32_t pfc_sample_function_at(const pfc_sample_order *order, uint32_t at);

/* The symbol list's indices in bytewise order, or NULL. */
PFC_MUST_USE uint32_t *pfc_sample_sorted_symbols(const pfc_sample_profile *profile,
                                                 pfc_arena *scratch);

/* Records of one kind at one site. */
typedef struct pfc_sample_run {
    const pfc_sample_record *records;
    uint32_t count;
} pfc_sample_run;

/* All that a body has at one site. Only vtables can be there without the line itself. */
typedef struct pfc_sample_line {
    pfc_sample_site site;
    pfc_sample_run samples, calls, vtables;
} pfc_sample_line;

static inline pfc_sample_run take_run(const pfc_sample_body *body, uint32_t *at, uint64_t place,
                                      pfc_sample_kind kind)
{
    uint32_t first = *at, end = first;
    while (end < body->record_count && body->records[end].kind == kind &&
           place_of(body->records[end].site) == place)
        end++;
    *at = end;
    return (pfc_sample_run){body->records + first, end - first};
}

/* Yields the site whose records start at `*at`, and moves past them. */
static inline bool next_line(const pfc_sample_body *body, uint32_t *at, pfc_sample_line *line)
{
    if (*at == body->record_count) return false;
    line->site = body->records[*at].site;
    line->samples = take_run(body, at, place_of(line->site), PFC_SAMPLE_LINE);
    line->calls = take_run(body, at, place_of(line->site), PFC_SAMPLE_CALL);
    line->vtables = take_run(body, at, place_of(line->site), PFC_SAMPLE_VTABLE);
    return true;
}

uint32_t pfc_sample_count_lines(const pfc_sample_body *body);

/* What the caller has at the site of `inlinee`, if that is the last inlinee there; else nothing. */
pfc_sample_line pfc_sample_line_after(const pfc_sample_order *order, uint32_t inlinee);

/* Indices into a run, valid until the next call: calls go by falling count, and then by name as
 * vtables do. */
const uint32_t *pfc_sample_arrange(const pfc_sample_order *order, pfc_sample_run run);

#endif
