/* MemProf YAML into a builder. */
#include "base/scan.h"
#include "format/memprof/fields.h"
#include "format/memprof/model.h"
#include "format/memprof/read.h"
#include "format/yaml.h"

typedef struct reader {
    pfc_yaml yaml;
    pfc_memprof_builder *builder;
    pfc_array frames, frame_ids, callees, locations;
    uint64_t function;
    bool knows_function; /* Until then a record's sites are only checked. */
} reader;

/* ---- Maps ---- */

typedef struct map {
    pfc_yaml_scope scope;
    const pfc_bytes *keys;
    uint32_t key_count, seen;
    size_t at;
} map;

#define KEY(literal) {(const uint8_t *)(literal), sizeof(literal) - 1}
#define OPEN_MAP(self, parent, keys) open_map(self, parent, keys, PFC_COUNT(keys))

static bool is_ok(const reader *self)
{
    return pfc_ok(&self->yaml.in);
}

static void refuse(const reader *self, const char *what, pfc_bytes subject)
{
    pfc_fail_about(&self->yaml.in, PFC_MALFORMED, what, subject);
}

static void need_room(const reader *self, bool has_room)
{
    if (!has_room) pfc_fail(&self->yaml.in, PFC_NO_SPACE, NULL);
}

static map open_map(reader *self, const pfc_yaml_scope *parent, const pfc_bytes *keys,
                    uint32_t count)
{
    pfc_yaml_scope scope = pfc_yaml_open(&self->yaml, parent, PFC_YAML_MAP);
    return (map){scope, keys, count, 0, self->yaml.in.at};
}

static bool mark_seen(const reader *self, uint32_t *seen, uint32_t index, pfc_bytes key)
{
    if (*seen >> index & 1) refuse(self, "the key '{s}' is repeated", key);
    *seen |= UINT32_C(1) << index;
    return is_ok(self);
}

/* Moves to the next key, and gives its index among the map's. */
static bool next_key(reader *self, map *entries, uint32_t *index)
{
    pfc_bytes key;
    if (!pfc_yaml_next_key(&self->yaml, &entries->scope, &key)) return false;
    for (*index = 0; *index < entries->key_count; ++*index)
        if (pfc_bytes_equal(key, entries->keys[*index]))
            return mark_seen(self, &entries->seen, *index, key);
    refuse(self, "unknown key '{s}'", key);
    return false;
}

/* Whether the map was sound, and had its first `count` keys. */
static bool require_keys(const reader *self, const map *entries, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if (entries->seen >> index & 1) continue;
        pfc_cursor start = self->yaml.in;
        start.at = entries->at;
        pfc_fail_about(&start, PFC_MALFORMED, "the key '{s}' is missing", entries->keys[index]);
    }
    return is_ok(self);
}

/* ---- Scalars ---- */

static uint64_t read_number(reader *self, const pfc_yaml_scope *parent, size_t size)
{
    pfc_bytes text = pfc_yaml_scalar(&self->yaml, parent);
    uint64_t value = 0;
    if (!pfc_parse_number(text, 0, &value) || (size == 4 && value > UINT32_MAX))
        refuse(self,
               size == 4 ? "'{s}' is not a number below 2^32" : "'{s}' is not a number below 2^64",
               text);
    return value;
}

static bool read_boolean(reader *self, const pfc_yaml_scope *parent)
{
    static const pfc_bytes words[] = {KEY("false"), KEY("true"),  KEY("False"),
                                      KEY("True"),  KEY("FALSE"), KEY("TRUE")};
    pfc_bytes text = pfc_yaml_scalar(&self->yaml, parent);
    for (size_t i = 0; i < PFC_COUNT(words); i++)
        if (pfc_bytes_equal(text, words[i])) return i & 1;
    refuse(self, "'{s}' is neither true nor false", text);
    return false;
}

static uint64_t read_guid(reader *self, const pfc_yaml_scope *parent)
{
    pfc_bytes text = pfc_yaml_scalar(&self->yaml, parent), digits = text;
    uint64_t guid = 0;
    /* No linkage name starts with a digit, and a decimal GUID may have been meant as hex. */
    if (text.size && !pfc_is_digit(text.data[0])) return pfc_memprof_guid(text);
    if (!(pfc_consume(&digits, PFC_TEXT("0x")) || pfc_consume(&digits, PFC_TEXT("0X"))) ||
        !pfc_parse_number(digits, 16, &guid))
        refuse(self, "'{s}' is neither a function's name nor a 64-bit GUID that starts with 0x",
               text);
    return guid;
}

