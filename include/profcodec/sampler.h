/* The sampler: a timer interrupt records call stacks in a fixed buffer, and the program drains them
 * to a console as captures. docs/device-samples.md tells how to build with it.
 *
 * One interrupt may record and one other context may drain, on the same core. Either may preempt
 * the other, and neither masks interrupts. */
#ifndef PROFCODEC_SAMPLER_H
#define PROFCODEC_SAMPLER_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A good `max_callers` for the compiler at hand: on Thumb, only clang keeps a frame chain. */
#ifdef __clang__
#define PFC_SAMPLER_CALLERS 24
#else
#define PFC_SAMPLER_CALLERS 0
#endif

/* The least size of a buffer, in bytes. A third of that is room to work in, and the rest of a
 * buffer holds samples, at 12 bytes each and 4 for each caller. */
#define PFC_SAMPLER_MIN_SIZE(max_callers) (24 * (size_t)(max_callers) + 48)

typedef struct pfc_sampler_options {
    /* The mean time between samples, in ticks of the timer: 1 to 2^23. Each interval is drawn at
     * random from within a quarter of that, so that samples do not fall in step with a loop. */
    uint32_t period;
    /* A stack loses its repeated runs of up to `longest_recursion` frames, and then all but the
     * innermost `max_callers` callers. With no callers the profile is flat. The walk takes twice
     * that many frames at a time, and goes on for as long as they shrink below it. */
    uint8_t longest_recursion, max_callers;
    /* Optional. The program's code lies from `code` to `code_end`, and the part from `library` on
     * keeps no frame chain: the C library and the compiler's helpers. From there the sampler
     * searches the stack for the way back to the chain. Otherwise such samples often lack callers.
     */
    const void *code, *library, *code_end;
} pfc_sampler_options;

/* The fields are private. */
typedef struct pfc_sampler {
    uint32_t *volatile head, *volatile tail; /* Equal when the ring is empty. */
    uint32_t *first, *last;                  /* Where a sample may start. */
    size_t window;                           /* The most bytes that it takes in the making. */
    size_t short_sample;                     /* The most that it takes without being shortened. */
    uintptr_t code, before_library, code_end;
    uint32_t random, jitter, shortest;
    volatile uint32_t header[5];
} pfc_sampler;

/* Keeps using `buffer`, whose `size` is in bytes. 1 KiB is enough for 40 callers.
 * PFC_INVALID  It is smaller than PFC_SAMPLER_MIN_SIZE, or the period is out of range. */
PFC_MUST_USE pfc_status pfc_sampler_init(pfc_sampler *sampler, const pfc_sampler_options *options,
                                         uint32_t *buffer, size_t size);

/* Whether half the buffer is in use, which is a good time to drain it. */
bool pfc_sampler_should_drain(const pfc_sampler *sampler);

/* Writes the samples so far as one capture, with a count of those that were dropped, and frees
 * their room. If the sink fails, they stay for the next call. `build_id` is &pfc_port_build_id. */
pfc_status pfc_sampler_drain(pfc_sampler *sampler, const pfc_bytes *build_id, pfc_sink *out);

/* ---- On Cortex-M, from port/cortex-m ---- */

/* Acknowledges the timer's interrupt, and asks for the next in `ticks`, or for none if that is 0.
 * The interrupt must outrank the handlers that are to be sampled. */
typedef void pfc_timer_fn(uint32_t ticks);

/* SysTick, on the core's clock. Its priority is left alone, and at reset is the highest. */
pfc_timer_fn pfc_port_set_systick;

#ifdef __cplusplus
#define PFC_C_LINKAGE extern "C"
#else
#define PFC_C_LINKAGE
#endif

/* Defines the timer's handler, as in PFC_DEFINE_SAMPLER_HANDLER(SysTick_Handler). The core does not
 * push r7, so this reads it before compiled code can change it. */
#define PFC_DEFINE_SAMPLER_HANDLER(name)                                   \
    PFC_C_LINKAGE void name(void);                                         \
    __attribute__((naked)) void name(void)                                 \
    {                                                                      \
        __asm__("mov r0, sp\n mov r1, r7\n mov r2, lr\n"                   \
                "push {r7, lr}\n bl pfc_port_take_sample\n pop {r7, pc}"); \
    }

/* Samples until `set_timer(0)`. The main stack ends just above its highest word. */
void pfc_port_start_sampler(pfc_sampler *sampler, pfc_timer_fn *set_timer,
                            const void *main_stack_end);

/* An RTOS calls this when it switches threads. While the end of the process stack is NULL, as it is
 * at first, a thread's samples have one caller at most. */
void pfc_port_set_process_stack_end(const void *end);

/* ---- For ports ---- */

/* The code that the timer interrupted. Return addresses have their low bit set, as in Thumb. */
typedef struct pfc_interrupted {
    uintptr_t lr, pc, frame;
    const uintptr_t *sp, *stack_end; /* Nothing outside them is read. */
} pfc_interrupted;

/* Records one sample, or counts it as dropped, and returns the ticks until the next. It may change
 * `*at`. */
uint32_t pfc_sampler_record(pfc_sampler *sampler, pfc_interrupted *at);

#ifdef __cplusplus
}
#endif
#endif
