/* The line program (DWARF 5, section 6.2.5). It runs once to find its sequences and leave bookmarks
 * in them, and again from a bookmark when a row is needed. */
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
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS = 2, LNE_DEFINE_FILE = 3, LNE_SET_DISCRIMINATOR = 4 };
enum { LONGEST_FREE_BLOCK = 64 * PFC_LINE_BLOCK_ROWS };

typedef struct sequence {
    uint32_t first_bookmark, bookmark_count;
} sequence;

/* The first row of a block, and where the program goes on after it. */
typedef struct bookmark {
    pfc_line_row row;
    size_t offset;
} bookmark;

typedef enum step { STEP_ROW, STEP_END, STEP_CUT_SHORT } step;

/* Returns whether the sequence ends here. */
static bool run_extended(pfc_dwarf *dwarf, pfc_line_table *table, pfc_cursor *in, pfc_line_row *row)
{
    pfc_bytes body = pfc_read_bytes(in, pfc_read_uleb(in, "opcode"), "opcode");
    if (body.size == 0) return false;
    pfc_cursor operand = *in;
    pfc_focus(&operand, pfc_bytes_from(body, 1));
    if (body.data[0] == LNE_SET_ADDRESS)
        row->address = pfc_read_uint(&operand, (size_t)pfc_min(body.size - 1, 8), "address");
    if (body.data[0] == LNE_SET_DISCRIMINATOR)
        row->place.discriminator = (uint32_t)pfc_read_uleb(&operand, "discriminator");
    if (body.data[0] == LNE_DEFINE_FILE && table->encoding.version < 5 && !table->map.count)
        pfc_read_line_file(dwarf, &operand, table); /* On the first run only. */
    return body.data[0] == LNE_END_SEQUENCE;
}

static void run_standard(const pfc_line_table *table, pfc_cursor *in, uint8_t opcode,
                         pfc_line_row *row)
{
    static const char what[] = "operand";
    switch (opcode) {
    case LNS_ADVANCE_PC: row->address += pfc_read_uleb(in, what) * table->instruction_size; break;
    case LNS_ADVANCE_LINE: row->place.line += (uint32_t)pfc_read_sleb(in, what); break;
    case LNS_SET_FILE: row->place.file = (uint32_t)pfc_read_uleb(in, what); break;
    case LNS_SET_COLUMN: row->place.column = (uint32_t)pfc_read_uleb(in, what); break;
    case LNS_CONST_ADD_PC:
        row->address += (255U - table->opcode_base) / table->line_range * table->instruction_size;
        break;
    case LNS_FIXED_ADVANCE_PC: row->address += pfc_read_u16(in, what); break;
    default:
        for (uint8_t i = table->operand_counts.data[opcode - 1]; i > 0; i--)
            pfc_read_uleb(in, what);
    }
}

/* Takes `row` to the next one, or to the end of its sequence. */
static step advance(pfc_dwarf *dwarf, pfc_line_table *table, pfc_cursor *in, pfc_line_row *row)
{
    row->place.discriminator = 0;
    while (pfc_left(in) && pfc_ok(in)) {
        uint8_t opcode = pfc_read_u8(in, "opcode");
        if (opcode >= table->opcode_base) {
            unsigned amount = opcode - table->opcode_base;
            row->address += amount / table->line_range * table->instruction_size;
            row->place.line += (uint32_t)table->line_base + amount % table->line_range;
            return STEP_ROW;
        }
        if (opcode == LNS_COPY) return STEP_ROW;
        if (opcode != LNS_EXTENDED)
            run_standard(table, in, opcode, row);
        else if (run_extended(dwarf, table, in, row))
            return STEP_END;
    }
    return STEP_CUT_SHORT;
}

/* Runs one sequence and adds its bookmarks. Returns its extent, which is empty if it has no rows or
 * no end. */
PFC_FLAT static pfc_span run_sequence(pfc_dwarf *dwarf, pfc_line_table *table, pfc_cursor *in)
{
    pfc_line_row row = {.place = {.file = 1, .line = 1}};
    pfc_span extent = {.owner = table->sequences.count};
    size_t count = 0;
    step last;
    for (; (last = advance(dwarf, table, in, &row)) == STEP_ROW; count++) {
        if (count == 0) extent.start = row.address;
        if (count % PFC_LINE_BLOCK_ROWS == 0)
            PFC_DWARF_APPEND(dwarf, &table->bookmarks, &(bookmark){row, in->at});
    }
    if (count && last == STEP_END) extent.end = row.address;
    return extent;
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
    table->bookmarks = PFC_ARRAY_OF(bookmark);
    pfc_dwarf_charge(dwarf, &in, 8 * (uint64_t)pfc_left(&in));
    while (pfc_left(&in) && pfc_ok(&in)) {
        uint32_t first = table->bookmarks.count;
        pfc_span extent = run_sequence(dwarf, table, &in);
        sequence found = {first, table->bookmarks.count - first};
        if (extent.start >= extent.end || pfc_is_tombstone(unit, extent.start, size_at_zero > 0)) {
            table->bookmarks.count = first;
            continue;
        }
        PFC_DWARF_APPEND(dwarf, &table->sequences, &found);
        if (extent.start > 0)
            PFC_DWARF_APPEND(dwarf, spans, &extent);
        else if (extent.end >= size_at_zero && extent.end < at_zero.end)
            at_zero = extent;
    }
    if (at_zero.owner != PFC_NONE) PFC_DWARF_APPEND(dwarf, spans, &at_zero);
    pfc_reverse_spans(spans);
    table->map = pfc_map_spans(dwarf, spans, &PFC_ARRAY_OF(pfc_span));
}

/* Of `count` items that each begin with a row, the last at or below `address`, or else the first.
 * Lowers `*end` to the next one's address. Rows out of order cannot make the search fail. */
static const void *search(const void *items, size_t item_size, uint32_t count, uint64_t address,
                          uint64_t *end)
{
    const uint8_t *first = items;
    while (count > 1) {
        uint32_t half = count / 2;
        const pfc_line_row *middle = (const void *)(first + half * item_size);
        if (middle->address <= address) {
            first += half * item_size;
            count -= half;
        } else {
            *end = pfc_min(*end, middle->address);
            count = half;
        }
    }
    return first;
}

const pfc_line_row *pfc_line_at(pfc_dwarf *dwarf, pfc_line_table *table, uint64_t address,
                                pfc_line_block *block, uint64_t *end)
{
    uint32_t id = pfc_span_owner(&table->map, address, end);
    if (id == PFC_NONE) return NULL;
    const sequence *found = pfc_array_at(&table->sequences, id);
    const bookmark *start = search(pfc_array_at(&table->bookmarks, found->first_bookmark),
                                   sizeof *start, found->bookmark_count, address, end);
    if (block->source != start) {
        pfc_cursor in = program_at(dwarf, table, start->offset);
        pfc_line_row row = start->row;
        block->source = start;
        block->count = 0;
        do block->rows[block->count++] = row;
        while (block->count < PFC_LINE_BLOCK_ROWS && advance(dwarf, table, &in, &row) == STEP_ROW);
        /* Real rows take a few bytes each, and any number of addresses may need them. */
        size_t size = in.at - start->offset;
        if (size > LONGEST_FREE_BLOCK) pfc_dwarf_charge(dwarf, &in, size);
    }
    return search(block->rows, sizeof *block->rows, block->count, address, end);
}
