#include "format/capture/counters.h"
#include "record/counters.h"

/* Each cell is read once, since the program may be changing it. */
static uint64_t load_cell(const volatile uint8_t *at, pfc_cell_kind kind)
{
    return kind == PFC_CELL_COUNTER ? *(const volatile uint64_t *)at : (uint8_t)(*at ^ kind);
}

static void put_section(pfc_capture_writer *writer, const pfc_bytes *section, pfc_cell_kind kind)
{
    uint64_t last = PFC_FIRST_REPEAT;
    size_t zeros = 0;
    pfc_capture_put(writer, section->size);
    for (size_t at = 0; at < section->size; at += pfc_cell_size(kind)) {
        uint64_t cell = load_cell(section->data + at, kind);
        if (cell == 0) {
            zeros++;
            continue;
        }
        pfc_capture_put(writer, zeros);
        zeros = 0;
        pfc_capture_put(writer, cell == last ? 0 : cell);
        last = cell;
    }
    pfc_capture_put(writer, zeros);
}

pfc_status pfc_counters_write_capture(const pfc_counters *counters, pfc_sink *out)
{
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_COUNTERS, &counters->build_id);
    pfc_capture_put(&writer, *counters->version);
    pfc_capture_put(&writer, *counters->serial);
    if (*counters->serial) ++*counters->serial;
    put_section(&writer, &counters->counters,
                pfc_counters_are_bytes(counters) ? PFC_CELL_BYTE_COUNTER : PFC_CELL_COUNTER);
    put_section(&writer, &counters->bitmap, PFC_CELL_BITMAP);
    if (counters->values) counters->values->methods->put_captured(counters->values, &writer);
    return pfc_capture_end(&writer);
}
