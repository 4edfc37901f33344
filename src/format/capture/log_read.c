#include "base/arena.h"
#include "base/scan.h"
#include "coding/crc24.h"
#include "format/capture/line.h"

enum {
    LEAD_SIZE = sizeof PFC_LINE_LEAD - 1,
    VERSION_AT = sizeof PFC_CAPTURE_MARKER - 1,
    SEQUENCE_MASK = (1 << PFC_SEQUENCE_DIGITS * PFC_DIGIT_BITS) - 1
};

typedef struct capture_line {
    size_t offset;
    uint8_t version;
    bool is_whole; /* Otherwise the fields below are zero. */
    bool is_last;
    uint32_t sequence, crc;
    pfc_bytes digits;
    pfc_bytes covered; /* By the CRC. */
} capture_line;

/* A table, since digits come in no order that a processor could predict. */
#define VALUES_4(c) \
    PFC_DIGIT_VALUE(c), PFC_DIGIT_VALUE((c) + 1), PFC_DIGIT_VALUE((c) + 2), PFC_DIGIT_VALUE((c) + 3)
#define VALUES_16(c) VALUES_4(c), VALUES_4((c) + 4), VALUES_4((c) + 8), VALUES_4((c) + 12)
#define VALUES_64(c) VALUES_16(c), VALUES_16((c) + 16), VALUES_16((c) + 32), VALUES_16((c) + 48)
static const uint8_t digit_values[256] = {VALUES_64(0), VALUES_64(64), VALUES_64(128),
                                          VALUES_64(192)};

static pfc_bytes take_digits(pfc_bytes *text)
{
    size_t size = 0;
    while (size < text->size && digit_values[text->data[size]] < PFC_DIGIT_VALUES) size++;
    pfc_bytes digits = pfc_bytes_head(*text, size);
    *text = pfc_bytes_from(*text, size);
    return digits;
}

static inline uint64_t fixed_number(pfc_bytes digits, size_t count)
{
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << PFC_DIGIT_BITS | digit_values[digits.data[i]];
    return number;
}

/* `text` starts with the lead. What follows the CRC is not ours. */
static void split_line(pfc_bytes text, capture_line *line)
{
    pfc_bytes rest = pfc_bytes_from(text, LEAD_SIZE), digits = take_digits(&rest);
    if (digits.size < PFC_SEQUENCE_DIGITS || rest.size == 0) return;
    uint8_t ending = rest.data[0];
    rest = pfc_bytes_from(rest, 1);
    if (rest.size > PFC_CRC_DIGITS) rest.size = PFC_CRC_DIGITS;
    pfc_bytes crc = take_digits(&rest);
    if ((ending != PFC_ENDING_MORE && ending != PFC_ENDING_LAST) || crc.size < PFC_CRC_DIGITS)
        return;
    line->is_whole = true;
    line->is_last = ending == PFC_ENDING_LAST;
    line->sequence = (uint32_t)fixed_number(digits, PFC_SEQUENCE_DIGITS);
    line->crc = (uint32_t)fixed_number(crc, PFC_CRC_DIGITS);
    line->digits = pfc_bytes_from(digits, PFC_SEQUENCE_DIGITS);
    line->covered = pfc_bytes_head(text, LEAD_SIZE + digits.size + 1);
}

/* Finds the next lead, wherever in a line of the log it stands, and moves past it. */
static bool next_line(pfc_log *log, capture_line *line)
{
    for (;;) {
        log->at += pfc_find(pfc_bytes_from(log->file, log->at), PFC_TEXT(PFC_CAPTURE_MARKER));
        pfc_bytes text = pfc_bytes_from(log->file, log->at);
        if (text.size < LEAD_SIZE) return false;
        *line = (capture_line){.offset = log->at, .version = text.data[VERSION_AT]};
        log->at += VERSION_AT;
        if (!pfc_is_digit(line->version) || text.data[VERSION_AT + 1] != ' ') continue;
        split_line(text, line);
        return true;
    }
}

/* Adds the line to `*state`, and tells whether its CRC then holds. */
static bool continues(const capture_line *line, uint32_t *state)
{
    *state = pfc_crc24_add_bytes(*state, line->covered);
    return line->is_whole && pfc_crc24_of(*state) == line->crc;
}

static bool begins_capture(const capture_line *line)
{
    uint32_t state = PFC_CRC24_START;
    return line->sequence == 0 && continues(line, &state);
}

/* Finds the line that should begin a capture, passing over the rest of a damaged one. */
static bool first_line(pfc_log *log, capture_line *line)
{
    while (next_line(log, line)) {
        if (!log->is_in_damage || begins_capture(line)) return true;
        log->is_in_damage = !line->is_last;
    }
    return false;
}

/* Checks the capture that begins with `line`, and counts its data digits. */
static size_t check_lines(pfc_log *log, capture_line line, pfc_cursor *in)
{
    uint32_t state = PFC_CRC24_START;
    size_t digit_count = 0;
    for (size_t index = 0;; index++) {
        bool is_in_order = line.sequence == (index & SEQUENCE_MASK);
        bool is_sound = continues(&line, &state) && is_in_order;
        log->is_in_damage = !line.is_last;
        if (!is_sound && index > 0 && begins_capture(&line)) {
            log->at = line.offset;
            break;
        }
        in->at = line.offset;
        if (line.version != PFC_LINE_LEAD[VERSION_AT])
            pfc_fail_with(in, PFC_UNSUPPORTED, "this line is of version {}, and only 1 is known",
                          line.version - (uint64_t)'0', 0);
        else if (line.is_whole && !is_in_order)
            pfc_fail_with(in, PFC_MALFORMED,
                          "a line is missing or damaged: expected number {}, found number {}",
                          index & SEQUENCE_MASK, line.sequence);
        else if (!is_sound)
            pfc_fail(in, PFC_MALFORMED,
                     line.is_whole
                         ? "this line is damaged: its CRC does not match"
                         : "this line is damaged: it is cut short or has stray characters");
        digit_count += line.digits.size;
        if (!pfc_ok(in) || line.is_last) return digit_count;
        if (!next_line(log, &line)) break;
    }
    pfc_fail(in, PFC_MALFORMED, "the lines after this one are missing: the capture has no end");
    return 0;
}

