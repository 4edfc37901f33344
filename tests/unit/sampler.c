#include "profcodec/sampler.h"
#include "format/capture/samples.h"
#include "profcodec/capture.h"
#include "support/unit.h"

enum {
    CODE = 0x1000,
    LIBRARY = 0x8000,
    CODE_END = 0x9000,
    PC = 0x1234,
    LR = 0x2001,
    PERIOD = 1000
};

static const uint8_t id_bytes[] = {0xab, 0x01};
static const pfc_bytes build_id = {id_bytes, sizeof id_bytes};

static pfc_sampler sampler;
static uint32_t buffer[256];
static uintptr_t stack[256];
static uint8_t text[3072];
static uint64_t memory[256];

static pfc_error err;
static pfc_cursor in;
static pfc_samples samples;

/* NOLINTBEGIN(performance-no-int-to-ptr): the code is imaginary. */
static pfc_sampler_options options_with(uint8_t longest_recursion, uint8_t max_callers)
{
    return (pfc_sampler_options){PERIOD,
                                 longest_recursion,
                                 max_callers,
                                 (const void *)CODE,
                                 (const void *)LIBRARY,
                                 (const void *)CODE_END};
}
/* NOLINTEND(performance-no-int-to-ptr) */

static bool start(uint8_t longest_recursion, uint8_t max_callers)
{
    pfc_sampler_options options = options_with(longest_recursion, max_callers);
    return pfc_sampler_init(&sampler, &options, buffer, sizeof buffer) == PFC_OK;
}

static uint32_t address_of(char letter)
{
    return CODE + 4 * (uint32_t)letter + 1;
}

/* A record for each letter, innermost first, from word `at` of the stack. */
static pfc_interrupted chain_of(const char *callers, size_t at)
{
    pfc_interrupted state = {LR, PC, *callers ? (uintptr_t)&stack[at] : 0, stack,
                             stack + PFC_COUNT(stack)};
    for (; *callers; callers++, at += 2) {
        stack[at] = callers[1] ? (uintptr_t)&stack[at + 2] : 0;
        stack[at + 1] = address_of(*callers);
    }
    return state;
}

static void record(pfc_interrupted state)
{
    pfc_sampler_record(&sampler, &state);
}

static bool open_numbers(pfc_bytes numbers)
{
    err = (pfc_error){0};
    in = pfc_cursor_over(numbers, NULL, &err);
    pfc_samples_begin(&samples, &in);
    return pfc_ok(&in);
}

static bool open_capture(const pfc_sink *out)
{
    pfc_arena arena = ARENA_IN(memory);
    pfc_log log = {.file = contents_of(out)};
    pfc_capture capture;
    err = (pfc_error){0};
    return pfc_log_next(&log, &capture, &arena, &err) == PFC_OK &&
           capture.kind == PFC_CAPTURE_SAMPLES && open_numbers(capture.numbers);
}

static bool drain(void)
{
    pfc_sink out = SINK_IN(text);
    return pfc_sampler_drain(&sampler, &build_id, &out) == PFC_OK && open_capture(&out);
}

/* Whether the next sample has these callers, innermost first. A capital is a guess. */
static bool next_has(const char *callers)
{
    if (!pfc_samples_next(&samples, &in)) return false;
    uint32_t left = samples.count - 2;
    for (; *callers && left > 0; callers++)
        if (samples.entries[--left] != address_of(*callers) - (*callers >= 'A' && *callers <= 'Z'))
            return false;
    return !*callers && left == 0;
}

/* The example of docs/capture-format.md. */
static const uint8_t example[] = {
    0, 0,    100,  24,   8,    /* Sequence number, dropped, period, cap, recursion. */
    3, 0x21, 0x45, 0x50,       /* Caller 0x21, LR 0x45, PC 0x50. */
    4, 0,    0x00, 0x05, 0x3a, /* Callers 0x21 and 0x45, LR 0x55, PC 0x6a. */
};

