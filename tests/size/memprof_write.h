/* Builds a MemProf profile in a fixed arena, and writes it as one version. */
#ifndef TESTS_SIZE_MEMPROF_WRITE_H
#define TESTS_SIZE_MEMPROF_WRITE_H

#include "profcodec/memprof_build.h"
#include "size/program.h"

#define CAPACITY 2, 2, 4, 2, 5

static inline int build_and_write(const pfc_memprof_writer *version)
{
    static uint64_t memory[PFC_MEMPROF_ARENA_SIZE(CAPACITY) / sizeof(uint64_t) + 1];
    static const pfc_memprof_frame frames[] = {{1, 2, 3, false}, {4, 5, 6, false}};
    static const pfc_memprof_info info = {PFC_MEMPROF_DEFAULT_SCHEMA, {0}};
    pfc_arena arena;
    pfc_memprof_builder builder;
    pfc_sink out = {.write = discard};
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_memprof_init(&builder, &arena);
    return pfc_memprof_reserve(&builder, &(const pfc_memprof_capacity){CAPACITY}) ||
           pfc_memprof_add_allocation(&builder, 1, frames, 2, &info) ||
           pfc_memprof_add_call(&builder, 4, frames + 1, 1, &frames[0].function, 1) ||
           pfc_memprof_write(&builder, version, PFC_MEMPROF_DEFAULT_SCHEMA, &out);
}

#endif
