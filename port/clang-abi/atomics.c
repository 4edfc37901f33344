/* What -fprofile-update=atomic calls where the processor has no such instruction. They hold against
 * interrupts, not against a second core, and yield to an atomics library if there is one. */
#include "profcodec/port.h"

/* C cannot define a function under a built-in's name. */
uint64_t pfc_fetch_add(volatile uint64_t *counter, uint64_t step,
                       int order) __asm__("__atomic_fetch_add_8");
uint8_t pfc_fetch_or(volatile uint8_t *byte, uint8_t bits,
                     int order) __asm__("__atomic_fetch_or_1");

__attribute__((weak)) uint64_t pfc_fetch_add(volatile uint64_t *counter, uint64_t step, int order)
{
    (void)order;
    uint32_t mask = pfc_port_mask_interrupts();
    uint64_t old = *counter;
    *counter = old + step;
    pfc_port_restore_interrupts(mask);
    return old;
}

__attribute__((weak)) uint8_t pfc_fetch_or(volatile uint8_t *byte, uint8_t bits, int order)
{
    (void)order;
    uint32_t mask = pfc_port_mask_interrupts();
    uint8_t old = *byte;
    *byte = old | bits;
    pfc_port_restore_interrupts(mask);
    return old;
}
