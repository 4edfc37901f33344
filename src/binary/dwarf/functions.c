#include "binary/dwarf/functions.h"

#include "profcodec/memprof.h"

enum { LONGEST_REFERENCE_CHAIN = 16 };

/* Keyed by where the text lies, so that a function is hashed once however often it is inlined. */
typedef struct known_name {
    const uint8_t *text;
    uint32_t first_line;
    pfc_dwarf_function_name name;
} known_name;

static pfc_elf_symbol function_at_zero(const pfc_elf *elf)
{
    bool is_mapped = false;
    for (uint32_t i = 0; i < elf->segment_count; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        is_mapped |= segment.type == PFC_PT_LOAD && segment.flags & PFC_PF_X && !segment.address;
    }
    for (uint32_t i = 0; is_mapped && i < elf->symbol_count; i++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, i);
        if (symbol.type == PFC_STT_FUNC && symbol.section && symbol.size && !symbol.address)
            return symbol;
    }
    return (pfc_elf_symbol){0};
}

void pfc_dwarf_function_reader_init(pfc_dwarf_function_reader *reader)
{
    reader->names = PFC_SET_OF(known_name, sizeof(const uint8_t *) + sizeof(uint32_t));
    reader->spans = PFC_ARRAY_OF(pfc_span);
    reader->at_zero = function_at_zero(&reader->dwarf.elf);
}

/* A function's names and line may be on its own entry, on the abstract one that it is an instance
 * of, or on a declaration. The nearest wins, but any linkage name beats a plain one. */
static pfc_dwarf_function_name find_name(pfc_dwarf *dwarf, const pfc_dwarf_unit *unit,
                                         size_t offset)
{
    pfc_cursor in = pfc_unit_cursor(dwarf, unit, offset);
    pfc_dwarf_entry entry;
    pfc_read_entry_at(dwarf, unit, offset, &entry);
    uint32_t first_line = 0;
    pfc_bytes linkage_name = {0}, plain_name = {0};
    bool has_line = false;
    for (int hops = 0;; hops++) {
        if (!linkage_name.size)
            linkage_name = pfc_entry_string(dwarf, unit, &entry, PFC_AT_LINKAGE_NAME);
        if (!linkage_name.size && !plain_name.size)
            plain_name = pfc_entry_string(dwarf, unit, &entry, PFC_AT_NAME);
        if (!has_line) first_line = (uint32_t)pfc_entry_number(&entry, PFC_AT_DECL_LINE);
        has_line |= pfc_entry_has(&entry, PFC_AT_DECL_LINE);

        pfc_attribute next = pfc_entry_has(&entry, PFC_AT_ABSTRACT_ORIGIN) ? PFC_AT_ABSTRACT_ORIGIN
                                                                           : PFC_AT_SPECIFICATION;
        if ((linkage_name.size && has_line) || !pfc_entry_has(&entry, next)) break;
        if (hops == LONGEST_REFERENCE_CHAIN)
            pfc_fail(&in, PFC_MALFORMED, "a function's references go round in a circle");
        if (!pfc_follow_reference(dwarf, &unit, entry.values[next], &entry)) break;
    }
    return (pfc_dwarf_function_name){linkage_name.size ? linkage_name : plain_name, 0, first_line};
}

pfc_named_entry pfc_named_entry_of(const pfc_dwarf_unit *unit, const pfc_dwarf_entry *entry,
                                   size_t offset)
{
    enum { OWN = 1 << PFC_AT_NAME | 1 << PFC_AT_LINKAGE_NAME | 1 << PFC_AT_DECL_LINE };
    const pfc_dwarf_value *origin = &entry->values[PFC_AT_ABSTRACT_ORIGIN];
    if (!(entry->shape.attributes & OWN) && pfc_entry_has(entry, PFC_AT_ABSTRACT_ORIGIN) &&
        origin->kind == PFC_FORM_UNIT_OFFSET && origin->number >= unit->root - unit->start &&
        origin->number < unit->end - unit->start)
        offset = unit->start + (size_t)origin->number;
    return (pfc_named_entry){offset, 0};
}

