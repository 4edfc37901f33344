#include "coding/inflate.h"

#include "coding/zlib.h"

/* ---- Bits ---- */

typedef struct bit_reader {
    const uint8_t *at, *end;
    uint64_t bits;
    unsigned count;    /* Of the bits that are held. */
    unsigned invented; /* Zero bytes supplied past the end. */
} bit_reader;

/* Holds at least 56 bits afterwards: enough for a length, a distance and their extra bits. */
static inline void refill(bit_reader *in)
{
    if (in->end - in->at >= 8) {
        in->bits |= pfc_load_u64(in->at) << in->count;
        in->at += (63 - in->count) / 8;
        in->count |= 56;
        return;
    }
    for (; in->count < 56; in->count += 8) {
        if (in->at < in->end)
            in->bits |= (uint64_t)*in->at++ << in->count;
        else
            in->invented++;
    }
}

static inline uint32_t take(bit_reader *in, unsigned count)
{
    uint32_t value = (uint32_t)in->bits & ((UINT32_C(1) << count) - 1);
    in->bits >>= count;
    in->count -= count;
    return value;
}

static uint32_t read_bits(bit_reader *in, unsigned count)
{
    refill(in);
    return take(in, count);
}

static inline bool overran(const bit_reader *in)
{
    return in->invented * 8 > in->count;
}

/* Goes to the next whole byte and takes `size` bytes, or returns NULL. */
static const uint8_t *read_bytes(bit_reader *in, size_t size)
{
    if (overran(in)) return NULL;
    const uint8_t *start = in->at - (in->count / 8 - in->invented);
    bool present = size <= (size_t)(in->end - start);
    *in = (bit_reader){present ? start + size : in->end, in->end, 0, 0, !present};
    return present ? start : NULL;
}

/* ---- Codes ---- */

/* A decoded symbol: its base value << 16, flags, extra bits << 8, and the length of its code. */
typedef uint32_t entry;
enum { LITERAL = 1 << 15, END = 1 << 14, INVALID = 1 << 13, LONG_CODE = 1 << 12 };

typedef enum alphabet { LITERALS, DISTANCES, HEADER } alphabet;
enum { LITERAL_TABLE_BITS = 10, DISTANCE_TABLE_BITS = 8 };

/* For the rare codes that are longer than the table is wide. */
typedef struct canonical_code {
    uint32_t first_code[PFC_MAX_CODE_BITS + 1]; /* These three are by length. */
    uint16_t first_index[PFC_MAX_CODE_BITS + 1];
    uint16_t count[PFC_MAX_CODE_BITS + 1];
    uint16_t symbols[PFC_FIXED_LITERAL_SYMBOLS]; /* In order of their codes. */
} canonical_code;

typedef struct inflater {
    bit_reader in;
    uint8_t *start, *out, *end;
    bool has_fixed_codes;
    entry literal_table[1 << LITERAL_TABLE_BITS], distance_table[1 << DISTANCE_TABLE_BITS];
    canonical_code literal_code, distance_code;
    uint8_t lengths[PFC_FIXED_LITERAL_SYMBOLS + PFC_FIXED_DISTANCE_SYMBOLS];
} inflater;

static entry range_entry(pfc_symbol_range range)
{
    return (entry)range.base << 16 | (entry)range.extra_bits << 8;
}

static entry entry_of(alphabet kind, uint32_t symbol)
{
    if (kind == DISTANCES)
        return symbol < PFC_DISTANCE_SYMBOLS ? range_entry(pfc_distance_ranges[symbol]) : INVALID;
    if (symbol < PFC_END_OF_BLOCK) return symbol << 16 | LITERAL;
    if (symbol == PFC_END_OF_BLOCK) return END;
    if (symbol >= PFC_LITERAL_SYMBOLS) return INVALID;
    return range_entry(pfc_length_ranges[symbol - PFC_FIRST_LENGTH]);
}

/* Returns false unless the lengths use each bit pattern once. As in zlib, literals and distances
 * may instead have no code, or a single one of one bit. */
