#include "base/arithmetic.h"
#include "coding/inflate.h"
#include "coding/md5.h"
#include "format/sample/binary.h"
#include "format/sample/reading.h"
#include "format/sample/text.h"

/* A file's indices as the profile's ids. */
typedef struct id_table {
    uint32_t *ids;
    uint32_t count;
} id_table;

/* A function whose inlinees are being read. */
typedef struct level {
    uint32_t node, inlinees_left;
} level;

typedef struct decoder {
    pfc_sample_reading *reading;
    pfc_sample_profile *profile;
    id_table names, contexts;
    bool keys_are_contexts, has_vtables;
    pfc_array levels;
    pfc_bytes offsets; /* The offset table of the next section of functions, if it has one. */
} decoder;

static bool is_well(const decoder *self, const pfc_cursor *in)
{
    const pfc_sample_profile *profile = self->profile;
    if (profile->status == PFC_OK && profile->saturations == 0) return pfc_ok(in);
    return pfc_sample_going_well(self->reading, in);
}

/* pfc_read_uleb with a short cut for up to 28 bits. It may go on yielding numbers after a failure.
 */
static inline uint64_t read_number(pfc_cursor *in, const char *what)
{
    enum { SHORT = 4 };
    if (pfc_left(in) >= SHORT) {
        const uint8_t *bytes = in->file.data + in->at;
        uint32_t value = 0;
        PFC_UNROLL
        for (unsigned at = 0; at < SHORT; at++) {
            value |= (bytes[at] & 0x7fU) << 7 * at;
            if (bytes[at] & 0x80) continue;
            in->at += at + 1;
            return value;
        }
    }
    return pfc_read_uleb(in, what);
}

/* A count of things that each take a byte or more. */
static inline uint32_t read_count(pfc_cursor *in, const char *what)
{
    uint64_t count = read_number(in, what);
    if (count <= pfc_left(in) && count < UINT32_MAX) return (uint32_t)count;
    pfc_fail_short(in, what, count);
    return 0;
}

static inline pfc_sample_site read_site(pfc_cursor *in)
{
    uint64_t offset = read_number(in, "line offset");
    uint64_t discriminator = read_number(in, "discriminator");
    if (offset > PFC_SAMPLE_MAX_OFFSET)
        pfc_fail_with(in, PFC_MALFORMED, PFC_SAMPLE_WIDE_OFFSET, offset, 0);
    if (discriminator > UINT32_MAX)
        pfc_fail_with(in, PFC_MALFORMED, "the discriminator {} exceeds 32 bits", discriminator, 0);
    return (pfc_sample_site){(uint32_t)offset, (uint32_t)discriminator};
}

static inline uint32_t read_id(pfc_cursor *in, const id_table *table, const char *complaint)
{
    uint64_t index = read_number(in, "index");
    if (index < table->count && pfc_ok(in)) return table->ids[index];
    pfc_fail_with(in, PFC_MALFORMED, complaint, index, table->count);
    return PFC_NONE;
}

static inline uint32_t read_name(const decoder *self, pfc_cursor *in)
{
    return read_id(in, &self->names, "name {} is outside the table of {}");
}

/* A context's node, or a name. */
static uint32_t read_key_id(const decoder *self, pfc_cursor *in)
{
    if (!self->keys_are_contexts) return read_name(self, in);
    return read_id(in, &self->contexts, "context {} is outside the table of {}");
}

static uint32_t node_of_key(const decoder *self, uint32_t key)
{
    if (self->keys_are_contexts) return key;
    return pfc_sample_callee(self->profile, PFC_SAMPLE_ROOT, (pfc_sample_site){0}, key);
}

static id_table start_table(const decoder *self, pfc_cursor *in, const char *what)
{
    uint32_t count = read_count(in, what);
    uint32_t *ids = PFC_NEW_RAW(self->reading->scratch, uint32_t, count);
    if (!ids) pfc_fail(in, PFC_NO_SPACE, NULL);
    return (id_table){ids, ids ? count : 0};
}

