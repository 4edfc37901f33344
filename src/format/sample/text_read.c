/* Lines are parsed into a batch of statements, whose names are found together before the
 * statements are added to the profile. */
#include "base/scan.h"
#include "format/sample/reading.h"
#include "format/sample/speller.h"
#include "format/sample/text.h"

enum { BATCH = PFC_FOR_SPEED && SIZE_MAX > UINT32_MAX ? 128 : 4 };
enum { READ_AHEAD = 2048 };

typedef enum statement_kind { HEADER, METADATA, INLINEE, RECORD } statement_kind;

/* A line, or one target on it. An inlinee or a target has the batch's next name. */
typedef struct statement {
    statement_kind kind;
    size_t level;             /* Its indentation. */
    pfc_bytes line;           /* Less that. */
    pfc_sample_record record; /* An inlinee's has its site and total. */
} statement;

typedef struct parser {
    pfc_sample_reading *reading;
    pfc_sample_profile *profile;
    const pfc_cursor *in;
    pfc_speller speller;
    uint32_t node;         /* The innermost open function, whose records are being gathered. */
    size_t level;          /* The indentation of its lines. */
    size_t metadata_level; /* That of the last metadata, after which no more samples may come. */
    size_t count, name_count;
    statement statements[BATCH];
    pfc_spelling names[BATCH];
} parser;

static void refuse(const parser *self, const char *what, pfc_bytes text)
{
    pfc_fail_quoting(self->in, PFC_MALFORMED, what, text);
}

/* Removes `:number` from the end of `text`, if something comes before it. */
static bool take_last_number(pfc_bytes *text, uint64_t *number)
{
    size_t colon = text->size;
    while (colon && pfc_is_digit(text->data[colon - 1])) colon--;
    if (colon < 2 || text->data[colon - 1] != ':' ||
        !pfc_parse_number(pfc_bytes_from(*text, colon), 10, number))
        return false;
    text->size = colon - 1;
    return true;
}

/* ---- Adding statements ---- */

static void close_to(parser *self, size_t level)
{
    pfc_sample_take_records(self->profile, self->node, &self->reading->records);
    for (; self->level > level; self->level--)
        self->node = node_at(self->profile, self->node)->parent;
}

static void open_function(parser *self, uint32_t node, uint64_t total, uint64_t head)
{
    self->node = node;
    self->level++;
    self->metadata_level = 0;
    pfc_sample_add_totals(self->profile, node, total, head);
}

static void add_header(parser *self, const statement *header)
{
    pfc_bytes line = header->line, key = line;
    uint64_t total, head;
    if (self->profile->bodies.count == 0 && pfc_find_byte(line, '\r') < line.size)
        refuse(self, PFC_CR_ALONE, line);
    if (header->level || pfc_is_space(line.data[0]) || !take_last_number(&key, &head) ||
        !take_last_number(&key, &total)) {
        refuse(self, "expected a sample profile's 'name:total:head', found '{s}'", line);
        return;
    }
    if (key.data[0] == '[') {
        if (!is_context(key) || key.size == 2) refuse(self, "malformed context '{s}'", key);
        self->profile->has_contexts = true;
    }
    open_function(self, pfc_spelled_key(&self->speller, key), total, head);
}

static void add_metadata(parser *self, pfc_bytes line)
{
    pfc_sample_body *body = body_at(self->profile, self->node);
    pfc_bytes text = line;
    uint64_t value;
    uint32_t *features = &self->reading->features;
    *features |= feature_if(self->level > 1, PFC_USES_INLINEE_METADATA);
    if (pfc_consume(&text, PFC_TEXT("!CFGChecksum:")) &&
        pfc_parse_number(pfc_trim_start(text), 10, &value)) {
        *features |= feature_if(true, PFC_USES_PROBES);
        /* The repeats' counts are added up already, and they belong to different code. */
        if (value && body->checksum && body->checksum != value)
            refuse(self, "the function came earlier with a checksum other than '{s}'", line);
        if (value) body->checksum = value;
        if (value && self->level == 1) self->profile->is_probe_based = true;
    } else if (pfc_consume(&text, PFC_TEXT("!Attributes:")) &&
               pfc_parse_number(pfc_trim_start(text), 10, &value) && value <= UINT32_MAX) {
        *features |= feature_if(true, PFC_USES_ATTRIBUTES);
        body->attributes = (uint32_t)value;
        if (value & PFC_SAMPLE_SHOULD_INLINE) self->profile->is_preinlined = true;
    } else if (pfc_bytes_equal(line, PFC_TEXT("!Flat"))) {
        *features |= feature_if(true, PFC_USES_SPLIT);
    } else {
        refuse(self, "expected '!CFGChecksum: N', '!Attributes: N' or '!Flat', found '{s}'", line);
    }
}

