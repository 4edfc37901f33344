/* What -fprofile-update=atomic calls where the processor has no such instruction. They hold against
 * interrupts, not against a second core, and yield to an atomics library if there is one. */
#include "profcodec/port.h"

/* C cannot define a function under a built-in's name. */
#define DEFINE_UPDATE(name, type, new_value)                                                  \
    type pfc_##name(volatile type *cell, type operand, int order) __asm__("__atomic_" #name); \
    __attribute__((weak)) type pfc_##name(volatile type *cell, type operand, int order)       \
    {                                                                                         \
        (void)order;                                                                          \
        uint32_t mask = pfc_port_mask_interrupts();                                           \
        type old = *cell;                                                                     \
        *cell = (new_value);                                                                  \
        pfc_port_restore_interrupts(mask);                                                    \
        return old;                                                                           \
    }

DEFINE_UPDATE(fetch_add_8, uint64_t, old + operand)
DEFINE_UPDATE(fetch_or_8, uint64_t, old | operand) /* What the optimizer makes of adding 0. */
DEFINE_UPDATE(fetch_or_1, uint8_t, old | operand)