static void read_summary(const decoder *self, pfc_cursor *in)
{
    pfc_sample_summary *summary = &self->reading->facts->summary;
    self->reading->facts->has_summary = true;
    summary->total = read_number(in, "total count");
    summary->max = read_number(in, "largest count");
    summary->max_head = read_number(in, "largest head count");
    summary->lines = read_number(in, "number of counts");
    summary->functions = read_number(in, "number of functions");
    uint32_t count = read_count(in, "cutoffs");
    if (count > PFC_SAMPLE_MAX_CUTOFFS)
        pfc_fail_with(in, PFC_LIMIT, "{} cutoffs are more than {}", count, PFC_SAMPLE_MAX_CUTOFFS);
    for (summary->cutoff_count = 0; summary->cutoff_count < count && pfc_ok(in);) {
        pfc_cutoff *cutoff = &summary->cutoffs[summary->cutoff_count++];
        cutoff->share = read_number(in, "cutoff");
        cutoff->min_count = read_number(in, "cutoff");
        cutoff->counts = read_number(in, "cutoff");
    }
}

enum { NAME_BATCH = 64 };

static void read_texts(const decoder *self, pfc_cursor *in, uint32_t *ids, uint32_t count)
{
    pfc_bytes texts[NAME_BATCH] = {0};
    uint64_t hashes[NAME_BATCH];
    for (uint32_t at = 0; at < count; at++) texts[at] = pfc_read_string(in, "name");
    pfc_md5_each(texts, count, hashes);
    for (uint32_t at = 0; at < count; at++) pfc_set_fetch(&self->profile->names, &hashes[at]);
    for (uint32_t at = 0; at < count; at++) {
        pfc_sample_name name = {hashes[at], texts[at]};
        uint64_t md5;
        if (pfc_sample_parse_md5(texts[at], &md5)) name = (pfc_sample_name){.md5 = md5};
        ids[at] = pfc_sample_intern_name(self->profile, name);
    }
}

static void read_names(decoder *self, pfc_cursor *in, uint32_t flags)
{
    self->names = start_table(self, in, "names");
    pfc_sample_expect(self->profile, self->names.count, 0, 0);
    for (uint32_t at = 0; at < self->names.count && is_well(self, in);) {
        if (flags & (PFC_NAMES_FIXED_MD5 | PFC_NAMES_MD5)) {
            uint64_t md5 = flags & PFC_NAMES_FIXED_MD5 ? pfc_read_u64(in, "name hash")
                                                       : read_number(in, "name hash");
            self->names.ids[at++] = pfc_sample_md5_id(self->profile, md5);
        } else {
            uint32_t count = (uint32_t)pfc_min(self->names.count - at, NAME_BATCH);
            read_texts(self, in, self->names.ids + at, count);
            at += count;
        }
    }
}

/* The table is sorted, so most frames are those of the context before, which `path` holds. */
static uint32_t read_context(const decoder *self, pfc_cursor *in, pfc_array *path)
{
    uint32_t node = PFC_SAMPLE_ROOT, depth = read_count(in, "frames");
    pfc_sample_site site = {0};
    if (depth == 0) pfc_fail(in, PFC_MALFORMED, "a context has no frames");
    for (uint32_t at = 0; at < depth && node != PFC_NONE && pfc_ok(in); at++) {
        uint32_t name = read_name(self, in);
        const pfc_sample_node *known =
            at < path->count ? node_at(self->profile, PFC_ITEMS(*path, uint32_t)[at]) : NULL;
        if (known && known->name == name && place_of(known->site) == place_of(site)) {
            node = PFC_ITEMS(*path, uint32_t)[at];
        } else {
            path->count = at;
            uint32_t *slot = pfc_array_push(path, self->reading->scratch);
            if (!slot) return pfc_sample_fail(self->profile, PFC_NO_SPACE);
            node = *slot = pfc_sample_child(self->profile, node, site, name, false);
        }
        site = read_site(in);
    }
    return node;
}

static void read_contexts(decoder *self, pfc_cursor *in)
{
    self->reading->features |= feature_if(true, PFC_USES_CONTEXT_TABLE);
    pfc_array path = PFC_ARRAY_OF(uint32_t);
    self->contexts = start_table(self, in, "contexts");
    pfc_sample_expect(self->profile, 0, self->contexts.count, self->contexts.count);
    for (uint32_t at = 0; at < self->contexts.count && is_well(self, in); at++)
        self->contexts.ids[at] = read_context(self, in, &path);
    self->profile->has_contexts = self->keys_are_contexts;
}

static inline void read_targets(const decoder *self, pfc_cursor *in, pfc_sample_site site,
                                pfc_sample_kind kind)
{
    for (uint32_t left = read_count(in, "targets"); left && pfc_ok(in); left--) {
        uint32_t name = read_name(self, in);
        pfc_sample_record record = {site, kind, name, read_number(in, "count")};
        if (!self->profile->reads_only_lines) gather(self->reading, record);
    }
}

