#include "base/scan.h"
#include "format/yaml.h"

/* The byte `ahead` of the cursor. The end of the file reads as a newline. */
static uint8_t peek(const pfc_yaml *yaml, size_t ahead)
{
    return ahead < pfc_left(&yaml->in) ? yaml->in.file.data[yaml->in.at + ahead] : '\n';
}

static bool is_blank(uint8_t c)
{
    return pfc_is_space(c) || c == '\n';
}

static bool is_flow_indicator(uint8_t c)
{
    return c == ',' || c == ']' || c == '}';
}

static size_t column(const pfc_yaml *yaml)
{
    return yaml->in.at - yaml->line_at;
}

static bool starts_line(const pfc_yaml *yaml)
{
    return yaml->in.at == yaml->token_at;
}

static pfc_bytes rest_of_line(const pfc_yaml *yaml)
{
    pfc_bytes rest = pfc_bytes_from(yaml->in.file, yaml->in.at);
    return pfc_trim_end(pfc_split(&rest, '\n'));
}

static bool fail(const pfc_yaml *yaml, const char *what)
{
    pfc_bytes line = rest_of_line(yaml);
    if (pfc_find_byte(line, '\r') < line.size) what = PFC_CR_ALONE;
    pfc_fail_quoting(&yaml->in, PFC_MALFORMED, what, line);
    return false;
}

/* ---- Between tokens ---- */

static void begin_line(pfc_yaml *yaml)
{
    pfc_cursor *in = &yaml->in;
    if (peek(yaml, 0) == 0xef && peek(yaml, 1) == 0xbb && peek(yaml, 2) == 0xbf) in->at += 3;
    size_t at = yaml->line_at = in->at;
    while (at < in->file.size && in->file.data[at] == ' ') at++;
    yaml->token_at = in->at = at;
}

/* Passes over a comment or a directive. A lone CR in it would take the next lines with it. */
static void skip_line(pfc_yaml *yaml)
{
    pfc_bytes line = rest_of_line(yaml);
    if (pfc_find_byte(line, '\r') < line.size) fail(yaml, PFC_CR_ALONE);
    yaml->in.at += line.size;
}

/* Moves past spaces, comments and line ends. */
static void skip_blanks(pfc_yaml *yaml)
{
    pfc_cursor *in = &yaml->in;
    while (pfc_left(in)) {
        uint8_t c = in->file.data[in->at];
        if (c == '#') {
            skip_line(yaml);
        } else if (is_blank(c)) {
            in->at++;
            if (c == '\n') begin_line(yaml);
        } else {
            return;
        }
    }
}

static bool is_at_marker(const pfc_yaml *yaml, uint8_t c)
{
    return column(yaml) == 0 && peek(yaml, 0) == c && peek(yaml, 1) == c && peek(yaml, 2) == c &&
           is_blank(peek(yaml, 3));
}

static bool is_at_document_end(const pfc_yaml *yaml)
{
    return !pfc_left(&yaml->in) || is_at_marker(yaml, '-') || is_at_marker(yaml, '.');
}

static bool is_at_dash(const pfc_yaml *yaml)
{
    return peek(yaml, 0) == '-' && is_blank(peek(yaml, 1));
}

/* Moves to the next value in `parent`, and says whether there is one. */
static bool find_value(pfc_yaml *yaml, const pfc_yaml_scope *parent)
{
    skip_blanks(yaml);
    if (!pfc_ok(&yaml->in) || is_at_document_end(yaml)) return false;
    if (parent->is_flow) return !is_flow_indicator(peek(yaml, 0));
    if (parent->kind == PFC_YAML_DOCUMENT || !starts_line(yaml)) return true;
    /* A list may stand at the indent of its key. */
    return column(yaml) > parent->indent ||
           (column(yaml) == parent->indent && parent->kind == PFC_YAML_MAP && is_at_dash(yaml));
}

/* ---- Scalars ---- */

static pfc_bytes read_plain(pfc_yaml *yaml, bool in_flow)
{
    pfc_cursor *in = &yaml->in;
    pfc_bytes rest = pfc_bytes_from(in->file, in->at);
    size_t size = 0;
    for (; size < rest.size; size++) {
        uint8_t c = rest.data[size];
        if ((c | 0x20U) - 'a' < 26 || pfc_is_digit(c)) continue;
        uint8_t next = peek(yaml, size + 1);
        /* It looks like a space, and would pass for part of a name. */
        if (c == 0xc2 && next == 0xa0) {
            fail(yaml, "there is a no-break space in '{s}'");
            break;
        }
        if (c == '\n' || (in_flow && is_flow_indicator(c)) || (pfc_is_space(c) && next == '#') ||
            (c == ':' && (is_blank(next) || (in_flow && is_flow_indicator(next)))))
            break;
    }
    in->at += size;
    return pfc_trim_end(pfc_bytes_head(rest, size));
}

