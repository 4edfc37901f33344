#include "coding/crc24.h"
#include "format/capture/line.h"

/* As pfc_put_u8 with a flush after each line, in half the code. */
static void emit(pfc_sink *out, uint8_t character)
{
    out->position++;
    /* A second round follows the flush of a full buffer. */
    for (bool is_put = false; !is_put && out->status == PFC_OK;) {
        const uint8_t *data = out->buffer;
        size_t size = out->used;
        if (size < out->capacity) {
            out->used = ++size;
            out->buffer[size - 1] = character;
            if (!out->write || character != '\n') return;
            is_put = true;
        } else if (!out->write) {
            if (data) out->status = PFC_NO_SPACE;
            return;
        } else if (size == 0) {
            data = &character;
            size = 1;
            is_put = true;
        }
        out->used = 0;
        if (!out->write(out->context, data, size)) out->status = PFC_SINK_FAILED;
    }
}

static void put_character(pfc_capture_writer *writer, uint8_t character)
{
    writer->crc = pfc_crc24_add(writer->crc, character);
    emit(writer->out, character);
}

/* The low bits of `bits`. */
static void put_digit(pfc_capture_writer *writer, uint32_t bits)
{
    put_character(writer, pfc_digit_character(bits & (PFC_DIGIT_VALUES - 1)));
}

static void begin_line(pfc_capture_writer *writer)
{
    /* The second zero keeps this out of the section of strings, which GNU ld links whole, and which
     * in the two-file form holds every message of the library. */
    static const char lead[] = PFC_LINE_LEAD "\0";
    for (const char *c = lead; *c; c++) put_character(writer, (uint8_t)*c);
    put_digit(writer, writer->line >> PFC_DIGIT_BITS);
    put_digit(writer, writer->line++);
    writer->room = PFC_LINE_DIGITS;
}

/* The CRC runs on through the whole capture, so no line fits into another capture. */
static void end_line(pfc_capture_writer *writer, uint8_t ending)
{
    put_character(writer, ending);
    uint32_t crc = writer->crc;
    for (int shift = 32 - PFC_DIGIT_BITS; shift >= 8; shift -= PFC_DIGIT_BITS)
        put_digit(writer, crc >> shift);
    put_character(writer, '\n');
    writer->crc = crc;
}

void pfc_capture_put(pfc_capture_writer *writer, uint64_t number)
{
    uint32_t code;
    do {
        code = number-- ? PFC_GROUP_VALUES | (uint32_t)number % PFC_GROUP_VALUES : 0;
        number >>= PFC_GROUP_BITS;
        uint32_t width = code ? 1 + PFC_GROUP_BITS : 1;
        writer->bits = writer->bits << width | code;
        writer->bit_count += width;
        if (writer->bit_count < PFC_DIGIT_BITS) continue;
        writer->bit_count -= PFC_DIGIT_BITS;
        if (writer->room == 0) {
            if (writer->line) end_line(writer, PFC_ENDING_MORE);
            begin_line(writer);
        }
        writer->room--;
        put_digit(writer, writer->bits >> writer->bit_count);
    } while (code);
}

void pfc_capture_begin(pfc_capture_writer *writer, pfc_sink *out, pfc_capture_kind kind,
                       const pfc_bytes *build_id)
{
    writer->out = out;
    writer->crc = PFC_CRC24_START;
    writer->line = writer->room = writer->bits = writer->bit_count = 0;
    pfc_capture_put(writer, kind);
    pfc_capture_put(writer, build_id->size);
    for (size_t i = 0; i < build_id->size; i++) pfc_capture_put(writer, build_id->data[i]);
    /* A capture of one line would vanish unnoticed with its marker. */
    writer->room = 0;
}

pfc_status pfc_capture_end(pfc_capture_writer *writer)
{
    pfc_capture_put(writer, PFC_FILLER);
    end_line(writer, PFC_ENDING_LAST);
    return writer->out->status;
}
