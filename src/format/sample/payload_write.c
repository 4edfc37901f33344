#include "base/strings.h"
#include "format/sample/payload.h"

typedef pfc_sample_encoder encoder;

/* pfc_put_uleb, which is nearly all that these formats do. Up to 28 bits take no branch on their
 * length, which could not be predicted. */
static inline void put_number(pfc_sink *out, uint64_t value)
{
    uint32_t bits = (uint32_t)value;
    size_t size = (size_t)1 + (bits >> 7 != 0) + (bits >> 14 != 0) + (bits >> 21 != 0);
    size_t used = out->used, position = out->position;
    if (value >> 28 == 0 && out->capacity - used >= sizeof bits) {
        bits = (bits & 0x3fff) | (bits & 0xfffc000) << 2;
        bits = (bits & 0x7f007f) | (bits & 0x3f803f80) << 1;
        pfc_store_u32(out->buffer + used, bits | 0x808080U >> (32 - 8 * size));
        out->used = used + size;
        out->position = position + size;
    } else if (value >> 28 == 0 && pfc_sink_only_counts(out)) {
        out->position = position + size;
    } else {
        pfc_put_uleb(out, value);
    }
}

static inline void put_site(pfc_sink *out, pfc_sample_site site)
{
    put_number(out, site.offset);
    put_number(out, site.discriminator);
}

static inline void put_name(pfc_sink *out, const encoder *self, uint32_t name)
{
    put_number(out, self->order->ranks[name]);
}

static void put_key(pfc_sink *out, const encoder *self, uint32_t function)
{
    const pfc_sample_node *node = node_at(self->profile, function);
    if (self->context_indices)
        put_number(out, self->context_indices[node->body]);
    else
        put_name(out, self, node->name);
}

static void put_string(pfc_sink *out, pfc_bytes text)
{
    pfc_put_bytes(out, text);
    pfc_put_u8(out, 0);
}

static void put_summary(pfc_sink *out, const pfc_sample_summary *summary)
{
    put_number(out, summary->total);
    put_number(out, summary->max);
    put_number(out, summary->max_head);
    put_number(out, summary->lines);
    put_number(out, summary->functions);
    put_number(out, summary->cutoff_count);
    for (uint32_t at = 0; at < summary->cutoff_count; at++) {
        put_number(out, summary->cutoffs[at].share);
        put_number(out, summary->cutoffs[at].min_count);
        put_number(out, summary->cutoffs[at].counts);
    }
}

static void put_names(pfc_sink *out, const encoder *self)
{
    put_number(out, self->order->name_count);
    for (uint32_t rank = 0; rank < self->order->name_count; rank++) {
        const pfc_sample_name *name = name_at(self->profile, self->order->names[rank]);
        if (self->use_md5)
            pfc_put_u64(out, name->md5);
        else
            put_string(out, name->text);
    }
}

/* The frames that a context does not share were made just before its leaf. */
static void fetch_frames(const pfc_sample_profile *profile, uint32_t leaf)
{
    for (uint32_t back = 0; back < 10 && back < leaf; back += 2)
        PFC_PREFETCH(node_at(profile, leaf - back));
}

static void put_contexts(pfc_sink *out, const encoder *self)
{
    enum { AHEAD = 6 };
    uint32_t count = self->profile->has_contexts ? self->order->function_count : 0;
    put_number(out, count);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t depth = 0;
        if (count - at > AHEAD) fetch_frames(self->profile, self->order->by_key[at + AHEAD]);
        for (uint32_t id = self->order->by_key[at]; id; id = node_at(self->profile, id)->parent)
            self->path[depth++] = id;
        put_number(out, depth);
        while (depth--) {
            put_name(out, self, node_at(self->profile, self->path[depth])->name);
            put_site(out, depth ? node_at(self->profile, self->path[depth - 1])->site
                                : (pfc_sample_site){0});
        }
    }
}

static inline void put_run(pfc_sink *out, const encoder *self, pfc_sample_run run)
{
    put_number(out, run.count);
    if (run.count == 0) return;
    const uint32_t *ids = pfc_sample_arrange(self->order, run);
    for (uint32_t at = 0; at < run.count; at++) {
        put_name(out, self, run.records[ids[at]].name);
        put_number(out, run.records[ids[at]].count);
    }
}

static void put_lines(pfc_sink *out, const encoder *self, const pfc_sample_body *body)
{
    uint32_t at = 0;
    put_number(out, pfc_sample_count_lines(body));
    for (pfc_sample_line line; next_line(body, &at, &line);) {
        if (line.samples.count == 0) continue;
        put_site(out, line.site);
        put_number(out, line.samples.records->count);
        put_run(out, self, line.calls);
    }
}

