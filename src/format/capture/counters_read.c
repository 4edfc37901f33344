#include "format/capture/counters.h"

#include "profcodec/instr.h"

/* Checks the whole section, and returns a walk from its start. */
PFC_FLAT static pfc_cells read_section(pfc_cursor *in, pfc_cell_kind kind)
{
    uint64_t size = pfc_read_uleb(in, "section size");
    if (size & (pfc_cell_size(kind) - 1))
        pfc_fail_with(in, PFC_MALFORMED, "counters cannot take {} bytes", size, 0);
    pfc_cells first = {.in = *in, .kind = kind, .size = size, .value = PFC_FIRST_REPEAT};
    first.left = kind == PFC_CELL_COUNTER ? size / 8 : size;
    first.index = UINT64_MAX;
    pfc_cells rest = first;
    while (pfc_next_cell(&rest)) continue;
    in->at = rest.in.at;
    return first;
}

bool pfc_next_captured_value(pfc_cursor *values, pfc_captured_value *value)
{
    if (!pfc_left(values)) return false;
    value->record = pfc_read_uleb(values, "value's record");
    value->site = pfc_read_uleb(values, "value's site");
    value->value = pfc_read_uleb(values, "value");
    value->count = pfc_read_uleb(values, "value's count");
    return pfc_ok(values);
}

bool pfc_read_counters(pfc_cursor *in, pfc_captured_counters *capture)
{
    capture->version = pfc_read_uleb(in, "version");
    capture->serial = pfc_read_uleb(in, "serial number");
    if (capture->serial == 0)
        pfc_fail(in, PFC_MALFORMED,
                 "the counters were never cleared: the start-up code runs no constructors, so call "
                 "pfc_counters_reset first");
    bool are_bytes = capture->version >> 32 & PFC_FLAG_BYTE_COVERAGE;
    capture->counters = read_section(in, are_bytes ? PFC_CELL_BYTE_COUNTER : PFC_CELL_COUNTER);
    capture->bitmap = read_section(in, PFC_CELL_BITMAP);
    capture->dropped = pfc_left(in) ? pfc_read_uleb(in, "dropped values") : 0;
    capture->values = *in;
    for (pfc_captured_value value; pfc_next_captured_value(in, &value);) continue;
    return pfc_ok(in);
}
