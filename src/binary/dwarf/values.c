/* Forms (DWARF 5, section 7.5.6), and the tables that their values point into. */
#include "base/arithmetic.h"
#include "binary/dwarf/dwarf.h"

enum { FORM_REF_ADDR = 0x10, FORM_INDIRECT = 0x16 };

/* How a form is stored, where that is not a plain count of bytes. */
enum {
    AS_ADDRESS = 17,
    AS_OFFSET,
    AS_ULEB,
    AS_SLEB,
    AS_STRING,
    AS_BLOCK_1,
    AS_BLOCK_2,
    AS_BLOCK_4,
    AS_BLOCK_ULEB
};

static const pfc_form_rule standard_forms[] = {
    [0x01] = {PFC_FORM_ADDRESS, AS_ADDRESS},        /* addr */
    [0x03] = {PFC_FORM_BYTES, AS_BLOCK_2},          /* block2 */
    [0x04] = {PFC_FORM_BYTES, AS_BLOCK_4},          /* block4 */
    [0x05] = {PFC_FORM_NUMBER, 2},                  /* data2 */
    [0x06] = {PFC_FORM_NUMBER, 4},                  /* data4 */
    [0x07] = {PFC_FORM_NUMBER, 8},                  /* data8 */
    [0x08] = {PFC_FORM_BYTES, AS_STRING},           /* string */
    [0x09] = {PFC_FORM_BYTES, AS_BLOCK_ULEB},       /* block */
    [0x0a] = {PFC_FORM_BYTES, AS_BLOCK_1},          /* block1 */
    [0x0b] = {PFC_FORM_NUMBER, 1},                  /* data1 */
    [0x0c] = {PFC_FORM_NUMBER, 1},                  /* flag */
    [0x0d] = {PFC_FORM_NUMBER, AS_SLEB},            /* sdata */
    [0x0e] = {PFC_FORM_STR_OFFSET, AS_OFFSET},      /* strp */
    [0x0f] = {PFC_FORM_NUMBER, AS_ULEB},            /* udata */
    [0x10] = {PFC_FORM_INFO_OFFSET, AS_OFFSET},     /* ref_addr */
    [0x11] = {PFC_FORM_UNIT_OFFSET, 1},             /* ref1 */
    [0x12] = {PFC_FORM_UNIT_OFFSET, 2},             /* ref2 */
    [0x13] = {PFC_FORM_UNIT_OFFSET, 4},             /* ref4 */
    [0x14] = {PFC_FORM_UNIT_OFFSET, 8},             /* ref8 */
    [0x15] = {PFC_FORM_UNIT_OFFSET, AS_ULEB},       /* ref_udata */
    [0x17] = {PFC_FORM_NUMBER, AS_OFFSET},          /* sec_offset */
    [0x18] = {PFC_FORM_BYTES, AS_BLOCK_ULEB},       /* exprloc */
    [0x19] = {PFC_FORM_NUMBER, 0},                  /* flag_present */
    [0x1a] = {PFC_FORM_STR_INDEX, AS_ULEB},         /* strx */
    [0x1b] = {PFC_FORM_ADDRESS_INDEX, AS_ULEB},     /* addrx */
    [0x1c] = {PFC_FORM_SUPPLEMENTARY, 4},           /* ref_sup4 */
    [0x1d] = {PFC_FORM_SUPPLEMENTARY, AS_OFFSET},   /* strp_sup */
    [0x1e] = {PFC_FORM_BYTES, 16},                  /* data16 */
    [0x1f] = {PFC_FORM_LINE_STR_OFFSET, AS_OFFSET}, /* line_strp */
    [0x20] = {PFC_FORM_NUMBER, 8},                  /* ref_sig8, which only types use */
    [0x21] = {PFC_FORM_NUMBER, 0},                  /* implicit_const */
    [0x22] = {PFC_FORM_LIST_INDEX, AS_ULEB},        /* loclistx */
    [0x23] = {PFC_FORM_LIST_INDEX, AS_ULEB},        /* rnglistx */
    [0x24] = {PFC_FORM_SUPPLEMENTARY, 8},           /* ref_sup8 */
    [0x25] = {PFC_FORM_STR_INDEX, 1},               /* strx1 */
    [0x26] = {PFC_FORM_STR_INDEX, 2},               /* strx2 */
    [0x27] = {PFC_FORM_STR_INDEX, 3},               /* strx3 */
    [0x28] = {PFC_FORM_STR_INDEX, 4},               /* strx4 */
    [0x29] = {PFC_FORM_ADDRESS_INDEX, 1},           /* addrx1 */
    [0x2a] = {PFC_FORM_ADDRESS_INDEX, 2},           /* addrx2 */
    [0x2b] = {PFC_FORM_ADDRESS_INDEX, 3},           /* addrx3 */
    [0x2c] = {PFC_FORM_ADDRESS_INDEX, 4},           /* addrx4 */
};

