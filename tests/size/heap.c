/* Starts the heap recorder, uses each hook and writes a capture. The budget leaves room within 2
 * KiB for the wrappers of newlib. The tables are the program's own memory, so an assertion holds
 * them.
 *
 * Budget: m0 -Oz flash=1788 ram=128 stack=256 over=capture_writer
 * Budget: m3 -Oz flash=1788 ram=128 stack=256 over=capture_writer */
#include "size/heap.h"

_Static_assert(sizeof(pfc_heap_recorder) + PFC_HEAP_ARENA_SIZE(32, 8, 64) <= 4096,
               "32 contexts and 64 live blocks fit in 4 KiB");

int main(void)
{
    return record_and_write(NULL);
}
