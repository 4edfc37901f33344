#include "coding/crc24.h"

/* `base` XORed with each subset of the terms, in the order of counting. */
#define SUMS_2(base, term) (base), (base) ^ (term)
#define SUMS_4(base, term, ...) SUMS_2(base, __VA_ARGS__), SUMS_2((base) ^ (term), __VA_ARGS__)
#define SUMS_8(base, term, ...) SUMS_4(base, __VA_ARGS__), SUMS_4((base) ^ (term), __VA_ARGS__)
#define SUMS_16(base, term, ...) SUMS_8(base, __VA_ARGS__), SUMS_8((base) ^ (term), __VA_ARGS__)
#define SUMS_32(base, term, ...) SUMS_16(base, __VA_ARGS__), SUMS_16((base) ^ (term), __VA_ARGS__)
#define SUMS_64(base, term, ...) SUMS_32(base, __VA_ARGS__), SUMS_32((base) ^ (term), __VA_ARGS__)
#define SUMS_128(base, term, ...) SUMS_64(base, __VA_ARGS__), SUMS_64((base) ^ (term), __VA_ARGS__)
#define SUMS_256(base, term, ...) \
    SUMS_128(base, __VA_ARGS__), SUMS_128((base) ^ (term), __VA_ARGS__)

/* What a byte adds to the state when 0 to 3 bytes follow it. A CRC is linear, so the terms are what
 * its bits add, from the highest down. */
static const uint32_t effects[4][256] = {
    {SUMS_256(0, 0x3347a400U, 0x19a3d200U, 0x0cd1e900U, 0xc54e8900U, 0xa1813900U, 0x93e6e100U,
              0x8ad50d00U, 0x864cfb00U)},
    {SUMS_256(0, 0x82a29600U, 0x41514b00U, 0xe38ed800U, 0x71c76c00U, 0x38e3b600U, 0x1c71db00U,
              0xcd1e9000U, 0x668f4800U)},
    {SUMS_256(0, 0x1b04a900U, 0xcea42900U, 0xa4746900U, 0x911c4900U, 0x8ba85900U, 0x86f25100U,
              0x805f5500U, 0x8309d700U)},
    {SUMS_256(0, 0x6cff4600U, 0x367fa300U, 0xd819ac00U, 0x6c0cd600U, 0x36066b00U, 0xd8254800U,
              0x6c12a400U, 0x36095200U)},
};

uint32_t pfc_crc24_add_bytes(uint32_t state, pfc_bytes bytes)
{
    size_t at = 0;
    for (; PFC_FOR_SPEED && bytes.size - at >= 4; at += 4) {
        state ^= pfc_swap_u32(pfc_load_u32(bytes.data + at));
        state = effects[3][state >> 24] ^ effects[2][state >> 16 & 0xff] ^
                effects[1][state >> 8 & 0xff] ^ effects[0][state & 0xff];
    }
    for (; at < bytes.size; at++)
        state = PFC_FOR_SPEED ? state << 8 ^ effects[0][state >> 24 ^ bytes.data[at]]
                              : pfc_crc24_add(state, bytes.data[at]);
    return state;
}
