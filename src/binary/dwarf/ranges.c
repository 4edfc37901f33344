/* The addresses of an entry: a pair of attributes, or a list (DWARF 5, section 2.17). */
#include "binary/dwarf/spans.h"

enum {
    RLE_END_OF_LIST,
    RLE_BASE_ADDRESSX,
    RLE_STARTX_ENDX,
    RLE_STARTX_LENGTH,
    RLE_OFFSET_PAIR,
    RLE_BASE_ADDRESS,
    RLE_START_END,
    RLE_START_LENGTH
};
enum { WORK_PER_RANGE = 16 };

typedef struct reader {
    pfc_dwarf *dwarf;
    const pfc_dwarf_unit *unit;
    bool has_code_at_zero;
    uint32_t owner;
    pfc_array *spans;
    uint64_t base;
    bool base_is_dead;
} reader;

static uint64_t highest_address(const pfc_dwarf_unit *unit)
{
    return UINT64_MAX >> (64 - 8 * unit->encoding.address_size);
}

bool pfc_is_tombstone(const pfc_dwarf_unit *unit, uint64_t start, bool has_code_at_zero)
{
    return start == 0 ? !has_code_at_zero : start >= highest_address(unit) - 1;
}

static void add(const reader *self, uint64_t start, uint64_t end)
{
    /* The GNU assembler leaves the Thumb bit in the addresses of its functions. */
    if (self->dwarf->elf.machine == PFC_EM_ARM) {
        start &= ~(uint64_t)1;
        end &= ~(uint64_t)1;
    }
    if (start < end && !pfc_is_tombstone(self->unit, start, self->has_code_at_zero))
        PFC_DWARF_APPEND(self->dwarf, self->spans, &(pfc_span){start, end, self->owner});
}

static void add_relative(const reader *self, uint64_t start, uint64_t end)
{
    if (!self->base_is_dead) add(self, self->base + start, self->base + end);
}

static void set_base(reader *self, uint64_t base)
{
    self->base = base;
    self->base_is_dead = pfc_is_tombstone(self->unit, base, self->has_code_at_zero);
}

static uint64_t read_address(const reader *self, pfc_cursor *in)
{
    return pfc_read_uint(in, self->unit->encoding.address_size, "range");
}

static uint64_t read_indexed_address(const reader *self, pfc_cursor *in)
{
    return pfc_dwarf_address_at(self->dwarf, self->unit, pfc_read_uleb(in, "range"));
}

static void read_pairs(reader *self, uint64_t offset)
{
    pfc_cursor in = pfc_dwarf_cursor(self->dwarf, PFC_DEBUG_RANGES, offset);
    while (pfc_dwarf_charge(self->dwarf, &in, WORK_PER_RANGE)) {
        uint64_t start = read_address(self, &in), end = read_address(self, &in);
        if (start == 0 && end == 0) return;
        if (start != highest_address(self->unit)) {
            add_relative(self, start, end);
        } else {
            set_base(self, end);
            /* In this section 0 ends a list, so linkers use 1. A real 0 makes pairs absolute. */
            if (end <= 1) self->base_is_dead = end == 1;
        }
    }
}

static void read_list(reader *self, uint64_t offset)
{
    pfc_cursor in = pfc_dwarf_cursor(self->dwarf, PFC_DEBUG_RNGLISTS, offset);
    while (pfc_dwarf_charge(self->dwarf, &in, WORK_PER_RANGE)) {
        uint8_t kind = pfc_read_u8(&in, "range");
        uint64_t start;
        switch (kind) {
        case RLE_END_OF_LIST: return;
        case RLE_BASE_ADDRESSX: set_base(self, read_indexed_address(self, &in)); break;
        case RLE_BASE_ADDRESS: set_base(self, read_address(self, &in)); break;
        case RLE_STARTX_ENDX:
            start = read_indexed_address(self, &in);
            add(self, start, read_indexed_address(self, &in));
            break;
        case RLE_STARTX_LENGTH:
            start = read_indexed_address(self, &in);
            add(self, start, start + pfc_read_uleb(&in, "range"));
            break;
        case RLE_OFFSET_PAIR:
            start = pfc_read_uleb(&in, "range");
            add_relative(self, start, pfc_read_uleb(&in, "range"));
            break;
        case RLE_START_END:
            start = read_address(self, &in);
            add(self, start, read_address(self, &in));
            break;
        case RLE_START_LENGTH:
            start = read_address(self, &in);
            add(self, start, start + pfc_read_uleb(&in, "range"));
            break;
        default: pfc_fail_with(&in, PFC_MALFORMED, "range kind {} is unknown", kind, 0);
        }
    }
}

void pfc_read_spans(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, const pfc_dwarf_entry *entry,
                    bool has_code_at_zero, uint32_t owner, pfc_array *spans)
{
    reader self = {dwarf, unit, has_code_at_zero, owner, spans, unit->base_address, false};
    if (pfc_entry_has(entry, PFC_AT_LOW_PC) && pfc_entry_has(entry, PFC_AT_HIGH_PC)) {
        uint64_t start = pfc_dwarf_address(dwarf, unit, &entry->values[PFC_AT_LOW_PC]);
        const pfc_dwarf_value *high = &entry->values[PFC_AT_HIGH_PC];
        bool is_length = high->kind == PFC_FORM_NUMBER;
        add(&self, start, is_length ? start + high->number : pfc_dwarf_address(dwarf, unit, high));
    } else if (pfc_entry_has(entry, PFC_AT_RANGES)) {
        const pfc_dwarf_value *list = &entry->values[PFC_AT_RANGES];
        if (unit->encoding.version < 5)
            read_pairs(&self, list->number);
        else if (list->kind != PFC_FORM_LIST_INDEX)
            read_list(&self, list->number);
        else
            read_list(&self, unit->rnglists_base + pfc_dwarf_item(dwarf, PFC_DEBUG_RNGLISTS,
                                                                  unit->rnglists_base, list->number,
                                                                  unit->encoding.offset_size));
    }
}