static void read_records(const decoder *self, pfc_cursor *in, uint32_t node, pfc_sample_kind kind)
{
    for (uint32_t left = read_count(in, "records"); left && pfc_ok(in); left--) {
        pfc_sample_site site = read_site(in);
        if (kind == PFC_SAMPLE_CALL)
            gather(self->reading,
                   (pfc_sample_record){site, PFC_SAMPLE_LINE, 0, read_number(in, "count")});
        read_targets(self, in, site, kind);
    }
    pfc_sample_take_records(self->profile, node, &self->reading->records);
}

static void descend(decoder *self, pfc_cursor *in, uint32_t node)
{
    level *next = self->levels.count < PFC_SAMPLE_MAX_DEPTH
                      ? pfc_array_push(&self->levels, self->reading->scratch)
                      : NULL;
    if (next)
        *next = (level){node, read_count(in, "inlinees")};
    else
        pfc_sample_fail(self->profile,
                        self->levels.count < PFC_SAMPLE_MAX_DEPTH ? PFC_NO_SPACE : PFC_LIMIT);
}

static level *innermost(const decoder *self, const pfc_cursor *in)
{
    if (!is_well(self, in) || self->levels.count == 0) return NULL;
    return &PFC_ITEMS(self->levels, level)[self->levels.count - 1];
}

static void open_body(decoder *self, pfc_cursor *in, uint32_t node, uint64_t head)
{
    pfc_sample_add_totals(self->profile, node, read_number(in, "total"), head);
    read_records(self, in, node, PFC_SAMPLE_CALL);
    descend(self, in, node);
}

static void read_function(decoder *self, pfc_cursor *in, uint32_t key, uint64_t head)
{
    open_body(self, in, node_of_key(self, key), head);
    for (level *caller; (caller = innermost(self, in)) != NULL;) {
        if (caller->inlinees_left-- == 0) {
            if (self->has_vtables) read_records(self, in, caller->node, PFC_SAMPLE_VTABLE);
            self->levels.count--;
            continue;
        }
        pfc_sample_site site = read_site(in);
        uint32_t name = read_name(self, in);
        open_body(self, in, pfc_sample_child(self->profile, caller->node, site, name, true), 0);
    }
}

static bool is_wanted(const decoder *self, uint32_t key)
{
    uint32_t wanted = self->reading->wanted;
    return wanted == PFC_NONE || node_of_key(self, key) == wanted;
}

/* Compilers find functions only through this table, so going by it checks what they will see. It
 * also puts contexts' bodies in the order of their nodes. */
static void follow_offsets(decoder *self, pfc_cursor *in)
{
    pfc_cursor table = pfc_cursor_over(self->offsets, "offset table", in->err), function = *in;
    size_t covered = 0;
    for (uint32_t left = read_count(&table, "offsets"); left && covered <= pfc_left(in); left--) {
        uint32_t key = read_key_id(self, &table);
        uint64_t offset = read_number(&table, "offset");
        if (offset >= pfc_left(in))
            pfc_fail_with(&table, PFC_MALFORMED, "offset {} is past the functions", offset, 0);
        if (!is_well(self, &table)) break;
        if (!is_wanted(self, key)) continue;
        function.at = in->at + (size_t)offset;
        uint64_t head = read_number(&function, "head count");
        if (read_key_id(self, &function) != key)
            pfc_fail(&function, PFC_MALFORMED, "the offset table has another function here");
        read_function(self, &function, key, head);
        covered += function.at - in->at - (size_t)offset;
    }
    /* The table may have been compressed, so its faults are placed at the functions. */
    if (!pfc_ok(in) && in->err->section == table.section) in->err->offset = in->at;
    if (covered != pfc_left(in) && self->reading->wanted == PFC_NONE)
        pfc_fail_with(in, PFC_MALFORMED, "the offset table leads to {} of {} bytes", covered,
                      pfc_left(in));
    in->at = in->file.size;
}

/* Returns how many there are. */
static uint64_t read_in_sequence(decoder *self, pfc_cursor *in)
{
    uint64_t count = 0;
    for (; pfc_left(in) && pfc_ok(in); count++) {
        uint64_t head = read_number(in, "head count");
        read_function(self, in, read_key_id(self, in), head);
    }
    return count;
}

