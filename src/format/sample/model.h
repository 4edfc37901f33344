/* The profile's insides, for its codecs and operations. Nothing here checks an id. A node's
 * children are a list from its `last_child` through each one's `elder`, which ends with 0. */
#ifndef PFC_FORMAT_SAMPLE_MODEL_H
#define PFC_FORMAT_SAMPLE_MODEL_H

#include "base/set.h"
#include "profcodec/sample.h"

/* The largest offset that LLVM reads. */
enum { PFC_SAMPLE_MAX_OFFSET = 0xffff };
#define PFC_SAMPLE_WIDE_OFFSET "the line offset {} is above 65535"

static inline pfc_sample_name *name_at(const pfc_sample_profile *profile, uint32_t name)
{
    return &PFC_ITEMS(profile->names.array, pfc_sample_name)[name];
}

static inline pfc_sample_node *node_at(const pfc_sample_profile *profile, uint32_t node)
{
    return &PFC_ITEMS(profile->nodes, pfc_sample_node)[node];
}

/* NULL if the node has none. Its records are in order only after pfc_sample_settle. */
static inline pfc_sample_body *body_at(const pfc_sample_profile *profile, uint32_t node)
{
    uint32_t body = node_at(profile, node)->body;
    return body ? &PFC_ITEMS(profile->bodies, pfc_sample_body)[body - 1] : NULL;
}

static inline uint32_t node_count(const pfc_sample_profile *profile)
{
    return profile->nodes.count;
}

static inline uint32_t name_count(const pfc_sample_profile *profile)
{
    return profile->names.array.count;
}

enum { CACHE_LINE = 64 };

static inline void fetch_text(pfc_bytes text)
{
    for (size_t at = 0; at < text.size; at += CACHE_LINE) PFC_PREFETCH(text.data + at);
    if (text.size) PFC_PREFETCH(text.data + text.size - 1);
}

static inline void fetch_records(const pfc_sample_body *body)
{
    for (uint32_t at = 0; at < body->record_count && at < 12; at += 2)
        PFC_PREFETCH(&body->records[at]);
}

static inline void fetch_name(const pfc_sample_profile *profile, uint32_t id, bool with_text)
{
    const pfc_sample_name *name = name_at(profile, id);
    PFC_PREFETCH(name);
    if (with_text) fetch_text(name->text);
}

static inline void fetch_names(const pfc_sample_profile *profile, uint32_t node, bool with_text)
{
    const pfc_sample_body *body = node < node_count(profile) ? body_at(profile, node) : NULL;
    if (!body) return;
    fetch_name(profile, node_at(profile, node)->name, with_text);
    for (uint32_t at = 0; at < body->record_count; at++)
        if (body->records[at].kind != PFC_SAMPLE_LINE)
            fetch_name(profile, body->records[at].name, with_text);
}

/* For a loop that prints `node`. Without contexts, files are in the order of printing, and so the
 * next nodes come next. */
static inline void fetch_next_names(const pfc_sample_profile *profile, uint32_t node)
{
    if (!PFC_FOR_SPEED || profile->has_contexts) return;
    fetch_names(profile, node + 4, false);
    fetch_names(profile, node + 2, true);
}

/* For a loop over all nodes, upwards or downwards: starts fetching what it will need soon. */
static inline void fetch_ahead(const pfc_sample_profile *profile, uint32_t node, int direction)
{
    enum { DISTANCE = 24 };
    uint32_t near = node + (uint32_t)(direction * DISTANCE), far = near + (near - node);
    if (near >= node_count(profile) || far >= node_count(profile)) return;
    PFC_PREFETCH(body_at(profile, far));
    const pfc_sample_body *body = body_at(profile, near);
    if (body) fetch_records(body);
}

/* The same for an upward loop over `count` ids of nodes, which may lie anywhere or be PFC_NONE. */
static inline void fetch_listed(const pfc_sample_profile *profile, const uint32_t *ids, uint32_t at,
                                uint32_t count)
{
    enum { STAGE = 24 };
    if (count - at <= 3 * STAGE) return;
    uint32_t near = ids[at + STAGE], middle = ids[at + 2 * STAGE], far = ids[at + 3 * STAGE];
    if (far != PFC_NONE) PFC_PREFETCH(node_at(profile, far));
    if (middle != PFC_NONE) PFC_PREFETCH(body_at(profile, middle));
    const pfc_sample_body *body = near == PFC_NONE ? NULL : body_at(profile, near);
    if (body) fetch_records(body);
}