static void put_utf8(pfc_sink *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    pfc_put_u8(out, (uint8_t)(leads[more] | code >> 6 * more));
    while (more-- > 0) pfc_put_u8(out, (uint8_t)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Decodes what follows a backslash at the front of `text`. */
static bool put_escaped(pfc_sink *out, pfc_bytes *text)
{
    static const uint16_t codes[] = {0,  7,   8,   9,   9,    10,   11,   12,     13,
                                     27, ' ', '"', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029};
    uint8_t letter = text->data[0];
    size_t known = pfc_find_byte(PFC_TEXT("0abt\tnvfre \"/\\N_LP"), letter);
    size_t width = pfc_find_byte(PFC_TEXT("xuU"), letter), digits = (size_t)2 << width;
    uint64_t code = known < PFC_COUNT(codes) ? codes[known] : 0;
    *text = pfc_bytes_from(*text, 1);
    if (known == PFC_COUNT(codes)) {
        if (width == 3 || digits > text->size ||
            !pfc_parse_number(pfc_bytes_head(*text, digits), 16, &code) || code > 0x10ffff)
            return false;
        *text = pfc_bytes_from(*text, digits);
    }
    put_utf8(out, (uint32_t)code);
    return true;
}

static pfc_bytes unescape(pfc_yaml *yaml, pfc_bytes text, uint8_t escape)
{
    pfc_sink out;
    size_t most = text.size + text.size / 2;
    pfc_sink_init(&out, pfc_alloc_raw(yaml->scratch, most, 1), most, NULL, NULL);
    if (!out.buffer) pfc_fail(&yaml->in, PFC_NO_SPACE, NULL);
    while (text.size && pfc_ok(&yaml->in)) {
        uint8_t c = text.data[0];
        text = pfc_bytes_from(text, c == escape && c == '\'' ? 2 : 1);
        if (c != escape || c == '\'')
            pfc_put_u8(&out, c);
        else if (!put_escaped(&out, &text))
            fail(yaml, "unknown escape in {s}");
    }
    return (pfc_bytes){out.buffer, out.used};
}

static pfc_bytes read_quoted(pfc_yaml *yaml, uint8_t quote)
{
    uint8_t escape = quote == '"' ? '\\' : '\'';
    bool has_escapes = false;
    size_t end = 1;
    for (;; end++) {
        uint8_t c = peek(yaml, end);
        if (c == escape && (quote == '"' || peek(yaml, end + 1) == quote)) {
            has_escapes = true;
            c = peek(yaml, ++end);
        } else if (c == quote) {
            break;
        }
        if (c == '\n') {
            fail(yaml, "the quote is not closed on its line: {s}");
            return (pfc_bytes){0};
        }
    }
    pfc_bytes text = {yaml->in.file.data + yaml->in.at + 1, end - 1};
    if (has_escapes) text = unescape(yaml, text, escape);
    yaml->in.at += end + 1;
    return text;
}

static pfc_bytes read_scalar(pfc_yaml *yaml, bool in_flow)
{
    switch (peek(yaml, 0)) {
    case '"':
    case '\'': return read_quoted(yaml, peek(yaml, 0));
    case '[':
    case '{': fail(yaml, "expected a single value, found '{s}'"); return (pfc_bytes){0};
    case '&':
    case '*':
    case '!':
    case '|':
    case '>':
        pfc_fail(&yaml->in, PFC_UNSUPPORTED, "anchors, tags and block scalars are not supported");
        return (pfc_bytes){0};
    default: return read_plain(yaml, in_flow);
    }
}

pfc_bytes pfc_yaml_scalar(pfc_yaml *yaml, const pfc_yaml_scope *parent)
{
    pfc_cursor before = yaml->in;
    if (find_value(yaml, parent)) return read_scalar(yaml, parent->is_flow);
    pfc_fail(&before, PFC_MALFORMED, "a value is missing");
    return (pfc_bytes){0};
}

/* ---- Collections ---- */

static bool skip_null(pfc_yaml *yaml, bool in_flow)
{
    if (peek(yaml, 0) != '~' && peek(yaml, 0) != 'n') return false;
    size_t start = yaml->in.at;
    pfc_bytes word = read_plain(yaml, in_flow);
    if (pfc_bytes_equal(word, PFC_TEXT("~")) || pfc_bytes_equal(word, PFC_TEXT("null")))
        return true;
    yaml->in.at = start;
    return false;
}

bool pfc_yaml_is_at_list(pfc_yaml *yaml)
{
    skip_blanks(yaml);
    return is_at_dash(yaml) || peek(yaml, 0) == '[';
}

pfc_yaml_scope pfc_yaml_open(pfc_yaml *yaml, const pfc_yaml_scope *parent, pfc_yaml_kind kind)
{
    pfc_yaml_scope scope = {.kind = kind};
    bool is_map = kind == PFC_YAML_MAP;
    if (!find_value(yaml, parent) || skip_null(yaml, parent->is_flow)) {
        scope.has_ended = true;
    } else if (peek(yaml, 0) == (is_map ? '{' : '[')) {
        scope.is_flow = true;
        yaml->in.at++;
    } else if (parent->is_flow || is_at_dash(yaml) == is_map ||
               (parent->kind == PFC_YAML_MAP && !starts_line(yaml))) {
        if (yaml->in.file.data[yaml->token_at] == '\t') fail(yaml, "a tab cannot indent a line");
        fail(yaml,
             is_map ? "expected keys and values, found '{s}'" : "expected a list, found '{s}'");
    } else {
        scope.indent = column(yaml);
    }
    return scope;
}

static bool next_in_flow(pfc_yaml *yaml, const pfc_yaml_scope *scope)
{
    uint8_t closer = scope->kind == PFC_YAML_MAP ? '}' : ']';
    bool is_separated = !scope->has_begun;
    if (scope->has_begun && peek(yaml, 0) == ',') {
        is_separated = true;
        yaml->in.at++;
        skip_blanks(yaml);
    }
    if (peek(yaml, 0) == closer) {
        yaml->in.at++;
        return false;
    }
    if (is_at_document_end(yaml)) {
        pfc_fail(&yaml->in, PFC_TRUNCATED, "a bracket is not closed");
        return false;
    }
    if (is_separated && !is_flow_indicator(peek(yaml, 0))) return true;
    return fail(yaml, "expected a comma or the closing bracket, found '{s}'");
}

static bool next_in_block(pfc_yaml *yaml, const pfc_yaml_scope *scope)
{
    if (!scope->has_begun) return true;
    if (is_at_document_end(yaml)) return false;
    if (yaml->in.file.data[yaml->token_at] == '\t') return fail(yaml, "a tab cannot indent a line");
    if (!starts_line(yaml)) return fail(yaml, "unexpected '{s}'");
    if (column(yaml) > scope->indent) return fail(yaml, "'{s}' is indented like no line above it");
    return column(yaml) == scope->indent && (scope->kind == PFC_YAML_MAP || is_at_dash(yaml));
}

static bool next_entry(pfc_yaml *yaml, pfc_yaml_scope *scope)
{
    if (scope->has_ended || !pfc_ok(&yaml->in)) return false;
    skip_blanks(yaml);
    scope->has_ended = !(scope->is_flow ? next_in_flow(yaml, scope) : next_in_block(yaml, scope));
    scope->has_begun = true;
    return !scope->has_ended;
}

bool pfc_yaml_next_item(pfc_yaml *yaml, pfc_yaml_scope *list)
{
    if (!next_entry(yaml, list)) return false;
    if (!list->is_flow) yaml->in.at++;
    return true;
}

bool pfc_yaml_next_key(pfc_yaml *yaml, pfc_yaml_scope *map, pfc_bytes *key)
{
    if (!next_entry(yaml, map)) return false;
    *key = read_scalar(yaml, map->is_flow);
    while (pfc_is_space(peek(yaml, 0))) yaml->in.at++;
    if (peek(yaml, 0) == ':')
        yaml->in.at++;
    else
        pfc_fail_about(&yaml->in, PFC_MALFORMED, "expected a colon after '{s}'", *key);
    return pfc_ok(&yaml->in);
}

/* ---- Documents ---- */

pfc_yaml pfc_yaml_over(pfc_bytes file, pfc_arena *scratch, pfc_error *err)
{
    pfc_yaml yaml = {.in = pfc_cursor_over(file, NULL, err), .scratch = scratch};
    begin_line(&yaml);
    return yaml;
}

bool pfc_yaml_next_document(pfc_yaml *yaml, pfc_yaml_scope *document)
{
    skip_blanks(yaml);
    if (document->has_begun && !is_at_document_end(yaml)) return fail(yaml, "unexpected '{s}'");
    for (; pfc_left(&yaml->in) && pfc_ok(&yaml->in); skip_blanks(yaml)) {
        if (is_at_document_end(yaml)) {
            yaml->in.at += 3;
        } else if (column(yaml) == 0 && peek(yaml, 0) == '%') {
            skip_line(yaml);
        } else {
            *document = (pfc_yaml_scope){.kind = PFC_YAML_DOCUMENT, .has_begun = true};
            return true;
        }
    }
    return false;
}