/* `node` is PFC_NONE for a function that the file has no samples of. */
static void read_metadata_of(decoder *self, pfc_cursor *in, uint32_t node, uint32_t flags)
{
    pfc_sample_body *body = node == PFC_NONE ? NULL : body_at(self->profile, node);
    uint64_t checksum = flags & PFC_METADATA_CHECKSUMS ? read_number(in, "checksum") : 0;
    uint64_t attributes = flags & PFC_METADATA_ATTRIBUTES ? read_number(in, "attributes") : 0;
    if (attributes > UINT32_MAX)
        pfc_fail_with(in, PFC_MALFORMED, "the attributes {x} exceed 32 bits", attributes, 0);
    if (body) {
        body->checksum = checksum;
        body->attributes = (uint32_t)attributes;
    }
    if (!self->keys_are_contexts) descend(self, in, node);
}

static void read_metadata(decoder *self, pfc_cursor *in, uint32_t flags)
{
    if (flags & PFC_METADATA_CHECKSUMS) self->profile->is_probe_based = true;
    self->reading->features |= feature_if(flags & PFC_METADATA_ATTRIBUTES, PFC_USES_ATTRIBUTES);
    while (pfc_left(in) && is_well(self, in)) {
        read_metadata_of(self, in, node_of_key(self, read_key_id(self, in)), flags);
        for (level *caller; (caller = innermost(self, in)) != NULL;) {
            if (caller->inlinees_left-- == 0) {
                self->levels.count--;
                continue;
            }
            pfc_sample_site site = read_site(in);
            uint32_t name = read_name(self, in);
            uint32_t node = pfc_sample_find_child(self->profile, caller->node, site, name, true);
            read_metadata_of(self, in, node, flags);
        }
    }
}

static void take_summary_flags(decoder *self, uint32_t flags)
{
    pfc_sample_profile *profile = self->profile;
    if (flags & PFC_SUMMARY_CONTEXTS) profile->has_contexts = self->keys_are_contexts = true;
    profile->is_partial = flags & PFC_SUMMARY_PARTIAL;
    profile->is_flow_sensitive = flags & PFC_SUMMARY_FLOW;
    profile->is_preinlined = flags & PFC_SUMMARY_PREINLINED;
    self->has_vtables = flags & PFC_SUMMARY_VTABLES;
    self->reading->features |= feature_if(self->has_vtables, PFC_USES_VTABLES);
}

static void read_payload(decoder *self, pfc_cursor *in, const pfc_sample_section *section)
{
    uint32_t flags = section->own_flags;
    switch (section->type) {
    case PFC_SAMPLE_SUMMARY:
        take_summary_flags(self, flags);
        read_summary(self, in);
        break;
    case PFC_SAMPLE_NAMES:
        self->reading->features |= feature_if(flags & PFC_NAMES_MD5, PFC_USES_MD5);
        read_names(self, in, flags);
        break;
    case PFC_SAMPLE_CONTEXTS: read_contexts(self, in); break;
    case PFC_SAMPLE_OFFSETS: self->offsets = pfc_read_bytes(in, pfc_left(in), "offsets"); break;
    case PFC_SAMPLE_FUNCTIONS:
        if (self->offsets.size)
            follow_offsets(self, in);
        else
            read_in_sequence(self, in);
        break;
    case PFC_SAMPLE_METADATA: read_metadata(self, in, flags); break;
    default:
        while (pfc_left(in) && is_well(self, in))
            pfc_sample_add_symbol(self->profile, pfc_read_string(in, "symbol"));
    }
    if (is_well(self, in) && pfc_left(in))
        pfc_fail_with(in, PFC_MALFORMED, "{} bytes are left over", pfc_left(in), 0);
}

/* NULL for a type that we do not know. */
static const char *name_of_section(uint64_t type)
{
    switch (type) {
    case PFC_SAMPLE_SUMMARY: return "summary";
    case PFC_SAMPLE_NAMES: return "name table";
    case PFC_SAMPLE_CONTEXTS: return "context table";
    case PFC_SAMPLE_OFFSETS: return "offset table";
    case PFC_SAMPLE_FUNCTIONS: return "functions";
    case PFC_SAMPLE_METADATA: return "metadata";
    case PFC_SAMPLE_SYMBOLS: return "symbol list";
    default: return NULL;
    }
}

