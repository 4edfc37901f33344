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

size_t pfc_read_section_size(pfc_cursor *in, pfc_cell_kind kind)
{
    uint64_t size = pfc_read_uleb(in, "section size");
    uint64_t most = (uint64_t)pfc_left(in) * PFC_LONGEST_RUN * pfc_cell_size(kind);
    if (size % 8 || size > most || size != (size_t)size)
        pfc_fail_with(in, PFC_MALFORMED, "a section cannot have {} bytes", size, 0);
    return pfc_ok(in) ? (size_t)size : 0;
}

static void store_cell(const pfc_cursor *in, pfc_cell_kind kind, uint64_t cell, uint8_t *at)
{
    switch (kind) {
    case PFC_CELL_COUNTER: pfc_store_u64(at, in->big_endian ? pfc_swap_u64(cell) : cell); break;
    case PFC_CELL_BYTE: *at = (uint8_t)cell; break;
    case PFC_CELL_HITS:
        for (int i = 0; i < 8; i++) at[i] = cell >> (7 - i) & 1 ? 0 : UINT8_MAX;
        break;
    }
}

void pfc_read_cells(pfc_cursor *in, pfc_cell_kind kind, uint8_t *section, size_t size)
{
    size_t step = pfc_cell_size(kind);
    uint64_t last = 1;
    for (size_t at = 0; at < size && pfc_ok(in);) {
        uint64_t token = pfc_read_uleb(in, "cell");
        bool is_run = token != PFC_TOKEN_REPEAT && token <= PFC_LONGEST_RUN;
        size_t end = at + (is_run ? (size_t)token : 1) * step;
        if (token > PFC_LONGEST_RUN) last = token - PFC_LONGEST_RUN;
        uint64_t cell = is_run ? 0 : last;
        if (end > size) pfc_fail(in, PFC_MALFORMED, "a run of zeros leaves its section");
        if (kind != PFC_CELL_COUNTER && cell > UINT8_MAX)
            pfc_fail_with(in, PFC_MALFORMED, "{} is too large for a byte", cell, 0);
        for (; section && at < end && pfc_ok(in); at += step)
            store_cell(in, kind, cell, section + at);
        at = end;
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
