/* Lines and numbers in text, as people really save it. */
#ifndef PFC_BASE_SCAN_H
#define PFC_BASE_SCAN_H

#include "base/cursor.h"

inline bool pfc_is_digit(uint8_t c)
{
    return c >= '0' && c <= '9';
}

inline bool pfc_is_space(uint8_t c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* 0 to 15, or else 16. */
inline unsigned pfc_hex_digit(uint8_t c)
{
    /* Digits and letters come in no order, so a branch between them would often be mispredicted. */
    bool is_hex = (c - (unsigned)'0' < 10) | ((c | 0x20U) - 'a' < 6);
    return is_hex ? (c & 15U) + 9U * (c >> 6) : 16;
}

pfc_bytes pfc_trim_start(pfc_bytes text);
pfc_bytes pfc_trim_end(pfc_bytes text);
pfc_bytes pfc_trim(pfc_bytes text);

/* Reads a line, less its ending, its trailing spaces and any byte-order mark. The last line needs
 * no newline. Returns false at the end of the file or after a failure. */
bool pfc_read_line(pfc_cursor *in, pfc_bytes *line);

/* The same, passing over blank lines and those whose first visible character is `#`. */
bool pfc_read_content_line(pfc_cursor *in, pfc_bytes *line);

/* pfc_fail_about for a part of a line, of which it shows the start. */
static inline void pfc_fail_quoting(const pfc_cursor *in, pfc_status status, const char *what,
                                    pfc_bytes part)
{
    enum { MOST_QUOTED = 40 };
    pfc_fail_about(in, status, what,
                   pfc_bytes_head(part, part.size < MOST_QUOTED ? part.size : MOST_QUOTED));
}

/* Whether text is several lines with only CR between them, which the above take for one. */
bool pfc_lines_end_in_cr(pfc_bytes file);
#define PFC_CR_ALONE "lines end in CR alone; save them with LF"

/* The line that holds `offset`, counted from 1. */
size_t pfc_line_number(pfc_bytes file, size_t offset);

/* Removes from `text` the part before the first `separator`, and that, and returns the part. With
 * no separator it returns all of `text`. */
pfc_bytes pfc_split(pfc_bytes *text, uint8_t separator);

/* A path less its folders. */
pfc_bytes pfc_base_name(pfc_bytes path);

/* Removes the digits of `base` (8, 10 or 16) from the front of `text`. Returns false, changing
 * nothing, if there are none or they exceed 64 bits. */
bool pfc_consume_number(pfc_bytes *text, unsigned base, uint64_t *value);

/* Whether all of `text` is such a number. Base 0 follows C: `0x` is hex and a leading 0 octal. */
bool pfc_parse_number(pfc_bytes text, unsigned base, uint64_t *value);

/* The length of the valid UTF-8 character that starts `text`, which is not empty, or else 0. */
size_t pfc_utf8_decode(pfc_bytes text, uint32_t *code_point);

#endif
