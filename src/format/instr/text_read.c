#include "base/radix.h"
#include "base/scan.h"
#include "coding/md5.h"
#include "format/instr/draft.h"
#include "format/instr/values.h"

typedef struct reader {
    pfc_instr_draft *draft;
    pfc_cursor in;
    pfc_bytes line;         /* The next one; empty at the end. */
    pfc_array spans, pairs; /* Of the function being read. */
} reader;

static pfc_bytes take_line(reader *self, const char *what)
{
    pfc_bytes line = self->line;
    if (line.size == 0) pfc_fail(&self->in, PFC_TRUNCATED, what);
    if (!pfc_read_content_line(&self->in, &self->line)) self->line = (pfc_bytes){0};
    return line;
}

/* A number on a line of its own, with the words for a missing or a bad one. */
typedef struct field {
    const char *name, *complaint;
    unsigned base;
    uint64_t least, most;
} field;

#define FIELD(name, base, least, most) \
    (&(const field){name, "'{s}' is not a valid " name, base, least, most})

static uint64_t parse(reader *self, pfc_bytes text, const field *kind)
{
    uint64_t value;
    if (pfc_parse_number(pfc_trim_start(text), kind->base, &value) && value >= kind->least &&
        value <= kind->most)
        return value;
    pfc_fail_quoting(&self->in, PFC_MALFORMED, kind->complaint, text);
    return 0;
}

static uint64_t take_number(reader *self, const field *kind)
{
    return parse(self, take_line(self, kind->name), kind);
}

/* Room for `count` items that each take a line, which bounds them by what is left. */
static void *allocate_lines(reader *self, uint64_t count, size_t size, const char *what)
{
    if (count > pfc_left(&self->in) / 2 + 2) pfc_fail(&self->in, PFC_TRUNCATED, what);
    if (!pfc_ok(&self->in)) return NULL;
    return pfc_draft_need(self->draft, pfc_alloc_raw(self->draft->arena, (size_t)count, size));
}

static void read_trace(reader *self)
{
    pfc_instr_trace trace = {.weight = take_number(self, FIELD("trace weight", 0, 0, UINT64_MAX))};
    pfc_bytes names = take_line(self, "trace");
    size_t most = 1;
    for (size_t at = 0; at < names.size; at++) most += names.data[at] == ',';
    uint64_t *hashes = pfc_draft_need(self->draft, PFC_NEW_RAW(self->draft->arena, uint64_t, most));
    while (hashes && names.size) {
        pfc_bytes name = pfc_trim(pfc_split(&names, ','));
        if (name.size) hashes[trace.length++] = pfc_md5(name);
    }
    trace.name_hashes = hashes;
    pfc_draft_push(self->draft, &self->draft->traces, &trace);
}

static void read_traces(reader *self)
{
    uint64_t count = take_number(self, FIELD("number of traces", 0, 0, UINT32_MAX));
    self->draft->profile.traces_seen =
        take_number(self, FIELD("trace stream size", 0, 0, UINT64_MAX));
    while (count-- && pfc_ok(&self->in)) read_trace(self);
}

static bool spells(pfc_bytes text, const char *lower_case)
{
    pfc_bytes word = pfc_bytes_of(lower_case);
    for (size_t at = 0; at < text.size && at < word.size; at++) {
        uint8_t c = text.data[at];
        if ((c >= 'A' && c <= 'Z' ? c | 0x20 : c) != word.data[at]) return false;
    }
    return text.size == word.size;
}