static pfc_form_rule vendor_rule(uint64_t form)
{
    switch (form) {
    case 0x1f01: return (pfc_form_rule){PFC_FORM_ADDRESS_INDEX, AS_ULEB};   /* GNU_addr_index */
    case 0x1f02: return (pfc_form_rule){PFC_FORM_STR_INDEX, AS_ULEB};       /* GNU_str_index */
    case 0x1f20:                                                            /* GNU_ref_alt */
    case 0x1f21: return (pfc_form_rule){PFC_FORM_SUPPLEMENTARY, AS_OFFSET}; /* GNU_strp_alt */
    default: return (pfc_form_rule){PFC_FORM_UNKNOWN, 0};
    }
}

pfc_form_rule pfc_rule_of(pfc_dwarf_encoding encoding, uint64_t form)
{
    pfc_form_rule rule =
        form < PFC_COUNT(standard_forms) ? standard_forms[form] : vendor_rule(form);
    if (rule.storage == AS_ADDRESS || (form == FORM_REF_ADDR && encoding.version == 2))
        rule.storage = encoding.address_size;
    else if (rule.storage == AS_OFFSET)
        rule.storage = encoding.offset_size;
    return rule;
}

uint32_t pfc_form_size(pfc_form_rule rule)
{
    return rule.kind != PFC_FORM_UNKNOWN && rule.storage < AS_ADDRESS ? rule.storage : PFC_NONE;
}

void pfc_read_form(pfc_cursor *in, pfc_dwarf_encoding encoding, uint64_t form,
                   pfc_dwarf_value *value)
{
    static const char what[] = "attribute";
    while (form == FORM_INDIRECT) form = pfc_read_uleb(in, what);
    pfc_form_rule rule = pfc_rule_of(encoding, form);
    if (rule.kind == PFC_FORM_UNKNOWN)
        pfc_fail_with(in, PFC_UNSUPPORTED, "form {x} is unknown", form, 0);
    *value = (pfc_dwarf_value){.kind = rule.kind};
    switch (rule.storage) {
    case 1: value->number = pfc_read_u8(in, what); break;
    case 4: value->number = pfc_read_u32(in, what); break;
    case 16: value->bytes = pfc_read_bytes(in, 16, what); break;
    case AS_ULEB: value->number = pfc_read_uleb(in, what); break;
    case AS_SLEB: value->number = (uint64_t)pfc_read_sleb(in, what); break;
    case AS_STRING: value->bytes = pfc_read_string(in, what); break;
    case AS_BLOCK_1: value->bytes = pfc_read_bytes(in, pfc_read_u8(in, what), what); break;
    case AS_BLOCK_2: value->bytes = pfc_read_bytes(in, pfc_read_u16(in, what), what); break;
    case AS_BLOCK_4: value->bytes = pfc_read_bytes(in, pfc_read_u32(in, what), what); break;
    case AS_BLOCK_ULEB: value->bytes = pfc_read_bytes(in, pfc_read_uleb(in, what), what); break;
    default: value->number = pfc_read_uint(in, rule.storage, what); break;
    }
}

/* Nearly all values are short numbers, well before the end of their section. This reads one of
 * those from a single word, or returns false having read nothing. */
static inline bool read_quickly(pfc_cursor *in, pfc_form_rule rule, uint64_t *number)
{
    if (pfc_left(in) < sizeof(uint64_t) || rule.kind == PFC_FORM_UNKNOWN) return false;
    uint64_t word = pfc_load_u64(in->file.data + in->at);
    if (rule.storage == AS_ULEB && (word & 0x808080) != 0x808080) {
        unsigned size = !(word & 0x80) ? 1 : !(word & 0x8000) ? 2 : 3;
        word &= (1U << 8 * size) - 1;
        *number = (word & 0x7f) | (word >> 1 & 0x7f << 7) | (word >> 2 & 0x7f << 14);
        in->at += size;
        return true;
    }
    if (rule.storage - 1U >= sizeof word) return false;
    unsigned spare = 64 - 8U * rule.storage;
    *number = (in->big_endian ? pfc_swap_u64(word) : word << spare) >> spare;
    in->at += rule.storage;
    return true;
}

