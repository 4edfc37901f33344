#include "base/scan.h"

#include "base/arithmetic.h"

extern inline bool pfc_is_digit(uint8_t c);
extern inline bool pfc_is_space(uint8_t c);
extern inline unsigned pfc_hex_digit(uint8_t c);

pfc_bytes pfc_trim_start(pfc_bytes text)
{
    size_t at = 0;
    while (at < text.size && pfc_is_space(text.data[at])) at++;
    return pfc_bytes_from(text, at);
}

pfc_bytes pfc_trim_end(pfc_bytes text)
{
    while (text.size && pfc_is_space(text.data[text.size - 1])) text.size--;
    return text;
}

pfc_bytes pfc_trim(pfc_bytes text)
{
    return pfc_trim_start(pfc_trim_end(text));
}

pfc_bytes pfc_split(pfc_bytes *text, uint8_t separator)
{
    pfc_bytes part = pfc_bytes_head(*text, pfc_find_byte(*text, separator));
    *text = pfc_bytes_from(*text, part.size + (part.size < text->size));
    return part;
}

bool pfc_read_line(pfc_cursor *in, pfc_bytes *line)
{
    if (!pfc_left(in) || !pfc_ok(in)) return false;
    pfc_bytes rest = pfc_bytes_from(in->file, in->at);
    /* On any line, because files get concatenated. */
    if (rest.data[0] == 0xef) pfc_consume(&rest, PFC_TEXT("\xef\xbb\xbf"));
    *line = pfc_trim_end(pfc_split(&rest, '\n'));
    in->at = in->file.size - rest.size;
    return true;
}

bool pfc_read_content_line(pfc_cursor *in, pfc_bytes *line)
{
    while (pfc_read_line(in, line))
        if (line->size && pfc_trim_start(*line).data[0] != '#') return true;
    return false;
}

bool pfc_lines_end_in_cr(pfc_bytes file)
{
    pfc_bytes line = pfc_trim(pfc_split(&file, '\n'));
    return file.size == 0 && pfc_find_byte(line, '\r') < line.size;
}

size_t pfc_line_number(pfc_bytes file, size_t offset)
{
    size_t line = 1;
    for (size_t at = 0; at < offset && at + 1 < file.size; at++) line += file.data[at] == '\n';
    return line;
}

static inline bool consume_in_base(pfc_bytes *text, unsigned base, uint64_t *value)
{
    uint64_t number = 0;
    size_t at = 0;
    for (; at < text->size; at++) {
        uint8_t c = text->data[at];
        unsigned digit = base > 10 ? pfc_hex_digit(c) : c - (unsigned)'0';
        if (digit >= base) break;
        if (number >> 60 && (pfc_mul_high(number, base) || number * base + digit < digit))
            return false;
        number = number * base + digit;
    }
    if (at == 0) return false;
    *text = pfc_bytes_from(*text, at);
    *value = number;
    return true;
}

pfc_bytes pfc_base_name(pfc_bytes path)
{
    size_t slash = pfc_find_last_byte(path, '/');
    return slash < path.size ? pfc_bytes_from(path, slash + 1) : path;
}

bool pfc_consume_number(pfc_bytes *text, unsigned base, uint64_t *value)
{
    if (PFC_FOR_SPEED && base == 10) return consume_in_base(text, 10, value);
    if (PFC_FOR_SPEED && base == 16) return consume_in_base(text, 16, value);
    return consume_in_base(text, base, value);
}

bool pfc_parse_number(pfc_bytes text, unsigned base, uint64_t *value)
{
    if (base == 0) {
        base = text.size > 1 && text.data[0] == '0' ? 8 : 10;
        if (base == 8 && (text.data[1] | 0x20) == 'x') {
            base = 16;
            text = pfc_bytes_from(text, 2);
        }
    }
    return pfc_consume_number(&text, base, value) && text.size == 0;
}

size_t pfc_utf8_decode(pfc_bytes text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = *code_point = text.data[0];
    if (code < 0x80) return 1;
    size_t size = 2 + (size_t)(code >= 0xe0) + (size_t)(code >= 0xf0);
    if (code < 0xc0 || code > 0xf4 || size > text.size) return 0;
    code &= 0x7fU >> size;
    for (size_t at = 1; at < size; at++) {
        if ((text.data[at] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text.data[at] & 0x3fU);
    }
    if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return 0;
    *code_point = code;
    return size;
}
