#include "firmware/firmware.h"
#include "profcodec/counters.h"

#ifndef VALUE_SLOTS
#define VALUE_SLOTS 64
#endif

PFC_DEFINE_VALUE_POOL(VALUE_SLOTS);

FIRMWARE_AT_EXIT static void write_capture(void)
{
    pfc_counters_write_capture(&pfc_program_counters, &firmware_console);
}
