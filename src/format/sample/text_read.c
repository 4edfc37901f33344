#include "base/scan.h"
#include "base/strings.h"
#include "format/sample/reading.h"
#include "format/sample/text.h"

enum { RELEASE_STEP = 1 << 20, READ_AHEAD = 2048, CACHE_LINE = 64 };

/* Text repeats its names many times. This finds them by a hash that is far quicker than MD5. */
typedef struct known_name {
    uint64_t hash;
    const uint8_t *text;
    uint32_t size, id;
} known_name;

typedef struct speller {
    pfc_sample_profile *profile;
    pfc_arena *scratch; /* NULL to remember nothing. */
    pfc_set known;
} speller;

/* Finding a name waits on memory, so it has two steps, and a batch of names takes each together. */
enum { BATCH = 12 };
typedef struct spelling {
    pfc_bytes text;
    uint64_t hash;
    uint32_t slot; /* Among the known names, or PFC_NONE. */
} spelling;

static inline spelling spell(const speller *names, pfc_bytes text)
{
    spelling name = {text, pfc_hash_bytes(text), 0};
    pfc_set_fetch(&names->known, &name.hash);
    return name;
}

static inline void start_finding(speller *names, spelling *name)
{
    name->slot =
        names->scratch ? pfc_set_intern(&names->known, names->scratch, &name->hash) : PFC_NONE;
    if (name->slot == PFC_NONE) return;
    const known_name *known = &PFC_ITEMS(names->known.array, known_name)[name->slot];
    for (uint32_t at = 0; at < known->size; at += CACHE_LINE) PFC_PREFETCH(known->text + at);
    if (known->size) PFC_PREFETCH(known->text + known->size - 1);
}

static uint32_t finish_finding(speller *names, const spelling *name)
{
    pfc_sample_profile *profile = names->profile;
    known_name *known =
        name->slot == PFC_NONE ? NULL : &PFC_ITEMS(names->known.array, known_name)[name->slot];
    if (known && known->text && pfc_bytes_equal((pfc_bytes){known->text, known->size}, name->text))
        return known->id;
    uint32_t id = pfc_sample_intern_name(profile, pfc_sample_parse_name(name->text));
    if (known && id != PFC_NONE) {
        pfc_bytes kept = name_at(profile, id)->text;
        *known = (known_name){name->hash, kept.data, (uint32_t)kept.size, id};
    }
    return id;
}

static uint32_t name_id(speller *names, pfc_bytes text)
{
    spelling name = spell(names, text);
    start_finding(names, &name);
    return finish_finding(names, &name);
}

static bool is_context(pfc_bytes key)
{
    return key.size >= 2 && key.data[0] == '[' && key.data[key.size - 1] == ']';
}

/* Removes a frame, and the ` @ ` after it, from the front of `frames`. */
static pfc_bytes take_frame(pfc_bytes *frames)
{
    for (size_t at = 1; at + 1 < frames->size; at++) {
        at += pfc_find_byte(pfc_bytes_from(*frames, at), '@');
        if (at + 1 >= frames->size || frames->data[at - 1] != ' ' || frames->data[at + 1] != ' ')
            continue;
        pfc_bytes frame = pfc_bytes_head(*frames, at - 1);
        *frames = pfc_bytes_from(*frames, at + 2);
        return frame;
    }
    pfc_bytes frame = *frames;
    frames->size = 0;
    return frame;
}

static uint32_t key_id(speller *names, pfc_bytes key)
{
    pfc_sample_site sites[BATCH + 1] = {0}; /* Where each frame is called, and the next batch. */
    uint32_t node = PFC_SAMPLE_ROOT;
    if (!is_context(key))
        return pfc_sample_callee(names->profile, node, *sites, name_id(names, key));
    pfc_bytes frames = {key.data + 1, key.size - 2};
    do {
        spelling batch[BATCH];
        size_t count = 0;
        do {
            pfc_bytes frame = take_frame(&frames);
            if (!pfc_sample_split_frame(&frame, &sites[count + 1]))
                sites[count + 1] = (pfc_sample_site){0};
            batch[count++] = spell(names, frame);
        } while (frames.size && count < BATCH);
        for (size_t at = 0; at < count; at++) start_finding(names, &batch[at]);
        for (size_t at = 0; at < count; at++)
            node = pfc_sample_callee(names->profile, node, sites[at],
                                     finish_finding(names, &batch[at]));
        sites[0] = sites[count];
    } while (frames.size && node != PFC_NONE);
    return node;
}

