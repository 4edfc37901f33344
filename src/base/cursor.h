/* The only code that touches binary input. After a failure every read yields zero and the first
 * error stands, so a decoder reads like its format and checks before it acts on a value.
 * Each `what` is static text; see pfc_error. */
#ifndef PFC_BASE_CURSOR_H
#define PFC_BASE_CURSOR_H

#include "base/bytes.h"

inline pfc_cursor pfc_cursor_over(pfc_bytes file, const char *section, pfc_error *err)
{
    return (pfc_cursor){file, 0, err, section, false};
}

/* Confines the cursor to `part`, a view into its file, and moves to the start of that. Offsets
 * still count from the start of the file. An absent view leaves nothing to read. */
inline void pfc_focus(pfc_cursor *in, pfc_bytes part)
{
    if (part.data) in->at = (size_t)(part.data - in->file.data);
    in->file.size = in->at + part.size;
}

/* A copy that stands at `part`, if that lies in its file, for placing a failure. */
pfc_cursor pfc_cursor_at(const pfc_cursor *in, pfc_bytes part);

inline bool pfc_ok(const pfc_cursor *in)
{
    return in->err->status == PFC_OK;
}

inline size_t pfc_left(const pfc_cursor *in)
{
    return in->file.size - in->at;
}

/* Each records a failure at the cursor, unless one stands, and returns the status that stands. */
pfc_status pfc_fail(const pfc_cursor *in, pfc_status status, const char *what);
pfc_status pfc_fail_with(const pfc_cursor *in, pfc_status status, const char *what, uint64_t first,
                         uint64_t second);
/* If `subject` lies in the cursor's file, the failure is placed there. */
pfc_status pfc_fail_about(const pfc_cursor *in, pfc_status status, const char *what,
                          pfc_bytes subject);
/* The same for a failure that has no place in an input, such as a full arena. */
pfc_status pfc_error_set(pfc_error *err, pfc_status status, const char *what);

/* Records that `size` bytes are not there, and returns 8 zero bytes. */
__attribute__((cold)) const uint8_t *pfc_fail_short(const pfc_cursor *in, const char *what,
                                                    uint64_t size);

/* Moves to an offset from the start of the file. */
void pfc_seek(pfc_cursor *in, uint64_t offset, const char *what);

/* Steps over `size` bytes and returns them. After a failure only the first 8 may be read. */
PFC_APART inline const uint8_t *pfc_take(pfc_cursor *in, size_t size, const char *what)
{
    if (size > pfc_left(in) || !pfc_ok(in)) return pfc_fail_short(in, what, size);
    in->at += size;
    return in->file.data + in->at - size;
}

/* Returns an empty view on failure. */
PFC_APART inline pfc_bytes pfc_read_bytes(pfc_cursor *in, uint64_t size, const char *what)
{
    if (size > pfc_left(in)) pfc_fail_short(in, what, size);
    if (!pfc_ok(in) || !in->file.data) return (pfc_bytes){0};
    pfc_bytes bytes = {in->file.data + in->at, (size_t)size};
    in->at += bytes.size;
    return bytes;
}

/* pfc_take for `count` words of 8 bytes. */
const uint8_t *pfc_take_words(pfc_cursor *in, size_t count, const char *what);

/* Reads `count` items of `item_size` bytes, however large the product. */
pfc_bytes pfc_read_array(pfc_cursor *in, uint64_t count, uint32_t item_size, const char *what);

inline uint8_t pfc_read_u8(pfc_cursor *in, const char *what)
{
    return *pfc_take(in, 1, what);
}

PFC_APART inline uint16_t pfc_read_u16(pfc_cursor *in, const char *what)
{
    uint16_t value = pfc_load_u16(pfc_take(in, 2, what));
    return (uint16_t)(in->big_endian ? value << 8 | value >> 8 : value);
}

PFC_APART inline uint32_t pfc_read_u32(pfc_cursor *in, const char *what)
{
    uint32_t value = pfc_load_u32(pfc_take(in, 4, what));
    return in->big_endian ? pfc_swap_u32(value) : value;
}

PFC_APART inline uint64_t pfc_read_u64(pfc_cursor *in, const char *what)
{
    uint64_t value = pfc_load_u64(pfc_take(in, 8, what));
    return in->big_endian ? pfc_swap_u64(value) : value;
}

/* An integer of 0 to 8 bytes, such as a target's pointer. */
uint64_t pfc_read_uint(pfc_cursor *in, size_t size, const char *what);

/* A u64 that is an offset in the file, or counts things in it, and so cannot exceed its size. */
PFC_APART inline size_t pfc_read_size(pfc_cursor *in, const char *what)
{
    uint64_t size = pfc_read_u64(in, what);
    if (size <= in->file.size) return (size_t)size;
    pfc_fail_short(in, what, size - in->at);
    return 0;
}

/* LEB128. A number wider than 64 bits is malformed. */
uint64_t pfc_read_long_uleb(pfc_cursor *in, const char *what);
int64_t pfc_read_sleb(pfc_cursor *in, const char *what);

PFC_APART inline uint64_t pfc_read_uleb(pfc_cursor *in, const char *what)
{
    if (pfc_left(in) && pfc_ok(in) && in->file.data[in->at] < 0x80) return in->file.data[in->at++];
    return pfc_read_long_uleb(in, what);
}

/* Reads through a terminating zero byte and returns the text before it. */
pfc_bytes pfc_read_string(pfc_cursor *in, const char *what);

#endif
