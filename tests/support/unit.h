/* What the unit tests share. They use no C library, and fit a Cortex-M0 with 16 KiB of RAM, unless
 * they are in tests/unit/large. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include "base/arena.h"
#include "base/sink.h"
#include "coding/xorshift.h"
#include "greatest.h"

/* Little-endian numbers in an array of bytes. */
#define LE16(value) (uint8_t)(value), (uint8_t)((value) >> 8)
#define LE32(value) LE16((uint32_t)(value) & 0xffff), LE16((uint32_t)(value) >> 16)
#define LE64(value) LE32((uint64_t)(value) & 0xffffffff), LE32((uint64_t)(value) >> 32)

#define BYTES(array) ((pfc_bytes){array, sizeof(array)})
#define TEXT(literal) PFC_TEXT(literal)

#define ASSERT_STATUS(expected, got) ASSERT_EQ(expected, got)
#define ASSERT_BYTES(expected, got) ASSERTm(#expected " != " #got, pfc_bytes_equal(expected, got))

/* An arena or a sink over a whole array. */
#define ARENA_IN(array) arena_over(array, sizeof(array))
#define SINK_IN(array) sink_over(array, sizeof(array))

static inline pfc_arena arena_over(void *memory, size_t size)
{
    pfc_arena arena;
    pfc_arena_init(&arena, memory, size);
    return arena;
}

static inline pfc_sink sink_over(void *memory, size_t size)
{
    pfc_sink sink;
    pfc_sink_init(&sink, memory, size, NULL, NULL);
    return sink;
}

static inline pfc_bytes contents_of(const pfc_sink *sink)
{
    return (pfc_bytes){sink->buffer, sink->used};
}

static inline bool take_from_budget(void *context, const uint8_t *data, size_t size)
{
    size_t *budget = context;
    (void)data;
    if (size > *budget) return false;
    *budget -= size;
    return true;
}

/* A sink that fails once it has taken `*budget` bytes. */
static inline pfc_sink sink_failing_after(size_t *budget)
{
    pfc_sink sink;
    pfc_sink_init(&sink, NULL, 0, take_from_budget, budget);
    return sink;
}

/* A seeded number below `bound`. */
static inline uint32_t random_below(uint32_t *state, uint32_t bound)
{
    *state = pfc_xorshift32(*state);
    return (uint32_t)((uint64_t)*state * bound >> 32);
}

#endif