/* Turns a capture's bits into ULEB128. */
typedef struct recoder {
    uint8_t *out; /* NULL to measure only. */
    size_t size;
    uint64_t bits; /* The next is the highest. */
    uint64_t number;
    unsigned bit_count, shift;
} recoder;

/* At most 3 bits are left over, so this many digits always fit. */
enum { DIGITS_AT_ONCE = 10, GROUP_WIDTH = 1 + PFC_GROUP_BITS };

static inline void put_byte(recoder *state, uint64_t byte)
{
    if (state->out) state->out[state->size] = (uint8_t)byte;
    state->size++;
}

/* A number is put only once a bit follows it, which leaves out the filler. Returns false if one is
 * too wide. */
static inline bool recode_bits(recoder *state)
{
    while (state->bit_count >= 2) {
        unsigned width = 1;
        if (state->bits >> 63) {
            if (state->bit_count < GROUP_WIDTH) break;
            width = GROUP_WIDTH;
            uint64_t group = (state->bits >> (64 - GROUP_WIDTH)) - PFC_GROUP_VALUES + 1;
            if (state->shift >= 64 || group > ~state->number >> state->shift) return false;
            state->number += group << state->shift;
            state->shift += PFC_GROUP_BITS;
        } else {
            for (; state->number >= 0x80; state->number >>= 7)
                put_byte(state, state->number | 0x80);
            put_byte(state, state->number);
            state->number = state->shift = 0;
        }
        state->bits <<= width;
        state->bit_count -= width;
    }
    return true;
}

/* Recodes the checked capture at the cursor into `out`, if given, and returns the size. */
static size_t recode_numbers(const pfc_cursor *in, uint8_t *out)
{
    pfc_log log = {in->file, in->at, false};
    recoder state = {0};
    state.out = out;
    for (capture_line line = {0}; !line.is_last && next_line(&log, &line);) {
        for (pfc_bytes digits = line.digits; digits.size;) {
            size_t count = digits.size < DIGITS_AT_ONCE ? digits.size : DIGITS_AT_ONCE;
            state.bit_count += (unsigned)count * PFC_DIGIT_BITS;
            state.bits |= fixed_number(digits, count) << (64 - state.bit_count);
            digits = pfc_bytes_from(digits, count);
            if (recode_bits(&state)) continue;
            pfc_fail(in, PFC_MALFORMED, "a number is wider than 64 bits");
            return 0;
        }
    }
    return state.size;
}

/* Room for the worst case, a byte for each bit, saves a pass to measure. What is left of it goes
 * back to the arena. */
static uint8_t *read_numbers(const pfc_cursor *in, size_t digit_count, pfc_arena *arena,
                             size_t *size)
{
    uint8_t *numbers = PFC_FOR_SPEED ? pfc_alloc_raw(arena, digit_count, PFC_DIGIT_BITS) : NULL;
    *size = recode_numbers(in, numbers);
    if (numbers) {
        pfc_mark end = pfc_arena_mark(arena);
        end.used = (size_t)(numbers - end.block) + *size + pfc_padding(*size);
        pfc_arena_rewind(arena, end);
    } else if (pfc_ok(in)) {
        numbers = PFC_NEW_RAW(arena, uint8_t, *size);
        if (numbers) recode_numbers(in, numbers);
    }
    return numbers;
}

/* Moves the build id's bytes to the front of `numbers`, over the numbers that they came from. */
static bool take_header(uint8_t *numbers, size_t size, pfc_capture *capture)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over((pfc_bytes){numbers, size}, NULL, &err);
    capture->kind = pfc_read_uleb(&in, "kind");
    uint64_t id_size = pfc_read_uleb(&in, "build id");
    if (id_size > pfc_left(&in)) return false;
    for (size_t i = 0; i < id_size; i++) {
        uint64_t byte = pfc_read_uleb(&in, "build id");
        if (byte > UINT8_MAX) return false;
        numbers[i] = (uint8_t)byte;
    }
    capture->build_id = (pfc_bytes){numbers, (size_t)id_size};
    capture->numbers = pfc_bytes_from(in.file, in.at);
    return pfc_ok(&in);
}

pfc_status pfc_log_next(pfc_log *log, pfc_capture *capture, pfc_arena *arena, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(log->file, "capture", err);
    capture_line line;
    if (!pfc_ok(&in)) return err->status;
    if (!first_line(log, &line)) return PFC_NOT_FOUND;
    size_t digit_count = check_lines(log, line, &in);
    if (!pfc_ok(&in)) return err->status;

    in.at = capture->offset = line.offset;
    size_t size;
    uint8_t *numbers = read_numbers(&in, digit_count, arena, &size);
    if (!numbers) return pfc_error_set(err, PFC_NO_SPACE, "the arena is full");
    if (!take_header(numbers, size, capture))
        pfc_fail(&in, PFC_MALFORMED, "the kind or the build id is malformed");
    return err->status;
}
