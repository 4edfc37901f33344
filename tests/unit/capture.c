#include "profcodec/capture.h"
#include "base/print.h"
#include "base/scan.h"
#include "coding/crc24.h"
#include "support/unit.h"

static uint64_t memory[128];
static uint8_t text[2048], changed[sizeof text];
static const uint8_t id_bytes[] = {0xab, 0x01};
static const pfc_bytes build_id = {id_bytes, sizeof id_bytes};

/* Worked out from docs/capture-format.md. */
#define EXAMPLE "@pfc1 ..Z8gZ,PSEb\n@pfc1 .//pDdrRrRrRrRrRrRrR06;V42f\n"

static uint64_t random_number(uint64_t *state)
{
    *state = pfc_xorshift64(*state);
    return *state >> (*state & 63);
}

static pfc_status write_random(uint64_t seed, size_t count, pfc_sink *out)
{
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_SAMPLES, &build_id);
    while (count-- > 0) pfc_capture_put(&writer, random_number(&seed));
    return pfc_capture_end(&writer);
}

static bool holds_random(const pfc_capture *capture, uint64_t seed, size_t count)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(capture->numbers, NULL, &err);
    while (count-- > 0)
        if (pfc_read_uleb(&in, "number") != random_number(&seed)) return false;
    return pfc_ok(&in) && pfc_left(&in) == 0 && capture->kind == PFC_CAPTURE_SAMPLES &&
           pfc_bytes_equal(capture->build_id, build_id);
}

/* What a log came to. Bit N of `whole` is for the random capture of seed N. */
typedef struct outcome {
    unsigned whole, wrong, faults;
    pfc_error first_fault;
} outcome;

static outcome read_log(pfc_bytes file, size_t count)
{
    outcome result = {0};
    for (pfc_log log = {.file = file};;) {
        pfc_arena arena = ARENA_IN(memory);
        pfc_capture capture;
        pfc_error err = {0};
        pfc_status status = pfc_log_next(&log, &capture, &arena, &err);
        if (status == PFC_NOT_FOUND) return result;
        if (status != PFC_OK) {
            if (result.faults++ == 0) result.first_fault = err;
            continue;
        }
        unsigned seed = 1;
        while (seed <= 3 && !holds_random(&capture, seed, count)) seed++;
        if (seed <= 3)
            result.whole |= 1U << seed;
        else
            result.wrong++;
    }
}

TEST crc_has_the_check_value_of_openpgp(void)
{
    uint32_t state = PFC_CRC24_START;
    for (const char *c = "123456789"; *c; c++) state = pfc_crc24_add(state, (uint8_t)*c);
    ASSERT_EQ(0x21cf02, pfc_crc24_of(state));
    PASS();
}

TEST crc_of_many_bytes_is_that_of_each_in_turn(void)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof text; i++) text[i] = (uint8_t)(seed = pfc_xorshift64(seed));
    uint32_t state = PFC_CRC24_START;
    for (size_t size = 0; size < sizeof text; state = pfc_crc24_add(state, text[size++]))
        if (size < 16 || size > sizeof text - 8)
            ASSERT_EQ(state, pfc_crc24_add_bytes(PFC_CRC24_START, (pfc_bytes){text, size}));
    PASS();
}

TEST writer_follows_the_specification(void)
{
    static const uint64_t numbers[] = {0, 31, 32, UINT64_MAX};
    pfc_sink out = SINK_IN(text);
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, &out, PFC_CAPTURE_HEAP, &build_id);
    for (size_t i = 0; i < PFC_COUNT(numbers); i++) pfc_capture_put(&writer, numbers[i]);
    ASSERT_STATUS(PFC_OK, pfc_capture_end(&writer));
    ASSERT_BYTES(TEXT(EXAMPLE), contents_of(&out));
    PASS();
}

TEST reader_follows_the_specification(void)
{
    static const uint8_t numbers[] = {0, 31, 32, 255, 255, 255, 255, 255, 255, 255, 255, 255, 1};
    pfc_log log = {.file = TEXT("boot\n" EXAMPLE)};
    pfc_arena arena = ARENA_IN(memory);
    pfc_capture capture;
    pfc_error err = {0};
    ASSERT_STATUS(PFC_OK, pfc_log_next(&log, &capture, &arena, &err));
    ASSERT_EQ(PFC_CAPTURE_HEAP, capture.kind);
    ASSERT_EQ(5, capture.offset);
    ASSERT_BYTES(build_id, capture.build_id);
    ASSERT_BYTES(BYTES(numbers), capture.numbers);
    ASSERT_STATUS(PFC_NOT_FOUND, pfc_log_next(&log, &capture, &arena, &err));
    PASS();
}

