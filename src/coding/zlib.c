#include "coding/zlib.h"

const pfc_symbol_range pfc_length_ranges[] = {
    {3, 0},  {4, 0},  {5, 0},  {6, 0},   {7, 0},   {8, 0},   {9, 0},   {10, 0},  {11, 1},  {13, 1},
    {15, 1}, {17, 1}, {19, 2}, {23, 2},  {27, 2},  {31, 2},  {35, 3},  {43, 3},  {51, 3},  {59, 3},
    {67, 4}, {83, 4}, {99, 4}, {115, 4}, {131, 5}, {163, 5}, {195, 5}, {227, 5}, {258, 0},
};

const pfc_symbol_range pfc_distance_ranges[] = {
    {1, 0},     {2, 0},     {3, 0},     {4, 0},      {5, 1},      {7, 1},
    {9, 2},     {13, 2},    {17, 3},    {25, 3},     {33, 4},     {49, 4},
    {65, 5},    {97, 5},    {129, 6},   {193, 6},    {257, 7},    {385, 7},
    {513, 8},   {769, 8},   {1025, 9},  {1537, 9},   {2049, 10},  {3073, 10},
    {4097, 11}, {6145, 11}, {8193, 12}, {12289, 12}, {16385, 13}, {24577, 13},
};

const pfc_symbol_range pfc_repeat_ranges[] = {{3, 2}, {3, 3}, {11, 7}};

const uint8_t pfc_header_order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};

void pfc_fixed_literal_lengths(uint8_t lengths[PFC_FIXED_LITERAL_SYMBOLS])
{
    memset(lengths, 8, PFC_FIXED_LITERAL_SYMBOLS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
}

uint32_t pfc_adler32(pfc_bytes bytes)
{
    /* A run is as long as cannot overflow the sums. */
    enum { MODULUS = 65521, LANES = 16, RUN = 5552 };
    uint32_t low = 1, high = 0;
    while (bytes.size) {
        size_t run = bytes.size < RUN ? bytes.size : RUN, at = 0;
        /* One pair of sums for each position modulo 16, which compilers turn into vectors. */
        uint32_t sums[LANES] = {0}, sums_of_sums[LANES] = {0};
        for (; run - at >= LANES; at += LANES) {
            for (size_t lane = 0; lane < LANES; lane++) {
                sums_of_sums[lane] += sums[lane];
                sums[lane] += bytes.data[at + lane];
            }
        }
        high += (uint32_t)at * low;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            low += sums[lane];
            high += LANES * sums_of_sums[lane] + (LANES - lane) * sums[lane];
        }
        for (; at < run; at++) high += low += bytes.data[at];
        low %= MODULUS;
        high %= MODULUS;
        bytes = pfc_bytes_from(bytes, run);
    }
    return high << 16 | low;
}
