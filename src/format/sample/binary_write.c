/* The headers and sections of the two binary formats. */
#include "base/arithmetic.h"
#include "base/strings.h"
#include "coding/deflate.h"
#include "coding/inflate.h"
#include "format/magic.h"
#include "format/sample/payload.h"

enum { MOST_SECTIONS = 8 };

typedef pfc_sample_encoder encoder;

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
    for (uint32_t name = 0; !self->use_md5 && name < name_count(self->profile); name++)
        if (order->roles[name]) check_string(&nowhere, name_at(self->profile, name)->text);
    for (uint32_t at = 0; self->symbols && at < self->profile->symbols.array.count; at++)
        check_string(&nowhere, pfc_string_at(&self->profile->symbols, at));
    return err->status;
}

void pfc_sample_put_binary(const pfc_sample_order *order, const pfc_sample_encoding *encoding,
                           pfc_sink *out, pfc_error *err)
{
    encoder self = {order, order->profile, .summary = encoding->summary};
    if (check(&self, err) != PFC_OK) return;
    pfc_put_uleb(out, PFC_MAGIC_SAMPLE_BINARY);
    pfc_put_uleb(out, PFC_SAMPLE_VERSION);
    for (size_t at = 0; at < PFC_COUNT(pfc_plain_sections); at++)
        pfc_sample_put_payload(out, &self, pfc_plain_sections[at], false);
}

static uint32_t flag_if(bool condition, uint32_t flag)
{
    return condition ? flag : 0;
}

static uint32_t name_flags(const encoder *self)
{
    if (self->use_md5) return PFC_NAMES_MD5 | PFC_NAMES_FIXED_MD5;
    for (uint32_t name = 0; name < name_count(self->profile); name++) {
        pfc_bytes text = name_at(self->profile, name)->text;
        if (self->order->roles[name] && pfc_find(text, PFC_TEXT(".__uniq.")) < text.size)
            return PFC_NAMES_UNIQUE_SUFFIX;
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
        pfc_put_uleb(out, section->plain_size);
        pfc_put_uleb(out, section->stream.size);
        pfc_put_bytes(out, section->stream);
    } else {
        pfc_sample_put_payload(out, self, section->entry.type,
                               section->entry.flags & PFC_SECTION_FLAT);
    }
}

static void encode_ahead(const encoder *self, planned_section *section, pfc_arena *scratch)
{
    enum { PIECE_SIZE = 16384 };
    pfc_mark mark = pfc_arena_mark(scratch);
    keeper kept = {scratch, &section->pieces};
    pfc_sink sink;
    pfc_sink_init(&sink, PFC_NEW_RAW(scratch, uint8_t, PIECE_SIZE), PIECE_SIZE, keep_piece, &kept);
    pfc_sample_put_payload(&sink, self, section->entry.type,
                           section->entry.flags & PFC_SECTION_FLAT);
    section->entry.size = sink.position;
    if (pfc_sink_flush(&sink) == PFC_OK) return;
    section->pieces = NULL;
    pfc_arena_rewind(scratch, mark);
}

static size_t size_of(const encoder *self, const planned_section *section)
{
    pfc_sink counter = {0};
    put_section(&counter, self, section);
    return counter.position;
}

/* `inflated` sums the plain sizes of the streams so far. A section stays plain if readers would
 * refuse it, alone or as the end of the file; later sections only make the file longer. */
static bool compress(const encoder *self, planned_section *section, uint64_t *inflated,
                     pfc_arena *scratch)
{
    size_t size = section->plain_size = size_of(self, section);
    if (size == 0) return true;
    uint8_t *plain = PFC_NEW_RAW(scratch, uint8_t, size);
    if (!plain) return false;
    pfc_sink sink;
    pfc_sink_init(&sink, plain, size, NULL, NULL);
    put_section(&sink, self, section);
    pfc_bytes stream = pfc_deflate_new((pfc_bytes){plain, size}, PFC_EFFORT_BEST, scratch);
    pfc_discard(scratch, plain, size);
    if (pfc_grows_too_far(stream.size, size) ||
        pfc_grows_too_far(section->entry.offset + stream.size, *inflated + size)) {
        section->entry.flags &= ~(uint32_t)PFC_SECTION_COMPRESSED;
    } else {
        section->stream = stream;
        *inflated += size;
    }
    return stream.size != 0;
}

/* Learns the section's size, compressing it first if it is flagged so. */
static bool measure(const encoder *self, planned_section *section, uint64_t *inflated,
                    pfc_arena *scratch)
{
    bool is_compressed = section->entry.flags & PFC_SECTION_COMPRESSED;
    if (is_compressed && !compress(self, section, inflated, scratch)) return false;
    /* Texts are measured without being read, and are most of the bytes. Contexts are spelled out
     * whole, so deep ones take many times the room of their tree. */
    uint64_t type = section->entry.type;
    bool is_bulky =
        type == PFC_SAMPLE_NAMES || type == PFC_SAMPLE_SYMBOLS || type == PFC_SAMPLE_CONTEXTS;
    if (is_compressed || is_bulky)
        section->entry.size = size_of(self, section);
    else
        encode_ahead(self, section, scratch);
    return true;
}

static void put_header(pfc_sink *out, const planned_section *table, uint32_t count)
{
    pfc_put_uleb(out, PFC_MAGIC_SAMPLE_EXTBINARY);
    pfc_put_uleb(out, PFC_SAMPLE_VERSION);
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
    uint64_t offset = counter.position, inflated = 0;
    for (uint32_t at = 0; at < plan->count; at++) {
        planned_section *section = &table[plan->sections[at].table_index];
        uint8_t type = plan->sections[at].type;
        uint32_t flags =
            plan->sections[at].flags | flag_if(encoding->compress, PFC_SECTION_COMPRESSED);
        section->entry = (pfc_sample_section){type, flags, own_flags(&self, type), offset, 0};
        if (!measure(&self, section, &inflated, scratch)) {
            pfc_error_set(err, PFC_NO_SPACE, NULL);
            return;
        }
        offset += section->entry.size;
    }
    put_header(out, table, plan->count);
    for (uint32_t at = 0; at < plan->count; at++)
        put_section(out, &self, &table[plan->sections[at].table_index]);
}
