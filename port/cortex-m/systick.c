#include "profcodec/sampler.h"

typedef struct systick {
    uint32_t control, reload, value;
} systick;

#define SYSTICK ((volatile systick *)0xe000e010)
#define ICSR (*(volatile uint32_t *)0xe000ed04)
enum { ENABLE = 1, INTERRUPT = 2, CORE_CLOCK = 4, CLEAR_PENDING_SYSTICK = 1 << 25 };

void pfc_port_set_systick(uint32_t ticks)
{
    SYSTICK->reload = ticks;
    SYSTICK->value = ticks; /* Any value clears it. */
    /* A sample that outlasts the period must not bring on the next, or the program would starve. */
    ICSR = CLEAR_PENDING_SYSTICK;
    /* A stop ends with this too: an interrupt that was already due may have restarted the timer. */
    SYSTICK->control = ticks ? CORE_CLOCK | INTERRUPT | ENABLE : 0;
}
