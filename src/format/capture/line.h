/* The shape of a capture's line: the lead, a sequence number, digits, an ending and a CRC. */
#ifndef PFC_FORMAT_CAPTURE_LINE_H
#define PFC_FORMAT_CAPTURE_LINE_H

#include "profcodec/capture.h"
#include "profcodec/detect.h"

/* The marker, the format's version and a space. */
#define PFC_LINE_LEAD PFC_CAPTURE_MARKER "1 "

enum { PFC_SEQUENCE_DIGITS = 2, PFC_LINE_DIGITS = 64, PFC_CRC_DIGITS = 4 };
enum { PFC_ENDING_MORE = ',', PFC_ENDING_LAST = ';' };

enum { PFC_DIGIT_BITS = 6, PFC_DIGIT_VALUES = 64 };

/* The digits of all lines are one string of bits. A number in it is groups, each after a 1, and
 * then a 0. The lowest group comes first, and each counts for one more than its bits say. */
enum { PFC_GROUP_BITS = 3, PFC_GROUP_VALUES = 8 };

/* The last number only fills the last digit, and may be cut short. This one always reaches it. */
enum { PFC_FILLER = PFC_GROUP_VALUES + 1 };

/* The alphabet is `./0-9A-Za-z`. No shell, terminal, JSON or HTML treats these specially. */
static inline uint8_t pfc_digit_character(uint32_t digit)
{
    digit += '.';
    if (digit > '9') digit += 'A' - '9' - 1;
    if (digit > 'Z') digit += 'a' - 'Z' - 1;
    return (uint8_t)digit;
}

/* The reverse, as a constant expression. PFC_DIGIT_VALUES for a character that is no digit. */
#define PFC_DIGIT_VALUE(c)                                \
    (uint8_t)((c) >= '.' && (c) <= '9'   ? (c) - '.'      \
              : (c) >= 'A' && (c) <= 'Z' ? (c) - 'A' + 12 \
              : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 38 \
                                         : PFC_DIGIT_VALUES)

#endif
