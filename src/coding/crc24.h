/* The CRC-24 of OpenPGP (RFC 4880, section 6.1). */
#ifndef PFC_CODING_CRC24_H
#define PFC_CODING_CRC24_H

#include "base/bytes.h"

/* A state holds the CRC in its upper 24 bits, where a shift drops what is spent. */
#define PFC_CRC24_START UINT32_C(0xb704ce00)

static inline uint32_t pfc_crc24_add(uint32_t state, uint8_t byte)
{
    state ^= (uint32_t)byte << 24;
    for (int bit = 0; bit < 8; bit++) state = state << 1 ^ (state >> 31) * UINT32_C(0x864cfb00);
    return state;
}

/* The same for many bytes. A build for speed takes 4 KiB of tables. */
uint32_t pfc_crc24_add_bytes(uint32_t state, pfc_bytes bytes);

static inline uint32_t pfc_crc24_of(uint32_t state)
{
    return state >> 8;
}

#endif
