/* The first half of deflate: finds matches through hash chains, and defers each by one byte in case
 * a longer one starts there. Every limit here is zlib's, and shows in the output. */
#include "coding/deflate.h"

#include "coding/deflate_block.h"
#include "coding/zlib.h"

enum {
    WINDOW = 1 << 15,
    HASH_SIZE = 1 << 15,
    LOOKAHEAD = PFC_MAX_MATCH + PFC_MIN_MATCH + 1,
    MAX_DISTANCE = WINDOW - LOOKAHEAD,
    MAX_SHORT_DISTANCE = 4096 /* Farther than this, a match of 3 is not worth its code. */
};

typedef struct search_limits {
    uint16_t good;  /* After a match this long, search a quarter as far for a better one. */
    uint16_t lazy;  /* After one this long, do not search. */
    uint16_t nice;  /* One this long ends a search. */
    uint16_t chain; /* The most candidates to try. */
    uint8_t header_flags;
} search_limits;

static const search_limits limits_by_effort[] = {
    [PFC_EFFORT_FAST] = {4, 4, 16, 16, 0x5e},
    [PFC_EFFORT_DEFAULT] = {8, 16, 128, 128, 0x9c},
    [PFC_EFFORT_BEST] = {32, 258, 258, 4096, 0xda},
};

typedef struct deflater {
    const uint8_t *text;
    uint32_t size;
    search_limits limits;
    uint32_t *newest; /* By hash: the last position that had it, or 0. */
    uint32_t *older;  /* By position in the window: the one before with the same hash. */
    /* By position in the window: one more than that one's, wrapping. So the difference of two is
     * how many steps apart they are in their chain, which a search that leaps cannot count. */
    uint16_t *turns;
    /* Where zlib's buffer of two windows would start. It can neither match at or before that, nor
     * store a block that starts before it. */
    uint32_t base;
    uint32_t block_start;
    pfc_block_writer *block;
} deflater;

typedef struct match {
    uint32_t length, start;
} match;

static inline uint32_t *chain_of(const deflater *z, const uint8_t *text)
{
    return &z->newest[(text[0] << 10 ^ text[1] << 5 ^ text[2]) & (HASH_SIZE - 1)];
}

/* Enters a position in its chain, and returns the one that led the chain. */
static inline uint32_t remember(deflater *z, uint32_t at)
{
    if (z->size - at < PFC_MIN_MATCH) return 0;
    uint32_t *newest = chain_of(z, z->text + at);
    uint32_t before = z->older[at % WINDOW] = *newest;
    z->turns[at % WINDOW] = (uint16_t)(z->turns[before % WINDOW] + 1);
    *newest = at;
    return before;
}

static inline uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t most)
{
    uint32_t length = 0;
    for (; length + 8 <= most; length += 8) {
        uint64_t difference = pfc_load_u64(a + length) ^ pfc_load_u64(b + length);
        if (difference) return length + (uint32_t)__builtin_ctzll(difference) / 8;
    }
    while (length < most && a[length] == b[length]) length++;
    return length;
}

/* The longest match at `at` that is longer than `to_beat`, or one of length 0.
 *
 * zlib tries the positions that start with the same three bytes, newest first, and in mangled names
 * these are many. But a longer match also has the three bytes at `shift`, the last of which is the
 * one that the best match lacks, and their chain is often shorter. `scout` walks it, a step for
 * each of zlib's. Once it is ahead and at a position that starts right, the search leaps there.
 * What it leaps over could not have won, and still counts against `tries`, so the result is zlib's.
 */
