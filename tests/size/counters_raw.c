/* Clears the counters at start-up and writes a .profraw file.
 *
 * Budget: m0 -Oz flash=512 ram=32 stack=128
 * Budget: m3 -Oz flash=512 ram=32 stack=128 */
#include "profcodec/counters.h"
#include "size/program.h"

int main(void)
{
    pfc_sink out = {.write = discard};
    return (int)pfc_counters_write_raw(&pfc_program_records, &out);
}