/* The same for a loop that looks up each name of `from` in `profile`. */
static inline void fetch_name_ahead(const pfc_sample_profile *profile,
                                    const pfc_sample_profile *from, uint32_t name)
{
    enum { DISTANCE = 8 };
    if (name_count(from) - name > DISTANCE)
        pfc_set_fetch(&profile->names, &name_at(from, name + DISTANCE)->md5);
}

static inline bool is_top_level(const pfc_sample_node *node)
{
    return node->body && !node->is_inlined;
}

static inline uint32_t count_functions(const pfc_sample_profile *profile)
{
    uint32_t count = 0;
    for (uint32_t id = 1; id < node_count(profile); id++)
        count += is_top_level(node_at(profile, id));
    return count;
}

/* The first inlinee in a list of children, or 0. */
static inline uint32_t inlinee_from(const pfc_sample_profile *profile, uint32_t child)
{
    while (child && !(node_at(profile, child)->is_inlined && node_at(profile, child)->body))
        child = node_at(profile, child)->elder;
    return child;
}

static inline uint32_t last_inlinee(const pfc_sample_profile *profile, uint32_t caller)
{
    return inlinee_from(profile, node_at(profile, caller)->last_child);
}

static inline uint32_t elder_inlinee(const pfc_sample_profile *profile, uint32_t inlinee)
{
    return inlinee_from(profile, node_at(profile, inlinee)->elder);
}

/* A line's count, and 0 for any other record. Kinds come in no order, so it has no branch. */
static inline uint64_t samples_of(const pfc_sample_record *record)
{
    return record->count & (0 - (uint64_t)(record->kind == PFC_SAMPLE_LINE));
}

/* A number that orders sites. */
static inline uint64_t place_of(pfc_sample_site site)
{
    return (uint64_t)site.offset << 32 | site.discriminator;
}

static inline uint64_t add_counts(pfc_sample_profile *profile, uint64_t a, uint64_t b)
{
    if (a + b >= a) return a + b;
    profile->saturations++;
    return UINT64_MAX;
}

/* Records a failure, unless one stands, and returns PFC_NONE. */
uint32_t pfc_sample_fail(pfc_sample_profile *profile, pfc_status status);

/* The same for `err`, from the profile's status. Returns the status of `err`. */
pfc_status pfc_sample_explain(const pfc_sample_profile *profile, const pfc_cursor *in);

/* Empties the tree and keeps the names. The old tree stays whole in any copy of `*profile`. */
void pfc_sample_replant(pfc_sample_profile *profile);

/* Makes room for this many more of each, if it can. */
void pfc_sample_expect(pfc_sample_profile *profile, size_t names, size_t nodes, size_t bodies);

/* The id of a name whose hash is known already. */
uint32_t pfc_sample_intern_name(pfc_sample_profile *profile, pfc_sample_name name);

/* pfc_sample_callee or pfc_sample_inlinee, except that it makes no body. */
uint32_t pfc_sample_child(pfc_sample_profile *profile, uint32_t parent, pfc_sample_site site,
                          uint32_t name, bool is_inlined);

/* The same without adding: PFC_NONE if there is no such node, or any argument is that. */
uint32_t pfc_sample_find_child(const pfc_sample_profile *profile, uint32_t parent,
                               pfc_sample_site site, uint32_t name, bool is_inlined);

/* ---- Records ---- */

/* `remaining` is how many the caller has for this body, this one included. Returns where
 * the next in order may be. */
uint32_t pfc_sample_add_record(pfc_sample_profile *profile, pfc_sample_body *body,
                               const pfc_sample_record *record, uint32_t remaining);

/* Moves an array of records into the node's body. */
void pfc_sample_take_records(pfc_sample_profile *profile, uint32_t node, pfc_array *records);

/* Puts the records of one body, or of all, in order. */
void pfc_sample_settle_body(pfc_sample_profile *profile, pfc_sample_body *body);
void pfc_sample_settle(pfc_sample_profile *profile);

/* The index of the first of the sorted records that is not before `key`. */
uint32_t pfc_sample_seek(const pfc_sample_body *body, const pfc_sample_record *key);

/* The index of the sorted record like `key`, or PFC_NONE. */
uint32_t pfc_sample_find_record(const pfc_sample_body *body, const pfc_sample_record *key);

#endif
