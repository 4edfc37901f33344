#include "base/print.h"

#include "base/scan.h"

void pfc_put_text(pfc_sink *out, const char *text)
{
    pfc_put_bytes(out, pfc_bytes_of(text));
}

void pfc_put_spaces(pfc_sink *out, size_t count)
{
    static const char spaces[] = "                ";
    const size_t most = sizeof spaces - 1;
    for (; count > most; count -= most) pfc_put(out, spaces, most);
    pfc_put(out, spaces, count);
}

/* Divides by 10000 and returns the remainder, in 16-bit steps so that no device links a 64-bit
 * division. */
static uint32_t take_four_digits(uint64_t *value)
{
    uint32_t high = (uint32_t)(*value >> 32), low = (uint32_t)*value;
    uint32_t middle = high % 10000 << 16 | low >> 16;
    uint32_t bottom = middle % 10000 << 16 | (low & 0xffff);
    *value = (uint64_t)(high / 10000) << 32 | middle / 10000 << 16 | bottom / 10000;
    return bottom % 10000;
}

/* Up to eight digits, straight into the buffer, which has room for eight. Each step halves the
 * groups of digits in a word, dividing by multiplying, so that no branch depends on the length. */
static void put_short_decimal(pfc_sink *out, uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    uint64_t digits = tens | (twos - tens * 10) << 8;
    size_t zeros = (size_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    pfc_store_u64(out->buffer + out->used, (digits | 0x3030303030303030) >> 8 * zeros);
    out->position += 8 - zeros;
    out->used += 8 - zeros;
}

void pfc_put_decimal(pfc_sink *out, uint64_t value)
{
    if (PFC_FOR_SPEED && value < 100000000 && out->capacity - out->used >= 8) {
        put_short_decimal(out, (uint32_t)value);
        return;
    }
    uint8_t digits[20], *const end = digits + sizeof digits, *first = end;
    while (value > UINT32_MAX) {
        uint32_t group = take_four_digits(&value);
        for (int i = 0; i < 4; i++, group /= 10) *--first = (uint8_t)('0' + group % 10);
    }
    uint32_t rest = (uint32_t)value;
    do {
        *--first = (uint8_t)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    pfc_put(out, first, (size_t)(end - first));
}

void pfc_put_grouped(pfc_sink *out, uint64_t value)
{
    uint8_t digits[20];
    pfc_sink plain = {.buffer = digits, .capacity = sizeof digits};
    pfc_put_decimal(&plain, value);
    for (size_t at = 0; at < plain.used; at++) {
        if (at > 0 && (plain.used - at) % 3 == 0) PFC_PUT(out, ",");
        pfc_put_u8(out, digits[at]);
    }
}

void pfc_put_hex(pfc_sink *out, uint64_t value, size_t min_digits)
{
    char digits[16];
    size_t count = 0;
    for (; value || count < min_digits; value >>= 4)
        digits[sizeof digits - ++count] = "0123456789abcdef"[value & 15];
    pfc_put(out, digits + sizeof digits - count, count);
}

void pfc_put_hex_bytes(pfc_sink *out, pfc_bytes bytes)
{
    for (size_t at = 0; at < bytes.size; at++) pfc_put_hex(out, bytes.data[at], 2);
}

/* How many bytes at the start of `text` are from space to tilde. */
static size_t count_plain(pfc_bytes text)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    for (; text.size - at >= 8; at += 8) {
        uint64_t word = pfc_load_u64(text.data + at);
        if (((word - ones * ' ') | (word + ones)) & ones << 7) break;
    }
    while (at < text.size && text.data[at] >= ' ' && text.data[at] <= '~') at++;
    return at;
}

void pfc_put_printable(pfc_sink *out, pfc_bytes text)
{
    for (;;) {
        size_t plain = count_plain(text);
        pfc_put(out, text.data, plain);
        if (plain == text.size) return;
        text = pfc_bytes_from(text, plain);
        uint32_t code;
        size_t size = pfc_utf8_decode(text, &code);
        if (size == 0 || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
            PFC_PUT(out, "\\x");
            pfc_put_hex(out, text.data[0], 2);
            size = 1;
        } else {
            pfc_put(out, text.data, size);
        }
        text = pfc_bytes_from(text, size);
    }
}

static bool is_plain_in_json(uint8_t c)
{
    return c >= ' ' && c < 0x80 && c != '"' && c != '\\';
}

void pfc_put_json_string(pfc_sink *out, pfc_bytes text)
{
    PFC_PUT(out, "\"");
    for (;;) {
        size_t plain = 0;
        while (plain < text.size && is_plain_in_json(text.data[plain])) plain++;
        pfc_put(out, text.data, plain);
        if (plain == text.size) break;
        text = pfc_bytes_from(text, plain);
        uint32_t code;
        size_t size = pfc_utf8_decode(text, &code);
        if (size == 0) {
            PFC_PUT(out, "\xef\xbf\xbd");
            size = 1;
        } else if (code < 0x20) {
            PFC_PUT(out, "\\u");
            pfc_put_hex(out, code, 4);
        } else {
            if (code == '"' || code == '\\') PFC_PUT(out, "\\");
            pfc_put(out, text.data, size);
        }
        text = pfc_bytes_from(text, size);
    }
    PFC_PUT(out, "\"");
}