static match find_match(const deflater *z, uint32_t at, uint32_t candidate, uint32_t to_beat)
{
    match best = {0, 0};
    uint32_t most = z->size - at < PFC_MAX_MATCH ? z->size - at : PFC_MAX_MATCH;
    if (candidate <= z->base || at - candidate > MAX_DISTANCE || to_beat >= z->limits.lazy ||
        to_beat >= most)
        return best;
    uint32_t tries = to_beat >= z->limits.good ? z->limits.chain / 4U : z->limits.chain;
    uint32_t too_old = at > MAX_DISTANCE ? at - MAX_DISTANCE : 0;
    const uint8_t *here = z->text + at;
    if (to_beat < PFC_MIN_MATCH) to_beat = PFC_MIN_MATCH - 1;
    uint32_t shift = 0, scout = 0;
    for (uint16_t turn = z->turns[at % WINDOW];;) {
        const uint8_t *there = z->text + candidate;
        if (pfc_load_u16(there + to_beat - 1) == pfc_load_u16(here + to_beat - 1)) {
            uint32_t length = common_length(there, here, most);
            if (length > to_beat) {
                if ((uint16_t)(turn - z->turns[candidate % WINDOW]) > tries) break;
                best = (match){to_beat = length, candidate};
                if (length >= z->limits.nice || length == most) break;
            }
        }
        uint32_t next = z->older[candidate % WINDOW];
        if (next <= too_old || (uint16_t)(turn - z->turns[next % WINDOW]) > tries) break;
        /* Positions past `at` are in no chain yet, so the scout would miss a nearer match. */
        if (to_beat >= PFC_MIN_MATCH && at - next >= to_beat) {
            if (shift != to_beat - 2) {
                shift = to_beat - 2;
                scout = *chain_of(z, here + shift);
            }
            if (scout <= too_old + shift) break;
            if (scout <= next + shift && memcmp(z->text + scout - shift, here, PFC_MIN_MATCH) == 0)
                next = scout - shift;
            else
                scout = z->older[scout % WINDOW];
        }
        candidate = next;
    }
    if (best.length == PFC_MIN_MATCH && at - best.start > MAX_SHORT_DISTANCE) best.length = 0;
    return best;
}

static void follow_buffer(deflater *z, uint32_t at)
{
    uint32_t offset = at - z->base, held = z->size - z->base;
    if (held > 2 * WINDOW) held = 2 * WINDOW;
    if (offset >= WINDOW + MAX_DISTANCE && held - offset < LOOKAHEAD) z->base += WINDOW;
}

static void end_block(deflater *z, uint32_t end, bool last)
{
    pfc_bytes plain = {0};
    if (z->block_start >= z->base && end > z->block_start)
        plain = (pfc_bytes){z->text + z->block_start, end - z->block_start};
    pfc_block_write(z->block, plain, last);
    z->block_start = end;
}

static void compress(deflater *z)
{
    bool waiting = false; /* Whether the byte before `at` is still to be written. */
    match deferred = {0, 0};
    for (uint32_t at = 0; follow_buffer(z, at), at < z->size;) {
        match found = find_match(z, at, remember(z, at), deferred.length);
        if (deferred.length && !found.length) {
            uint32_t end = at - 1 + deferred.length;
            bool full = pfc_block_add_match(z->block, deferred.length, at - 1 - deferred.start);
            while (++at < end) remember(z, at);
            if (full) end_block(z, at, false);
            waiting = false;
        } else {
            if (waiting && pfc_block_add_literal(z->block, z->text[at - 1]))
                end_block(z, at, false);
            waiting = true;
            at++;
        }
        deferred = found;
    }
    if (waiting) pfc_block_add_literal(z->block, z->text[z->size - 1]);
    end_block(z, z->size, true);
}

void pfc_deflate(pfc_sink *out, pfc_bytes plain, pfc_effort effort, pfc_arena *scratch)
{
    deflater z = {
        .text = plain.data, .size = (uint32_t)plain.size, .limits = limits_by_effort[effort]};
    pfc_mark mark = pfc_arena_mark(scratch);
    z.newest = PFC_NEW(scratch, uint32_t, HASH_SIZE);
    z.older = PFC_NEW_RAW(scratch, uint32_t, plain.size < WINDOW ? plain.size : WINDOW);
    z.turns = PFC_NEW(scratch, uint16_t, plain.size < WINDOW ? plain.size : WINDOW);
    z.block = pfc_block_writer_new(out, plain.size, scratch);
    if (z.size != plain.size) {
        pfc_sink_fail(out, PFC_LIMIT);
    } else if (!z.newest || !z.older || !z.turns || !z.block) {
        pfc_sink_fail(out, PFC_NO_SPACE);
    } else {
        pfc_put_u8(out, 0x78); /* Deflate, with the widest window. */
        pfc_put_u8(out, z.limits.header_flags);
        compress(&z);
        pfc_put_u32(out, pfc_swap_u32(pfc_adler32(plain)));
    }
    pfc_arena_rewind(scratch, mark);
}

pfc_bytes pfc_deflate_new(pfc_bytes plain, pfc_effort effort, pfc_arena *arena)
{
    /* Fixed codes, which a block never exceeds, take at most 9 bits for a byte. */
    size_t bound = plain.size + plain.size / 4 + 16;
    uint8_t *stream = pfc_alloc_raw(arena, bound, 1);
    if (!stream) return (pfc_bytes){0};
    pfc_sink out;
    pfc_sink_init(&out, stream, bound, NULL, NULL);
    pfc_deflate(&out, plain, effort, arena);
    return out.status == PFC_OK ? (pfc_bytes){stream, out.used} : (pfc_bytes){0};
}
