#include "base/cursor.h"

#include "base/arithmetic.h"

extern inline pfc_cursor pfc_cursor_over(pfc_bytes file, const char *section, pfc_error *err);
extern inline void pfc_focus(pfc_cursor *in, pfc_bytes part);
extern inline bool pfc_ok(const pfc_cursor *in);
extern inline size_t pfc_left(const pfc_cursor *in);
extern inline const uint8_t *pfc_take(pfc_cursor *in, size_t size, const char *what);
extern inline pfc_bytes pfc_read_bytes(pfc_cursor *in, uint64_t size, const char *what);
extern inline uint8_t pfc_read_u8(pfc_cursor *in, const char *what);
extern inline uint16_t pfc_read_u16(pfc_cursor *in, const char *what);
extern inline uint32_t pfc_read_u32(pfc_cursor *in, const char *what);
extern inline uint64_t pfc_read_u64(pfc_cursor *in, const char *what);
extern inline size_t pfc_read_size(pfc_cursor *in, const char *what);
extern inline uint64_t pfc_read_uleb(pfc_cursor *in, const char *what);

pfc_status pfc_error_set(pfc_error *err, pfc_status status, const char *what)
{
    if (err->status == PFC_OK) {
        err->status = status;
        err->what = what;
    }
    return err->status;
}

PFC_APART pfc_status pfc_fail(const pfc_cursor *in, pfc_status status, const char *what)
{
    if (pfc_ok(in)) {
        in->err->offset = in->at;
        in->err->section = in->section;
    }
    return pfc_error_set(in->err, status, what);
}

pfc_status pfc_fail_with(const pfc_cursor *in, pfc_status status, const char *what, uint64_t first,
                         uint64_t second)
{
    if (pfc_ok(in)) {
        in->err->numbers[0] = first;
        in->err->numbers[1] = second;
    }
    return pfc_fail(in, status, what);
}

pfc_cursor pfc_cursor_at(const pfc_cursor *in, pfc_bytes part)
{
    pfc_cursor there = *in;
    uintptr_t offset = (uintptr_t)part.data - (uintptr_t)in->file.data;
    if (offset <= in->file.size) there.at = offset;
    return there;
}

pfc_status pfc_fail_about(const pfc_cursor *in, pfc_status status, const char *what,
                          pfc_bytes subject)
{
    pfc_cursor there = pfc_cursor_at(in, subject);
    if (pfc_ok(in)) in->err->subject = subject;
    return pfc_fail(&there, status, what);
}

PFC_APART const uint8_t *pfc_fail_short(const pfc_cursor *in, const char *what, uint64_t size)
{
    static const uint8_t zeros[8];
    pfc_fail_with(in, PFC_TRUNCATED, what, size, pfc_left(in));
    return zeros;
}

void pfc_seek(pfc_cursor *in, uint64_t offset, const char *what)
{
    if (offset > in->file.size)
        pfc_fail_short(in, what, offset - in->at);
    else
        in->at = (size_t)offset;
}

const uint8_t *pfc_take_words(pfc_cursor *in, size_t count, const char *what)
{
    return pfc_take(in, count > SIZE_MAX / 8 ? SIZE_MAX : count * 8, what);
}

pfc_bytes pfc_read_array(pfc_cursor *in, uint64_t count, uint32_t item_size, const char *what)
{
    return pfc_read_bytes(in, pfc_saturating_mul(count, item_size), what);
}

uint64_t pfc_read_uint(pfc_cursor *in, size_t size, const char *what)
{
    const uint8_t *bytes = pfc_take(in, size, what);
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[in->big_endian ? i : size - 1 - i];
    return value;
}

static uint64_t read_leb(pfc_cursor *in, bool is_signed, const char *what)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = pfc_read_u8(in, what);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80) continue;
        if (shift == 63 && byte != 0 && byte != (is_signed ? 0x7f : 1)) break;
        if (is_signed && byte & 0x40) value |= UINT64_MAX << shift << 7;
        return pfc_ok(in) ? value : 0;
    }
    pfc_fail(in, PFC_MALFORMED, "a number is wider than 64 bits");
    return 0;
}

uint64_t pfc_read_long_uleb(pfc_cursor *in, const char *what)
{
    return read_leb(in, false, what);
}

int64_t pfc_read_sleb(pfc_cursor *in, const char *what)
{
    return (int64_t)read_leb(in, true, what);
}

pfc_bytes pfc_read_string(pfc_cursor *in, const char *what)
{
    size_t size = pfc_ok(in) ? pfc_find_byte(pfc_bytes_from(in->file, in->at), 0) : 0;
    pfc_bytes text = pfc_read_bytes(in, (uint64_t)size + 1, what);
    if (text.size) text.size--;
    return text;
}
