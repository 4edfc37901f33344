#include "format/sample/model.h"

#include "base/cursor.h"
#include "base/strings.h"

/* Most nodes have few children, which lie near them in memory and are found by following `elder`
 * from `last_child`. Only those of a crowded node are also in a hash table. */
enum { CROWDED = 5 };

/* The key is a hash of what tells the node from others, or the next number that is free. */
typedef struct crowd_entry {
    uint32_t key, node;
} crowd_entry;

uint32_t pfc_sample_fail(pfc_sample_profile *profile, pfc_status status)
{
    if (profile->status == PFC_OK) profile->status = status;
    return PFC_NONE;
}

pfc_status pfc_sample_explain(const pfc_sample_profile *profile, const pfc_cursor *in)
{
    if (profile->status == PFC_LIMIT)
        return pfc_fail_with(in, PFC_LIMIT, "calls and inlining are nested more than {} deep",
                             PFC_SAMPLE_MAX_DEPTH, 0);
    return profile->status == PFC_OK ? in->err->status : pfc_fail(in, profile->status, NULL);
}

void pfc_sample_replant(pfc_sample_profile *profile)
{
    profile->nodes = PFC_ARRAY_OF(pfc_sample_node);
    profile->bodies = PFC_ARRAY_OF(pfc_sample_body);
    profile->crowd = PFC_SET_OF(crowd_entry, offsetof(crowd_entry, node));
    pfc_sample_node *root = pfc_array_push(&profile->nodes, profile->arena);
    if (root)
        *root = (pfc_sample_node){.parent = PFC_NONE, .name = PFC_NONE};
    else
        pfc_sample_fail(profile, PFC_NO_SPACE);
}

void pfc_sample_init(pfc_sample_profile *profile, pfc_arena *arena)
{
    *profile = (pfc_sample_profile){.arena = arena};
    profile->names = PFC_SET_OF(pfc_sample_name, sizeof(uint64_t));
    pfc_sample_drop_symbols(profile);
    pfc_sample_replant(profile);
}

void pfc_sample_expect(pfc_sample_profile *profile, size_t names, size_t nodes, size_t bodies)
{
    pfc_arena *arena = profile->arena;
    /* A failure shows later, if the room is really needed. */
    (void)(pfc_set_reserve(&profile->names, arena, name_count(profile) + names) &&
           pfc_array_reserve(&profile->nodes, arena, node_count(profile) + nodes) &&
           pfc_array_reserve(&profile->bodies, arena, profile->bodies.count + bodies));
}

uint32_t pfc_sample_intern_name(pfc_sample_profile *profile, pfc_sample_name name)
{
    if (profile->status != PFC_OK) return PFC_NONE;
    uint32_t id = pfc_set_intern(&profile->names, profile->arena, &name.md5);
    if (id == PFC_NONE) return pfc_sample_fail(profile, PFC_NO_SPACE);
    if (name.text.data && !name_at(profile, id)->text.data) {
        if (!pfc_keep(profile->arena, &name.text)) return pfc_sample_fail(profile, PFC_NO_SPACE);
        name_at(profile, id)->text = name.text;
    }
    return id;
}

uint32_t pfc_sample_md5_id(pfc_sample_profile *profile, uint64_t md5)
{
    return pfc_sample_intern_name(profile, (pfc_sample_name){.md5 = md5});
}

static inline bool is_alike(const pfc_sample_node *a, const pfc_sample_node *b)
{
    return a->name == b->name && place_of(a->site) == place_of(b->site) && a->parent == b->parent &&
           a->is_inlined == b->is_inlined;
}

/* Leaves in `*key` the key that such a node has or would get. */
static uint32_t search_crowd(const pfc_sample_profile *profile, const pfc_sample_node *like,
                             uint32_t *key)
{
    const uint32_t words[] = {like->parent, like->name, like->site.offset,
                              like->site.discriminator};
    /* Seeded by an address, so that a file cannot be made to collide in advance. */
    uint32_t hash = (uint32_t)(uintptr_t)profile->arena;
    for (size_t at = 0; at < PFC_COUNT(words); at++) {
        hash = (hash ^ words[at]) * 0x9e3779b1;
        hash ^= hash >> 15;
    }
    for (*key = hash;; ++*key) {
        uint32_t at = pfc_set_find(&profile->crowd, key);
        if (at == PFC_NONE) return PFC_NONE;
        uint32_t id = PFC_ITEMS(profile->crowd.array, crowd_entry)[at].node;
        if (is_alike(node_at(profile, id), like)) return id;
    }
}

static inline uint32_t find_child(const pfc_sample_profile *profile, uint32_t parent,
                                  pfc_sample_site site, uint32_t name, bool is_inlined)
{
    const pfc_sample_node *above = node_at(profile, parent);
    pfc_sample_node like = {parent, name, site, .is_inlined = is_inlined};
    uint32_t key;
    if (above->children == CROWDED) return search_crowd(profile, &like, &key);
    for (uint32_t id = above->last_child; id; id = node_at(profile, id)->elder)
        if (is_alike(node_at(profile, id), &like)) return id;
    return PFC_NONE;
}

