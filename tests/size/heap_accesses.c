/* The heap recorder with access counts.
 *
 * Budget: m0 -Oz flash=1280 ram=0 stack=352 over=heap
 * Budget: m3 -Oz flash=1280 ram=0 stack=352 over=heap */
#include "size/heap.h"

void __memprof_load(const void *address); /* NOLINT(bugprone-reserved-identifier) */

int main(void)
{
    __memprof_load(&pfc_program_heap);
    return record_and_write(&pfc_heap_count_accesses);
}