TEST sound_lines_with_impossible_numbers_are_refused(void)
{
    static const char *const logs[][2] = {
        {"@pfc1 ..U,DkKt\n@pfc1 ./ziviviviviviviV2;bWbX\n", "a number is wider than 64 bits"},
        {"@pfc1 ..U,DkKt\n@pfc1 ./ziviviviviviviuYE;KKSI\n", "a number is wider than 64 bits"},
        {"@pfc1 ..V1y,FrN9\n@pfc1 ./cW;xD63\n", "the kind or the build id is malformed"},
        {"@pfc2 ..xyz,abcd\n@pfc2 ./xyz;abcd\n", "this line is of version {}, and only 1 is known"},
    };
    for (size_t i = 0; i < PFC_COUNT(logs); i++) {
        outcome result = read_log(pfc_bytes_of(logs[i][0]), 0);
        ASSERT_EQ(1, result.faults);
        ASSERT_STR_EQ(logs[i][1], result.first_fault.what);
    }
    PASS();
}

TEST any_numbers_come_back(void)
{
    for (size_t count = 0; count < 100; count += 3) {
        pfc_sink out = SINK_IN(text);
        ASSERT_STATUS(PFC_OK, write_random(1, count, &out));
        outcome result = read_log(contents_of(&out), count);
        ASSERT(result.whole == 1 << 1 && result.wrong + result.faults == 0);
    }
    PASS();
}

static bool take_one_line(void *context, const uint8_t *data, size_t size)
{
    (void)context;
    return pfc_find_byte((pfc_bytes){data, size}, '\n') == size - 1;
}

TEST a_buffer_of_one_line_passes_on_whole_lines(void)
{
    pfc_sink out;
    pfc_sink_init(&out, text, PFC_CAPTURE_LINE_SIZE, take_one_line, NULL);
    ASSERT_STATUS(PFC_OK, write_random(1, 100, &out));
    PASS();
}

TEST what_terminals_add_is_passed_over(void)
{
    static const char *const dressings[][2] = {
        {"[  12.345678] ", "\r\n"},
        {"\033[0;32mI (310) prof: ", "\033[0m\r\r\n"},
        {"\xff\xfe\x80user@pfc-host:~$ ", "   \n\nsensor ready\n"},
        {"", "\r"},
        {"", ""},
    };
    pfc_sink clean = SINK_IN(text);
    ASSERT_STATUS(PFC_OK, write_random(1, 40, &clean));
    for (size_t i = 0; i < PFC_COUNT(dressings); i++) {
        pfc_sink out = SINK_IN(changed);
        for (pfc_bytes rest = contents_of(&clean); rest.size;) {
            pfc_put_text(&out, dressings[i][0]);
            pfc_put_bytes(&out, pfc_split(&rest, '\n'));
            pfc_put_text(&out, dressings[i][1]);
        }
        outcome result = read_log(contents_of(&out), 40);
        ASSERT(result.whole == 1 << 1 && result.wrong + result.faults == 0);
    }
    PASS();
}

/* Three captures, of which the second lies from `*start` to `*end`. */
enum { NUMBERS = 12, ALL = 0xe, OUTER = 0xa };

static pfc_bytes three_captures(size_t *start, size_t *end)
{
    pfc_sink out = SINK_IN(text);
    write_random(1, NUMBERS, &out);
    *start = out.used;
    write_random(2, NUMBERS, &out);
    *end = out.used;
    write_random(3, NUMBERS, &out);
    return contents_of(&out);
}

static outcome read_spliced(pfc_bytes log, size_t from, size_t to, pfc_bytes insertion)
{
    pfc_sink out = SINK_IN(changed);
    pfc_put_bytes(&out, pfc_bytes_head(log, from));
    pfc_put_bytes(&out, insertion);
    pfc_put_bytes(&out, pfc_bytes_from(log, to));
    return read_log(contents_of(&out), NUMBERS);
}

static bool is_harmless_or_detected(outcome result)
{
    return result.wrong == 0 && result.whole == (result.faults ? OUTER : ALL);
}