static bool build_code(canonical_code *code, entry *table, unsigned table_bits, alphabet kind,
                       const uint8_t *lengths, uint32_t symbols)
{
    /* Short texts leave most symbols out, in no order that a branch could follow. */
    uint16_t present[PFC_FIXED_LITERAL_SYMBOLS], next_index[PFC_MAX_CODE_BITS + 1];
    uint32_t patterns = 0, used = 0, listed = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        present[listed] = (uint16_t)symbol;
        listed += lengths[symbol] != 0;
    }
    memset(code->count, 0, sizeof code->count);
    for (uint32_t i = 0; i < listed; i++) code->count[lengths[present[i]]]++;
    for (unsigned bits = 1; bits <= PFC_MAX_CODE_BITS; bits++) {
        code->first_code[bits] = patterns <<= 1;
        code->first_index[bits] = next_index[bits] = (uint16_t)used;
        patterns += code->count[bits];
        used += code->count[bits];
    }
    bool trivial = kind != HEADER && used <= 1 && used == code->count[1];
    if (patterns != 1U << PFC_MAX_CODE_BITS && !trivial) return false;
    for (uint32_t i = 0; i < listed; i++)
        code->symbols[next_index[lengths[present[i]]]++] = present[i];

    /* Doubling the table for each length repeats the entries of all shorter codes. */
    table[0] = LONG_CODE;
    for (unsigned bits = 1; bits <= table_bits; bits++) {
        size_t half = (size_t)1 << (bits - 1);
        memcpy(table + half, table, half * sizeof *table);
        for (uint32_t i = 0; i < code->count[bits]; i++)
            table[pfc_reverse_bits(code->first_code[bits] + i, bits)] =
                entry_of(kind, code->symbols[code->first_index[bits] + i]) | bits;
    }
    return true;
}

static entry find_long_code(const canonical_code *code, unsigned table_bits, alphabet kind,
                            uint32_t next_bits)
{
    uint32_t pattern = pfc_reverse_bits(next_bits & 0x7fff, PFC_MAX_CODE_BITS);
    for (unsigned bits = table_bits + 1; bits <= PFC_MAX_CODE_BITS; bits++) {
        uint32_t rank = (pattern >> (PFC_MAX_CODE_BITS - bits)) - code->first_code[bits];
        if (rank < code->count[bits])
            return entry_of(kind, code->symbols[code->first_index[bits] + rank]) | bits;
    }
    return INVALID;
}

static inline entry decode(bit_reader *in, const canonical_code *code, const entry *table,
                           unsigned table_bits, alphabet kind)
{
    entry found = table[in->bits & ((1U << table_bits) - 1)];
    if (found & LONG_CODE) found = find_long_code(code, table_bits, kind, (uint32_t)in->bits);
    take(in, found & 15);
    return found;
}

static inline uint32_t take_value(bit_reader *in, entry found)
{
    return (found >> 16) + take(in, found >> 8 & 15);
}

/* ---- Blocks. Each function returns the cause of a failure, or NULL. ---- */

static const char bad_code[] = "compressed data has an invalid code";
static const char too_long[] = "compressed data holds more than the stated {} bytes";
static const char cut_short[] = "compressed data ends early";

static const char *build_codes(inflater *z, uint32_t literals, uint32_t distances)
{
    bool valid = build_code(&z->literal_code, z->literal_table, LITERAL_TABLE_BITS, LITERALS,
                            z->lengths, literals) &&
                 build_code(&z->distance_code, z->distance_table, DISTANCE_TABLE_BITS, DISTANCES,
                            z->lengths + literals, distances);
    return valid ? NULL : bad_code;
}

static const char *use_fixed_codes(inflater *z)
{
    if (z->has_fixed_codes) return NULL;
    z->has_fixed_codes = true;
    pfc_fixed_literal_lengths(z->lengths);
    memset(z->lengths + PFC_FIXED_LITERAL_SYMBOLS, PFC_FIXED_DISTANCE_BITS,
           PFC_FIXED_DISTANCE_SYMBOLS);
    return build_codes(z, PFC_FIXED_LITERAL_SYMBOLS, PFC_FIXED_DISTANCE_SYMBOLS);
}