uint32_t pfc_sample_key_id(pfc_sample_profile *profile, pfc_bytes key)
{
    return key_id(&(speller){.profile = profile}, key.data ? key : PFC_TEXT(""));
}

typedef struct parser {
    pfc_sample_reading *reading;
    pfc_sample_profile *profile;
    pfc_cursor at; /* At the start of the line, for errors. */
    speller names;
    spelling targets[BATCH]; /* The names that the last gathered records still lack. */
    size_t target_count;
    uint32_t node;         /* The innermost open function, whose records are being gathered. */
    size_t level;          /* The indentation of its lines. */
    size_t metadata_level; /* That of the last metadata, after which no more samples may come. */
} parser;

static void refuse(const parser *self, const char *what, pfc_bytes text)
{
    pfc_fail_quoting(&self->at, PFC_MALFORMED, what, text);
}

static void name_targets(parser *self)
{
    const pfc_array *records = &self->reading->records;
    for (size_t at = 0; at < self->target_count; at++)
        start_finding(&self->names, &self->targets[at]);
    for (uint32_t at = records->count; self->target_count && at-- > 0;) {
        pfc_sample_record *record = &PFC_ITEMS(*records, pfc_sample_record)[at];
        if (record->kind != PFC_SAMPLE_LINE)
            record->name = finish_finding(&self->names, &self->targets[--self->target_count]);
    }
    self->target_count = 0;
}