static bool join_crowd(pfc_sample_profile *profile, uint32_t id)
{
    uint32_t key;
    search_crowd(profile, node_at(profile, id), &key);
    uint32_t at = pfc_set_intern(&profile->crowd, profile->arena, &key);
    if (at != PFC_NONE) PFC_ITEMS(profile->crowd.array, crowd_entry)[at].node = id;
    return at != PFC_NONE;
}

static bool adopt(pfc_sample_profile *profile, pfc_sample_node *parent, uint32_t child)
{
    parent->last_child = child;
    if (parent->children == CROWDED) return join_crowd(profile, child);
    if (++parent->children < CROWDED) return true;
    for (uint32_t id = child; id; id = node_at(profile, id)->elder)
        if (!join_crowd(profile, id)) return false;
    return true;
}

uint32_t pfc_sample_child(pfc_sample_profile *profile, uint32_t parent, pfc_sample_site site,
                          uint32_t name, bool is_inlined)
{
    if (profile->status != PFC_OK || parent >= node_count(profile) || name >= name_count(profile))
        return pfc_sample_fail(profile, PFC_INVALID);
    if (parent == PFC_SAMPLE_ROOT)
        site = (pfc_sample_site){0};
    else if (!is_inlined)
        profile->has_contexts = true;
    uint32_t id = find_child(profile, parent, site, name, is_inlined);
    if (id != PFC_NONE) return id;

    if (node_at(profile, parent)->depth == PFC_SAMPLE_MAX_DEPTH)
        return pfc_sample_fail(profile, PFC_LIMIT);
    if (node_at(profile, parent)->is_inlined && !is_inlined)
        return pfc_sample_fail(profile, PFC_INVALID);
    id = node_count(profile);
    pfc_sample_node *node = pfc_array_push(&profile->nodes, profile->arena);
    if (!node) return pfc_sample_fail(profile, PFC_NO_SPACE);
    pfc_sample_node *above = node_at(profile, parent);
    *node = (pfc_sample_node){
        parent, name, site, (uint16_t)(above->depth + 1), is_inlined, .elder = above->last_child};
    return adopt(profile, above, id) ? id : pfc_sample_fail(profile, PFC_NO_SPACE);
}

uint32_t pfc_sample_find_child(const pfc_sample_profile *profile, uint32_t parent,
                               pfc_sample_site site, uint32_t name, bool is_inlined)
{
    return parent == PFC_NONE ? PFC_NONE : find_child(profile, parent, site, name, is_inlined);
}

uint32_t pfc_sample_callee(pfc_sample_profile *profile, uint32_t caller, pfc_sample_site site,
                           uint32_t name)
{
    return pfc_sample_child(profile, caller, site, name, false);
}

uint32_t pfc_sample_inlinee(pfc_sample_profile *profile, uint32_t caller, pfc_sample_site site,
                            uint32_t name)
{
    if (!pfc_sample_edit(profile, caller)) return PFC_NONE;
    uint32_t node = pfc_sample_child(profile, caller, site, name, true);
    return pfc_sample_edit(profile, node) ? node : PFC_NONE;
}

pfc_sample_body *pfc_sample_edit(pfc_sample_profile *profile, uint32_t node)
{
    if (node == PFC_SAMPLE_ROOT || node >= node_count(profile))
        pfc_sample_fail(profile, PFC_INVALID);
    if (profile->status != PFC_OK) return NULL;
    pfc_sample_body *body = body_at(profile, node);
    if (body) return body;
    body = pfc_array_push(&profile->bodies, profile->arena);
    if (!body) {
        pfc_sample_fail(profile, PFC_NO_SPACE);
        return NULL;
    }
    *body = (pfc_sample_body){0};
    node_at(profile, node)->body = profile->bodies.count;
    return body;
}

void pfc_sample_add_totals(pfc_sample_profile *profile, uint32_t node, uint64_t total,
                           uint64_t head)
{
    pfc_sample_body *body = pfc_sample_edit(profile, node);
    if (!body) return;
    body->total = add_counts(profile, body->total, total);
    body->head = add_counts(profile, body->head, head);
}

void pfc_sample_add_symbol(pfc_sample_profile *profile, pfc_bytes symbol)
{
    if (profile->status == PFC_OK &&
        pfc_string_intern(&profile->symbols, profile->arena, symbol) == PFC_NONE)
        pfc_sample_fail(profile, PFC_NO_SPACE);
}

void pfc_sample_drop_symbols(pfc_sample_profile *profile)
{
    profile->symbols = PFC_STRINGS_OF(pfc_string);
}

uint32_t pfc_sample_node_count(const pfc_sample_profile *profile)
{
    return node_count(profile);
}

const pfc_sample_node *pfc_sample_node_at(const pfc_sample_profile *profile, uint32_t node)
{
    return node_at(profile, node);
}

const pfc_sample_name *pfc_sample_name_at(const pfc_sample_profile *profile, uint32_t name)
{
    return name_at(profile, name);
}

const pfc_sample_body *pfc_sample_body_of(pfc_sample_profile *profile, uint32_t node)
{
    pfc_sample_body *body = body_at(profile, node);
    if (body) pfc_sample_settle_body(profile, body);
    return body;
}

uint32_t pfc_sample_symbol_count(const pfc_sample_profile *profile)
{
    return profile->symbols.array.count;
}

pfc_bytes pfc_sample_symbol_at(const pfc_sample_profile *profile, uint32_t index)
{
    return pfc_string_at(&profile->symbols, index);
}
