#include "format/capture/counters.h"

pfc_counters_head pfc_read_counters_head(pfc_cursor *in)
{
    pfc_counters_head head;
    head.version = pfc_read_uleb(in, "version");
    head.serial = pfc_read_uleb(in, "serial number");
    if (head.serial == 0)
        pfc_fail(in, PFC_MALFORMED,
                 "the counters were never cleared: the start-up code runs no constructors, so call "
                 "pfc_counters_reset first");
    return head;
}

uint64_t pfc_read_section_size(pfc_cursor *in, pfc_cell_kind kind)
{
    uint64_t size = pfc_read_uleb(in, "section size");
    if (size & (pfc_cell_size(kind) - 1))
        pfc_fail_with(in, PFC_MALFORMED, "counters cannot take {} bytes", size, 0);
    return pfc_ok(in) ? size : 0;
}

void pfc_read_cells(pfc_cursor *in, pfc_cell_kind kind, uint8_t *section, uint64_t size)
{
    uint8_t blank = kind == PFC_CELL_COUNTER ? 0 : (uint8_t)kind;
    uint64_t count = kind == PFC_CELL_COUNTER ? size / 8 : size, last = PFC_FIRST_REPEAT;
    if (section) memset(section, blank, (size_t)size);
    for (uint64_t at = 0;; at++) {
        uint64_t zeros = pfc_read_uleb(in, "run of zeros");
        if (zeros > count - at) pfc_fail(in, PFC_MALFORMED, "a run of zeros leaves its section");
        at += zeros;
        if (at == count) return;
        uint64_t cell = pfc_read_uleb(in, "cell");
        if (cell) last = cell;
        if (kind != PFC_CELL_COUNTER && last > UINT8_MAX)
            pfc_fail_with(in, PFC_MALFORMED, "{} is too large for a byte", last, 0);
        if (!pfc_ok(in)) return;
        if (!section) continue;
        if (kind == PFC_CELL_COUNTER)
            pfc_store_u64(section + 8 * at, in->big_endian ? pfc_swap_u64(last) : last);
        else
            section[at] = (uint8_t)last ^ blank;
    }
}

pfc_captured_value pfc_read_captured_value(pfc_cursor *in)
{
    pfc_captured_value value;
    value.record = pfc_read_uleb(in, "value's record");
    value.site = pfc_read_uleb(in, "value's site");
    value.value = pfc_read_uleb(in, "value");
    value.count = pfc_read_uleb(in, "value's count");
    return value;
}