TEST the_numbers_are_as_specified(void)
{
    pfc_sampler_options options = {.period = 100, .longest_recursion = 8, .max_callers = 24};
    ASSERT_STATUS(PFC_OK, pfc_sampler_init(&sampler, &options, buffer, sizeof buffer));
    stack[0] = (uintptr_t)&stack[2], stack[1] = 0x45, stack[2] = 0, stack[3] = 0x21;
    record((pfc_interrupted){0x45, 0x50, (uintptr_t)&stack[2], stack, stack + 4});
    record((pfc_interrupted){0x55, 0x6a, (uintptr_t)&stack[0], stack, stack + 4});
    ASSERT(drain());
    ASSERT_BYTES(BYTES(example), in.file);

    static const uint32_t second[] = {0x21, 0x45, 0x55, 0x6a};
    ASSERT(open_numbers(BYTES(example)) && pfc_samples_next(&samples, &in) &&
           pfc_samples_next(&samples, &in));
    ASSERT(samples.count == 4 && memcmp(second, samples.entries, sizeof second) == 0);
    ASSERT(!pfc_samples_next(&samples, &in) && pfc_ok(&in));
    PASS();
}

static pfc_status read_all(pfc_bytes numbers)
{
    open_numbers(numbers);
    while (pfc_samples_next(&samples, &in)) continue;
    return err.status;
}

TEST bad_numbers_are_refused(void)
{
    for (size_t size = 0; size < sizeof example; size++)
        ASSERT_STATUS(size == 5 || size == 9 ? PFC_OK : PFC_TRUNCATED,
                      read_all((pfc_bytes){example, size}));
    ASSERT_STATUS(PFC_MALFORMED, read_all(TEXT("\0\0\0\0\0")));
    ASSERT_STATUS(PFC_MALFORMED, read_all(TEXT("\0\0\1\x80\2\0")));
    ASSERT_STATUS(PFC_MALFORMED, read_all(TEXT("\0\0\1\1\0\1\0")));
    ASSERT_STATUS(PFC_MALFORMED, read_all(TEXT("\0\0\1\1\0\4\0\0\0\0")));
    ASSERT_STATUS(PFC_MALFORMED, read_all(TEXT("\0\0\1\1\0\2\0\x80\x80\x80\x80\x10")));
    PASS();
}

TEST options_are_checked(void)
{
    pfc_sampler_options options = options_with(1, 40);
    ASSERT(PFC_SAMPLER_MIN_SIZE(40) <= 1024);
    ASSERT_STATUS(PFC_OK, pfc_sampler_init(&sampler, &options, buffer, PFC_SAMPLER_MIN_SIZE(40)));
    ASSERT_STATUS(PFC_INVALID,
                  pfc_sampler_init(&sampler, &options, buffer, PFC_SAMPLER_MIN_SIZE(40) - 1));
    options.period = 0;
    ASSERT_STATUS(PFC_INVALID, pfc_sampler_init(&sampler, &options, buffer, sizeof buffer));
    options.period = (1 << 23) + 1;
    ASSERT_STATUS(PFC_INVALID, pfc_sampler_init(&sampler, &options, buffer, sizeof buffer));
    PASS();
}

