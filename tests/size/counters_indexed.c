/* Clears the counters at start-up and writes a .profdata file.
 *
 * Budget: m0 -Oz flash=6400 ram=32 stack=896
 * Budget: m3 -Oz flash=6400 ram=32 stack=896 */
#include "profcodec/counters.h"
#include "size/program.h"

int main(void)
{
    static uint8_t memory[PFC_COUNTERS_ARENA_SIZE(100)];
    pfc_arena arena;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_sink out = {.write = discard};
    return (int)pfc_counters_write_indexed(&pfc_program_records, &arena, &out);
}