/* ---- Stacks ---- */

/* A leading zero would make it octal. */
static bool consume_decimal(pfc_bytes *text, uint32_t *value)
{
    pfc_bytes start = *text;
    uint64_t number;
    if (!pfc_consume_number(text, 10, &number)) return false;
    *value = (uint32_t)number;
    return number <= UINT32_MAX && (start.data[0] != '0' || number == 0);
}

/* Nearly all of a file is frames as `show` prints them. This reads one of those at once, and
 * leaves any other spelling to read_frame. */
static bool read_printed_frame(reader *self, pfc_memprof_frame *frame)
{
    pfc_cursor *in = &self->yaml.in;
    pfc_bytes text = pfc_bytes_from(in->file, in->at);
    if (!pfc_consume(&text, PFC_TEXT(" { Function: 0x")) ||
        !pfc_consume_number(&text, 16, &frame->function) ||
        !pfc_consume(&text, PFC_TEXT(", LineOffset: ")) ||
        !consume_decimal(&text, &frame->line_offset) ||
        !pfc_consume(&text, PFC_TEXT(", Column: ")) || !consume_decimal(&text, &frame->column))
        return false;
    frame->is_inline = !pfc_consume(&text, PFC_TEXT(", IsInlineFrame: false }"));
    if (frame->is_inline && !pfc_consume(&text, PFC_TEXT(", IsInlineFrame: true }"))) return false;
    in->at = in->file.size - text.size;
    return true;
}

static void read_frame(reader *self, const pfc_yaml_scope *parent, pfc_memprof_frame *frame)
{
    enum { FUNCTION, LINE, COLUMN, IS_INLINE };
    static const pfc_bytes keys[] = {KEY("Function"), KEY("LineOffset"), KEY("Column"),
                                     KEY("IsInlineFrame")};
    map entries = OPEN_MAP(self, parent, keys);
    for (uint32_t key; next_key(self, &entries, &key);) {
        switch (key) {
        case FUNCTION: frame->function = read_guid(self, &entries.scope); break;
        case LINE: frame->line_offset = (uint32_t)read_number(self, &entries.scope, 4); break;
        case COLUMN: frame->column = (uint32_t)read_number(self, &entries.scope, 4); break;
        default: frame->is_inline = read_boolean(self, &entries.scope);
        }
    }
    require_keys(self, &entries, PFC_COUNT(keys));
}

/* The frames are looked up after all are parsed, so that their cache misses overlap. */
static uint32_t add_stack(reader *self)
{
    uint32_t count = self->frames.count;
    if (!pfc_array_reserve(&self->frame_ids, self->yaml.scratch, self->frames.capacity))
        return PFC_NONE;
    uint32_t *ids = self->frame_ids.items;
    for (uint32_t i = 0; i < count; i++)
        ids[i] =
            pfc_builder_add_frame(self->builder, &PFC_ITEMS(self->frames, pfc_memprof_frame)[i]);
    return pfc_builder_add_stack(self->builder, PFC_ROOT, ids, count);
}

static uint32_t read_stack(reader *self, const pfc_yaml_scope *parent)
{
    pfc_yaml_scope list = pfc_yaml_open(&self->yaml, parent, PFC_YAML_LIST);
    for (self->frames.count = 0; pfc_yaml_next_item(&self->yaml, &list);) {
        pfc_memprof_frame *frame = pfc_array_push(&self->frames, self->yaml.scratch);
        need_room(self, frame);
        if (frame && !read_printed_frame(self, frame)) read_frame(self, &list, frame);
        if (self->frames.count > PFC_MEMPROF_MAX_DEPTH) pfc_memprof_fail_too_deep(&self->yaml.in);
    }
    return is_ok(self) ? add_stack(self) : PFC_NONE;
}

/* ---- Records ---- */

static void read_info(reader *self, const pfc_yaml_scope *parent, pfc_memprof_info *info)
{
    pfc_yaml_scope scope = pfc_yaml_open(&self->yaml, parent, PFC_YAML_MAP);
    for (pfc_bytes key; pfc_yaml_next_key(&self->yaml, &scope, &key);) {
        uint32_t field = pfc_memprof_field_named(key);
        if (field == 0) refuse(self, "unknown key '{s}'", key);
        if (mark_seen(self, &info->schema, field, key))
            info->values[field] = read_number(self, &scope, pfc_memprof_field_size(field));
    }
}

