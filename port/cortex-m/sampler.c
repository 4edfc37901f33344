/* Finds the interrupted code's registers and stack for the sampler, on Armv6-M and Armv7-M. */
#include "profcodec/sampler.h"

/* What the core pushes on taking an exception, in words. */
enum { STACKED_LR = 5, STACKED_PC, STACKED_XPSR, BASIC_FRAME, FPU_STATE = 18 };
enum { XPSR_PADDED_BIT = 9, RETURN_TO_PROCESS_STACK = 1 << 2, RETURN_WITHOUT_FPU = 1 << 4 };

/* The arguments are SP, r7 and LR as PFC_DEFINE_SAMPLER_HANDLER finds them. */
void pfc_port_take_sample(const uintptr_t *stacked, uintptr_t frame, uintptr_t exception_return);

static struct {
    pfc_sampler *sampler;
    pfc_timer_fn *set_timer;
    const uintptr_t *main_stack_end, *volatile process_stack_end;
} running;

void pfc_port_start_sampler(pfc_sampler *sampler, pfc_timer_fn *set_timer,
                            const void *main_stack_end)
{
    running.sampler = sampler;
    running.set_timer = set_timer;
    running.main_stack_end = main_stack_end;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    set_timer(sampler->shortest);
}

void pfc_port_set_process_stack_end(const void *end)
{
    running.process_stack_end = end;
}

__attribute__((used)) void pfc_port_take_sample(const uintptr_t *stacked, uintptr_t frame,
                                                uintptr_t exception_return)
{
    const uintptr_t *end = running.main_stack_end;
    if (exception_return & RETURN_TO_PROCESS_STACK) {
        __asm__ volatile("mrs %0, psp" : "=r"(stacked));
        end = running.process_stack_end;
    }
    const uintptr_t *sp = stacked + BASIC_FRAME + (stacked[STACKED_XPSR] >> XPSR_PADDED_BIT & 1);
    /* An Armv7-M program may use an FPU even if this file was not built for one. */
    if (__ARM_ARCH >= 7 && !(exception_return & RETURN_WITHOUT_FPU)) sp += FPU_STATE;
    pfc_interrupted at = {stacked[STACKED_LR], stacked[STACKED_PC], frame, sp, end};
    running.set_timer(pfc_sampler_record(running.sampler, &at));
}
