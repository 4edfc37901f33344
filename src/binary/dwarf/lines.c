/* The line program (DWARF 5, section 6.2.5). It runs once to find its sequences, and again for
 * each sequence whose rows are needed. */
#include "binary/dwarf/lines.h"

#include "base/arithmetic.h"

enum {
    LNS_EXTENDED = 0,
    LNS_COPY = 1,
    LNS_ADVANCE_PC = 2,
    LNS_ADVANCE_LINE = 3,
    LNS_SET_FILE = 4,
    LNS_SET_COLUMN = 5,
    LNS_CONST_ADD_PC = 8,
    LNS_FIXED_ADVANCE_PC = 9
};
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS = 2, LNE_SET_DISCRIMINATOR = 4 };

typedef struct sequence {
    size_t offset, row_count;
    pfc_line_row *rows; /* NULL until they are needed. */
} sequence;

/* Returns whether the sequence ends here. */
static bool run_extended(pfc_cursor *in, pfc_line_row *row)
{
    pfc_bytes body = pfc_read_bytes(in, pfc_read_uleb(in, "opcode"), "opcode");
    if (body.size == 0) return false;
    pfc_cursor operand = *in;
    pfc_focus(&operand, pfc_bytes_from(body, 1));
    if (body.data[0] == LNE_SET_ADDRESS)
        row->address = pfc_read_uint(&operand, (size_t)pfc_min(body.size - 1, 8), "address");
    if (body.data[0] == LNE_SET_DISCRIMINATOR)
        row->discriminator = (uint32_t)pfc_read_uleb(&operand, "discriminator");
    return body.data[0] == LNE_END_SEQUENCE;
}

static void run_standard(const pfc_line_table *table, pfc_cursor *in, uint8_t opcode,
                         pfc_line_row *row)
{
    static const char what[] = "operand";
    switch (opcode) {
    case LNS_ADVANCE_PC: row->address += pfc_read_uleb(in, what) * table->instruction_size; break;
    case LNS_ADVANCE_LINE: row->line += (uint32_t)pfc_read_sleb(in, what); break;
    case LNS_SET_FILE: row->file = (uint32_t)pfc_read_uleb(in, what); break;
    case LNS_SET_COLUMN: row->column = (uint32_t)pfc_read_uleb(in, what); break;
    case LNS_CONST_ADD_PC:
        row->address += (255U - table->opcode_base) / table->line_range * table->instruction_size;
        break;
    case LNS_FIXED_ADVANCE_PC: row->address += pfc_read_u16(in, what); break;
    default:
        for (uint8_t i = table->operand_counts.data[opcode - 1]; i > 0; i--)
            pfc_read_uleb(in, what);
    }
}

/* Runs one sequence, and returns how many rows it has. They are stored if `rows` is given. `extent`
 * is left empty if the sequence has no rows or no end. */
static size_t run_sequence(const pfc_line_table *table, pfc_cursor *in, pfc_line_row *rows,
                           pfc_span *extent)
{
    pfc_line_row row = {.file = 1, .line = 1};
    size_t count = 0;
    *extent = (pfc_span){0};
    while (pfc_left(in) && pfc_ok(in)) {
        uint8_t opcode = pfc_read_u8(in, "opcode");
        if (opcode >= table->opcode_base) {
            unsigned step = opcode - table->opcode_base;
            row.address += step / table->line_range * table->instruction_size;
            row.line += (uint32_t)table->line_base + step % table->line_range;
        } else if (opcode == LNS_EXTENDED) {
            if (!run_extended(in, &row)) continue;
            if (count) extent->end = row.address;
            break;
        } else if (opcode != LNS_COPY) {
            run_standard(table, in, opcode, &row);
            continue;
        }
        if (count == 0) extent->start = row.address;
        if (rows) rows[count] = row;
        count++;
        row.discriminator = 0;
    }
    return count;
}

static pfc_cursor program_at(pfc_dwarf *dwarf, const pfc_line_table *table, size_t offset)
{
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_LINE, offset);
    in.file.size = table->end;
    return in;
}

void pfc_index_lines(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_line_table *table,
                     uint64_t size_at_zero, pfc_array *spans)
{
    pfc_cursor in = program_at(dwarf, table, table->program);
    /* Of the sequences at 0, the real one is the shortest that holds the function there. */
    pfc_span at_zero = {0, UINT64_MAX, PFC_NONE};
    table->sequences = PFC_ARRAY_OF(sequence);
    pfc_dwarf_charge(dwarf, &in, 8 * (uint64_t)pfc_left(&in));
    while (pfc_left(&in) && pfc_ok(&in)) {
        pfc_span extent;
        sequence found = {.offset = in.at};
        found.row_count = run_sequence(table, &in, NULL, &extent);
        if (extent.start >= extent.end || pfc_is_tombstone(unit, extent.start, size_at_zero > 0))
            continue;
        extent.owner = table->sequences.count;
        pfc_dwarf_append(dwarf, &table->sequences, &found);
        if (extent.start > 0)
            pfc_dwarf_append(dwarf, spans, &extent);
        else if (extent.end >= size_at_zero && extent.end < at_zero.end)
            at_zero = extent;
    }
    if (at_zero.owner != PFC_NONE) pfc_dwarf_append(dwarf, spans, &at_zero);
    table->map = pfc_map_spans(dwarf, spans);
}

const pfc_line_row *pfc_line_at(pfc_dwarf *dwarf, pfc_line_table *table, uint64_t address,
                                uint64_t *end)
{
    uint32_t id = pfc_span_owner(table->map, address, end);
    if (id == PFC_NONE) return NULL;
    sequence *found = &PFC_ITEMS(table->sequences, sequence)[id];
    if (!found->rows) {
        pfc_cursor in = program_at(dwarf, table, found->offset);
        pfc_span extent;
        found->rows = PFC_NEW_RAW(dwarf->arena, pfc_line_row, found->row_count);
        if (!pfc_dwarf_fits(dwarf, found->rows) || !pfc_ok(&in)) return NULL;
        run_sequence(table, &in, found->rows, &extent);
    }
    /* The last row at or below the address. Rows out of order cannot make the search fail. */
    size_t low = 0, high = found->row_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (found->rows[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    if (high < found->row_count) *end = pfc_min(*end, found->rows[high].address);
    return &found->rows[low];
}