static void read_allocation(reader *self, const pfc_yaml_scope *parent)
{
    static const pfc_bytes keys[] = {KEY("Callstack"), KEY("MemInfoBlock")};
    map entries = OPEN_MAP(self, parent, keys);
    pfc_memprof_info info = {0};
    uint32_t stack = PFC_ROOT;
    for (uint32_t key; next_key(self, &entries, &key);) {
        if (key == 0)
            stack = read_stack(self, &entries.scope);
        else
            read_info(self, &entries.scope, &info);
    }
    if (require_keys(self, &entries, PFC_COUNT(keys)) && self->knows_function)
        need_room(self, pfc_builder_add_allocation(self->builder, self->function, stack, &info) !=
                            PFC_NONE);
}

static void read_callee(reader *self, const pfc_yaml_scope *parent)
{
    uint64_t guid = read_guid(self, parent);
    uint64_t *callee = pfc_array_push(&self->callees, self->yaml.scratch);
    need_room(self, callee);
    if (callee) *callee = guid;
}

static void read_each(reader *self, const pfc_yaml_scope *parent,
                      void (*read_item)(reader *, const pfc_yaml_scope *))
{
    pfc_yaml_scope list = pfc_yaml_open(&self->yaml, parent, PFC_YAML_LIST);
    while (pfc_yaml_next_item(&self->yaml, &list)) read_item(self, &list);
}

static uint32_t read_frames_and_callees(reader *self, const pfc_yaml_scope *parent)
{
    static const pfc_bytes keys[] = {KEY("Frames"), KEY("CalleeGuids")};
    map entries = OPEN_MAP(self, parent, keys);
    uint32_t stack = PFC_ROOT;
    for (uint32_t key; next_key(self, &entries, &key);) {
        if (key == 0)
            stack = read_stack(self, &entries.scope);
        else
            read_each(self, &entries.scope, read_callee);
    }
    require_keys(self, &entries, 1);
    return stack;
}

static void read_call(reader *self, const pfc_yaml_scope *parent)
{
    self->callees.count = 0;
    /* LLVM 20 writes the frames alone. */
    uint32_t stack = pfc_yaml_is_at_list(&self->yaml) ? read_stack(self, parent)
                                                      : read_frames_and_callees(self, parent);
    if (is_ok(self) && self->knows_function)
        need_room(self, pfc_builder_add_call(self->builder, self->function, stack,
                                             self->callees.items, self->callees.count) != PFC_NONE);
}

/* Returns false if sites came before the GUID, and so could not be added. */
static bool try_record(reader *self, const pfc_yaml_scope *parent)
{
    enum { GUID, ALLOCATIONS, CALLS };
    static const pfc_bytes keys[] = {KEY("GUID"), KEY("AllocSites"), KEY("CallSites")};
    map entries = OPEN_MAP(self, parent, keys);
    for (uint32_t key; next_key(self, &entries, &key);) {
        if (key == GUID) {
            self->function = read_guid(self, &entries.scope);
            if (entries.seen == 1 << GUID) self->knows_function = true;
        } else {
            read_each(self, &entries.scope, key == ALLOCATIONS ? read_allocation : read_call);
        }
    }
    if (require_keys(self, &entries, 1))
        need_room(self, pfc_builder_add_record(self->builder, self->function) != PFC_NONE);
    return self->knows_function;
}

static void read_record(reader *self, const pfc_yaml_scope *parent)
{
    pfc_yaml start = self->yaml;
    self->knows_function = false;
    if (try_record(self, parent)) return;
    self->yaml = start;
    self->knows_function = true;
    try_record(self, parent);
}

/* ---- The data-access profile ---- */

/* Compilers look a symbol up without the suffixes that they gave it, bar ".__uniq.N". */
static pfc_bytes read_symbol(reader *self, const pfc_yaml_scope *parent)
{
    const pfc_bytes unique = PFC_TEXT(".__uniq.");
    pfc_bytes name = pfc_yaml_scalar(&self->yaml, parent);
    size_t start = pfc_find(name, unique);
    start = start < name.size ? start + unique.size : 0;
    size_t end = start + pfc_find_byte(pfc_bytes_from(name, start), '.');
    if (name.size == 0) refuse(self, "a symbol has no name", name);
    return end ? pfc_bytes_head(name, end) : name;
}

