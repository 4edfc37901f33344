#include "coding/md5.h"

enum { BLOCK = 64 };

static const uint32_t initial[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

/* floor(2^32 * |sin(i + 1)|) */
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

/* Which word of the block a step takes. */
static inline size_t word_of(size_t step)
{
    if (step < 16) return step;
    if (step < 32) return (5 * step + 1) % 16;
    return (step < 48 ? 3 * step + 5 : 7 * step) % 16;
}

/* The next `b`. Each step waits for `b` alone, so the terms without it are added first: `sum` is
 * `a`, the step's sine and its word. */
static inline uint32_t advance(size_t step, uint32_t sum, uint32_t b, uint32_t c, uint32_t d)
{
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    if (step < 16)
        sum += d ^ (b & (c ^ d));
    else if (step < 32)
        sum = (sum + (c & ~d)) + (b & d);
    else if (step < 48)
        sum += b ^ (c ^ d);
    else
        sum += c ^ (b | ~d);
    unsigned rotation = rotations[step / 16][step % 4];
    return b + (sum << rotation | sum >> (32 - rotation));
}

static void absorb(uint32_t state[4], const uint8_t *block)
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    PFC_UNROLL
    for (size_t step = 0; step < 64; step++) {
        uint32_t sum = a + sines[step] + pfc_load_u32(block + 4 * word_of(step));
        /* Clang would add the constant last, and make each step wait for one more addition. */
        if (PFC_FOR_SPEED) __asm__("" : "+r"(sum));
        uint32_t next = advance(step, sum, b, c, d);
        a = d;
        d = c;
        c = b;
        b = next;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

uint64_t pfc_md5(pfc_bytes bytes)
{
    uint32_t state[4] = {initial[0], initial[1], initial[2], initial[3]};
    size_t left = bytes.size;
    for (; left >= BLOCK; left -= BLOCK, bytes.data += BLOCK) absorb(state, bytes.data);

    uint8_t last[BLOCK] = {0};
    if (left) memcpy(last, bytes.data, left);
    last[left] = 0x80;
    if (left >= BLOCK - 8) {
        absorb(state, last);
        memset(last, 0, BLOCK);
    }
    pfc_store_u64(last + BLOCK - 8, (uint64_t)bytes.size << 3);
    absorb(state, last);
    return state[0] | (uint64_t)state[1] << 32;
}

/* ---- Many texts at once. One hash is a chain of dependent steps, but those of different texts fit
 * side by side in vector registers. ---- */

enum { LANES = 16 };

typedef struct lanes {
    uint32_t state[4][LANES], words[16][LANES];
    size_t text[LANES], at[LANES]; /* `at` runs on through the padding. */
} lanes;

static void absorb_lanes(lanes *all)
{
    uint32_t v[4][LANES];
    memcpy(v, all->state, sizeof v);
    PFC_UNROLL
    for (size_t step = 0; step < 64; step += 2) {
        uint32_t *a = v[step % 4], *b = v[(step + 1) % 4], *c = v[(step + 2) % 4],
                 *d = v[(step + 3) % 4];
        for (size_t i = 0; i < LANES; i++) {
            a[i] += sines[step] + all->words[word_of(step)][i];
            a[i] = advance(step, a[i], b[i], c[i], d[i]);
            d[i] += sines[step + 1] + all->words[word_of(step + 1)][i];
            d[i] = advance(step + 1, d[i], a[i], b[i], c[i]);
        }
    }
    for (size_t row = 0; row < 4; row++)
        for (size_t i = 0; i < LANES; i++) all->state[row][i] += v[row][i];
}

/* Gives a lane its next block, and returns whether that is the last. */
static bool feed(lanes *all, size_t lane, pfc_bytes text)
{
    size_t at = all->at[lane];
    bool is_last = at + BLOCK - 8 > text.size;
    uint8_t padded[BLOCK];
    const uint8_t *block = padded;
    if (at + BLOCK <= text.size) {
        block = text.data + at;
    } else {
        memset(padded, 0, BLOCK);
        if (at < text.size) memcpy(padded, text.data + at, text.size - at);
        if (at <= text.size) padded[text.size - at] = 0x80;
        if (is_last) pfc_store_u64(padded + BLOCK - 8, (uint64_t)text.size << 3);
    }
    PFC_UNROLL
    for (size_t word = 0; word < 16; word++)
        all->words[word][lane] = pfc_load_u32(block + 4 * word);
    for (size_t row = 0; at == 0 && row < 4; row++) all->state[row][lane] = initial[row];
    all->at[lane] = is_last ? 0 : at + BLOCK;
    return is_last;
}

void pfc_md5_each(const pfc_bytes *texts, size_t count, uint64_t *hashes)
{
    enum { FEWEST_WORTH_LANES = 6 };
    size_t done = 0, next = LANES;
    if (count < FEWEST_WORTH_LANES) {
        for (size_t i = 0; i < count; i++) hashes[i] = pfc_md5(texts[i]);
        return;
    }
    lanes all = {0};
    for (size_t i = 0; i < LANES; i++) all.text[i] = i;
    while (count - done >= FEWEST_WORTH_LANES) {
        bool is_last[LANES];
        for (size_t i = 0; i < LANES; i++)
            is_last[i] = all.text[i] < count && feed(&all, i, texts[all.text[i]]);
        absorb_lanes(&all);
        for (size_t i = 0; i < LANES; i++) {
            if (!is_last[i]) continue;
            hashes[all.text[i]] = all.state[0][i] | (uint64_t)all.state[1][i] << 32;
            all.text[i] = next++;
            done++;
        }
    }
    for (size_t i = 0; i < LANES; i++)
        if (all.text[i] < count) hashes[all.text[i]] = pfc_md5(texts[all.text[i]]);
}
