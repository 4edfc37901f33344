#include "base/arithmetic.h"
#include "base/scan.h"
#include "coding/md5.h"
#include "format/sample/payload.h"
#include "format/sample/text.h"

typedef pfc_sample_decoder decoder;

/* A function whose inlinees are being read. */
typedef struct level {
    uint32_t node, inlinees_left;
} level;

decoder pfc_sample_start_decoding(pfc_sample_reading *reading)
{
    return (decoder){reading, reading->profile, .levels = PFC_ARRAY_OF(level)};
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

/* PFC_NONE on failure. */
static inline uint32_t read_index(pfc_cursor *in, const pfc_id_table *table, const char *complaint)
{
    uint64_t index = read_number(in, "index");
    if (index < table->count && pfc_ok(in)) return (uint32_t)index;
    pfc_fail_with(in, PFC_MALFORMED, complaint, index, table->count);
    return PFC_NONE;
}

static uint32_t intern_deferred(const decoder *self, uint32_t index)
{
    return self->names.ids[index] = pfc_sample_name_id(self->profile, self->deferred[index]);
}

static inline uint32_t id_of_name(const decoder *self, uint32_t index)
{
    if (index == PFC_NONE) return index;
    uint32_t id = self->names.ids[index];
    return id == PFC_NONE && self->deferred ? intern_deferred(self, index) : id;
}

static inline uint32_t read_name_index(const decoder *self, pfc_cursor *in)
{
    return read_index(in, &self->names, "name {} is outside the table of {}");
}

static inline uint32_t read_name(const decoder *self, pfc_cursor *in)
{
    return id_of_name(self, read_name_index(self, in));
}

static const pfc_id_table *keys_of(const decoder *self)
{
    return self->keys_are_contexts ? &self->contexts : &self->names;
}

static uint32_t read_key(const decoder *self, pfc_cursor *in)
{
    return read_index(in, keys_of(self), "key {} is outside the table of {}");
}

static uint32_t node_of_key(const decoder *self, uint32_t key)
{
    if (key == PFC_NONE) return key;
    if (self->keys_are_contexts) return self->contexts.ids[key];
    return pfc_sample_callee(self->profile, PFC_SAMPLE_ROOT, (pfc_sample_site){0},
                             id_of_name(self, key));
}

static pfc_id_table start_table(const decoder *self, pfc_cursor *in, const char *what)
{
    uint32_t count = read_count(in, what);
    uint32_t *ids = PFC_NEW_RAW(self->reading->scratch, uint32_t, count);
    if (!ids) pfc_fail(in, PFC_NO_SPACE, NULL);
    return (pfc_id_table){ids, ids ? count : 0};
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

/* A look-up uses few of the names, so it hashes at first only those that may be the wanted one. */
static bool defer_names(decoder *self, pfc_cursor *in)
{
    if (self->reading->wanted == PFC_NONE || self->keys_are_contexts) return false;
    pfc_bytes wanted =
        name_at(self->profile, node_at(self->profile, self->reading->wanted)->name)->text;
    if (!wanted.data) return false;
    self->deferred = PFC_NEW_RAW(self->reading->scratch, pfc_bytes, self->names.count);
    if (!self->deferred) pfc_fail(in, PFC_NO_SPACE, NULL);
    for (uint32_t at = 0; self->deferred && at < self->names.count && pfc_ok(in); at++) {
        pfc_bytes text = self->deferred[at] = pfc_read_string(in, "name");
        self->names.ids[at] = PFC_NONE;
        if (pfc_bytes_equal(text, wanted) || (text.size && pfc_is_digit(text.data[0])))
            intern_deferred(self, at);
    }
    return true;
}

static void read_names(decoder *self, pfc_cursor *in, uint32_t flags)
{
    self->names = start_table(self, in, "names");
    self->deferred = NULL;
    if (!(flags & (PFC_NAMES_FIXED_MD5 | PFC_NAMES_MD5)) && defer_names(self, in)) return;
    pfc_sample_expect(self->profile, self->names.count, 0, 0);
    for (uint32_t at = 0; at < self->names.count && is_well(self->reading, in);) {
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
    pfc_sample_progress progress = start_progress(self->reading, in);
    for (uint32_t at = 0; at < self->contexts.count && is_well(self->reading, in); at++) {
        self->contexts.ids[at] = read_context(self, in, &path);
        note_progress(&progress, in);
    }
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
    if (!is_well(self->reading, in) || self->levels.count == 0) return NULL;
    return &PFC_ITEMS(self->levels, level)[self->levels.count - 1];
}

static void open_body(decoder *self, pfc_cursor *in, uint32_t node, uint64_t head)
{
    uint64_t total = read_number(in, "total");
    read_records(self, in, node, PFC_SAMPLE_CALL);
    pfc_sample_add_totals(self->profile, node, total, head);
    descend(self, in, node);
}

static void read_function(decoder *self, pfc_cursor *in, uint32_t key, uint64_t head)
{
    uint32_t top = node_of_key(self, key);
    if (top != PFC_NONE) PFC_PREFETCH(node_at(self->profile, top));
    open_body(self, in, top, head);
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

/* Where each key's function starts, plus 1; or 0. Compilers find functions only through the offset
 * table, so it must agree with them. */
static size_t *read_offsets(const decoder *self, const pfc_cursor *functions, uint32_t *count)
{
    pfc_cursor in = pfc_cursor_over(self->offsets, "offset table", functions->err);
    size_t *starts = PFC_NEW(self->reading->scratch, size_t, keys_of(self)->count);
    if (!starts) pfc_fail(&in, PFC_NO_SPACE, NULL);
    *count = read_count(&in, "offsets");
    for (uint32_t left = *count; starts && left && pfc_ok(&in); left--) {
        uint32_t key = read_key(self, &in);
        uint64_t offset = read_number(&in, "offset");
        if (offset >= pfc_left(functions))
            pfc_fail_with(&in, PFC_MALFORMED, "offset {} is past the functions", offset, 0);
        if (pfc_ok(&in)) starts[key] = functions->at + (size_t)offset + 1;
    }
    if (pfc_ok(&in)) return starts;
    /* The table may have been compressed, so its faults are placed at the functions. */
    in.err->offset = functions->at;
    return NULL;
}

static void read_listed(decoder *self, pfc_cursor *in, const size_t *starts)
{
    size_t start = in->at;
    uint64_t head = read_number(in, "head count");
    uint32_t key = read_key(self, in);
    if (key == PFC_NONE) return;
    if (starts) PFC_PREFETCH(&starts[key]);
    read_function(self, in, key, head);
    if (starts && starts[key] != start + 1 && pfc_ok(in)) {
        in->at = start;
        pfc_fail(in, PFC_MALFORMED, "the offset table does not lead to this function");
    }
    self->function_count++;
}

static void read_wanted(decoder *self, pfc_cursor *in, const size_t *starts)
{
    const pfc_id_table *keys = keys_of(self);
    uint32_t wanted = self->reading->wanted;
    if (!self->keys_are_contexts) wanted = node_at(self->profile, wanted)->name;
    for (uint32_t key = 0; key < keys->count; key++) {
        if (keys->ids[key] != wanted || !starts[key]) continue;
        in->at = starts[key] - 1;
        read_listed(self, in, starts);
        break;
    }
    in->at = in->file.size;
}

static void read_functions(decoder *self, pfc_cursor *in)
{
    uint32_t listed = 0;
    const size_t *starts = self->offsets.size ? read_offsets(self, in, &listed) : NULL;
    if (starts && self->reading->wanted != PFC_NONE) {
        read_wanted(self, in, starts);
        return;
    }
    uint64_t earlier = self->function_count;
    pfc_sample_progress progress = start_progress(self->reading, in);
    while (pfc_left(in) && pfc_ok(in)) {
        read_listed(self, in, starts);
        note_progress(&progress, in);
    }
    if (starts && self->function_count - earlier != listed)
        pfc_fail_with(in, PFC_MALFORMED, "the offset table has {} functions, and the section {}",
                      listed, self->function_count - earlier);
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
    while (pfc_left(in) && is_well(self->reading, in)) {
        /* A name that is still deferred belongs to no function that was read. */
        uint32_t key = read_key(self, in);
        if (key != PFC_NONE && keys_of(self)->ids[key] == PFC_NONE) key = PFC_NONE;
        read_metadata_of(self, in, node_of_key(self, key), flags);
        for (level *caller; (caller = innermost(self, in)) != NULL;) {
            if (caller->inlinees_left-- == 0) {
                self->levels.count--;
                continue;
            }
            pfc_sample_site site = read_site(in);
            uint32_t index = read_name_index(self, in);
            uint32_t name = caller->node == PFC_NONE ? PFC_NONE : id_of_name(self, index);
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

void pfc_sample_read_payload(decoder *self, pfc_cursor *in, uint64_t type, uint32_t flags)
{
    switch (type) {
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
    case PFC_SAMPLE_FUNCTIONS: read_functions(self, in); break;
    case PFC_SAMPLE_METADATA: read_metadata(self, in, flags); break;
    default:
        while (pfc_left(in) && is_well(self->reading, in))
            pfc_sample_add_symbol(self->profile, pfc_read_string(in, "symbol"));
    }
}