static void put_vtables(pfc_sink *out, const encoder *self, const pfc_sample_body *body)
{
    pfc_sample_line line;
    uint32_t sites = 0;
    for (uint32_t at = 0; next_line(body, &at, &line);) sites += line.vtables.count != 0;
    put_number(out, sites);
    for (uint32_t at = 0; next_line(body, &at, &line);) {
        if (line.vtables.count == 0) continue;
        put_site(out, line.site);
        put_run(out, self, line.vtables);
    }
}

static void put_identity(pfc_sink *out, const encoder *self, uint32_t id)
{
    const pfc_sample_node *node = node_at(self->profile, id);
    if (node->is_inlined) {
        put_site(out, node->site);
        put_name(out, self, node->name);
    } else {
        put_key(out, self, id);
    }
}

static void put_inlinee_count(pfc_sink *out, const pfc_sample_links *links, uint32_t node)
{
    uint32_t count = 0;
    for (uint32_t id = links->first_inlinee[node]; id; id = links->next[id]) count++;
    put_number(out, count);
}

static void put_function(pfc_sink *out, const encoder *self, uint32_t top)
{
    pfc_sample_walk walk = walk_inlinees(self->profile, &self->order->links, top);
    put_number(out, body_at(self->profile, top)->head);
    do {
        const pfc_sample_body *body = body_at(self->profile, walk.node);
        if (walk.is_leaving) {
            if (self->order->has_vtables) put_vtables(out, self, body);
            continue;
        }
        fetch_next_inlinees(self->profile, &self->order->links, walk.node);
        put_identity(out, self, walk.node);
        put_number(out, body->total);
        put_lines(out, self, body);
        put_inlinee_count(out, &self->order->links, walk.node);
    } while (step(&walk));
}

static bool belongs(const encoder *self, uint32_t function, bool is_flat)
{
    return !self->split || is_flat == !self->order->links.first_inlinee[function];
}

/* Also notes each function's offset. */
static void put_functions(pfc_sink *out, const encoder *self, bool is_flat)
{
    size_t start = out->position;
    for (uint32_t at = 0; at < self->order->function_count; at++) {
        uint32_t function = pfc_sample_function_at(self->order, at);
        if (!belongs(self, function, is_flat)) continue;
        if (self->offsets)
            self->offsets[node_at(self->profile, function)->body] = out->position - start;
        put_function(out, self, function);
    }
}

static void put_offsets(pfc_sink *out, const encoder *self, bool is_flat)
{
    const pfc_sample_order *order = self->order;
    const uint32_t *functions = self->profile->has_contexts ? order->by_key : order->by_total;
    uint32_t count = 0;
    for (uint32_t at = 0; at < order->function_count; at++)
        count += belongs(self, functions[at], is_flat);
    put_number(out, count);
    for (uint32_t at = 0; at < order->function_count; at++) {
        if (!belongs(self, functions[at], is_flat)) continue;
        put_key(out, self, functions[at]);
        put_number(out, self->offsets[node_at(self->profile, functions[at])->body]);
    }
}

static void put_metadata(pfc_sink *out, const encoder *self)
{
    const pfc_sample_order *order = self->order;
    for (uint32_t at = 0; self->metadata_flags && at < order->function_count; at++) {
        pfc_sample_walk walk = walk_inlinees(self->profile, &order->links, order->by_key[at]);
        do {
            if (walk.is_leaving) continue;
            const pfc_sample_body *body = body_at(self->profile, walk.node);
            put_identity(out, self, walk.node);
            if (self->metadata_flags & PFC_METADATA_CHECKSUMS) put_number(out, body->checksum);
            if (self->metadata_flags & PFC_METADATA_ATTRIBUTES) put_number(out, body->attributes);
            if (self->profile->has_contexts) break;
            put_inlinee_count(out, &order->links, walk.node);
        } while (step(&walk));
    }
}

void pfc_sample_put_payload(pfc_sink *out, const encoder *self, uint64_t type, bool is_flat)
{
    switch (type) {
    case PFC_SAMPLE_SUMMARY: put_summary(out, self->summary); break;
    case PFC_SAMPLE_NAMES: put_names(out, self); break;
    case PFC_SAMPLE_CONTEXTS: put_contexts(out, self); break;
    case PFC_SAMPLE_OFFSETS: put_offsets(out, self, is_flat); break;
    case PFC_SAMPLE_FUNCTIONS: put_functions(out, self, is_flat); break;
    case PFC_SAMPLE_METADATA: put_metadata(out, self); break;
    default:
        for (uint32_t at = 0; at < self->profile->symbols.array.count; at++)
            put_string(out, pfc_string_at(&self->profile->symbols, self->symbols[at]));
    }
}