static const char *read_dynamic_codes(inflater *z)
{
    bit_reader *in = &z->in;
    uint8_t *lengths = z->lengths;
    uint32_t literals = PFC_FIRST_LENGTH + read_bits(in, 5), distances = 1 + read_bits(in, 5);
    uint32_t given = 4 + read_bits(in, 4), total = literals + distances;
    z->has_fixed_codes = false;
    for (uint32_t i = 0; i < PFC_HEADER_SYMBOLS; i++)
        lengths[pfc_header_order[i]] = (uint8_t)(i < given ? read_bits(in, 3) : 0);
    if (literals > PFC_LITERAL_SYMBOLS || distances > PFC_DISTANCE_SYMBOLS ||
        !build_code(&z->literal_code, z->literal_table, PFC_MAX_HEADER_BITS, HEADER, lengths,
                    PFC_HEADER_SYMBOLS))
        return bad_code;

    for (uint32_t at = 0; at < total;) {
        refill(in);
        uint32_t symbol =
            decode(in, &z->literal_code, z->literal_table, PFC_MAX_HEADER_BITS, HEADER) >> 16;
        if (symbol < PFC_REPEAT_LAST) {
            lengths[at++] = (uint8_t)symbol;
            continue;
        }
        uint32_t run = take_value(in, range_entry(pfc_repeat_ranges[symbol - PFC_REPEAT_LAST]));
        if (run > total - at || (symbol == PFC_REPEAT_LAST && at == 0)) return bad_code;
        memset(lengths + at, symbol == PFC_REPEAT_LAST ? lengths[at - 1] : 0, run);
        at += run;
    }
    return build_codes(z, literals, distances);
}

/* With `room` to spare it copies whole words, past the end of the match. */
static inline void copy_match(uint8_t *to, size_t distance, size_t length, size_t room)
{
    const uint8_t *from = to - distance;
    if (distance >= 8 && room >= length + 16) {
        for (size_t i = 0; i < length; i += 16) {
            __builtin_memcpy(to + i, from + i, 8);
            __builtin_memcpy(to + i + 8, from + i + 8, 8);
        }
    } else if (distance == 1) {
        memset(to, *from, length);
    } else {
        for (size_t i = 0; i < length; i++) to[i] = from[i];
    }
}

static const char *inflate_symbols(inflater *z)
{
    /* Copies, since a store through `out` could otherwise change them. */
    bit_reader in = z->in;
    uint8_t *out = z->out, *const start = z->start, *const end = z->end;
    const char *failure = NULL;
    while (!failure) {
        refill(&in);
        entry found = decode(&in, &z->literal_code, z->literal_table, LITERAL_TABLE_BITS, LITERALS);
        if (overran(&in)) {
            failure = cut_short;
        } else if (found & LITERAL) {
            if (out == end)
                failure = too_long;
            else
                *out++ = (uint8_t)(found >> 16);
        } else if (found & END) {
            break;
        } else {
            size_t length = take_value(&in, found), room = (size_t)(end - out);
            entry far =
                decode(&in, &z->distance_code, z->distance_table, DISTANCE_TABLE_BITS, DISTANCES);
            size_t distance = take_value(&in, far);
            if ((found | far) & INVALID) {
                failure = bad_code;
            } else if (distance > (size_t)(out - start)) {
                failure = "compressed data refers to bytes before its start";
            } else if (length > room) {
                failure = too_long;
            } else {
                copy_match(out, distance, length, room);
                out += length;
            }
        }
    }
    z->in = in;
    z->out = out;
    return failure;
}