static void close_to(parser *self, size_t level)
{
    name_targets(self);
    pfc_sample_take_records(self->profile, self->node, &self->reading->records);
    for (; self->level > level; self->level--)
        self->node = node_at(self->profile, self->node)->parent;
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

static void parse_header(parser *self, pfc_bytes line)
{
    pfc_bytes key = line;
    uint64_t total, head;
    close_to(self, 0);
    if (self->profile->bodies.count == 0 && pfc_find_byte(line, '\r') < line.size)
        refuse(self, PFC_CR_ALONE, line);
    if (pfc_is_space(line.data[0]) || !take_last_number(&key, &head) ||
        !take_last_number(&key, &total)) {
        refuse(self, "expected a sample profile's 'name:total:head', found '{s}'", line);
        return;
    }
    if (key.data[0] == '[') {
        if (!is_context(key) || key.size == 2) refuse(self, "malformed context '{s}'", key);
        self->profile->has_contexts = true;
    }
    self->node = key_id(&self->names, key);
    self->level = 1;
    self->metadata_level = 0;
    pfc_sample_add_totals(self->profile, self->node, total, head);
}

static void parse_metadata(parser *self, pfc_bytes line)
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

static void parse_targets(parser *self, pfc_bytes list, pfc_sample_site site, pfc_sample_kind kind)
{
    for (pfc_bytes rest; list.size; list = rest) {
        uint64_t count;
        list = pfc_trim_start(list);
        size_t size = pfc_sample_split_target(list, &count, &rest);
        if (size == 0) {
            refuse(self, "expected 'name:count', found '{s}'", list);
            return;
        }
        if (self->profile->reads_only_lines) continue;
        pfc_bytes name = pfc_bytes_head(list, size);
        gather(self->reading, (pfc_sample_record){site, kind, PFC_NONE, count});
        self->targets[self->target_count++] = spell(&self->names, name);
        if (self->target_count == BATCH) name_targets(self);
    }
}

static void open_inlinee(parser *self, pfc_sample_site site, pfc_bytes name, uint64_t total)
{
    spelling spelled = spell(&self->names, name);
    start_finding(&self->names, &spelled);
    close_to(self, self->level);
    uint32_t id = finish_finding(&self->names, &spelled);
    self->node = pfc_sample_child(self->profile, self->node, site, id, true);
    self->level++;
    self->metadata_level = 0;
    pfc_sample_add_totals(self->profile, self->node, total, 0);
}

/* Returns whether LLVM allows spaces after such a line. */
static bool parse_site(parser *self, pfc_bytes line)
{
    pfc_bytes text = line;
    pfc_sample_site site;
    uint64_t count;
    if (!pfc_sample_consume_site(&text, &site) || !pfc_consume(&text, PFC_TEXT(": "))) {
        refuse(self, "expected 'offset[.discriminator]: ...', found '{s}'", line);
    } else if (site.offset > PFC_SAMPLE_MAX_OFFSET) {
        pfc_fail_with(&self->at, PFC_MALFORMED, PFC_SAMPLE_WIDE_OFFSET, site.offset, 0);
    } else if (pfc_is_digit(text.data[0])) {
        if (pfc_consume_number(&text, 10, &count) && (text.size == 0 || text.data[0] == ' ')) {
            gather(self->reading, (pfc_sample_record){site, PFC_SAMPLE_LINE, 0, count});
            parse_targets(self, text, site, PFC_SAMPLE_CALL);
        } else {
            refuse(self, "expected a count of at most 64 bits in '{s}'", line);
        }
    } else if (pfc_consume(&text, PFC_TEXT("vtables "))) {
        self->reading->features |= feature_if(true, PFC_USES_VTABLES);
        parse_targets(self, text, site, PFC_SAMPLE_VTABLE);
        return true;
    } else if (!pfc_is_space(text.data[0]) && take_last_number(&text, &count)) {
        open_inlinee(self, site, text, count);
    } else {
        refuse(self, "expected a count or 'inlinee:total' in '{s}'", line);
    }
    return false;
}

/* Returns the same as parse_site. */
static bool parse_line(parser *self, pfc_bytes line)
{
    size_t level = 0;
    while (line.data[level] == ' ') level++;
    if (line.data[level] == '\t') {
        refuse(self, "a tab comes before '{s}'; indent by one space for each level",
               pfc_trim_start(line));
        return false;
    }
    if (level == 0 || self->level == 0) {
        parse_header(self, line);
        return false;
    }
    if (level < self->level) close_to(self, level);
    line = pfc_bytes_from(line, level);
    if (line.data[0] == '!') {
        self->metadata_level = level;
        parse_metadata(self, line);
        return true;
    }
    if (level == self->metadata_level)
        refuse(self, "'{s}' comes after its function's metadata", line);
    return parse_site(self, line);
}

void pfc_sample_read_text(pfc_sample_reading *reading, pfc_cursor *in)
{
    pfc_sample_profile *profile = reading->profile;
    parser self = {reading, profile, *in,
                   .names = {profile, reading->scratch, PFC_SET_OF(known_name, sizeof(uint64_t))}};
    size_t released = 0, fetched = 0;
    const uint8_t *end = in->file.data + in->file.size;
    for (pfc_bytes line; self.at.at = in->at, pfc_read_line(in, &line);) {
        const uint8_t *after = line.data + line.size;
        for (; fetched < in->file.size && fetched < in->at + READ_AHEAD; fetched += CACHE_LINE)
            PFC_PREFETCH(in->file.data + fetched);
        if (self.at.at - released >= RELEASE_STEP) {
            release(reading, (pfc_bytes){in->file.data + released, RELEASE_STEP});
            released += RELEASE_STEP;
        }
        if (line.data != in->file.data + self.at.at) reading->is_untidy = true;
        if (line.size == 0 || pfc_trim_start(line).data[0] == '#') continue;
        if (!parse_line(&self, line) && after < end && *after != '\n' && *after != '\r')
            reading->is_untidy = true;
        if (profile->status != PFC_OK || profile->saturations)
            pfc_sample_going_well(reading, &self.at);
    }
    if (pfc_ok(in)) close_to(&self, 0);
}
