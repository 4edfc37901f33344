/* Counts values too, and writes a capture. The pool's own RAM is the program's.
 *
 * Budget: m0 -Oz flash=1792 over=counters_capture
 * Budget: m3 -Oz flash=1792 over=counters_capture */
#include "profcodec/counters.h"
#include "size/program.h"

PFC_DEFINE_VALUE_POOL(64);

int main(void)
{
    pfc_sink out = {.write = discard};
    pfc_value_pool_count_size(&pfc_program_values, &out, 0, 1);
    return (int)pfc_counters_write_capture(&pfc_program_counters, &out);
}
