#include "coding/deflate_block.h"

#include "coding/huffman.h"

enum { BLOCK_TOKENS = 16383 };

/* A symbol and the value of its extra bits. A match is two of them. */
typedef struct token {
    uint16_t symbol, extra;
} token;

typedef struct prefix_code {
    uint16_t counts[PFC_FIXED_LITERAL_SYMBOLS], codes[PFC_FIXED_LITERAL_SYMBOLS];
    uint8_t lengths[PFC_FIXED_LITERAL_SYMBOLS];
    uint32_t used;
} prefix_code;

struct pfc_block_writer {
    pfc_sink *out;
    uint64_t bits;
    unsigned bit_count;
    token *tokens, *tokens_end;
    uint32_t items; /* Literals and matches. */
    prefix_code literals, distances, header;
    token header_tokens[PFC_LITERAL_SYMBOLS + PFC_DISTANCE_SYMBOLS];
    uint32_t header_count, header_lengths_given;
    pfc_huffman_tree tree;
};

pfc_block_writer *pfc_block_writer_new(pfc_sink *out, size_t plain_size, pfc_arena *arena)
{
    pfc_block_writer *block = PFC_NEW(arena, pfc_block_writer, 1);
    size_t most = plain_size < 2 * BLOCK_TOKENS ? plain_size : 2 * BLOCK_TOKENS;
    token *tokens = PFC_NEW_RAW(arena, token, most);
    if (!block || !tokens) return NULL;
    block->out = out;
    block->tokens = block->tokens_end = tokens;
    return block;
}

/* ---- Gathering ---- */

bool pfc_block_add_literal(pfc_block_writer *block, uint8_t byte)
{
    *block->tokens_end++ = (token){byte, 0};
    block->literals.counts[byte]++;
    return ++block->items == BLOCK_TOKENS;
}

/* Lengths and distances are coded like floating-point numbers, with `precision` bits after the
 * leading one. `value` counts from the smallest. */
static token token_for(uint32_t value, unsigned precision)
{
    unsigned width = 64 - (unsigned)__builtin_clzll(value | 1U << precision);
    unsigned extra_bits = width - precision - 1;
    return (token){(uint16_t)((extra_bits << precision) + (value >> extra_bits)),
                   (uint16_t)(value & ((1U << extra_bits) - 1))};
}

bool pfc_block_add_match(pfc_block_writer *block, uint32_t length, uint32_t distance)
{
    token size = token_for(length - PFC_MIN_MATCH, 2), far = token_for(distance - 1, 1);
    size.symbol += PFC_FIRST_LENGTH;
    if (length == PFC_MAX_MATCH) size = (token){PFC_LITERAL_SYMBOLS - 1, 0};
    *block->tokens_end++ = size;
    *block->tokens_end++ = far;
    block->literals.counts[size.symbol]++;
    block->distances.counts[far.symbol]++;
    return ++block->items == BLOCK_TOKENS;
}

/* ---- Choosing codes ---- */

static void add_header_token(pfc_block_writer *block, uint16_t symbol, uint32_t run)
{
    uint32_t base =
        symbol < PFC_REPEAT_LAST ? run : pfc_repeat_ranges[symbol - PFC_REPEAT_LAST].base;
    block->header_tokens[block->header_count++] = (token){symbol, (uint16_t)(run - base)};
    block->header.counts[symbol]++;
}

/* Run-length codes the lengths of `code`. */
static void describe_code(pfc_block_writer *block, const prefix_code *code)
{
    for (uint32_t at = 0; at < code->used;) {
        uint8_t length = code->lengths[at];
        if (length && (at == 0 || code->lengths[at - 1] != length)) {
            add_header_token(block, length, 1);
            at++;
        }
        uint32_t run = 0, longest = length ? 6 : 138;
        while (run < longest && at + run < code->used && code->lengths[at + run] == length) run++;
        at += run;
        if (run < 3)
            for (; run > 0; run--) add_header_token(block, length, 1);
        else if (length)
            add_header_token(block, PFC_REPEAT_LAST, run);
        else
            add_header_token(block, run <= 10 ? PFC_FEW_ZEROS : PFC_MANY_ZEROS, run);
    }
}

/* The bits that a code's symbols take. Those from `first_ranged` on have `ranges`. */
static uint32_t cost_of(const prefix_code *code, uint32_t first_ranged,
                        const pfc_symbol_range *ranges)
{
    uint32_t bits = 0;
    for (uint32_t symbol = 0; symbol < code->used; symbol++) {
        uint32_t extra = symbol < first_ranged ? 0 : ranges[symbol - first_ranged].extra_bits;
        bits += code->counts[symbol] * (code->lengths[symbol] + extra);
    }
    return bits;
}

/* The size of the block under the present codes, in whole bytes. */
static uint32_t block_size(const pfc_block_writer *block, uint32_t header_bits)
{
    uint32_t bits = cost_of(&block->literals, PFC_FIRST_LENGTH, pfc_length_ranges) +
                    cost_of(&block->distances, 0, pfc_distance_ranges);
    return (3 + header_bits + bits + 7) / 8;
}

