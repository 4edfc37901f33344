/* All the code that profiling adds: start the heap recorder, and print two captures. */
#include "board.h"
#include "logger.h"

#if __has_include("profcodec.h")
#include "profcodec.h"
#else
#include <profcodec/counters.h>
#include <profcodec/heap.h>
#include <profcodec/port.h>
#endif

static bool to_uart(void *context, const uint8_t *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) uart_put(data[i]);
    return true;
}

int main(void)
{
    static uint8_t memory[PFC_HEAP_ARENA_SIZE(32, 8, 64)];
    const pfc_heap_options options = {.mask_interrupts = pfc_port_mask_interrupts,
                                      .restore_interrupts = pfc_port_restore_interrupts,
                                      .clock = milliseconds,
                                      .ticks_per_second = 1000,
                                      .contexts = 32,
                                      .depth = 8,
                                      .blocks = 64,
                                      .stack_end = stack_top};
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    if (pfc_heap_start(&pfc_program_heap, &options, &arena) != PFC_OK) return 1;

    run_logger();

    pfc_sink console = {.write = to_uart};
    pfc_counters_write_capture(&pfc_program_counters, &console);
    pfc_heap_write_capture(&pfc_program_heap, &pfc_port_build_id, &console);
    return 0;
}
