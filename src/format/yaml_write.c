#include "base/print.h"
#include "base/scan.h"
#include "format/yaml.h"

typedef enum quoting { PLAIN, SINGLE, DOUBLE } quoting;

static bool is_among(uint8_t c, pfc_bytes set)
{
    return pfc_find_byte(set, c) < set.size;
}

static size_t skip_digits(pfc_bytes *text, unsigned base)
{
    size_t count = 0;
    while (count < text->size && pfc_hex_digit(text->data[count]) < base) count++;
    *text = pfc_bytes_from(*text, count);
    return count;
}

/* A number with a sign in front needs quotes anyway. */
static bool is_number(pfc_bytes text)
{
    if (pfc_consume(&text, PFC_TEXT("0x"))) return skip_digits(&text, 16) && !text.size;
    if (pfc_consume(&text, PFC_TEXT("0o"))) return skip_digits(&text, 8) && !text.size;
    size_t digits = skip_digits(&text, 10);
    if (pfc_consume(&text, PFC_TEXT("."))) digits += skip_digits(&text, 10);
    if (pfc_consume(&text, PFC_TEXT("e")) || pfc_consume(&text, PFC_TEXT("E"))) {
        pfc_consume(&text, PFC_TEXT("-"));
        if (!skip_digits(&text, 10)) return false;
    }
    return digits && !text.size;
}

static bool is_keyword(pfc_bytes text)
{
    pfc_bytes words = PFC_TEXT("null Null NULL true True TRUE false False FALSE "
                               ".nan .NaN .NAN .inf .Inf .INF");
    while (words.size)
        if (pfc_bytes_equal(text, pfc_split(&words, ' '))) return true;
    return false;
}

static quoting quoting_of(pfc_bytes text)
{
    if (text.size == 0) return SINGLE;
    bool has_odd_end = is_among(text.data[0], PFC_TEXT(" \t-,")) ||
                       is_among(text.data[text.size - 1], PFC_TEXT(" \t"));
    quoting needed = has_odd_end || is_number(text) || is_keyword(text) ? SINGLE : PLAIN;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t c = text.data[at];
        if ((c < ' ' && c != '\t') || c > '~') return DOUBLE;
        /* LLVM leaves a comma bare, and then cannot read it back from a flow list. */
        if ((c | 0x20U) - 'a' >= 26 && !pfc_is_digit(c) && !is_among(c, PFC_TEXT("_-^. \t")))
            needed = SINGLE;
    }
    return needed;
}

/* Puts the character that starts `text`, and returns its length. */
static size_t put_in_double_quotes(pfc_sink *out, pfc_bytes text)
{
    const pfc_bytes special = PFC_TEXT("\0\a\b\t\n\v\f\r\33\"\\");
    uint32_t code;
    size_t size = pfc_utf8_decode(text, &code), known = pfc_find_byte(special, text.data[0]);
    if (known < special.size) {
        pfc_put(out, (const char[]){'\\', "0abtnvfre\"\\"[known]}, 2);
    } else if (size == 0) {
        /* YAML has no way to say a stray byte. Bare, it at least reads back as itself. */
        pfc_put_u8(out, text.data[0]);
    } else if (code < ' ' || (code > '~' && code <= 0xa0) || code == 0x2028 || code == 0x2029 ||
               code == 0xfeff) {
        pfc_put_text(out, code > 0xff ? "\\u" : "\\x");
        pfc_put_hex(out, code, code > 0xff ? 4 : 2);
    } else {
        pfc_put(out, text.data, size);
    }
    return size ? size : 1;
}

void pfc_yaml_put_string(pfc_sink *out, pfc_bytes text)
{
    switch (quoting_of(text)) {
    case PLAIN: pfc_put_bytes(out, text); break;
    case SINGLE:
        PFC_PUT(out, "'");
        for (size_t at = 0; at < text.size; at++) {
            if (text.data[at] == '\'') PFC_PUT(out, "'");
            pfc_put_u8(out, text.data[at]);
        }
        PFC_PUT(out, "'");
        break;
    case DOUBLE:
        PFC_PUT(out, "\"");
        while (text.size) text = pfc_bytes_from(text, put_in_double_quotes(out, text));
        PFC_PUT(out, "\"");
        break;
    }
}
