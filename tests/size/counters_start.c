/* What any instrumented program links, whichever output it picks: the constructor that clears the
 * counters, and their bounds.
 *
 * Budget: m0 -Oz flash=128 ram=32 stack=64
 * Budget: m3 -Oz flash=128 ram=32 stack=64 */
#include "profcodec/counters.h"

int main(void)
{
    pfc_counters_reset(&pfc_program_counters);
    return 0;
}
