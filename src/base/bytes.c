#include "base/bytes.h"

extern inline uint16_t pfc_load_u16(const uint8_t *at);
extern inline uint32_t pfc_load_u32(const uint8_t *at);
extern inline uint64_t pfc_load_u64(const uint8_t *at);
extern inline void pfc_store_u32(uint8_t *at, uint32_t value);
extern inline void pfc_store_u64(uint8_t *at, uint64_t value);
extern inline uint32_t pfc_swap_u32(uint32_t value);
extern inline uint64_t pfc_swap_u64(uint64_t value);
extern inline size_t pfc_padding(size_t size);
extern inline bool pfc_bytes_equal(pfc_bytes a, pfc_bytes b);
extern inline pfc_bytes pfc_bytes_head(pfc_bytes bytes, size_t size);
extern inline pfc_bytes pfc_bytes_from(pfc_bytes bytes, size_t start);
extern inline bool pfc_starts_with(pfc_bytes bytes, pfc_bytes prefix);
extern inline bool pfc_consume(pfc_bytes *bytes, pfc_bytes prefix);

pfc_bytes pfc_bytes_of(const char *text)
{
    /* Volatile, or compilers turn the loop into a call to strlen, which a device may lack. */
    const volatile char *end = text;
    while (*end) end++;
    return (pfc_bytes){(const uint8_t *)text, (size_t)(end - text)};
}

int pfc_bytes_compare(pfc_bytes a, pfc_bytes b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

size_t pfc_find_byte(pfc_bytes bytes, uint8_t byte)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;
    for (; bytes.size - at >= 8; at += 8) {
        uint64_t word = pfc_load_u64(bytes.data + at) ^ (ones * byte);
        uint64_t zeros = (word - ones) & ~word & (ones << 7);
        /* Count the bytes below the lowest flag, with no branch to mispredict. */
        if (zeros) return at + (size_t)((((zeros - 1) & ~zeros) >> 7 & ones) * ones >> 56);
    }
    while (at < bytes.size && bytes.data[at] != byte) at++;
    return at;
}

size_t pfc_find_last_byte(pfc_bytes bytes, uint8_t byte)
{
    for (size_t at = bytes.size; at > 0; at--)
        if (bytes.data[at - 1] == byte) return at - 1;
    return bytes.size;
}

size_t pfc_find(pfc_bytes bytes, pfc_bytes needle)
{
    if (needle.size == 0) return 0;
    for (size_t at = 0; at < bytes.size; at++) {
        at += pfc_find_byte(pfc_bytes_from(bytes, at), needle.data[0]);
        if (pfc_starts_with(pfc_bytes_from(bytes, at), needle)) return at;
    }
    return bytes.size;
}