/* This and the next return the block's size. */
static uint32_t use_fixed_codes(pfc_block_writer *block)
{
    pfc_fixed_literal_lengths(block->literals.lengths);
    memset(block->distances.lengths, PFC_FIXED_DISTANCE_BITS, PFC_DISTANCE_SYMBOLS);
    block->literals.used = PFC_LITERAL_SYMBOLS;
    block->distances.used = PFC_DISTANCE_SYMBOLS;
    return block_size(block, 0);
}

static void fit_code(pfc_block_writer *block, prefix_code *code, uint32_t symbols,
                     unsigned max_bits)
{
    memset(code->lengths, 0, sizeof code->lengths);
    code->used = pfc_huffman_lengths(&block->tree, code->counts, symbols, max_bits, code->lengths);
}

static uint32_t use_dynamic_codes(pfc_block_writer *block)
{
    fit_code(block, &block->literals, PFC_LITERAL_SYMBOLS, PFC_MAX_CODE_BITS);
    fit_code(block, &block->distances, PFC_DISTANCE_SYMBOLS, PFC_MAX_CODE_BITS);
    describe_code(block, &block->literals);
    describe_code(block, &block->distances);
    fit_code(block, &block->header, PFC_HEADER_SYMBOLS, PFC_MAX_HEADER_BITS);
    uint32_t given = PFC_HEADER_SYMBOLS;
    while (given > 4 && !block->header.lengths[pfc_header_order[given - 1]]) given--;
    block->header_lengths_given = given;
    return block_size(block, 5 + 5 + 4 + 3 * given +
                                 cost_of(&block->header, PFC_REPEAT_LAST, pfc_repeat_ranges));
}

/* ---- Writing ---- */

static inline void put_bits(pfc_block_writer *block, uint32_t value, unsigned count)
{
    block->bits |= (uint64_t)value << block->bit_count;
    block->bit_count += count;
    if (block->bit_count < 32) return;
    pfc_put_u32(block->out, (uint32_t)block->bits);
    block->bits >>= 32;
    block->bit_count -= 32;
}

static void end_byte(pfc_block_writer *block)
{
    pfc_put_uint(block->out, (block->bit_count + 7) / 8, block->bits);
    block->bits = block->bit_count = 0;
}

static inline void put_token(pfc_block_writer *block, const prefix_code *code, token item,
                             unsigned extra_bits)
{
    unsigned length = code->lengths[item.symbol];
    put_bits(block, code->codes[item.symbol] | (uint32_t)item.extra << length, length + extra_bits);
}

static void put_header(pfc_block_writer *block)
{
    pfc_huffman_codes(block->header.lengths, PFC_HEADER_SYMBOLS, block->header.codes);
    put_bits(block, block->literals.used - PFC_FIRST_LENGTH, 5);
    put_bits(block, block->distances.used - 1, 5);
    put_bits(block, block->header_lengths_given - 4, 4);
    for (uint32_t i = 0; i < block->header_lengths_given; i++)
        put_bits(block, block->header.lengths[pfc_header_order[i]], 3);
    for (uint32_t i = 0; i < block->header_count; i++) {
        token item = block->header_tokens[i];
        bool repeats = item.symbol >= PFC_REPEAT_LAST;
        put_token(block, &block->header, item,
                  repeats ? pfc_repeat_ranges[item.symbol - PFC_REPEAT_LAST].extra_bits : 0);
    }
}

static void put_tokens(pfc_block_writer *block)
{
    prefix_code *literals = &block->literals, *distances = &block->distances;
    pfc_huffman_codes(literals->lengths, PFC_FIXED_LITERAL_SYMBOLS, literals->codes);
    pfc_huffman_codes(distances->lengths, PFC_DISTANCE_SYMBOLS, distances->codes);
    for (const token *item = block->tokens; item < block->tokens_end; item++) {
        if (item->symbol < PFC_END_OF_BLOCK) {
            put_token(block, literals, *item, 0);
            continue;
        }
        put_token(block, literals, *item,
                  pfc_length_ranges[item->symbol - PFC_FIRST_LENGTH].extra_bits);
        item++;
        put_token(block, distances, *item, pfc_distance_ranges[item->symbol].extra_bits);
    }
    put_token(block, literals, (token){PFC_END_OF_BLOCK, 0}, 0);
}

void pfc_block_write(pfc_block_writer *block, pfc_bytes plain, bool last)
{
    block->literals.counts[PFC_END_OF_BLOCK] = 1;
    uint32_t fixed = use_fixed_codes(block), dynamic = use_dynamic_codes(block);
    pfc_block_type type = fixed <= dynamic ? PFC_FIXED : PFC_DYNAMIC;
    if (plain.data && plain.size + 4 <= (type == PFC_FIXED ? fixed : dynamic)) type = PFC_STORED;

    put_bits(block, (uint32_t)type << 1 | last, 3);
    if (type == PFC_STORED) {
        end_byte(block);
        pfc_put_u32(block->out, (uint32_t)(~plain.size << 16 | plain.size));
        pfc_put_bytes(block->out, plain);
    } else {
        if (type == PFC_FIXED)
            use_fixed_codes(block);
        else
            put_header(block);
        put_tokens(block);
    }
    if (last) end_byte(block);

    memset(block->literals.counts, 0, sizeof block->literals.counts);
    memset(block->distances.counts, 0, sizeof block->distances.counts);
    memset(block->header.counts, 0, sizeof block->header.counts);
    block->tokens_end = block->tokens;
    block->items = block->header_count = 0;
}
