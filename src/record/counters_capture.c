#include "format/capture/counters.h"
#include "record/counters.h"

/* Each cell is read once, since the program may be changing it. */
static uint64_t load_cell(const volatile uint8_t *at, pfc_cell_kind kind)
{
    if (kind == PFC_CELL_COUNTER) return *(const volatile uint64_t *)at;
    if (kind == PFC_CELL_BYTE) return *at;
    uint32_t hits = 0;
    for (int i = 0; i < 8; i++) hits = 2 * hits + (~at[i] & 1);
    return hits;
}

static void put_section(pfc_capture_writer *writer, const pfc_bytes *section, pfc_cell_kind kind)
{
    uint64_t last = 1;
    uint32_t zeros = 0;
    pfc_capture_put(writer, section->size);
    for (size_t at = 0; at < section->size;) {
        uint64_t cell = load_cell(section->data + at, kind);
        at += pfc_cell_size(kind);
        if (cell == 0 && ++zeros < PFC_LONGEST_RUN && at < section->size) continue;
        if (zeros) pfc_capture_put(writer, zeros);
        zeros = 0;
        if (cell == last) {
            pfc_capture_put(writer, PFC_TOKEN_REPEAT);
        } else if (cell) {
            last = cell;
            /* No count gets near enough to 2^64 to wrap. */
            pfc_capture_put(writer, cell + PFC_LONGEST_RUN);
        }
    }
}

pfc_status pfc_counters_write_capture(const pfc_counters *counters, pfc_sink *out)
{
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_COUNTERS, &counters->build_id);
    pfc_capture_put(&writer, *counters->version);
    pfc_capture_put(&writer, *counters->serial);
    if (*counters->serial) ++*counters->serial;
    put_section(&writer, &counters->counters,
                pfc_counters_are_bytes(counters) ? PFC_CELL_HITS : PFC_CELL_COUNTER);
    put_section(&writer, &counters->bitmap, PFC_CELL_BYTE);
    if (counters->values) counters->values->methods->put_captured(counters->values, &writer);
    return pfc_capture_end(&writer);
}
