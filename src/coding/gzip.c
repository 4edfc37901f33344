#include "coding/gzip.h"

enum { ZLIB_HEADER_SIZE = 2, ZLIB_TRAILER_SIZE = 4 };

static uint32_t crc32_of(pfc_bytes bytes)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t byte = 0; byte < PFC_COUNT(table); byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
    }
    for (size_t at = 0; at < bytes.size; at++)
        crc = crc >> 8 ^ table[(crc ^ bytes.data[at]) & 0xff];
    return ~crc;
}

void pfc_gzip(pfc_sink *out, pfc_bytes plain, pfc_effort effort, pfc_arena *scratch)
{
    /* The magic, deflate, no flags, no time, no hint of the effort, and an unknown system. */
    static const uint8_t header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255};
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_bytes zlib = pfc_deflate_new(plain, effort, scratch);
    if (zlib.size) {
        pfc_put(out, header, sizeof header);
        pfc_put(out, zlib.data + ZLIB_HEADER_SIZE,
                zlib.size - ZLIB_HEADER_SIZE - ZLIB_TRAILER_SIZE);
        pfc_put_u32(out, crc32_of(plain));
        pfc_put_u32(out, (uint32_t)plain.size);
    } else {
        pfc_sink_fail(out, PFC_NO_SPACE);
    }
    pfc_arena_rewind(scratch, mark);
}
