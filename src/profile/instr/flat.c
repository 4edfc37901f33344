#include "profile/instr/flat.h"

/* GCC at -O2 vectorizes only loops of a fixed length, and only over loads of whole words. */
enum { WORD = sizeof(uint64_t), LANES = PFC_FLAT_BLOCK / WORD };

static uint64_t load_native(const uint8_t *at)
{
    uint64_t word;
    __builtin_memcpy(&word, at, WORD);
    return word;
}

/* Between little-endian and the host's order, either way. The test folds away. */
static uint64_t convert(uint64_t word)
{
    static const uint8_t one[WORD] = {1};
    return load_native(one) == 1 ? word : pfc_swap_u64(word);
}

uint64_t pfc_flat_bound(const uint8_t *words, size_t count)
{
    uint64_t lanes[LANES] = {0}, bound = 0;
    for (; count >= LANES; count -= LANES, words += PFC_FLAT_BLOCK)
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++) lanes[i] |= load_native(words + i * WORD);
    for (size_t i = 0; i < count; i++) bound |= load_native(words + i * WORD);
    for (size_t i = 0; i < LANES; i++) bound |= lanes[i];
    return convert(bound);
}

static void add_word(uint8_t *restrict sum, const uint8_t *restrict word, uint64_t weight)
{
    uint64_t total = convert(convert(load_native(sum)) + convert(load_native(word)) * weight);
    __builtin_memcpy(sum, &total, WORD);
}

void pfc_flat_add(uint8_t *restrict sums, const uint8_t *restrict words, size_t count,
                  uint64_t weight)
{
    size_t at = 0;
    for (; weight == 1 && count - at >= LANES; at += LANES)
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++)
            add_word(sums + (at + i) * WORD, words + (at + i) * WORD, 1);
    for (; at < count; at++) add_word(sums + at * WORD, words + at * WORD, weight);
}

void pfc_flat_or(uint8_t *restrict sums, const uint8_t *restrict bytes, size_t size)
{
    for (; size >= PFC_FLAT_BLOCK; size -= PFC_FLAT_BLOCK) {
        for (size_t i = 0; i < PFC_FLAT_BLOCK; i++) sums[i] |= bytes[i];
        sums += PFC_FLAT_BLOCK;
        bytes += PFC_FLAT_BLOCK;
    }
    for (size_t i = 0; i < size; i++) sums[i] |= bytes[i];
}

bool pfc_flat_equal(const uint8_t *a, const uint8_t *b, size_t size, pfc_bytes mask)
{
    uint8_t differing[PFC_FLAT_BLOCK] = {0}, any = 0;
    size_t in_mask = 0;
    for (; size >= PFC_FLAT_BLOCK; size -= PFC_FLAT_BLOCK) {
#pragma GCC unroll 4
        for (size_t i = 0; i < PFC_FLAT_BLOCK; i++)
            differing[i] |= (a[i] ^ b[i]) & mask.data[in_mask + i];
        a += PFC_FLAT_BLOCK;
        b += PFC_FLAT_BLOCK;
        in_mask = in_mask + PFC_FLAT_BLOCK == mask.size ? 0 : in_mask + PFC_FLAT_BLOCK;
    }
    for (size_t i = 0; i < size; i++) any |= (a[i] ^ b[i]) & mask.data[in_mask + i];
    for (size_t i = 0; i < PFC_FLAT_BLOCK; i++) any |= differing[i];
    return any == 0;
}
