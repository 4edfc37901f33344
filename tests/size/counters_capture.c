/* Clears the counters at start-up and writes a capture.
 *
 * Budget: m0 -Oz flash=900 ram=32 stack=192
 * Budget: m3 -Oz flash=900 ram=32 stack=192 */
#include "profcodec/counters.h"
#include "size/program.h"

int main(void)
{
    pfc_sink out = {.write = discard};
    return (int)pfc_counters_write_capture(&pfc_program_counters, &out);
}
