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
    sampler->last = pfc_bytes_past(buffer, size - window);
    sampler->header[PFC_SAMPLES_SEQUENCE] = 0;
    sampler->header[PFC_SAMPLES_DROPPED] = 0;
    sampler->header[PFC_SAMPLES_PERIOD] = sampler->random = period;
    sampler->header[PFC_SAMPLES_MAX_CALLERS] = cap;
    sampler->header[PFC_SAMPLES_RECURSION] = options->longest_recursion;
    sampler->short_sample =
        (PFC_SLOT_CALLERS + (cap < SHORT_STACK ? cap : SHORT_STACK)) * sizeof *buffer;
    sampler->code = (uintptr_t)options->code;
    sampler->before_library = (uintptr_t)options->library - 1; /* Above all, if it is NULL. */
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
PFC_APART static uint32_t *leave_library(uint32_t *end, pfc_interrupted *at, const uint32_t *limit,
                                         const pfc_sampler *sampler)
{
    bool has_caller = at->lr <= sampler->before_library && could_return_to(sampler, at->lr);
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

/* Appends callers until the chain ends, or until `limit`, where `at` is left ready to go on. On its
 * own, the loop fits a Cortex-M0's registers. */
__attribute__((noinline)) static uint32_t *follow_chain(uint32_t *end, pfc_interrupted *at,
                                                        const uint32_t *limit)
{
    if (at->sp >= at->stack_end) return end; /* Quicker than a walk with no room. */
    pfc_frame_walk walk = frames_of(at);
    do {
        uintptr_t caller;
        if (!pfc_next_frame(&walk, &caller)) return end;
        *end++ = (uint32_t)caller;
    } while (end != limit);
    at->frame = walk.frame;
    at->sp = at->stack_end - 1 - walk.room;
    return end;
}

/* Compresses and caps the sample at `head`, and returns its end. Whenever the callers fill the
 * window, compression may make room for more. */
__attribute__((noinline)) static uint32_t *shorten(uint32_t *end, pfc_interrupted *at,
                                                   const pfc_sampler *sampler)
{
    uint32_t *sample = sampler->head, *callers = sample + PFC_SLOT_CALLERS;
    const uint32_t *limit = pfc_bytes_past(sample, sampler->window);
    for (;;) {
        size_t count = pfc_compress_recursion(callers, (size_t)(end - callers),
                                              sampler->header[PFC_SAMPLES_RECURSION]);
        size_t cap = sampler->header[PFC_SAMPLES_MAX_CALLERS];
        if (count >= cap) return callers + cap;
        if (end != limit) return callers + count;
        end = follow_chain(callers + count, at, limit);
    }
}

/* Returns false if the ring has no room. */
PFC_ALWAYS_INLINE bool store_sample(pfc_sampler *sampler, pfc_interrupted *at)
{
    uint32_t *sample = sampler->head;
    /* The distance is huge if the ring is empty, or the tail lies before the head. */
    if (pfc_bytes_between(sample, sampler->tail) - 1 < sampler->window) return false;
    uint32_t *end = sample + PFC_SLOT_CALLERS;
    const uint32_t *limit = pfc_bytes_past(sample, sampler->window);
    uintptr_t lr = at->lr, pc = at->pc;
    sample[PFC_SLOT_PC] = (uint32_t)pc;
    sample[PFC_SLOT_LR] = (uint32_t)lr;
    if (pc > sampler->before_library && pc < sampler->code_end)
        end = leave_library(end, at, limit, sampler);
    end = follow_chain(end, at, limit);
    if (pfc_bytes_between(sample, end) > sampler->short_sample) end = shorten(end, at, sampler);
    sample[PFC_SLOT_SIZE] = (uint32_t)pfc_bytes_between(sample, end);
    if (end > sampler->last) {
        end = sampler->first;
        if (end == sampler->tail) return false; /* The ring would look empty. */
    }
    pfc_ring_fence();
    sampler->head = end;
    return true;
}

uint32_t pfc_sampler_record(pfc_sampler *sampler, pfc_interrupted *at)
{
    if (!store_sample(sampler, at)) sampler->header[PFC_SAMPLES_DROPPED]++;
    sampler->random = pfc_xorshift32(sampler->random);
    return sampler->shortest + (sampler->random & sampler->jitter);
}