void pfc_read_values(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                     pfc_dwarf_entry *entry)
{
    const pfc_dwarf_field *fields = dwarf->fields.items;
    size_t start = in->at;
    for (uint32_t i = 0, count = entry->shape.field_count; i < count; i++) {
        const pfc_dwarf_field *field = &fields[entry->shape.first_field + i];
        pfc_dwarf_value *value = &entry->values[field->attribute];
        *value = (pfc_dwarf_value){.kind = field->rule.kind};
        if (read_quickly(in, field->rule, &value->number)) continue;
        pfc_read_form(in, unit->encoding, field->form, value);
        value->number |= (uint64_t)field->constant;
    }
    pfc_dwarf_charge(dwarf, in, entry->shape.field_count + (in->at - start) / 16);
}

void pfc_skip_values(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                     const pfc_dwarf_entry *entry)
{
    uint64_t pending = entry->shape.size;
    if (pending == PFC_NONE) {
        const pfc_dwarf_field *field = pfc_array_at(&dwarf->fields, entry->shape.first_field);
        pending = 0;
        for (uint32_t left = entry->shape.field_count; left > 0; left--, field++) {
            if (pfc_form_size(field->rule) != PFC_NONE) {
                pending += field->rule.storage;
                continue;
            }
            pfc_dwarf_value unused;
            pfc_read_bytes(in, pending, "entry");
            pending = 0;
            if (!read_quickly(in, field->rule, &unused.number))
                pfc_read_form(in, unit->encoding, field->form, &unused);
        }
        pfc_dwarf_charge(dwarf, in, entry->shape.field_count);
    }
    pfc_read_bytes(in, pending, "entry");
}

uint64_t pfc_dwarf_item(pfc_dwarf *dwarf, pfc_debug_section section, uint64_t base, uint64_t index,
                        uint8_t size)
{
    uint64_t offset = pfc_saturating_add(base, pfc_saturating_mul(index, size)), item;
    pfc_cursor in = {dwarf->sections[section], (size_t)offset, .big_endian = dwarf->elf.big_endian};
    if (offset < in.file.size && read_quickly(&in, (pfc_form_rule){PFC_FORM_NUMBER, size}, &item))
        return item;
    pfc_cursor checked = pfc_dwarf_cursor(dwarf, section, offset);
    return pfc_read_uint(&checked, size, "table entry");
}

void pfc_dwarf_refuse_supplement(pfc_dwarf *dwarf)
{
    pfc_error_set(&dwarf->err, PFC_UNSUPPORTED,
                  "part of the debug info is in a supplementary file; pass the program as it was "
                  "before 'dwz -m'");
}

static pfc_bytes string_at(pfc_dwarf *dwarf, pfc_debug_section section, uint64_t offset)
{
    pfc_cursor in = pfc_dwarf_cursor(dwarf, section, offset);
    pfc_bytes text = pfc_read_string(&in, "string");
    /* Searching for the end is far cheaper, byte for byte, than parsing. */
    pfc_dwarf_charge(dwarf, &in, text.size / 16);
    return text;
}

pfc_bytes pfc_dwarf_string(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_value *value)
{
    switch (value->kind) {
    case PFC_FORM_BYTES: return value->bytes;
    case PFC_FORM_STR_OFFSET: return string_at(dwarf, PFC_DEBUG_STR, value->number);
    case PFC_FORM_LINE_STR_OFFSET: return string_at(dwarf, PFC_DEBUG_LINE_STR, value->number);
    case PFC_FORM_STR_INDEX:
        return string_at(dwarf, PFC_DEBUG_STR,
                         pfc_dwarf_item(dwarf, PFC_DEBUG_STR_OFFSETS, unit->str_offsets_base,
                                        value->number, unit->encoding.offset_size));
    case PFC_FORM_SUPPLEMENTARY: pfc_dwarf_refuse_supplement(dwarf); return (pfc_bytes){0};
    default: return (pfc_bytes){0};
    }
}

uint64_t pfc_dwarf_address_at(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, uint64_t index)
{
    return pfc_dwarf_item(dwarf, PFC_DEBUG_ADDR, unit->addr_base, index,
                          unit->encoding.address_size);
}

uint64_t pfc_dwarf_address(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_value *value)
{
    if (value->kind == PFC_FORM_ADDRESS_INDEX)
        return pfc_dwarf_address_at(dwarf, unit, value->number);
    return value->kind == PFC_FORM_ADDRESS ? value->number : 0;
}
