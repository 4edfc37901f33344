#include "firmware/firmware.h"
#include "profcodec/counters.h"

FIRMWARE_AT_EXIT static void write_capture(void)
{
    pfc_counters_write_capture(&pfc_program_counters, &firmware_console);
}
