/* What runs in the timer's interrupt. */
#include "record/sampler.h"

#include "base/context.h"
#include "coding/xorshift.h"

enum {
    LONGEST_PERIOD = 1 << 23, /* With its jitter, it fits SysTick. */
    /* Looking for recursion takes longer than all the rest, and a stack this short has little to
     * gain. The host compresses it instead. */
    SHORT_STACK = 12,
    SEARCHED_WORDS = 128
};

pfc_status pfc_sampler_init(pfc_sampler *sampler, const pfc_sampler_options *options,
                            uint32_t *buffer, size_t size)
{
    uint32_t cap = options->max_callers, period = options->period;
    /* Twice the cap shows any repeat that would fit under it. */
    size_t window = (PFC_SLOT_CALLERS + 2 * cap + 1) * sizeof *buffer;
    if (size < 3 * window || (period - 1) / LONGEST_PERIOD) return PFC_INVALID;
    sampler->window = window;
    sampler->head = sampler->tail = sampler->first = buffer;
    sampler->last = (uint32_t *)((uint8_t *)buffer + (size - window));
    sampler->header[PFC_SAMPLES_SEQUENCE] = 0;
    sampler->header[PFC_SAMPLES_DROPPED] = 0;
    sampler->header[PFC_SAMPLES_PERIOD] = sampler->random = period;
    sampler->header[PFC_SAMPLES_MAX_CALLERS] = cap;
    sampler->header[PFC_SAMPLES_RECURSION] = options->longest_recursion;
    sampler->short_stack = cap < SHORT_STACK ? cap : SHORT_STACK;
    sampler->code = (uintptr_t)options->code;
    sampler->library = (uintptr_t)options->library;
    sampler->code_end = (uintptr_t)options->code_end;
    uint32_t jitter = UINT32_MAX;
    while (jitter > period / 2) jitter /= 2;
    sampler->jitter = jitter;
    sampler->shortest = period - jitter / 2;
    return PFC_OK;
}

PFC_APART static bool could_return_to(const pfc_sampler *sampler, uintptr_t word)
{
    return word & 1 && word >= sampler->code && word < sampler->code_end;
}

PFC_ALWAYS_INLINE pfc_frame_walk frames_of(const pfc_interrupted *at)
{
    return pfc_frames_from(at->frame, (uintptr_t)at->sp, (uintptr_t)at->stack_end);
}

/* Library code may have put both the frame pointer and the return address to other uses, after
 * saving them. This looks up the stack for the first, and appends all below that record that may be
 * the second, as guesses for the host to judge. It leaves room for one more caller. */
PFC_APART static uint32_t *leave_library(const pfc_sampler *sampler, pfc_interrupted *at,
                                         uint32_t *end, const uint32_t *limit)
{
    bool has_caller = at->lr < sampler->library && could_return_to(sampler, at->lr);
    for (size_t left = SEARCHED_WORDS; left > 0 && at->sp < at->stack_end; left--) {
        pfc_frame_walk walk = frames_of(at);
        uintptr_t caller, word = *at->sp;
        if (!pfc_next_frame(&walk, &caller) || !could_return_to(sampler, caller))
            at->frame = word;
        else if (has_caller || at->frame == (uintptr_t)at->sp)
            break;
        at->sp++;
        if (could_return_to(sampler, word) && end + 1 < limit)
            *end++ = (uint32_t)word - PFC_FROM_FRAME;
    }
    return end;
}

/* Appends the callers to the sample at `head`, and returns its end. Whenever they fill the window,
 * compression may make room to go on. */
PFC_ALWAYS_INLINE uint32_t *follow_chain(const pfc_sampler *sampler, pfc_frame_walk walk,
                                         uint32_t *end, const uint32_t *limit)
{
    for (;;) {
        for (uintptr_t caller; pfc_next_frame(&walk, &caller);) {
            *end++ = (uint32_t)caller;
            if (end == limit) break;
        }
        uint32_t *callers = sampler->head + PFC_SLOT_CALLERS;
        size_t count = (size_t)(end - callers);
        if (count <= sampler->short_stack) return end;
        bool is_whole = end != limit;
        count = pfc_compress_recursion(callers, count, sampler->header[PFC_SAMPLES_RECURSION]);
        size_t cap = sampler->header[PFC_SAMPLES_MAX_CALLERS];
        if (count >= cap) return callers + cap;
        end = callers + count;
        if (is_whole) return end;
    }
}

uint32_t pfc_sampler_record(pfc_sampler *sampler, pfc_interrupted *at)
{
    uint32_t *sample = sampler->head, *next = sampler->tail;
    /* The distance is huge if the ring is empty, or the tail lies before the head. */
    if ((uintptr_t)next - (uintptr_t)sample - 1 >= sampler->window) {
        uint32_t *end = sample + PFC_SLOT_CALLERS;
        const uint32_t *limit = (uint32_t *)((uint8_t *)sample + sampler->window);
        uintptr_t lr = at->lr, pc = at->pc;
        sample[PFC_SLOT_PC] = (uint32_t)pc;
        sample[PFC_SLOT_LR] = (uint32_t)lr;
        if (pc >= sampler->library && pc < sampler->code_end)
            end = leave_library(sampler, at, end, limit);
        end = follow_chain(sampler, frames_of(at), end, limit);
        sample = sampler->head;
        sample[PFC_SLOT_COUNT] = (uint32_t)(end - sample) - 1;
        next = pfc_sample_after(sampler, end);
    }
    pfc_ring_fence();
    if (next == sampler->tail)
        sampler->header[PFC_SAMPLES_DROPPED]++;
    else
        sampler->head = next;
    sampler->random = pfc_xorshift32(sampler->random);
    return sampler->shortest + (sampler->random & sampler->jitter);
}