static void read_directives(reader *self)
{
    static const struct {
        const char *word;
        uint32_t sets, clears;
    } directives[] = {
        {":fe", 0, 0},
        {":ir", PFC_FLAG_IR, 0},
        {":csir", PFC_FLAG_IR | PFC_FLAG_CONTEXT_SENSITIVE, 0},
        {":entry_first", PFC_FLAG_ENTRY_FIRST, 0},
        {":not_entry_first", 0, PFC_FLAG_ENTRY_FIRST},
        {":instrument_loop_entries", PFC_FLAG_LOOP_ENTRIES, 0},
        {":single_byte_coverage", PFC_FLAG_BYTE_COVERAGE, 0},
        {":temporal_prof_traces", PFC_FLAG_TEMPORAL, 0},
    };
    pfc_instr_profile *profile = &self->draft->profile;
    profile->any_level = true;
    while (pfc_starts_with(self->line, PFC_TEXT(":"))) {
        pfc_bytes line = take_line(self, NULL);
        size_t i = 0;
        while (i < PFC_COUNT(directives) && !spells(line, directives[i].word)) i++;
        if (i == PFC_COUNT(directives)) {
            pfc_fail_quoting(&self->in, PFC_MALFORMED, "unknown directive '{s}'", line);
            return;
        }
        profile->flags = (profile->flags | directives[i].sets) & ~directives[i].clears;
        if (spells(line, ":fe") || profile->flags & PFC_LEVEL_FLAGS) profile->any_level = false;
        if (directives[i].sets == PFC_FLAG_TEMPORAL) read_traces(self);
    }
}

static void read_counters(reader *self, pfc_instr_record *record)
{
    uint64_t count = take_number(self, FIELD("number of counters", 10, 1, UINT32_MAX));
    uint8_t *counters = allocate_lines(self, count, sizeof(uint64_t), "counters");
    for (size_t i = 0; counters && i < count && pfc_ok(&self->in); i++)
        pfc_store_u64(counters + i * sizeof(uint64_t),
                      take_number(self, FIELD("count", 10, 0, UINT64_MAX)));
    record->counters = counters;
    record->counter_count = (uint32_t)count;
}

/* Other lines that start with `$` are names: Swift's all do. */
static void read_bitmap(reader *self, pfc_instr_record *record)
{
    pfc_bytes text = self->line;
    uint64_t size;
    if (!pfc_consume(&text, PFC_TEXT("$")) || !pfc_parse_number(pfc_trim(text), 0, &size)) return;
    take_line(self, NULL);
    uint8_t *bitmap = allocate_lines(self, size, 1, "bitmap");
    for (size_t i = 0; bitmap && i < size && pfc_ok(&self->in); i++)
        bitmap[i] = (uint8_t)take_number(self, FIELD("bitmap byte", 0, 0, UINT8_MAX));
    record->bitmap = bitmap;
    record->bitmap_size = (uint32_t)size;
}

static void read_pair(reader *self, pfc_value_kind kind)
{
    pfc_instr_draft *draft = self->draft;
    pfc_bytes line = take_line(self, "value and count");
    pfc_bytes value = pfc_bytes_head(line, pfc_find_last_byte(line, ':'));
    if (value.size == line.size) {
        pfc_fail_quoting(&self->in, PFC_MALFORMED, "'{s}' is not VALUE:COUNT", line);
        return;
    }
    pfc_value pair = {
        0, parse(self, pfc_bytes_from(line, value.size + 1), FIELD("count", 10, 0, UINT64_MAX))};
    if (kind == PFC_VALUE_MEMORY_SIZE) {
        pair.value = parse(self, value, FIELD("size", 10, 0, UINT64_MAX));
    } else if (!pfc_bytes_equal(value, PFC_TEXT(PFC_EXTERNAL_SYMBOL))) {
        pair.value = pfc_md5(value);
        pfc_draft_push(draft, kind == PFC_VALUE_VTABLE ? &draft->vtables : &draft->targets,
                       &(pfc_instr_name){pair.value, value});
    }
    pfc_draft_push(draft, &self->pairs, &pair);
}

/* Text may give a site more values than a block can hold. This brings the largest to the front. */
static void sort_site(reader *self, pfc_site_span span)
{
    pfc_arena *arena = self->draft->arena;
    pfc_mark mark = pfc_arena_mark(arena);
    pfc_value *pairs = pfc_array_at(&self->pairs, span.first);
    pfc_value *old = pfc_draft_need(self->draft, PFC_NEW_RAW(arena, pfc_value, span.count));
    pfc_keyed *order =
        pfc_draft_need(self->draft, PFC_NEW_RAW(arena, pfc_keyed, 2 * (size_t)span.count));
    if (!old || !order) return;
    memcpy(old, pairs, span.count * sizeof *old);
    for (uint32_t i = 0; i < span.count; i++) order[i] = (pfc_keyed){~old[i].count, i};
    pfc_radix_sort(order, order + span.count, span.count);
    for (uint32_t i = 0; i < span.count; i++) pairs[i] = old[order[i].id];
    pfc_arena_rewind(arena, mark);
}

