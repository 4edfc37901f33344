/* .debug_abbrev: the shapes of entries. */
#include "base/arithmetic.h"
#include "binary/dwarf/dwarf.h"

typedef struct table_key {
    uint32_t offset_low, offset_high;
    pfc_dwarf_encoding encoding;
} table_key;

typedef struct table {
    table_key key;
    uint64_t parsed_to;
    pfc_array shapes;
} table;

static pfc_attribute attribute_named(uint64_t code)
{
    switch (code) {
    case 0x02: return PFC_AT_LOCATION;
    case 0x03: return PFC_AT_NAME;
    case 0x10: return PFC_AT_STMT_LIST;
    case 0x11: return PFC_AT_LOW_PC;
    case 0x12: return PFC_AT_HIGH_PC;
    case 0x13: return PFC_AT_LANGUAGE;
    case 0x1b: return PFC_AT_COMP_DIR;
    case 0x1c: return PFC_AT_CONST_VALUE;
    case 0x31: return PFC_AT_ABSTRACT_ORIGIN;
    case 0x3b: return PFC_AT_DECL_LINE;
    case 0x47: return PFC_AT_SPECIFICATION;
    case 0x55: return PFC_AT_RANGES;
    case 0x57: return PFC_AT_CALL_COLUMN;
    case 0x58: return PFC_AT_CALL_FILE;
    case 0x59: return PFC_AT_CALL_LINE;
    case 0x6e:
    case 0x2007: return PFC_AT_LINKAGE_NAME; /* The second is MIPS_linkage_name. */
    case 0x72: return PFC_AT_STR_OFFSETS_BASE;
    case 0x73:
    case 0x2133: return PFC_AT_ADDR_BASE; /* From here on, GNU's. */
    case 0x74: return PFC_AT_RNGLISTS_BASE;
    case 0x76:
    case 0x2130: return PFC_AT_DWO_NAME;
    case 0x2136: return PFC_AT_DISCRIMINATOR;
    default: return PFC_AT_OTHER;
    }
}

uint32_t pfc_abbreviation_table(pfc_dwarf *dwarf, uint64_t offset, pfc_dwarf_encoding encoding)
{
    pfc_set *tables = &dwarf->abbreviation_tables;
    if (tables->key_size == 0) *tables = PFC_SET_OF(table, sizeof(table_key));
    table_key key = {(uint32_t)offset, (uint32_t)(offset >> 32), encoding};
    uint32_t known = tables->array.count, id = pfc_set_intern(tables, dwarf->arena, &key);
    if (pfc_dwarf_fits(dwarf, id != PFC_NONE) && id == known)
        PFC_ITEMS(tables->array, table)[id] = (table){key, offset, PFC_ARRAY_OF(pfc_abbreviation)};
    return id;
}

static uint16_t read_code(pfc_cursor *in)
{
    return (uint16_t)pfc_min(pfc_read_uleb(in, "abbreviation"), UINT16_MAX);
}

/* Appends the table's next shape. Returns false at its end. */
static bool parse_next(pfc_dwarf *dwarf, table *self)
{
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_ABBREV, self->parsed_to);
    pfc_abbreviation shape = {.code = pfc_read_uleb(&in, "abbreviation"),
                              .first_field = dwarf->fields.count};
    if (shape.code == 0) return false;
    shape.tag = read_code(&in);
    shape.has_children = pfc_read_u8(&in, "abbreviation") != 0;
    for (;; shape.field_count++) {
        uint16_t name = read_code(&in);
        pfc_dwarf_field field = {.attribute = (uint8_t)attribute_named(name),
                                 .form = read_code(&in)};
        if (field.form == PFC_DW_FORM_IMPLICIT_CONST)
            field.constant = pfc_read_sleb(&in, "abbreviation");
        if (name == 0 && field.form == 0) break;
        field.rule = pfc_rule_of(self->key.encoding, field.form);
        PFC_DWARF_APPEND(dwarf, &dwarf->fields, &field);
        shape.attributes |= 1U << field.attribute;
        shape.size = (uint32_t)pfc_min((uint64_t)shape.size + pfc_form_size(field.rule), PFC_NONE);
    }
    bool is_paid = pfc_dwarf_charge(dwarf, &in, 8 * (in.at - self->parsed_to));
    self->parsed_to = in.at;
    return is_paid && PFC_DWARF_APPEND(dwarf, &self->shapes, &shape);
}

/* Compilers number their shapes from 1, in order. */
static const pfc_abbreviation *shape_in_place(const table *self, uint64_t code)
{
    const pfc_abbreviation *shapes = self->shapes.items;
    return code <= self->shapes.count && shapes[code - 1].code == code ? &shapes[code - 1] : NULL;
}

/* Returns NULL, with a failure at `in`, if there is none. */
static const pfc_abbreviation *search(pfc_dwarf *dwarf, table *self, uint64_t code,
                                      const pfc_cursor *in)
{
    while (code > self->shapes.count && parse_next(dwarf, self)) continue;
    if (shape_in_place(self, code)) return shape_in_place(self, code);

    while (parse_next(dwarf, self)) continue;
    const pfc_abbreviation *shapes = self->shapes.items;
    for (uint32_t i = 0; i < self->shapes.count; i++)
        if (shapes[i].code == code) return pfc_dwarf_charge(dwarf, in, i / 4) ? &shapes[i] : NULL;
    pfc_fail_with(in, PFC_MALFORMED, "abbreviation {} is not defined", code, 0);
    return NULL;
}

bool pfc_read_shape(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, pfc_cursor *in,
                    pfc_dwarf_entry *entry)
{
    uint64_t code = pfc_read_uleb(in, "entry");
    const pfc_abbreviation *shape = NULL;
    if (code) {
        table *self = &PFC_ITEMS(dwarf->abbreviation_tables.array, table)[unit->abbreviations];
        shape = shape_in_place(self, code);
        if (!shape) shape = search(dwarf, self, code, in);
    }
    entry->shape = shape ? *shape : (pfc_abbreviation){0};
    return shape;
}