static inline void add_statement(parser *self, const statement *next, const pfc_spelling **name)
{
    if (next->level < self->level) close_to(self, next->level);
    if (next->kind == HEADER || self->level == 0) {
        add_header(self, next);
    } else if (next->kind == METADATA) {
        self->metadata_level = next->level;
        add_metadata(self, next->line);
    } else if (next->level == self->metadata_level) {
        refuse(self, "'{s}' comes after its function's metadata", next->line);
    } else if (next->kind == INLINEE) {
        close_to(self, self->level);
        uint32_t node =
            pfc_sample_child(self->profile, self->node, next->record.site, (*name)++->id, true);
        open_function(self, node, next->record.count, 0);
    } else {
        pfc_sample_record record = next->record;
        if (record.kind != PFC_SAMPLE_LINE) record.name = (*name)++->id;
        if (record.kind == PFC_SAMPLE_LINE || !self->profile->reads_only_lines)
            gather(self->reading, record);
    }
}

static void add_batch(parser *self)
{
    const pfc_spelling *name = self->names;
    pfc_find_spellings(&self->speller, self->names, self->name_count);
    for (size_t at = 0; at < self->count && pfc_ok(self->in); at++) {
        add_statement(self, &self->statements[at], &name);
        if (self->profile->status == PFC_OK && self->profile->saturations == 0) continue;
        pfc_cursor line = pfc_cursor_at(self->in, self->statements[at].line);
        pfc_sample_going_well(self->reading, &line);
    }
    self->count = self->name_count = 0;
}

/* ---- Parsing lines ---- */

/* What came earlier is added first, since it may have a fault of its own. */
static void refuse_line(parser *self, const char *what, pfc_bytes text)
{
    add_batch(self);
    refuse(self, what, text);
}

static inline void queue(parser *self, statement next)
{
    self->statements[self->count++] = next;
    if (self->count == BATCH) add_batch(self);
}

static inline void queue_named(parser *self, statement next, pfc_bytes name)
{
    start_spelling(&self->speller, &self->names[self->name_count++], name);
    queue(self, next);
}

static void parse_targets(parser *self, statement target, pfc_bytes list)
{
    for (pfc_bytes rest; list.size; list = rest) {
        uint64_t count;
        list = pfc_trim_start(list);
        size_t size = pfc_sample_split_target(list, &count, &rest);
        if (size == 0) {
            refuse_line(self, "expected 'name:count', found '{s}'", list);
            return;
        }
        target.record.count = count;
        if (target.record.kind != PFC_SAMPLE_CALL || !self->profile->reads_only_lines)
            queue_named(self, target, pfc_bytes_head(list, size));
    }
}

/* Returns whether LLVM allows spaces after such a line. */
static bool parse_site(parser *self, size_t level, pfc_bytes line)
{
    pfc_bytes text = line;
    pfc_sample_site site;
    uint64_t count;
    if (!pfc_sample_consume_site(&text, &site) || !pfc_consume(&text, PFC_TEXT(": "))) {
        refuse_line(self, "expected 'offset[.discriminator]: ...', found '{s}'", line);
    } else if (site.offset > PFC_SAMPLE_MAX_OFFSET) {
        pfc_cursor at = pfc_cursor_at(self->in, line);
        add_batch(self);
        pfc_fail_with(&at, PFC_MALFORMED, PFC_SAMPLE_WIDE_OFFSET, site.offset, 0);
    } else if (pfc_is_digit(text.data[0])) {
        if (pfc_consume_number(&text, 10, &count) && (text.size == 0 || text.data[0] == ' ')) {
            queue(self, (statement){RECORD, level, line, {site, PFC_SAMPLE_LINE, 0, count}});
            if (text.size)
                parse_targets(self, (statement){RECORD, level, line, {site, PFC_SAMPLE_CALL, 0, 0}},
                              text);
        } else {
            refuse_line(self, "expected a count of at most 64 bits in '{s}'", line);
        }
    } else if (pfc_consume(&text, PFC_TEXT("vtables "))) {
        self->reading->features |= feature_if(true, PFC_USES_VTABLES);
        parse_targets(self, (statement){RECORD, level, line, {site, PFC_SAMPLE_VTABLE, 0, 0}},
                      text);
        return true;
    } else if (!pfc_is_space(text.data[0]) && take_last_number(&text, &count)) {
        queue_named(self, (statement){INLINEE, level, line, {.site = site, .count = count}}, text);
    } else {
        refuse_line(self, "expected a count or 'inlinee:total' in '{s}'", line);
    }
    return false;
}

