/* .debug_info: unit headers and entries. */
#include "binary/dwarf/dwarf.h"

enum { UT_COMPILE = 1, UT_PARTIAL = 3, UT_SKELETON = 4 };
enum { LANG_MIPS_ASSEMBLER = 0x8001 }; /* Assemblers use it for every processor. */

extern inline bool pfc_entry_has(const pfc_dwarf_entry *entry, pfc_attribute attribute);
extern inline uint64_t pfc_entry_number(const pfc_dwarf_entry *entry, pfc_attribute attribute);

pfc_cursor pfc_unit_cursor(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, size_t offset)
{
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_INFO, offset);
    in.file.size = unit->end;
    return in;
}

pfc_cursor pfc_unit_walk(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit)
{
    pfc_cursor in = pfc_unit_cursor(dwarf, unit, unit->root);
    if (unit->is_split)
        pfc_fail(&in, PFC_UNSUPPORTED,
                 "the debug info is split into .dwo files; compile without -gsplit-dwarf");
    return in;
}

void pfc_read_entry_at(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit, size_t offset,
                       pfc_dwarf_entry *entry)
{
    pfc_cursor in = pfc_unit_cursor(dwarf, unit, offset);
    if (pfc_read_shape(dwarf, unit, &in, entry)) pfc_read_values(dwarf, unit, &in, entry);
}

pfc_bytes pfc_entry_string(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                           const pfc_dwarf_entry *entry, pfc_attribute attribute)
{
    if (!pfc_entry_has(entry, attribute)) return (pfc_bytes){0};
    return pfc_dwarf_string(dwarf, unit, &entry->values[attribute]);
}

/* The last unit that starts at or before `offset`, or else the first. */
static const pfc_dwarf_unit *unit_around(const pfc_dwarf *dwarf, uint64_t offset)
{
    const pfc_dwarf_unit *first = dwarf->units.items;
    for (uint32_t count = dwarf->units.count; count > 1; count -= count / 2)
        if (first[count / 2].start <= offset) first += count / 2;
    return first;
}

bool pfc_follow_reference(pfc_dwarf *dwarf, const pfc_dwarf_unit **unit, pfc_dwarf_value reference,
                          pfc_dwarf_entry *entry)
{
    const pfc_dwarf_unit *target = *unit;
    uint64_t offset = reference.number;
    switch (reference.kind) {
    case PFC_FORM_UNIT_OFFSET: offset += target->start; break;
    case PFC_FORM_INFO_OFFSET: target = unit_around(dwarf, offset); break;
    case PFC_FORM_SUPPLEMENTARY: pfc_dwarf_refuse_supplement(dwarf); return false;
    default: return false;
    }
    if (offset < target->root || offset >= target->end) {
        pfc_cursor in = pfc_unit_cursor(dwarf, *unit, (*unit)->start);
        pfc_fail_with(&in, PFC_MALFORMED, "the reference to {x} leads to no entry", offset, 0);
        return false;
    }
    *unit = target;
    pfc_read_entry_at(dwarf, target, (size_t)offset, entry);
    return pfc_dwarf_ok(dwarf);
}

uint8_t pfc_read_initial_length(pfc_cursor *in)
{
    uint64_t length = pfc_read_u32(in, "length");
    bool is_64_bit = length == UINT32_MAX;
    if (is_64_bit) length = pfc_read_u64(in, "length");
    pfc_focus(in, pfc_read_bytes(in, length, "unit"));
    return is_64_bit ? 8 : 4;
}

/* Reads what follows the length. Returns whether the unit can describe code. */
static bool read_header(pfc_dwarf *dwarf, pfc_cursor *in, pfc_dwarf_unit *unit)
{
    pfc_dwarf_encoding *encoding = &unit->encoding;
    uint8_t type = UT_COMPILE;
    encoding->version = pfc_read_u16(in, "unit header");
    if (encoding->version < 2 || encoding->version > 5)
        pfc_fail_with(in, PFC_UNSUPPORTED, "version {} is not one of 2 to 5", encoding->version, 0);
    if (encoding->version == 5) {
        type = pfc_read_u8(in, "unit header");
        encoding->address_size = pfc_read_u8(in, "unit header");
    }
    uint64_t abbreviations = pfc_read_uint(in, encoding->offset_size, "unit header");
    if (encoding->version < 5) encoding->address_size = pfc_read_u8(in, "unit header");
    if (encoding->address_size < 2 || encoding->address_size > 8)
        pfc_fail_with(in, PFC_MALFORMED, "addresses cannot have {} bytes", encoding->address_size,
                      0);
    if (type == UT_SKELETON) pfc_take(in, 8, "unit header");
    if (!pfc_ok(in) || (type != UT_COMPILE && type != UT_PARTIAL && type != UT_SKELETON))
        return false;
    unit->root = in->at;
    unit->abbreviations = pfc_abbreviation_table(dwarf, abbreviations, *encoding);
    return pfc_ok(in) && pfc_left(in);
}

static void read_root(pfc_dwarf *dwarf, pfc_dwarf_unit *unit)
{
    pfc_dwarf_entry root;
    pfc_read_entry_at(dwarf, unit, unit->root, &root);
    unit->str_offsets_base = pfc_entry_number(&root, PFC_AT_STR_OFFSETS_BASE);
    unit->addr_base = pfc_entry_number(&root, PFC_AT_ADDR_BASE);
    unit->rnglists_base = pfc_entry_number(&root, PFC_AT_RNGLISTS_BASE);
    unit->is_split = pfc_entry_has(&root, PFC_AT_DWO_NAME);
    unit->is_assembly = pfc_entry_number(&root, PFC_AT_LANGUAGE) == LANG_MIPS_ASSEMBLER;
    if (pfc_entry_has(&root, PFC_AT_LOW_PC))
        unit->base_address = pfc_dwarf_address(dwarf, unit, &root.values[PFC_AT_LOW_PC]);
}

void pfc_dwarf_list_units(pfc_dwarf *dwarf)
{
    for (size_t at = 0; at < dwarf->sections[PFC_DEBUG_INFO].size && pfc_dwarf_ok(dwarf);) {
        pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_INFO, at);
        pfc_dwarf_unit unit = {.start = at, .encoding.offset_size = pfc_read_initial_length(&in)};
        at = unit.end = in.file.size;
        /* A length of 0 is a linker's padding. */
        if (pfc_left(&in) == 0 || !read_header(dwarf, &in, &unit)) continue;
        read_root(dwarf, &unit);
        PFC_DWARF_APPEND(dwarf, &dwarf->units, &unit);
    }
}
