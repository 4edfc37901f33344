/* What the harnesses share. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/arena.h"
#include "base/sink.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __clang__
#include <sanitizer/msan_interface.h>
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A property that no input may break. */
#define REQUIRE(condition)                                                  \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                        \
        }                                                                   \
    } while (0)

/* Fixed arena `index` (0 to 3), empty again. Filling one is a status that a harness must expect. */
static inline pfc_arena *fresh_arena(int index)
{
    enum { SIZE = 16 << 20 };
    static pfc_arena arenas[4];
    pfc_arena *arena = &arenas[index];
    if (!arena->block) pfc_arena_init(arena, malloc(SIZE), SIZE);
    pfc_arena_rewind(arena, (pfc_mark){arena->block, 0});
    return arena;
}

/* A sink into fixed buffer `index` (0 to 3), empty again. */
static inline pfc_sink fresh_sink(int index)
{
    static uint8_t buffers[4][4 << 20];
    pfc_sink sink;
    pfc_sink_init(&sink, buffers[index], sizeof buffers[index], NULL, NULL);
    return sink;
}

static inline pfc_bytes contents_of(const pfc_sink *sink)
{
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
    __msan_check_mem_is_initialized(sink->buffer, sink->used);
#endif
#endif
    return (pfc_bytes){sink->buffer, sink->used};
}

/* Every refusal must have a place in the input and a message. */
static inline void require_explained(const pfc_error *err, size_t input_size)
{
    if (err->status == PFC_OK) return;
    pfc_sink counter = {0};
    pfc_error_describe(err, &counter);
    REQUIRE(err->status != PFC_NOT_FOUND && err->offset <= input_size && counter.position > 0);
}

#endif
