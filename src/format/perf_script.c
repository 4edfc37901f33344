#include "format/perf_script.h"

#define EACH(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The top bit of each byte from `low` to `high`. A byte that is not ASCII has none, and may spoil
 * those after it. */
static inline uint64_t bytes_between(uint64_t word, unsigned low, unsigned high)
{
    return (word + EACH(0x80 - low)) & ~(word + EACH(0x7f - high)) & ~word & EACH(0x80);
}

/* Reads eight hex digits in one step, if they are there. */
static inline bool read_eight_digits(const uint8_t *at, uint64_t *value)
{
    uint64_t word = pfc_load_u64(at), letters = bytes_between(word, 'a', 'f');
    if ((letters | bytes_between(word, '0', '9')) != EACH(0x80)) return false;
    word = (word & EACH(15)) + (letters >> 7) * 9;
    word = (word << 4 | word >> 8) & 0x00ff00ff00ff00ff;
    word = (word << 8 | word >> 16) & 0x0000ffff0000ffff;
    *value = (uint32_t)(word << 16 | word >> 32);
    return true;
}

/* Nearly all of a trace is addresses, so this is pfc_consume_number for them alone. It takes any
 * `0x`, and returns where the digits end, or NULL. */
__attribute__((always_inline)) static inline const uint8_t *
read_address(const uint8_t *at, const uint8_t *end, uint64_t *address)
{
    /* Each digit's value plus 1. */
    /* clang-format off */
    static const uint8_t digits[256] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        ['A'] = 11, 12, 13, 14, 15, 16,
        ['a'] = 11, 12, 13, 14, 15, 16,
    };
    /* clang-format on */
    if (end - at > 2 && at[0] == '0' && at[1] == 'x') at += 2;
    const uint8_t *start = at;
    uint64_t value = 0;
    if (end - at >= 8 && read_eight_digits(at, &value)) at += 8;
    for (; at < end && digits[*at]; at++) value = value * 16 + digits[*at] - 1;
    *address = value;
    return at == start || at - start > 16 ? NULL : at;
}

/* Steps over the rest of a word and the spaces after it. */
static inline const uint8_t *skip_word(const uint8_t *at, const uint8_t *end)
{
    while (end - at >= 8 && bytes_between(pfc_load_u64(at), '!', '~') == EACH(0x80)) at += 8;
    while (at < end && *at > ' ') at++;
    while (at < end && *at <= ' ') at++;
    return at;
}

static bool consume_address(pfc_bytes *text, uint64_t *address)
{
    const uint8_t *end =
        text->size ? read_address(text->data, text->data + text->size, address) : NULL;
    if (end) *text = pfc_bytes_from(*text, (size_t)(end - text->data));
    return end;
}

static void deliver(pfc_perf_reader *reader, pfc_cursor *in)
{
    pfc_perf_sample *sample = &reader->sample;
    if (!sample->frame_count && !sample->branch_count) return;
    if (!sample->count) sample->count = 1;
    if (pfc_ok(in)) reader->on_sample(reader->context, in, sample);
    sample->count = sample->frame_count = sample->branch_count = 0;
    sample->is_stack = sample->names_files = false;
}

/* `text` follows the event's name. */
static bool parse_mapping(pfc_bytes text, pfc_perf_mapping *mapping)
{
    pfc_split(&text, ' ');
    if (!pfc_consume_number(&text, 10, &mapping->process)) mapping->process = UINT64_MAX;
    pfc_split(&text, '[');
    if (!consume_address(&text, &mapping->address) || !pfc_consume(&text, PFC_TEXT("(")) ||
        !consume_address(&text, &mapping->size) || !pfc_consume(&text, PFC_TEXT(") @ ")) ||
        !consume_address(&text, &mapping->offset))
        return false;
    pfc_bytes identity = pfc_split(&text, ']');
    pfc_split(&identity, '<');
    mapping->build_id = pfc_split(&identity, '>');
    if (!pfc_consume(&text, PFC_TEXT(": "))) return false;
    pfc_bytes protection = pfc_split(&text, ' ');
    mapping->is_executable = pfc_find_byte(protection, 'x') < protection.size;
    mapping->name = pfc_base_name(text);
    return true;
}

/* Returns false if the line is no event. Those that map nothing do not matter. */
static bool read_event(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes line)
{
    size_t at = pfc_find(line, PFC_TEXT("PERF_RECORD_"));
    if (at == line.size) return false;
    deliver(reader, in);
    pfc_bytes event = pfc_bytes_from(line, at);
    pfc_perf_mapping mapping;
    if (!pfc_consume(&event, PFC_TEXT("PERF_RECORD_MMAP"))) return true;
    if (!parse_mapping(event, &mapping))
        pfc_fail_quoting(in, PFC_MALFORMED, "an mmap event is incomplete", line);
    if (pfc_ok(in)) reader->on_mapping(reader->context, in, &mapping);
    return true;
}

/* Steps over the `(file)` that the field `dso` puts after an end of a branch. */
static inline const uint8_t *skip_file(const uint8_t *at, const uint8_t *end)
{
    if (!at || at == end || *at != '(') return at;
    size_t size = pfc_find((pfc_bytes){at, (size_t)(end - at)}, PFC_TEXT(")/"));
    return at + size < end ? at + size + 1 : NULL;
}

