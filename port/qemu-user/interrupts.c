/* One thread, and no signals. */
#include "profcodec/port.h"

uint32_t pfc_port_mask_interrupts(void)
{
    return 0;
}

void pfc_port_restore_interrupts(uint32_t mask)
{
    (void)mask;
}