static void add_datum(const reader *self, const pfc_memprof_datum *datum)
{
    pfc_status status = is_ok(self) ? pfc_memprof_add_datum(self->builder, datum) : PFC_OK;
    if (status == PFC_INVALID) refuse(self, "a name cannot hold the byte 1", datum->symbol);
    need_room(self, status == PFC_OK);
}

static void read_location(reader *self, const pfc_yaml_scope *parent)
{
    static const pfc_bytes keys[] = {KEY("FileName"), KEY("Line")};
    map entries = OPEN_MAP(self, parent, keys);
    pfc_memprof_location *location = pfc_array_extend(&self->locations, self->yaml.scratch, 1);
    need_room(self, location);
    for (uint32_t key; location && next_key(self, &entries, &key);) {
        if (key == 0)
            location->file = pfc_yaml_scalar(&self->yaml, &entries.scope);
        else
            location->line = (uint32_t)read_number(self, &entries.scope, 4);
    }
}

static void read_sampled(reader *self, const pfc_yaml_scope *parent)
{
    enum { COUNT, SYMBOL, HASH, LOCATIONS };
    static const pfc_bytes keys[] = {KEY("AccessCount"), KEY("Symbol"), KEY("Hash"),
                                     KEY("Locations")};
    map entries = OPEN_MAP(self, parent, keys);
    pfc_memprof_datum datum = {0};
    self->locations.count = 0;
    for (uint32_t key; next_key(self, &entries, &key);) {
        switch (key) {
        case COUNT: datum.access_count = read_number(self, &entries.scope, 8); break;
        case SYMBOL: datum.symbol = read_symbol(self, &entries.scope); break;
        case HASH: datum.hash = read_number(self, &entries.scope, 8); break;
        default: read_each(self, &entries.scope, read_location);
        }
    }
    bool is_literal = entries.seen >> HASH & 1;
    if (is_literal && datum.symbol.size) refuse(self, "'{s}' has a Hash too", datum.symbol);
    require_keys(self, &entries, is_literal ? 1 : 2);
    datum.locations = self->locations.items;
    datum.location_count = self->locations.count;
    add_datum(self, &datum);
}

static void read_cold_symbol(reader *self, const pfc_yaml_scope *parent)
{
    add_datum(self,
              &(pfc_memprof_datum){.symbol = read_symbol(self, parent), .is_known_cold = true});
}

static void read_cold_literal(reader *self, const pfc_yaml_scope *parent)
{
    add_datum(self,
              &(pfc_memprof_datum){.hash = read_number(self, parent, 8), .is_known_cold = true});
}

static void read_data(reader *self, const pfc_yaml_scope *parent)
{
    static const pfc_bytes keys[] = {KEY("SampledRecords"), KEY("KnownColdSymbols"),
                                     KEY("KnownColdStrHashes")};
    static void (*const readers[])(reader *, const pfc_yaml_scope *) = {
        read_sampled, read_cold_symbol, read_cold_literal};
    map entries = OPEN_MAP(self, parent, keys);
    for (uint32_t key; next_key(self, &entries, &key);)
        read_each(self, &entries.scope, readers[key]);
}

pfc_status pfc_memprof_load_yaml(pfc_memprof_builder *builder, pfc_bytes file, pfc_arena *scratch,
                                 pfc_error *err)
{
    static const pfc_bytes keys[] = {KEY("HeapProfileRecords"), KEY("DataAccessProfiles")};
    pfc_mark mark = pfc_arena_mark(scratch);
    reader self = {.yaml = pfc_yaml_over(file, scratch, err),
                   .builder = builder,
                   .frames = PFC_ARRAY_OF(pfc_memprof_frame),
                   .frame_ids = PFC_ARRAY_OF(uint32_t),
                   .callees = PFC_ARRAY_OF(uint64_t),
                   .locations = PFC_ARRAY_OF(pfc_memprof_location)};
    for (pfc_yaml_scope document = {0}; pfc_yaml_next_document(&self.yaml, &document);) {
        map entries = OPEN_MAP(&self, &document, keys);
        for (uint32_t key; next_key(&self, &entries, &key);) {
            if (key == 0)
                read_each(&self, &entries.scope, read_record);
            else
                read_data(&self, &entries.scope);
        }
    }
    /* A failure may quote text that was unescaped there. */
    if (err->status == PFC_OK) pfc_arena_rewind(scratch, mark);
    return err->status;
}