/* Returns an id + 1, or 0 if the arena is full. */
static uint32_t learn_name(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                           size_t offset)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    pfc_dwarf_function_name name = find_name(dwarf, unit, offset);
    known_name found = {name.text.data, name.first_line, name};
    uint32_t count = reader->names.array.count;
    uint32_t id = pfc_set_intern(&reader->names, dwarf->arena, &found);
    if (pfc_dwarf_fits(dwarf, id != PFC_NONE) && id == count) {
        pfc_cursor in = pfc_unit_cursor(dwarf, unit, offset);
        if (name.text.size && pfc_dwarf_charge(dwarf, &in, name.text.size))
            found.name.guid = pfc_memprof_guid(name.text);
        PFC_ITEMS(reader->names.array, known_name)[id] = found;
    }
    return id + 1;
}

pfc_dwarf_function_name pfc_entry_name(pfc_dwarf_function_reader *reader,
                                       const pfc_dwarf_unit *unit, pfc_named_entry *entry)
{
    if (!entry->name) {
        uint32_t hash = (uint32_t)entry->offset * 0x9e3779b1;
        pfc_named_entry *recent = &reader->recent[hash >> (32 - PFC_RECENT_NAME_BITS)];
        if (recent->offset != entry->offset)
            *recent = (pfc_named_entry){entry->offset, learn_name(reader, unit, entry->offset)};
        entry->name = recent->name;
        if (!entry->name) return (pfc_dwarf_function_name){0};
    }
    return PFC_ITEMS(reader->names.array, known_name)[entry->name - 1].name;
}

/* Whether a function that claims address 0 is the one that the symbol table puts there. Its symbol
 * may have a suffix, as in `f.constprop.0`. */
static bool is_really_at_zero(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                              const pfc_span *span, size_t offset)
{
    pfc_bytes rest = reader->at_zero.name;
    if (span->end != reader->at_zero.size) return false;
    return pfc_consume(&rest, find_name(&reader->dwarf, unit, offset).text) &&
           (rest.size == 0 || rest.data[0] == '.');
}

static void add_function(pfc_dwarf_function_reader *reader, const pfc_dwarf_unit *unit,
                         const pfc_dwarf_entry *entry, size_t offset, pfc_array *functions)
{
    uint32_t first = reader->spans.count, kept = first;
    pfc_read_spans(&reader->dwarf, unit, entry, reader->at_zero.size > 0, functions->count,
                   &reader->spans);
    pfc_span *spans = reader->spans.items;
    for (uint32_t i = first; i < reader->spans.count; i++)
        if (spans[i].start > 0 || is_really_at_zero(reader, unit, &spans[i], offset))
            spans[kept++] = spans[i];
    reader->spans.count = kept;
    if (kept > first)
        PFC_DWARF_APPEND(
            &reader->dwarf, functions,
            &(pfc_dwarf_function){.entry.offset = offset, .address = spans[first].start});
}

pfc_dwarf_function_table pfc_dwarf_read_functions(pfc_dwarf_function_reader *reader,
                                                  const pfc_dwarf_unit *unit)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    pfc_array functions = PFC_ARRAY_OF(pfc_dwarf_function), pieces = PFC_ARRAY_OF(pfc_span);
    pfc_dwarf_entry entry;
    for (pfc_cursor in = pfc_unit_walk(dwarf, unit); pfc_left(&in) && pfc_ok(&in);) {
        size_t offset = in.at;
        if (!pfc_read_shape(dwarf, unit, &in, &entry)) continue;
        if (entry.shape.tag == PFC_TAG_SUBPROGRAM &&
            (pfc_entry_has(&entry, PFC_AT_LOW_PC) || pfc_entry_has(&entry, PFC_AT_RANGES))) {
            pfc_read_values(dwarf, unit, &in, &entry);
            add_function(reader, unit, &entry, offset, &functions);
        } else {
            pfc_skip_values(dwarf, unit, &in, &entry);
        }
    }
    /* In assembly equal spans are aliases, of which LLVM takes the last. */
    if (!unit->is_assembly) pfc_reverse_spans(&reader->spans);
    pfc_span_map map = pfc_map_spans(dwarf, &reader->spans, &pieces);
    return (pfc_dwarf_function_table){functions.items, map, map.count && map.spans[0].start == 0};
}
