#include "base/arithmetic.h"
#include "base/strings.h"
#include "coding/deflate.h"
#include "format/magic.h"
#include "format/sample/binary.h"
#include "format/sample/features.h"

enum { MOST_SECTIONS = 8 };

typedef struct encoder {
    const pfc_sample_order *order;
    const pfc_sample_profile *profile;
    const pfc_sample_summary *summary;
    bool use_md5, split;
    uint32_t metadata_flags;
    /* Extbinary only. The first two are indexed by body. */
    uint32_t *context_indices;
    size_t *offsets;
    uint32_t *symbols;
    uint32_t *path;
} encoder;

/* pfc_put_uleb, which is nearly all that these formats do, without a call for each byte. */
static inline void put_number(pfc_sink *out, uint64_t value)
{
    enum { LONGEST = 10 };
    size_t size = 1;
    if (out->capacity - out->used >= LONGEST) {
        uint8_t *at = out->buffer + out->used;
        size_t used = out->used, position = out->position;
        for (; value >= 0x80; value >>= 7, size++) *at++ = (uint8_t)(value | 0x80);
        *at = (uint8_t)value;
        out->used = used + size;
        out->position = position + size;
    } else if (pfc_sink_only_counts(out)) {
        size += (size_t)(value >> 7 != 0) + (value >> 14 != 0) + (value >> 21 != 0);
        for (value >>= 28; value; value >>= 7) size++;
        out->position += size;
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

static void put_payload(pfc_sink *out, const encoder *self, const pfc_sample_section *section)
{
    bool is_flat = section->flags & PFC_SECTION_FLAT;
    switch (section->type) {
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

static void check_string(const pfc_cursor *nowhere, pfc_bytes text)
{
    if (pfc_find_byte(text, 0) < text.size)
        pfc_fail_about(nowhere, PFC_UNSUPPORTED, "the name '{s}' holds a zero byte", text);
}

static pfc_status check(const encoder *self, pfc_error *err)
{
    const pfc_sample_order *order = self->order;
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    uint64_t widest = pfc_max(order->widest_offset, order->widest_frame_offset);
    if (widest > PFC_SAMPLE_MAX_OFFSET)
        pfc_fail_with(&nowhere, PFC_UNSUPPORTED, PFC_SAMPLE_WIDE_OFFSET, widest, 0);
    if (self->profile->has_contexts && self->split)
        pfc_fail(&nowhere, PFC_UNSUPPORTED, "LLVM cannot read calling contexts in a split layout");
    if (self->profile->has_contexts && order->has_inlinee_metadata)
        pfc_fail(&nowhere, PFC_UNSUPPORTED,
                 "beside calling contexts, only text can hold inlinees' checksums and attributes");
    for (uint32_t rank = 0; !self->use_md5 && rank < order->name_count; rank++)
        check_string(&nowhere, name_at(self->profile, order->names[rank])->text);
    for (uint32_t at = 0; self->symbols && at < self->profile->symbols.array.count; at++)
        check_string(&nowhere, pfc_string_at(&self->profile->symbols, at));
    return err->status;
}

void pfc_sample_put_binary(const pfc_sample_order *order, const pfc_sample_encoding *encoding,
                           pfc_sink *out, pfc_error *err)
{
    encoder self = {.order = order, .profile = order->profile};
    if (check(&self, err) != PFC_OK) return;
    put_number(out, PFC_MAGIC_SAMPLE_BINARY);
    put_number(out, PFC_SAMPLE_VERSION);
    put_summary(out, encoding->summary);
    put_names(out, &self);
    put_functions(out, &self, false);
}

static uint32_t flag_if(bool condition, uint32_t flag)
{
    return condition ? flag : 0;
}

static uint32_t name_flags(const encoder *self)
{
    if (self->use_md5) return PFC_NAMES_MD5 | PFC_NAMES_FIXED_MD5;
    for (uint32_t rank = 0; rank < self->order->name_count; rank++) {
        pfc_bytes text = name_at(self->profile, self->order->names[rank])->text;
        if (pfc_find(text, PFC_TEXT(".__uniq.")) < text.size) return PFC_NAMES_UNIQUE_SUFFIX;
    }
    return 0;
}

static uint32_t own_flags(const encoder *self, uint64_t type)
{
    const pfc_sample_profile *profile = self->profile;
    switch (type) {
    case PFC_SAMPLE_SUMMARY:
        return flag_if(profile->is_partial, PFC_SUMMARY_PARTIAL) |
               flag_if(profile->has_contexts, PFC_SUMMARY_CONTEXTS) |
               flag_if(profile->is_flow_sensitive, PFC_SUMMARY_FLOW) |
               flag_if(profile->is_preinlined, PFC_SUMMARY_PREINLINED) |
               flag_if(self->order->has_vtables, PFC_SUMMARY_VTABLES);
    case PFC_SAMPLE_NAMES: return name_flags(self);
    case PFC_SAMPLE_OFFSETS: return flag_if(profile->has_contexts, PFC_OFFSETS_ORDERED);
    case PFC_SAMPLE_METADATA: return self->metadata_flags;
    default: return 0;
    }
}

/* The sections in the order of their payloads. The table lists an offset table before its
 * functions, so that a reader has it in time. */
typedef struct layout {
    uint32_t count;
    struct {
        uint8_t type, flags, table_index;
    } sections[MOST_SECTIONS];
} layout;

static const layout usual_layout = {7,
                                    {{PFC_SAMPLE_SUMMARY, 0, 0},
                                     {PFC_SAMPLE_NAMES, 0, 1},
                                     {PFC_SAMPLE_CONTEXTS, 0, 2},
                                     {PFC_SAMPLE_FUNCTIONS, 0, 4},
                                     {PFC_SAMPLE_SYMBOLS, 0, 5},
                                     {PFC_SAMPLE_OFFSETS, 0, 3},
                                     {PFC_SAMPLE_METADATA, 0, 6}}};

static const layout old_layout = {6,
                                  {{PFC_SAMPLE_SUMMARY, 0, 0},
                                   {PFC_SAMPLE_NAMES, 0, 1},
                                   {PFC_SAMPLE_FUNCTIONS, 0, 3},
                                   {PFC_SAMPLE_SYMBOLS, 0, 4},
                                   {PFC_SAMPLE_OFFSETS, 0, 2},
                                   {PFC_SAMPLE_METADATA, 0, 5}}};

static const layout split_layout = {8,
                                    {{PFC_SAMPLE_SUMMARY, 0, 0},
                                     {PFC_SAMPLE_NAMES, 0, 1},
                                     {PFC_SAMPLE_FUNCTIONS, 0, 3},
                                     {PFC_SAMPLE_OFFSETS, 0, 2},
                                     {PFC_SAMPLE_FUNCTIONS, PFC_SECTION_FLAT, 5},
                                     {PFC_SAMPLE_OFFSETS, PFC_SECTION_FLAT, 4},
                                     {PFC_SAMPLE_SYMBOLS, 0, 6},
                                     {PFC_SAMPLE_METADATA, 0, 7}}};

/* Sizes come before payloads, so each is encoded ahead and kept in pieces. One that finds no room
 * is encoded again. */
typedef struct piece {
    struct piece *next;
    pfc_bytes bytes;
} piece;

typedef struct keeper {
    pfc_arena *scratch;
    piece **end;
} keeper;

static bool keep_piece(void *context, const uint8_t *data, size_t size)
{
    keeper *self = context;
    piece *next = PFC_NEW_RAW(self->scratch, piece, 1);
    if (!next) return false;
    *next = (piece){NULL, {data, size}};
    *self->end = next;
    self->end = &next->next;
    return pfc_keep(self->scratch, &next->bytes);
}

typedef struct planned_section {
    pfc_sample_section entry;
    size_t plain_size;
    pfc_bytes stream; /* Empty unless it is compressed. */
    piece *pieces;
} planned_section;

static void put_section(pfc_sink *out, const encoder *self, const planned_section *section)
{
    if (section->pieces) {
        for (const piece *at = section->pieces; at; at = at->next) pfc_put_bytes(out, at->bytes);
    } else if (section->stream.size) {
        put_number(out, section->plain_size);
        put_number(out, section->stream.size);
        pfc_put_bytes(out, section->stream);
    } else {
        put_payload(out, self, &section->entry);
    }
}

static void encode_ahead(const encoder *self, planned_section *section, pfc_arena *scratch)
{
    enum { PIECE_SIZE = 16384 };
    pfc_mark mark = pfc_arena_mark(scratch);
    keeper kept = {scratch, &section->pieces};
    pfc_sink sink;
    pfc_sink_init(&sink, PFC_NEW_RAW(scratch, uint8_t, PIECE_SIZE), PIECE_SIZE, keep_piece, &kept);
    put_payload(&sink, self, &section->entry);
    section->entry.size = sink.position;
    if (pfc_sink_flush(&sink) == PFC_OK) return;
    section->pieces = NULL;
    pfc_arena_rewind(scratch, mark);
}

/* Learns the section's size, compressing it first if it is flagged so and not empty. */
static bool measure(const encoder *self, planned_section *section, pfc_arena *scratch)
{
    bool is_compressed = section->entry.flags & PFC_SECTION_COMPRESSED;
    /* Texts are measured without being read, and are most of the bytes. Contexts are spelled out
     * whole, so deep ones take many times the room of their tree. */
    uint64_t type = section->entry.type;
    bool is_bulky =
        type == PFC_SAMPLE_NAMES || type == PFC_SAMPLE_SYMBOLS || type == PFC_SAMPLE_CONTEXTS;
    if (!is_compressed && !is_bulky) {
        encode_ahead(self, section, scratch);
        return true;
    }
    pfc_sink sink = {0};
    put_section(&sink, self, section);
    if (is_compressed && sink.position) {
        size_t size = section->plain_size = sink.position;
        uint8_t *plain = PFC_NEW_RAW(scratch, uint8_t, size);
        if (!plain) return false;
        pfc_sink_init(&sink, plain, size, NULL, NULL);
        put_section(&sink, self, section);
        section->stream = pfc_deflate_new((pfc_bytes){plain, size}, PFC_EFFORT_BEST, scratch);
        if (section->stream.size == 0) return false;
        pfc_discard(scratch, plain, size);
        sink = (pfc_sink){0};
        put_section(&sink, self, section);
    }
    section->entry.size = sink.position;
    return true;
}

static void put_header(pfc_sink *out, const planned_section *table, uint32_t count)
{
    put_number(out, PFC_MAGIC_SAMPLE_EXTBINARY);
    put_number(out, PFC_SAMPLE_VERSION);
    pfc_put_u64(out, count);
    for (uint32_t at = 0; at < count; at++) {
        const pfc_sample_section *entry = &table[at].entry;
        pfc_put_u64(out, entry->type);
        pfc_put_u32(out, entry->flags);
        pfc_put_u32(out, entry->own_flags);
        pfc_put_u64(out, entry->offset);
        pfc_put_u64(out, entry->size);
    }
}

static bool prepare(encoder *self, pfc_arena *scratch)
{
    const pfc_sample_profile *profile = self->profile;
    const pfc_sample_order *order = self->order;
    bool has_attributes = profile->has_contexts || profile->is_preinlined || order->has_attributes;
    self->metadata_flags = flag_if(profile->is_probe_based, PFC_METADATA_CHECKSUMS) |
                           flag_if(has_attributes, PFC_METADATA_ATTRIBUTES);
    self->offsets = PFC_NEW_RAW(scratch, size_t, profile->bodies.count + 1);
    self->symbols = pfc_sample_sorted_symbols(profile, scratch);
    if (!self->offsets || !self->symbols) return false;
    if (!profile->has_contexts) return true;
    self->context_indices = PFC_NEW_RAW(scratch, uint32_t, profile->bodies.count + 1);
    self->path =
        PFC_NEW_RAW(scratch, uint32_t, (size_t)pfc_min(node_count(profile), PFC_SAMPLE_MAX_DEPTH));
    if (!self->context_indices || !self->path) return false;
    for (uint32_t at = 0; at < order->function_count; at++)
        self->context_indices[node_at(profile, order->by_key[at])->body] = at;
    return true;
}

void pfc_sample_put_extbinary(const pfc_sample_order *order, const pfc_sample_encoding *encoding,
                              pfc_sink *out, pfc_arena *scratch, pfc_error *err)
{
    encoder self = {order, order->profile, encoding->summary,
                    encoding->use_md5 || order->has_hashes, .split = encoding->split};
    if (!prepare(&self, scratch)) pfc_error_set(err, PFC_NO_SPACE, NULL);
    if (check(&self, err) != PFC_OK) return;

    const layout *plan = &usual_layout;
    if (!pfc_sample_llvm_reads(encoding->llvm, encoding->format, PFC_USES_CONTEXT_TABLE))
        plan = &old_layout;
    if (self.split) plan = &split_layout;
    planned_section table[MOST_SECTIONS] = {0};
    pfc_sink counter = {0};
    put_header(&counter, table, plan->count);
    uint64_t offset = counter.position;
    for (uint32_t at = 0; at < plan->count; at++) {
        planned_section *section = &table[plan->sections[at].table_index];
        uint8_t type = plan->sections[at].type;
        uint32_t flags =
            plan->sections[at].flags | flag_if(encoding->compress, PFC_SECTION_COMPRESSED);
        section->entry = (pfc_sample_section){type, flags, own_flags(&self, type), offset, 0};
        if (!measure(&self, section, scratch)) {
            pfc_error_set(err, PFC_NO_SPACE, NULL);
            return;
        }
        offset += section->entry.size;
    }
    put_header(out, table, plan->count);
    for (uint32_t at = 0; at < plan->count; at++)
        put_section(out, &self, &table[plan->sections[at].table_index]);
}
