/* What inflate and deflate share: the constants of RFC 1950 and RFC 1951, and Adler-32. */
#ifndef PFC_CODING_ZLIB_H
#define PFC_CODING_ZLIB_H

#include "base/bytes.h"

enum {
    PFC_MIN_MATCH = 3,
    PFC_MAX_MATCH = 258,
    PFC_END_OF_BLOCK = 256,
    PFC_FIRST_LENGTH = 257,
    /* Literals and lengths share an alphabet. Fixed codes also cover 2 symbols that no stream may
     * use, in it and among the distances. */
    PFC_LITERAL_SYMBOLS = 286,
    PFC_FIXED_LITERAL_SYMBOLS = 288,
    PFC_DISTANCE_SYMBOLS = 30,
    PFC_FIXED_DISTANCE_SYMBOLS = 32,
    PFC_FIXED_DISTANCE_BITS = 5,
    PFC_MAX_CODE_BITS = 15,
    /* The alphabet in which a dynamic block gives its code lengths. */
    PFC_HEADER_SYMBOLS = 19,
    PFC_MAX_HEADER_BITS = 7,
    PFC_REPEAT_LAST = 16,
    PFC_FEW_ZEROS = 17,
    PFC_MANY_ZEROS = 18
};

typedef enum pfc_block_type { PFC_STORED, PFC_FIXED, PFC_DYNAMIC } pfc_block_type;

/* What a symbol stands for: `base` plus a number of `extra_bits` bits that follows its code. */
typedef struct pfc_symbol_range {
    uint16_t base;
    uint8_t extra_bits;
} pfc_symbol_range;

extern const pfc_symbol_range pfc_length_ranges[PFC_LITERAL_SYMBOLS - PFC_FIRST_LENGTH];
extern const pfc_symbol_range pfc_distance_ranges[PFC_DISTANCE_SYMBOLS];
extern const pfc_symbol_range pfc_repeat_ranges[PFC_HEADER_SYMBOLS - PFC_REPEAT_LAST];
extern const uint8_t pfc_header_order[PFC_HEADER_SYMBOLS];

void pfc_fixed_literal_lengths(uint8_t lengths[PFC_FIXED_LITERAL_SYMBOLS]);

/* The low `bits` bits (1 to 16) backwards: codes enter a stream from their top bit. */
static inline uint32_t pfc_reverse_bits(uint32_t code, unsigned bits)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return ((code & 0xff) << 8 | code >> 8) >> (16 - bits);
}

uint32_t pfc_adler32(pfc_bytes bytes);

#endif
