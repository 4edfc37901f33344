#include "profcodec/heap.h"

#include "boards/board.h"
#include "cortex-m/start.h"
#include "firmware/firmware.h"
#include "profcodec/port.h"

#include <stdlib.h>

#ifndef HEAP_CONTEXTS
#define HEAP_CONTEXTS 32
#define HEAP_DEPTH 8
#define HEAP_BLOCKS 64
#define HEAP_ACCESSES 0
#endif

_Static_assert(HEAP_DEPTH > 0 && HEAP_DEPTH <= PFC_HEAP_MAX_DEPTH &&
                   HEAP_DEPTH % PFC_HEAP_DEPTH_STEP == 0,
               "HEAP_DEPTH is a multiple of 4, up to 252");
_Static_assert(HEAP_CONTEXTS > 0 && HEAP_BLOCKS > 0, "HEAP_CONTEXTS and HEAP_BLOCKS are above 0");

/* A program may sleep for longer than the clock takes to wrap. */
static void keep_time(void)
{
    pfc_heap_keep_time(&pfc_program_heap);
}

FIRMWARE_AT_START static void start_recording(void)
{
    static uint8_t memory[PFC_HEAP_ARENA_SIZE(HEAP_CONTEXTS, HEAP_DEPTH, HEAP_BLOCKS) +
                          HEAP_ACCESSES * PFC_HEAP_ACCESS_ARENA_SIZE(HEAP_CONTEXTS, HEAP_BLOCKS)];
    static const pfc_heap_options options = {.mask_interrupts = pfc_port_mask_interrupts,
                                             .restore_interrupts = pfc_port_restore_interrupts,
                                             .clock = pfc_board_microseconds,
                                             .ticks_per_second = 1000000,
                                             .contexts = HEAP_CONTEXTS,
                                             .depth = HEAP_DEPTH,
                                             .blocks = HEAP_BLOCKS,
                                             .stack_end = pfc_free_ram_end,
                                             .accesses =
                                                 HEAP_ACCESSES ? &pfc_heap_count_accesses : NULL};
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_board_start_microseconds();
    if (pfc_heap_start(&pfc_program_heap, &options, &arena) != PFC_OK) abort();
    firmware_on_alarm = keep_time;
}

FIRMWARE_AT_EXIT static void write_capture(void)
{
    pfc_heap_write_capture(&pfc_program_heap, &pfc_port_build_id, &firmware_console);
}
