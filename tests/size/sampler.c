/* Samples on SysTick and drains: all of the sampler and its port.
 *
 * Budget: m0 -Oz flash=1024 ram=16 stack=256 over=capture_writer
 * Budget: m3 -Oz flash=1024 ram=16 stack=256 over=capture_writer */
#include "profcodec/sampler.h"
#include "cortex-m/start.h"
#include "profcodec/port.h"
#include "size/program.h"

PFC_DEFINE_SAMPLER_HANDLER(SysTick_Handler)

static void (*volatile vector)(void);

int main(void)
{
    static const pfc_sampler_options options = {10000, UINT8_MAX, PFC_SAMPLER_CALLERS, 0, 0, 0};
    static pfc_sampler sampler;
    static uint32_t buffer[256];
    vector = SysTick_Handler;
    if (pfc_sampler_init(&sampler, &options, buffer, sizeof buffer)) return 1;
    pfc_port_start_sampler(&sampler, pfc_port_set_systick, buffer);
    pfc_port_set_process_stack_end(buffer);
    while (!pfc_sampler_should_drain(&sampler)) continue;
    pfc_sink out = {.write = discard};
    return (int)pfc_sampler_drain(&sampler, &pfc_port_build_id, &out);
}