/* The line is not blank. Returns the same as parse_site. */
static bool parse_line(parser *self, pfc_bytes line)
{
    size_t level = 0;
    while (line.data[level] == ' ') level++;
    line = pfc_bytes_from(line, level);
    if (level && pfc_is_digit(line.data[0])) return parse_site(self, level, line);
    if (pfc_trim_start(line).data[0] == '#') return true;
    if (line.data[0] == '\t') {
        refuse_line(self, "a tab comes before '{s}'; indent by one space for each level",
                    pfc_trim_start(line));
        return false;
    }
    if (level && line.data[0] != '!') return parse_site(self, level, line);
    queue(self, (statement){level ? METADATA : HEADER, level, .line = line});
    return level != 0;
}

/* Reads up to 8 digits as one word, with no branch on how many. Returns NULL if there is none. */
static inline const uint8_t *read_short_number(const uint8_t *at, uint32_t *number)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = pfc_load_u64(at) ^ ones * '0';
    uint64_t others = (word | (word + ones * (0x80 - 10))) & ones << 7;
    unsigned size = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (size == 0) return NULL;
    word <<= 64 - 8 * size;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *number = (uint32_t)(word * 10000 + (word >> 32));
    return at + size;
}

/* A short cut for most lines, which are a site and a count and no more. */
static inline bool parse_plain_line(parser *self, pfc_cursor *in)
{
    enum { MOST_LEVELS = 32, LONGEST = MOST_LEVELS + 3 * 8 + sizeof ".: \n" };
    if (pfc_left(in) < LONGEST) return false;
    const uint8_t *start = in->file.data + in->at, *text = start;
    while (*text == ' ' && text - start < MOST_LEVELS) text++;
    pfc_sample_site site = {0};
    uint32_t count = 0;
    const uint8_t *at = text > start ? read_short_number(text, &site.offset) : NULL;
    if (at && *at == '.') at = read_short_number(at + 1, &site.discriminator);
    if (!at || at[0] != ':' || at[1] != ' ' || site.offset > PFC_SAMPLE_MAX_OFFSET) return false;
    at = read_short_number(at + 2, &count);
    if (!at || *at != '\n') return false;
    in->at += (size_t)(at + 1 - start);
    queue(self, (statement){RECORD,
                            (size_t)(text - start),
                            {text, (size_t)(at - text)},
                            {site, PFC_SAMPLE_LINE, 0, count}});
    return true;
}

static void read_line(parser *self, pfc_cursor *in)
{
    const uint8_t *start = in->file.data + in->at, *end = in->file.data + in->file.size;
    pfc_bytes line;
    if (!pfc_read_line(in, &line)) return;
    const uint8_t *after = line.data + line.size;
    bool has_spaces_after = after < end && *after != '\n' && *after != '\r';
    if (line.size && !parse_line(self, line) && has_spaces_after) self->reading->is_untidy = true;
    if (line.data != start) self->reading->is_untidy = true;
}

void pfc_sample_read_text(pfc_sample_reading *reading, pfc_cursor *in)
{
    pfc_sample_profile *profile = reading->profile;
    parser self = {reading, profile, in, .speller = pfc_speller_for(profile, reading->scratch)};
    pfc_sample_progress progress = start_progress(reading, in);
    for (size_t fetched = 0; pfc_left(in) && pfc_ok(in);) {
        for (; fetched < in->file.size && fetched < in->at + READ_AHEAD; fetched += CACHE_LINE)
            PFC_PREFETCH(in->file.data + fetched);
        if (!PFC_FOR_SPEED || !parse_plain_line(&self, in)) read_line(&self, in);
        if (!is_time_for_stock(&progress, in)) continue;
        add_batch(&self);
        pfc_sample_take_stock(&progress, in);
    }
    add_batch(&self);
    if (pfc_ok(in)) close_to(&self, 0);
}
