#include "record/counters.h"

void pfc_counters_reset(const pfc_counters *counters)
{
    /* Code that runs clears its one-byte counter. */
    int fill = pfc_counters_are_bytes(counters) ? -1 : 0;
    memset((uint8_t *)counters->counters.data, fill, counters->counters.size);
    memset((uint8_t *)counters->bitmap.data, 0, counters->bitmap.size);
    *counters->serial = 1;
    if (counters->values) counters->values->methods->clear(counters->values);
}
