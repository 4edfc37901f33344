#include "coding/md5.h"

enum { BLOCK = 64 };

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

static void absorb(uint32_t state[4], const uint8_t *block)
{
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    PFC_UNROLL
    for (size_t step = 0; step < 64; step++) {
        /* Each step waits for `b` alone, so the terms without it are added first. */
        uint32_t sum = a + sines[step], mix;
        size_t word;
        if (step < 16) {
            word = step;
            mix = d ^ (b & (c ^ d));
        } else if (step < 32) {
            word = 5 * step + 1;
            sum += c & ~d;
            mix = b & d;
        } else if (step < 48) {
            word = 3 * step + 5;
            mix = b ^ (c ^ d);
        } else {
            word = 7 * step;
            mix = c ^ (b | ~d);
        }
        sum += pfc_load_u32(block + 4 * (word % 16));
        sum += mix;
        unsigned rotation = rotations[step / 16][step % 4];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

uint64_t pfc_md5(pfc_bytes bytes)
{
    uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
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