TEST any_one_character_changed_added_or_dropped_is_harmless_or_detected(void)
{
    /* The host tries every byte, and an emulator one in 32. */
    const unsigned stride = sizeof(size_t) == 8 && __STDC_HOSTED__ ? 1 : 32;
    size_t start, end;
    pfc_bytes log = three_captures(&start, &end);
    for (size_t at = start; at < end; at++) {
        ASSERT(is_harmless_or_detected(read_spliced(log, at, at + 1, TEXT(""))));
        for (size_t value = at % stride; value <= UINT8_MAX; value += stride) {
            uint8_t byte[] = {(uint8_t)value};
            ASSERT(is_harmless_or_detected(read_spliced(log, at, at + 1, BYTES(byte))));
            ASSERT(is_harmless_or_detected(read_spliced(log, at, at, BYTES(byte))));
        }
    }
    PASS();
}

TEST a_capture_cut_anywhere_spares_its_neighbours(void)
{
    size_t start, end;
    pfc_bytes log = three_captures(&start, &end);
    for (size_t at = start + sizeof "@pfc1"; at < end - 1; at++) {
        outcome rebooted = read_spliced(log, at, end, TEXT(""));
        ASSERT(rebooted.whole == OUTER && rebooted.faults == 1 && rebooted.wrong == 0);
        outcome ended = read_spliced(log, at, log.size, TEXT(""));
        ASSERT(ended.whole == 1 << 1 && ended.faults == 1 && ended.wrong == 0);
    }
    PASS();
}

TEST a_missing_line_is_named(void)
{
    size_t start, end;
    pfc_bytes log = three_captures(&start, &end);
    size_t second = start + pfc_find_byte(pfc_bytes_from(log, start), '\n') + 1;
    outcome result = read_spliced(log, second, second + PFC_CAPTURE_LINE_SIZE, TEXT(""));
    ASSERT(result.whole == OUTER && result.faults == 1);
    ASSERT_EQ(second, result.first_fault.offset);
    ASSERT_EQ(1, result.first_fault.numbers[0]);
    ASSERT_EQ(2, result.first_fault.numbers[1]);
    PASS();
}

TEST the_end_of_one_capture_does_not_fit_the_start_of_another(void)
{
    size_t start, end;
    pfc_bytes log = three_captures(&start, &end);
    size_t head = pfc_find_byte(log, '\n') + 1 + PFC_CAPTURE_LINE_SIZE;
    outcome result = read_spliced(log, head, start + head, TEXT(""));
    ASSERT(result.whole == 1 << 3 && result.faults == 1 && result.wrong == 0);
    PASS();
}

TEST every_full_sink_and_arena_is_a_status(void)
{
    pfc_sink whole = SINK_IN(text), counter = {0};
    ASSERT_STATUS(PFC_OK, write_random(1, NUMBERS, &whole));
    ASSERT_STATUS(PFC_OK, write_random(1, NUMBERS, &counter));
    ASSERT_EQ(whole.used, counter.position);
    for (size_t size = 0; size < whole.used; size++) {
        size_t budget = size;
        pfc_sink failing = sink_failing_after(&budget), small = sink_over(changed, size);
        ASSERT_STATUS(PFC_SINK_FAILED, write_random(1, NUMBERS, &failing));
        ASSERT_STATUS(PFC_NO_SPACE, write_random(1, NUMBERS, &small));
        ASSERT_EQ(whole.used, small.position);

        pfc_log log = {.file = contents_of(&whole)};
        pfc_arena arena = arena_over(memory, size);
        pfc_capture capture;
        pfc_error err = {0};
        pfc_status status = pfc_log_next(&log, &capture, &arena, &err);
        ASSERT(status == PFC_OK ? holds_random(&capture, 1, NUMBERS) : status == PFC_NO_SPACE);
        ASSERT(status == PFC_OK || size < whole.used - 1);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(crc_has_the_check_value_of_openpgp);
    RUN_TEST(crc_of_many_bytes_is_that_of_each_in_turn);
    RUN_TEST(writer_follows_the_specification);
    RUN_TEST(reader_follows_the_specification);
    RUN_TEST(sound_lines_with_impossible_numbers_are_refused);
    RUN_TEST(any_numbers_come_back);
    RUN_TEST(a_buffer_of_one_line_passes_on_whole_lines);
    RUN_TEST(what_terminals_add_is_passed_over);
    RUN_TEST(any_one_character_changed_added_or_dropped_is_harmless_or_detected);
    RUN_TEST(a_capture_cut_anywhere_spares_its_neighbours);
    RUN_TEST(a_missing_line_is_named);
    RUN_TEST(the_end_of_one_capture_does_not_fit_the_start_of_another);
    RUN_TEST(every_full_sink_and_arena_is_a_status);
    GREATEST_MAIN_END();
}
