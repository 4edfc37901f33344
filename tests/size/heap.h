/* What the heap recorder's measured programs share. */
#ifndef TESTS_SIZE_HEAP_H
#define TESTS_SIZE_HEAP_H

#include "profcodec/heap.h"

#include "profcodec/port.h"
#include "size/program.h"

static uint32_t read_clock(void)
{
    return 0;
}

static inline int record_and_write(const pfc_heap_access_counting *accesses)
{
    static uint8_t memory[PFC_HEAP_ARENA_SIZE(32, 8, 64) + PFC_HEAP_ACCESS_ARENA_SIZE(32, 64)];
    const pfc_heap_options options = {.mask_interrupts = pfc_port_mask_interrupts,
                                      .restore_interrupts = pfc_port_restore_interrupts,
                                      .clock = read_clock,
                                      .ticks_per_second = 1000,
                                      .contexts = 32,
                                      .depth = 8,
                                      .blocks = 64,
                                      .accesses = accesses};
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    if (pfc_heap_start(&pfc_program_heap, &options, &arena) != PFC_OK) return 1;
    PFC_HEAP_RECORD_ALLOCATION(&pfc_program_heap, memory, 1);
    pfc_heap_record_free(&pfc_program_heap, memory);
    pfc_sink out = {.write = discard};
    return (int)pfc_heap_write_capture(&pfc_program_heap, &pfc_port_build_id, &out);
}

#endif
