/* Byte views, and integers stored at any alignment.
 *
 * Small functions in src/base are C99 `inline` with one external copy in the matching .c file, so a
 * build for speed inlines them and a build for size shares them. */
#ifndef PFC_BASE_BYTES_H
#define PFC_BASE_BYTES_H

#include "profcodec/base.h"

/* All that the core takes from a C library. <string.h> is not a freestanding header. */
void *memcpy(void *restrict, const void *restrict, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);

/* PFC_FOR_SPEED guards a short cut that changes no result and that a small build does without.
 * PFC_FLAT marks a hot function, into which a build for speed inlines all that it calls.
 * PFC_UNROLL goes before a loop with a constant count, whose tables and branches then fold away. */
#ifdef __OPTIMIZE_SIZE__
#define PFC_FOR_SPEED false
#define PFC_FLAT
#define PFC_UNROLL
#else
#define PFC_FOR_SPEED true
#define PFC_FLAT __attribute__((flatten))
#define PFC_UNROLL _Pragma("GCC unroll 64")
#endif

/* For a function whose call is smaller than its body. Clang's -Os would inline it all the same. */
#if defined(__OPTIMIZE_SIZE__) && defined(__clang__)
#define PFC_APART __attribute__((noinline))
#else
#define PFC_APART
#endif

/* Asks for the cache line at an address that will soon be read. Without the empty statement, GCC
 * drops every call to a function that only prefetches. */
#ifdef __GNUC__
#define PFC_PREFETCH(address)        \
    do {                             \
        __builtin_prefetch(address); \
        __asm__ volatile("");        \
    } while (0)
#else
#define PFC_PREFETCH(address) ((void)(address))
#endif

#define PFC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* A string literal as a view, without its terminator. */
#define PFC_TEXT(literal) ((pfc_bytes){(const uint8_t *)"" literal, sizeof(literal) - 1})

inline uint16_t pfc_load_u16(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

/* Compilers do not always see that the bytes below make one load or store. */
#define PFC_COPY_WORDS (PFC_FOR_SPEED && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

PFC_APART inline uint32_t pfc_load_u32(const uint8_t *at)
{
    uint32_t value;
    if (!PFC_COPY_WORDS)
        return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    __builtin_memcpy(&value, at, sizeof value);
    return value;
}

PFC_APART inline uint64_t pfc_load_u64(const uint8_t *at)
{
    uint64_t value;
    if (!PFC_COPY_WORDS) return pfc_load_u32(at) | (uint64_t)pfc_load_u32(at + 4) << 32;
    __builtin_memcpy(&value, at, sizeof value);
    return value;
}

PFC_APART inline void pfc_store_u32(uint8_t *at, uint32_t value)
{
    if (PFC_COPY_WORDS) {
        __builtin_memcpy(at, &value, sizeof value);
    } else {
        at[0] = (uint8_t)value;
        at[1] = (uint8_t)(value >> 8);
        at[2] = (uint8_t)(value >> 16);
        at[3] = (uint8_t)(value >> 24);
    }
}

PFC_APART inline void pfc_store_u64(uint8_t *at, uint64_t value)
{
    if (PFC_COPY_WORDS) {
        __builtin_memcpy(at, &value, sizeof value);
    } else {
        pfc_store_u32(at, (uint32_t)value);
        pfc_store_u32(at + 4, (uint32_t)(value >> 32));
    }
}

inline uint32_t pfc_swap_u32(uint32_t value)
{
    return value << 24 | (value & 0xff00) << 8 | (value >> 8 & 0xff00) | value >> 24;
}

inline uint64_t pfc_swap_u64(uint64_t value)
{
    return (uint64_t)pfc_swap_u32((uint32_t)value) << 32 | pfc_swap_u32((uint32_t)(value >> 32));
}

/* The bytes that bring `size` up to a multiple of 8. */
inline size_t pfc_padding(size_t size)
{
    return (0 - size) & 7;
}

PFC_APART inline bool pfc_bytes_equal(pfc_bytes a, pfc_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* The first `size` bytes, and the bytes from `start` on. Neither may exceed the view. */
inline pfc_bytes pfc_bytes_head(pfc_bytes bytes, size_t size)
{
    return (pfc_bytes){bytes.data, size};
}

inline pfc_bytes pfc_bytes_from(pfc_bytes bytes, size_t start)
{
    return start ? (pfc_bytes){bytes.data + start, bytes.size - start} : bytes;
}

inline bool pfc_starts_with(pfc_bytes bytes, pfc_bytes prefix)
{
    return bytes.size >= prefix.size && pfc_bytes_equal(pfc_bytes_head(bytes, prefix.size), prefix);
}

/* Removes `prefix` from the front of `bytes` if it is there. */
inline bool pfc_consume(pfc_bytes *bytes, pfc_bytes prefix)
{
    if (!pfc_starts_with(*bytes, prefix)) return false;
    *bytes = pfc_bytes_from(*bytes, prefix.size);
    return true;
}

/* A terminated string as a view. */
pfc_bytes pfc_bytes_of(const char *text);

/* Bytewise order, a prefix first: negative, zero or positive. */
int pfc_bytes_compare(pfc_bytes a, pfc_bytes b);

/* The index of the first or last match, or `bytes.size` if there is none. */
size_t pfc_find_byte(pfc_bytes bytes, uint8_t byte);
size_t pfc_find_last_byte(pfc_bytes bytes, uint8_t byte);
size_t pfc_find(pfc_bytes bytes, pfc_bytes needle);

#endif