static void read_site(reader *self, pfc_value_kind kind)
{
    pfc_site_span span = {self->pairs.count, 0};
    span.count = (uint32_t)take_number(self, FIELD("number of values", 10, 0, UINT32_MAX));
    for (uint32_t i = 0; i < span.count && pfc_ok(&self->in); i++) read_pair(self, kind);
    if (span.count > PFC_MOST_SITE_VALUES && pfc_ok(&self->in)) sort_site(self, span);
    pfc_draft_push(self->draft, &self->spans, &span);
}

static void read_values(reader *self, pfc_instr_record *record)
{
    uint64_t kinds;
    if (!pfc_parse_number(pfc_trim_start(self->line), 10, &kinds)) return;
    kinds = take_number(self, FIELD("number of value kinds", 10, 1, PFC_VALUE_KINDS));
    pfc_value_lists lists = {0};
    uint32_t first_span[PFC_VALUE_KINDS] = {0};
    self->spans.count = self->pairs.count = 0;
    while (kinds-- && pfc_ok(&self->in)) {
        pfc_bytes line = self->line;
        pfc_value_kind kind =
            (pfc_value_kind)take_number(self, FIELD("value kind", 10, 0, PFC_VALUE_KINDS - 1));
        if (lists.sites[kind])
            pfc_fail_quoting(&self->in, PFC_MALFORMED, "value kind {s} is repeated", line);
        first_span[kind] = self->spans.count;
        lists.sites[kind] =
            (uint32_t)take_number(self, FIELD("number of value sites", 10, 0, UINT32_MAX));
        for (uint32_t i = 0; i < lists.sites[kind] && pfc_ok(&self->in); i++) read_site(self, kind);
    }
    if (!pfc_ok(&self->in) || self->spans.count == 0) return;
    lists.pairs = self->pairs.items;
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++)
        lists.spans[kind] = pfc_array_at(&self->spans, first_span[kind]);
    record->values = pfc_make_value_block(&lists, self->draft->arena);
    if (!record->values) pfc_draft_need(self->draft, NULL);
}

static void hash_names(pfc_instr_record *records, uint32_t count)
{
    enum { BATCH = 128 };
    pfc_bytes names[BATCH];
    uint64_t hashes[BATCH];
    for (uint32_t size; count; records += size, count -= size) {
        size = count < BATCH ? count : BATCH;
        for (uint32_t i = 0; i < size; i++) names[i] = records[i].name;
        pfc_md5_each(names, size, hashes);
        for (uint32_t i = 0; i < size; i++) records[i].name_hash = hashes[i];
    }
}

void pfc_draft_text(pfc_instr_draft *draft, pfc_bytes file)
{
    reader self = {draft, pfc_cursor_over(file, NULL, draft->err), PFC_TEXT("before the first"),
                   PFC_ARRAY_OF(pfc_site_span), PFC_ARRAY_OF(pfc_value)};
    if (pfc_lines_end_in_cr(file)) pfc_fail(&self.in, PFC_MALFORMED, PFC_CR_ALONE);
    take_line(&self, NULL);
    read_directives(&self);
    while (self.line.size && pfc_ok(&self.in)) {
        pfc_instr_record record = {.name = take_line(&self, NULL)};
        record.hash = take_number(&self, FIELD("function hash", 0, 0, UINT64_MAX));
        read_counters(&self, &record);
        read_bitmap(&self, &record);
        read_values(&self, &record);
        pfc_draft_push(draft, &draft->records, &record);
    }
    hash_names(draft->records.items, draft->records.count);
}