static void read_section(decoder *self, pfc_cursor in, const pfc_sample_section *section)
{
    in.section = name_of_section(section->type);
    if (!in.section || section->size == 0) return;
    pfc_focus(&in, (pfc_bytes){in.file.data + section->offset, (size_t)section->size});
    if (!(section->flags & PFC_SECTION_COMPRESSED)) {
        read_payload(self, &in, section);
        return;
    }
    self->reading->features |= feature_if(true, PFC_USES_COMPRESSION);
    uint64_t size = read_number(&in, "plain size");
    pfc_bytes stream = pfc_read_bytes(&in, read_number(&in, "packed size"), "zlib stream");
    pfc_bytes plain = pfc_inflate_new(&in, stream, size, self->reading->scratch);
    if (!pfc_ok(&in)) return;
    in = pfc_cursor_over(plain, in.section, in.err);
    read_payload(self, &in, section);
    if (!pfc_ok(&in)) in.err->offset = (size_t)section->offset;
}

static void read_version(pfc_cursor *in)
{
    in->section = "header";
    read_number(in, "magic");
    uint64_t version = read_number(in, "version");
    if (version != PFC_SAMPLE_VERSION)
        pfc_fail_with(in, PFC_UNSUPPORTED, "version {} is not {}", version, PFC_SAMPLE_VERSION);
}

pfc_cursor pfc_sample_open_sections(pfc_cursor in)
{
    read_version(&in);
    uint64_t count = pfc_read_u64(&in, "number of sections");
    pfc_focus(&in, pfc_read_array(&in, count, PFC_SAMPLE_SECTION_SIZE, "table of sections"));
    return in;
}

bool pfc_sample_next_section(pfc_cursor *table, pfc_bytes file, pfc_sample_section *section)
{
    if (!pfc_left(table)) return false;
    section->type = pfc_read_u64(table, "type");
    section->flags = pfc_read_u32(table, "flags");
    section->own_flags = pfc_read_u32(table, "flags");
    section->offset = pfc_read_u64(table, "offset");
    section->size = pfc_read_u64(table, "size");
    pfc_cursor in = pfc_cursor_over(file, name_of_section(section->type), table->err);
    pfc_seek(&in, section->offset, "section");
    pfc_read_bytes(&in, section->size, "section");
    return pfc_ok(table);
}

static decoder start(pfc_sample_reading *reading)
{
    return (decoder){reading, reading->profile, .levels = PFC_ARRAY_OF(level)};
}

void pfc_sample_read_extbinary(pfc_sample_reading *reading, pfc_cursor *in)
{
    decoder self = start(reading);
    pfc_cursor table = pfc_sample_open_sections(*in);
    uint64_t total_size = 0, end = table.file.size;
    for (pfc_sample_section section; pfc_sample_next_section(&table, in->file, &section);) {
        /* Or a small file could have one payload decoded over and over. */
        total_size += section.size;
        if (total_size > in->file.size) {
            pfc_fail(&table, PFC_MALFORMED, "the sections overlap");
            return;
        }
        end = pfc_max(end, section.offset + section.size);
        reading->features |= feature_if(section.flags & PFC_SECTION_FLAT, PFC_USES_SPLIT);
        read_section(&self, *in, &section);
        release(reading, (pfc_bytes){in->file.data + section.offset, (size_t)section.size});
        if (section.type == PFC_SAMPLE_FUNCTIONS) self.offsets = (pfc_bytes){0};
    }
    /* Unknown sections are skipped, so a damaged table could hide the functions. */
    uint64_t promised = reading->facts->summary.functions;
    if (promised && reading->wanted == PFC_NONE && is_well(&self, in) &&
        self.profile->bodies.count == 0)
        pfc_fail_with(&table, PFC_MALFORMED, "no section holds the summary's {} functions",
                      promised, 0);
    pfc_seek(in, end, "section");
    if (pfc_left(in))
        pfc_fail_with(
            in, PFC_MALFORMED,
            "{} bytes follow the last section; combine profiles by merging, not by joining files",
            pfc_left(in), 0);
}

void pfc_sample_read_binary(pfc_sample_reading *reading, pfc_cursor *in)
{
    decoder self = start(reading);
    read_version(in);
    in->section = name_of_section(PFC_SAMPLE_SUMMARY);
    read_summary(&self, in);
    in->section = name_of_section(PFC_SAMPLE_NAMES);
    read_names(&self, in, 0);
    in->section = name_of_section(PFC_SAMPLE_FUNCTIONS);
    uint64_t count = read_in_sequence(&self, in), promised = reading->facts->summary.functions;
    /* Nothing else shows that a file was cut between two functions. */
    if (count < promised)
        pfc_fail_with(in, PFC_MALFORMED, "the file ends after {} of {} functions", count, promised);
}
