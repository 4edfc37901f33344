#include "base/trickle.h"
#include "coding/crc24.h"
#include "format/capture/line.h"

static void put_character(pfc_capture_writer *writer, uint8_t character)
{
    writer->crc = pfc_crc24_add(writer->crc, character);
    pfc_trickle(writer->out, character);
}

/* The low bits of `bits`. */
static void put_digit(pfc_capture_writer *writer, uint32_t bits)
{
    put_character(writer, pfc_digit_character(bits & (PFC_DIGIT_VALUES - 1)));
}

static void begin_line(pfc_capture_writer *writer)
{
    for (const char *c = PFC_LINE_LEAD; *c; c++) put_character(writer, (uint8_t)*c);
    put_digit(writer, writer->line >> PFC_DIGIT_BITS);
    put_digit(writer, writer->line++);
    writer->room = PFC_LINE_DIGITS;
}

/* The CRC runs on through the whole capture, so no line fits into another capture. */
static pfc_status end_line(pfc_capture_writer *writer, uint8_t ending)
{
    put_character(writer, ending);
    uint32_t crc = writer->crc;
    for (int shift = 32 - PFC_DIGIT_BITS; shift >= 8; shift -= PFC_DIGIT_BITS)
        put_digit(writer, crc >> shift);
    put_character(writer, '\n');
    writer->crc = crc;
    return pfc_sink_flush(writer->out);
}

void pfc_capture_put(pfc_capture_writer *writer, uint64_t number)
{
    do {
        if (writer->room == 0) {
            if (writer->line) end_line(writer, PFC_ENDING_MORE);
            begin_line(writer);
        }
        writer->room--;
        uint32_t digit = (uint32_t)number & (PFC_NUMBER_GOES_ON - 1);
        number >>= PFC_NUMBER_BITS;
        put_digit(writer, number ? digit | PFC_NUMBER_GOES_ON : digit);
    } while (number);
}

void pfc_capture_begin(pfc_capture_writer *writer, pfc_sink *out, pfc_capture_kind kind,
                       const pfc_bytes *build_id)
{
    writer->out = out;
    writer->crc = PFC_CRC24_START;
    writer->line = writer->room = 0;
    pfc_capture_put(writer, kind);
    pfc_capture_put(writer, build_id->size);
    for (size_t i = 0; i < build_id->size; i++) pfc_capture_put(writer, build_id->data[i]);
    /* A capture of one line would vanish unnoticed with its marker. */
    writer->room = 0;
}

pfc_status pfc_capture_end(pfc_capture_writer *writer)
{
    return end_line(writer, PFC_ENDING_LAST);
}