TEST recursion_is_compressed_before_the_cap(void)
{
    static const struct {
        uint8_t longest, cap;
        const char *stack, *kept;
    } cases[] = {
        {255, 4, "abcdefg", "abcd"},
        {255, 0, "abc", ""},
        {255, 1, "aaab", "a"},
        {255, 4, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaabc", "abc"},
        {255, 6, "xabcabcabcabcabcabcabcabcabcabcabcyz", "xabcyz"},
        {2, 6, "xabcabcabcyz", "xabcab"},
        {0, 4, "aaaaaaaaaaaaaaaaaaaaaaab", "aaaa"},
        {255, 24, "abababababababc", "abc"},
    };
    for (size_t i = 0; i < PFC_COUNT(cases); i++) {
        ASSERT(start(cases[i].longest, cases[i].cap));
        record(chain_of(cases[i].stack, 0));
        ASSERT(drain());
        ASSERTm(cases[i].stack, next_has(cases[i].kept));
    }
    PASS();
}

TEST the_walk_keeps_within_the_stack(void)
{
    ASSERT(start(255, 24));
    pfc_interrupted state = chain_of("abc", 2);
    state.stack_end = stack + 7; /* Half of the third record. */
    record(state);
    state.stack_end = NULL;
    record(state);
    state = chain_of("abc", 2);
    state.sp = stack + 3;
    record(state);
    state = chain_of("abc", 2);
    stack[4] = (uintptr_t)&stack[2]; /* A loop. */
    record(state);
    stack[2] += 2; /* Not aligned. */
    record(state);
    ASSERT(drain() && next_has("ab") && next_has("") && next_has("") && next_has("ab") &&
           next_has("a"));
    PASS();
}

TEST library_code_is_searched_for_the_chain(void)
{
    ASSERT(start(255, 24));
    memset(stack, 0, sizeof stack);
    pfc_interrupted state = chain_of("ab", 8);
    state.pc = LIBRARY;
    stack[1] = address_of('X');
    stack[2] = CODE_END + 1;
    stack[3] = state.frame;
    stack[4] = address_of('Y');
    record(state); /* LR and the frame pointer are sound. */
    state.lr = state.frame = 7;
    record(state);
    state.pc = CODE_END;
    record(state);
    ASSERT(drain() && next_has("ab") && next_has("XYab") && next_has(""));
    PASS();
}

/* Under a sanitizer, any stray read or write shows. Elsewhere, the last word does. */
TEST any_stack_gives_a_sound_capture(void)
{
    uint32_t seed = 1;
    for (int round = 0; round < 200; round++) {
        uint8_t cap = (uint8_t)random_below(&seed, 12);
        pfc_sampler_options options = options_with((uint8_t)random_below(&seed, 4), cap);
        size_t size = PFC_SAMPLER_MIN_SIZE(cap) + random_below(&seed, 64);
        buffer[size / 4] = 0x5a5a5a5a;
        ASSERT_STATUS(PFC_OK, pfc_sampler_init(&sampler, &options, buffer, size));
        for (size_t i = 0; i < 64; i++)
            stack[i] = random_below(&seed, 2) ? (uintptr_t)&stack[i + random_below(&seed, 4)]
                                              : CODE + 1 + 0x3000 * random_below(&seed, 4);
        uint32_t found = 0;
        for (int i = 1; i <= 16; i++) {
            record((pfc_interrupted){stack[i], random_below(&seed, 2) ? PC : LIBRARY, stack[i + 1],
                                     stack, stack + 64});
            if (i % 8) continue;
            ASSERT(drain());
            while (pfc_samples_next(&samples, &in)) found++;
            ASSERT(pfc_ok(&in));
        }
        ASSERT_EQ(16, found + samples.header[PFC_SAMPLES_DROPPED]);
        ASSERT_EQ(0x5a5a5a5a, buffer[size / 4]);
    }
    PASS();
}

static uint32_t recorded;

/* The PC numbers the samples, and tells their depth. */
static void record_next(void)
{
    pfc_interrupted state = chain_of(&"abcdefg"[recorded % 8], 0);
    state.pc = 2 * (uintptr_t)recorded++;
    record(state);
}

static bool write_and_interrupt(void *context, const uint8_t *data, size_t size)
{
    pfc_put(context, data, size);
    if (data[0] == '@') record_next();
    return true;
}

TEST each_sample_is_drained_once_or_counted_as_dropped(void)
{
    uint32_t seed = 1, found = 0, next = 0, dropped = 0;
    ASSERT(start(255, 24));
    recorded = 0;
    for (uint32_t sequence = 0; sequence < 100; sequence++) {
        for (uint32_t left = random_below(&seed, 40); left > 0; left--) record_next();
        pfc_sink log = SINK_IN(text), out = {.write = write_and_interrupt, .context = &log};
        ASSERT_STATUS(PFC_OK, pfc_sampler_drain(&sampler, &build_id, sequence < 99 ? &out : &log));
        ASSERT(open_capture(&log));
        ASSERT_EQ(sequence, samples.header[PFC_SAMPLES_SEQUENCE]);
        for (; pfc_samples_next(&samples, &in); found++) {
            uint32_t number = samples.entries[samples.count - 1] / 2;
            ASSERT(number >= next && samples.count == 2 + 7 - number % 8);
            next = number + 1;
        }
        dropped = samples.header[PFC_SAMPLES_DROPPED];
    }
    ASSERT(dropped > 0 && found > dropped);
    ASSERT_EQ(recorded, found + dropped);
    PASS();
}

TEST draining_when_told_drops_nothing(void)
{
    ASSERT(start(255, 24) && !pfc_sampler_should_drain(&sampler));
    uint32_t drains = 0;
    for (recorded = 0; recorded < 1000;) {
        record_next();
        if (!pfc_sampler_should_drain(&sampler)) continue;
        ASSERT(drain() && samples.header[PFC_SAMPLES_DROPPED] == 0);
        drains++;
    }
    ASSERT(drains > 50 && drains < 80); /* 26 bytes a sample, and 408 in half the ring. */
    PASS();
}

TEST a_failing_sink_loses_no_sample(void)
{
    ASSERT(start(255, 24));
    record(chain_of("abc", 0));
    size_t room = 0;
    for (;; room++) {
        size_t budget = room;
        pfc_sink counter = {0}, out = sink_failing_after(&budget);
        pfc_sampler copy = sampler;
        ASSERT_STATUS(PFC_OK, pfc_sampler_drain(&copy, &build_id, &counter));
        if (room == counter.position) break;
        ASSERT_STATUS(PFC_SINK_FAILED, pfc_sampler_drain(&sampler, &build_id, &out));
    }
    ASSERT(room > 0 && drain() && samples.header[PFC_SAMPLES_SEQUENCE] == 0 && next_has("abc"));
    PASS();
}

TEST intervals_vary_around_the_period(void)
{
    static const uint32_t periods[] = {1, 3, 1000, 1024, 1 << 23};
    for (size_t i = 0; i < PFC_COUNT(periods); i++) {
        uint32_t period = periods[i], least = UINT32_MAX, most = 0, residues = 0;
        pfc_sampler_options options = {.period = period};
        ASSERT_STATUS(PFC_OK, pfc_sampler_init(&sampler, &options, buffer, sizeof buffer));
        uint64_t sum = 0;
        for (int count = 0; count < 4096; count++) {
            uint32_t ticks = pfc_sampler_record(&sampler, &(pfc_interrupted){0});
            sum += ticks;
            residues |= UINT32_C(1) << ticks % 32;
            if (least > ticks) least = ticks;
            if (most < ticks) most = ticks;
        }
        ASSERT(least >= period - period / 4 && most <= period + period / 4 + 1);
        ASSERT(sum / 4096 >= period - period / 100 && sum / 4096 <= period + period / 100);
        ASSERT(period < 1000 || (most - least > period / 5 && residues == UINT32_MAX));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_numbers_are_as_specified);
    RUN_TEST(bad_numbers_are_refused);
    RUN_TEST(options_are_checked);
    RUN_TEST(recursion_is_compressed_before_the_cap);
    RUN_TEST(the_walk_keeps_within_the_stack);
    RUN_TEST(library_code_is_searched_for_the_chain);
    RUN_TEST(any_stack_gives_a_sound_capture);
    RUN_TEST(each_sample_is_drained_once_or_counted_as_dropped);
    RUN_TEST(draining_when_told_drops_nothing);
    RUN_TEST(a_failing_sink_loses_no_sample);
    RUN_TEST(intervals_vary_around_the_period);
    GREATEST_MAIN_END();
}
