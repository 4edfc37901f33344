#include "base/arena.h"
#include "base/scan.h"
#include "base/sink.h"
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

static pfc_bytes take_digits(pfc_bytes *text)
{
    size_t size = 0;
    while (size < text->size && pfc_digit_value(text->data[size]) < PFC_DIGIT_VALUES) size++;
    pfc_bytes digits = pfc_bytes_head(*text, size);
    *text = pfc_bytes_from(*text, size);
    return digits;
}

static uint32_t fixed_number(pfc_bytes digits, size_t count)
{
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << PFC_DIGIT_BITS | pfc_digit_value(digits.data[i]);
    return number;
}

/* `text` starts with the lead. What follows the CRC is not ours. */
static void split_line(pfc_bytes text, capture_line *line)
{
    pfc_bytes rest = pfc_bytes_from(text, LEAD_SIZE), digits = take_digits(&rest);
    if (digits.size < PFC_SEQUENCE_DIGITS || rest.size == 0) return;
    uint8_t ending = rest.data[0];
    rest = pfc_bytes_from(rest, 1);
    pfc_bytes crc = take_digits(&rest);
    if ((ending != PFC_ENDING_MORE && ending != PFC_ENDING_LAST) || crc.size < PFC_CRC_DIGITS)
        return;
    line->is_whole = true;
    line->is_last = ending == PFC_ENDING_LAST;
    line->sequence = fixed_number(digits, PFC_SEQUENCE_DIGITS);
    line->crc = fixed_number(crc, PFC_CRC_DIGITS);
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
    for (size_t i = 0; i < line->covered.size; i++)
        *state = pfc_crc24_add(*state, line->covered.data[i]);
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

/* Checks the capture that begins with `line`. */
static void check_lines(pfc_log *log, capture_line line, pfc_cursor *in)
{
    uint32_t state = PFC_CRC24_START;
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
        if (!pfc_ok(in) || line.is_last) return;
        if (!next_line(log, &line)) break;
    }
    pfc_fail(in, PFC_MALFORMED, "the lines after this one are missing: the capture has no end");
}

/* The bits of a capture whose lines are checked. */
typedef struct bit_reader {
    pfc_log log;
    capture_line line;
    uint32_t bits, count;
} bit_reader;

static bool has_bits(bit_reader *reader, uint32_t count)
{
    capture_line *line = &reader->line;
    if (reader->count >= count) return true;
    while (line->digits.size == 0)
        if (line->is_last || !next_line(&reader->log, line)) return false;
    reader->bits = reader->bits << PFC_DIGIT_BITS | pfc_digit_value(line->digits.data[0]);
    reader->count += PFC_DIGIT_BITS;
    line->digits = pfc_bytes_from(line->digits, 1);
    return true;
}

static uint32_t take_bits(bit_reader *reader, uint32_t count)
{
    reader->count -= count;
    return reader->bits >> reader->count & ((1U << count) - 1);
}

/* Recodes all numbers but the filler, from the capture at the cursor. */
static void put_numbers(const pfc_cursor *in, pfc_sink *out)
{
    bit_reader reader = {.log = {in->file, in->at, false}};
    uint64_t number = 0;
    unsigned shift = 0;
    while (has_bits(&reader, 1)) {
        if (!take_bits(&reader, 1)) {
            if (has_bits(&reader, 1)) pfc_put_uleb(out, number);
            number = shift = 0;
            continue;
        }
        if (!has_bits(&reader, PFC_GROUP_BITS)) return;
        uint64_t group = take_bits(&reader, PFC_GROUP_BITS) + 1;
        if (shift >= 64 || group > ~number >> shift) {
            pfc_fail(in, PFC_MALFORMED, "a number is wider than 64 bits");
            return;
        }
        number += group << shift;
        shift += PFC_GROUP_BITS;
    }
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
    check_lines(log, line, &in);
    if (!pfc_ok(&in)) return err->status;

    in.at = capture->offset = line.offset;
    pfc_sink out = {0};
    put_numbers(&in, &out);
    if (!pfc_ok(&in)) return err->status;
    uint8_t *numbers = PFC_NEW_RAW(arena, uint8_t, out.position);
    if (!numbers) return pfc_error_set(err, PFC_NO_SPACE, "the arena is full");
    pfc_sink_init(&out, numbers, out.position, NULL, NULL);
    put_numbers(&in, &out);
    if (!take_header(numbers, out.used, capture))
        pfc_fail(&in, PFC_MALFORMED, "the kind or the build id is malformed");
    return err->status;
}