static void read_branches(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes text)
{
    pfc_perf_sample *sample = &reader->sample;
    uint64_t *ends = sample->addresses + sample->frame_count;
    uint32_t count = 0;
    for (const uint8_t *at = text.data, *end = at + text.size; at < end; count++, ends += 2) {
        pfc_bytes rest = {at, (size_t)(end - at)};
        if (count == PFC_PERF_MAX_BRANCHES) {
            pfc_fail_quoting(in, PFC_LIMIT, "a sample has more than 1024 branches", rest);
            return;
        }
        at = skip_file(read_address(at, end, &ends[0]), end);
        at = at && at < end && *at == '/' ? skip_file(read_address(at + 1, end, &ends[1]), end)
                                          : NULL;
        if (!at || (at < end && *at != '/' && *at > ' ')) {
            pfc_fail_quoting(in, PFC_MALFORMED,
                             "'{s}' is not a branch, as in 0x57e6/0x57f7/P/-/-/0", rest);
            return;
        }
        at = skip_word(at, end);
    }
    sample->branch_count = count;
    sample->is_stack = true;
    deliver(reader, in);
}

static void add_frame(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes line, uint64_t address)
{
    pfc_perf_sample *sample = &reader->sample;
    if (sample->frame_count == PFC_PERF_MAX_FRAMES) {
        if (sample->is_stack)
            pfc_fail_quoting(in, PFC_LIMIT, "a stack has more than 4096 frames", line);
        deliver(reader, in);
    }
    if (line.data[0] == '\t' && sample->frame_count == 1 && !sample->is_stack)
        pfc_fail_quoting(in, PFC_MALFORMED,
                         "a number that is no frame stands above this stack; print only the fields "
                         "of `perf script -F ip,dso,brstack`",
                         line);
    sample->is_stack = line.data[0] == '\t';
    sample->addresses[sample->frame_count++] = address;
}

/* `rest` is a symbol, a file in parentheses, or both. */
static void add_named_frame(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes line,
                            uint64_t address, pfc_bytes rest)
{
    /* The same address follows, with the function that holds it. */
    if (pfc_find(rest, PFC_TEXT(" (inlined)")) < rest.size) return;
    size_t start = pfc_find(rest, PFC_TEXT(" (/"));
    if (start == rest.size) start = pfc_find(rest, PFC_TEXT(" (["));
    pfc_bytes file = pfc_bytes_from(rest, start);
    bool is_named = file.size && file.data[file.size - 1] == ')';
    file.size -= is_named;
    bool is_elsewhere = is_named && !pfc_bytes_equal(pfc_base_name(file), reader->program);
    add_frame(reader, in, line,
              is_elsewhere && line.data[0] == '\t' ? PFC_PERF_ELSEWHERE : address);
    reader->sample.names_files = is_named;
}

static void read_count(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes line)
{
    deliver(reader, in);
    if (reader->sample.count || !pfc_parse_number(line, 10, &reader->sample.count) ||
        !reader->sample.count)
        pfc_fail_quoting(
            in, PFC_MALFORMED,
            "'{s}' is not a count before a sample; an address is indented or starts with 0x", line);
}

static bool starts_with_branch(pfc_bytes text)
{
    uint64_t address;
    return pfc_starts_with(text, PFC_TEXT("0x")) && consume_address(&text, &address) && text.size &&
           (text.data[0] == '/' || text.data[0] == '(');
}

/* Where the branches start on a line that is not a frame: after any address, symbol and file. */
static pfc_bytes branches_in(pfc_bytes text, pfc_bytes after_address)
{
    if (starts_with_branch(text)) return text;
    if (after_address.size == text.size) return (pfc_bytes){0};
    text = pfc_trim_start(pfc_bytes_from(after_address, pfc_find(after_address, PFC_TEXT(" 0x"))));
    return starts_with_branch(text) ? text : (pfc_bytes){0};
}

static void read_line(pfc_perf_reader *reader, pfc_cursor *in, pfc_bytes line)
{
    pfc_bytes text = pfc_trim_start(line), rest = text;
    uint64_t address;
    bool has_address =
        consume_address(&rest, &address) && (!rest.size || pfc_is_space(rest.data[0]));
    if (!text.size) {
        deliver(reader, in);
        return;
    }
    if (has_address && !rest.size) {
        if (text.size == line.size && !pfc_starts_with(text, PFC_TEXT("0x")))
            read_count(reader, in, line);
        else
            add_frame(reader, in, line, address);
        return;
    }
    if (text.data[0] == '#') return;
    pfc_bytes branches = branches_in(text, has_address ? rest : text);
    if (branches.size)
        read_branches(reader, in, branches);
    else if (read_event(reader, in, line))
        return;
    else if (has_address && text.size < line.size)
        add_named_frame(reader, in, line, address, rest);
    else
        pfc_fail_quoting(in, PFC_MALFORMED,
                         "'{s}' is not what `perf script -F ip,dso,brstack` prints", text);
}

void pfc_perf_read(pfc_perf_reader *reader, pfc_cursor *in)
{
    for (pfc_bytes line; pfc_read_line(in, &line);) read_line(reader, in, line);
}

void pfc_perf_finish(pfc_perf_reader *reader, pfc_cursor *in)
{
    deliver(reader, in);
    if (reader->sample.count) pfc_fail(in, PFC_TRUNCATED, "the last count has no sample after it");
}