static const char *copy_stored(inflater *z)
{
    const uint8_t *header = read_bytes(&z->in, 4);
    if (!header) return cut_short;
    size_t size = pfc_load_u16(header);
    if ((size ^ pfc_load_u16(header + 2)) != 0xffff)
        return "compressed data has a stored block with two different lengths";
    const uint8_t *bytes = read_bytes(&z->in, size);
    if (!bytes) return cut_short;
    if (size > (size_t)(z->end - z->out)) return too_long;
    memcpy(z->out, bytes, size);
    z->out += size;
    return NULL;
}

static const char *inflate_block(inflater *z)
{
    const char *failure;
    switch (read_bits(&z->in, 2)) {
    case PFC_STORED: return copy_stored(z);
    case PFC_FIXED: failure = use_fixed_codes(z); break;
    case PFC_DYNAMIC: failure = read_dynamic_codes(z); break;
    default: return "compressed data has a block of unknown type";
    }
    return failure ? failure : inflate_symbols(z);
}

static const char *inflate_stream(inflater *z)
{
    enum { DEFLATE = 8, WIDE_WINDOW = 0x80, HAS_DICTIONARY = 0x20 };
    uint32_t method = read_bits(&z->in, 8), flags = read_bits(&z->in, 8);
    if ((method & (WIDE_WINDOW | 15)) != DEFLATE || flags & HAS_DICTIONARY ||
        (method << 8 | flags) % 31)
        return "compressed data is not a zlib stream";
    for (bool last = false; !last;) {
        last = read_bits(&z->in, 1);
        const char *failure = inflate_block(z);
        if (failure) return failure;
    }
    const uint8_t *checksum = read_bytes(&z->in, 4);
    if (!checksum) return cut_short;
    if (z->out != z->end) return "compressed data should hold {} bytes, but holds {}";
    pfc_bytes plain = {z->start, (size_t)(z->end - z->start)};
    if (pfc_swap_u32(pfc_load_u32(checksum)) != pfc_adler32(plain))
        return "compressed data fails its checksum";
    return NULL;
}

pfc_status pfc_inflate(const pfc_cursor *in, pfc_bytes stream, uint8_t *plain, size_t size,
                       pfc_arena *scratch)
{
    pfc_cursor there = pfc_cursor_at(in, stream);
    if (stream.size == 0) pfc_fail(&there, PFC_MALFORMED, cut_short);
    if (!pfc_ok(in)) return in->err->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    inflater *z = PFC_NEW_RAW(scratch, inflater, 1);
    if (!z) return pfc_fail(in, PFC_NO_SPACE, "no room to decompress");
    z->in = (bit_reader){stream.data, stream.data + stream.size, 0, 0, 0};
    z->start = z->out = plain;
    z->end = plain + size;
    z->has_fixed_codes = false;
    const char *failure = inflate_stream(z);
    if (failure)
        pfc_fail_with(&there, PFC_MALFORMED, overran(&z->in) ? cut_short : failure, size,
                      (size_t)(z->out - plain));
    pfc_arena_rewind(scratch, mark);
    return in->err->status;
}

pfc_bytes pfc_inflate_new(const pfc_cursor *in, pfc_bytes stream, uint64_t size, pfc_arena *arena)
{
    enum { BEST_RATIO = PFC_MAX_MATCH * 4 }; /* The longest match in two bits. */
    pfc_cursor there = pfc_cursor_at(in, stream);
    if (size > (uint64_t)stream.size * BEST_RATIO)
        pfc_fail_with(&there, PFC_MALFORMED, "{} compressed bytes cannot hold the stated {}",
                      stream.size, size);
    if (pfc_grows_too_far(stream.size, size))
        pfc_fail_with(&there, PFC_LIMIT, "{} compressed bytes would grow over 256 times, to {}",
                      stream.size, size);
    if (!pfc_ok(in)) return (pfc_bytes){0};
    uint8_t *plain = size == (size_t)size ? pfc_alloc_raw(arena, (size_t)size, 1) : NULL;
    if (!plain) pfc_fail(in, PFC_NO_SPACE, "no room to decompress");
    if (!plain || pfc_inflate(in, stream, plain, (size_t)size, arena)) return (pfc_bytes){0};
    return (pfc_bytes){plain, (size_t)size};
}
