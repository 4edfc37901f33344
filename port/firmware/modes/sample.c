/* Samples on SysTick, and drains on PendSV, since an ordinary program has no idle loop for that. */
#include "boards/board.h"
#include "cortex-m/start.h"
#include "firmware/firmware.h"
#include "profcodec/port.h"
#include "profcodec/sampler.h"

#include <stdlib.h>

#ifndef SAMPLE_PERIOD
#define SAMPLE_PERIOD 2000
#define SAMPLE_BUFFER 1024
#endif

_Static_assert(SAMPLE_PERIOD >= 100 && SAMPLE_PERIOD <= 5000000, "SAMPLE_PERIOD is 100 to 5000000");
_Static_assert(SAMPLE_BUFFER >= 1024, "SAMPLE_BUFFER is at least 1024");

#define ICSR (*(volatile uint32_t *)0xe000ed04)
#define SHPR3 (*(volatile uint32_t *)0xe000ed20)
enum { PEND_PENDSV = 1 << 28, PENDSV_LOWEST_PRIORITY = 0xff << 16 };

int __real__write(int file, const void *data, size_t size);
int __wrap__write(int file, const void *data, size_t size);

static pfc_sampler sampler;
static uint32_t buffer[SAMPLE_BUFFER / sizeof(uint32_t)];
static volatile uint32_t paused_ticks;
static volatile bool is_printing;

/* A capture is not to land in the middle of the program's own output. */
int __wrap__write(int file, const void *data, size_t size)
{
    is_printing = true;
    int written = __real__write(file, data, size);
    is_printing = false;
    return written;
}

PFC_DEFINE_SAMPLER_HANDLER(SysTick_Handler)

static void set_timer(uint32_t ticks)
{
    if (!is_printing && pfc_sampler_should_drain(&sampler)) {
        paused_ticks = ticks;
        ICSR = PEND_PENDSV;
    }
    pfc_port_set_systick(ticks);
}

/* The timer rests meanwhile, to keep the drain out of the profile. */
void PendSV_Handler(void)
{
    pfc_port_set_systick(0);
    pfc_sampler_drain(&sampler, &pfc_port_build_id, &firmware_console);
    pfc_port_set_systick(paused_ticks);
}

FIRMWARE_AT_START static void start(void)
{
    const pfc_sampler_options options = {
        .period = (uint32_t)((uint64_t)SAMPLE_PERIOD * pfc_board_clock_hz /
                             FIRMWARE_INSTRUCTIONS_PER_SECOND),
        .longest_recursion = UINT8_MAX,
        .max_callers = PFC_SAMPLER_CALLERS,
        .code = pfc_code_start,
        .library = pfc_library_start,
        .code_end = pfc_code_end,
    };
    if (pfc_sampler_init(&sampler, &options, buffer, sizeof buffer)) abort();
    SHPR3 |= PENDSV_LOWEST_PRIORITY;
    pfc_port_set_process_stack_end(pfc_free_ram_end);
    pfc_port_start_sampler(&sampler, set_timer, pfc_free_ram_end);
}

FIRMWARE_AT_EXIT static void stop(void)
{
    pfc_port_set_systick(0);
    pfc_sampler_drain(&sampler, &pfc_port_build_id, &firmware_console);
}
