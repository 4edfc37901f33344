/* Masks through PRIMASK, which works only in privileged code. An RTOS may define its own. */
#include "profcodec/port.h"

__attribute__((weak)) uint32_t pfc_port_mask_interrupts(void)
{
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask) : : "memory");
    return mask;
}

__attribute__((weak)) void pfc_port_restore_interrupts(uint32_t mask)
{
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
}
