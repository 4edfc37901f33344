#include "binary/dwarf/scopes.h"

#include "profcodec/memprof.h"

enum { DEEPEST_ENTRY = 1024, LONGEST_REFERENCE_CHAIN = 16 };

/* Keyed by where the text lies, so that a function is hashed once however often it is inlined. */
typedef struct known_name {
    const uint8_t *text;
    uint64_t guid;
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

void pfc_scope_reader_init(pfc_scope_reader *reader)
{
    reader->names = PFC_SET_OF(known_name, sizeof(const uint8_t *));
    reader->scopes = PFC_ARRAY_OF(pfc_scope);
    reader->spans = reader->function_spans = PFC_ARRAY_OF(pfc_span);
    reader->at_zero = function_at_zero(&reader->dwarf.elf);
}

static pfc_function_name name_with_guid(pfc_scope_reader *reader, const pfc_cursor *in,
                                        pfc_bytes text)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    if (text.size == 0) return (pfc_function_name){0};
    uint32_t count = reader->names.array.count;
    uint32_t id = pfc_set_intern(&reader->names, dwarf->arena, &text.data);
    if (!pfc_dwarf_fits(dwarf, id != PFC_NONE)) return (pfc_function_name){0};
    known_name *known = pfc_array_at(&reader->names.array, id);
    if (id == count && pfc_dwarf_charge(dwarf, in, text.size)) known->guid = pfc_memprof_guid(text);
    return (pfc_function_name){text, known->guid};
}

/* A function's names and line may be on its own entry, on the abstract one that it is an instance
 * of, or on a declaration. The nearest wins, but any linkage name beats a plain one. */
static pfc_scope_facts gather_facts(pfc_scope_reader *reader, const pfc_dwarf_unit *unit,
                                    size_t offset)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    pfc_cursor in = pfc_unit_cursor(dwarf, unit, offset);
    pfc_dwarf_entry entry;
    pfc_read_entry_at(dwarf, unit, offset, &entry);
    pfc_scope_facts facts = {.call_file = (uint32_t)pfc_entry_number(&entry, PFC_AT_CALL_FILE),
                             .call_line = (uint32_t)pfc_entry_number(&entry, PFC_AT_CALL_LINE),
                             .call_column = (uint32_t)pfc_entry_number(&entry, PFC_AT_CALL_COLUMN),
                             .call_discriminator =
                                 (uint32_t)pfc_entry_number(&entry, PFC_AT_DISCRIMINATOR)};
    pfc_bytes linkage_name = {0}, plain_name = {0};
    bool has_line = false;
    for (int hops = 0;; hops++) {
        if (!linkage_name.size)
            linkage_name = pfc_entry_string(dwarf, unit, &entry, PFC_AT_LINKAGE_NAME);
        if (!linkage_name.size && !plain_name.size)
            plain_name = pfc_entry_string(dwarf, unit, &entry, PFC_AT_NAME);
        if (!has_line) facts.first_line = (uint32_t)pfc_entry_number(&entry, PFC_AT_DECL_LINE);
        has_line |= pfc_entry_has(&entry, PFC_AT_DECL_LINE);

        pfc_attribute next = pfc_entry_has(&entry, PFC_AT_ABSTRACT_ORIGIN) ? PFC_AT_ABSTRACT_ORIGIN
                                                                           : PFC_AT_SPECIFICATION;
        if ((linkage_name.size && has_line) || !pfc_entry_has(&entry, next)) break;
        if (hops == LONGEST_REFERENCE_CHAIN)
            pfc_fail(&in, PFC_MALFORMED, "a function's references go round in a circle");
        if (!pfc_follow_reference(dwarf, &unit, entry.values[next], &entry)) break;
    }
    facts.name = name_with_guid(reader, &in, linkage_name.size ? linkage_name : plain_name);
    return facts;
}

const pfc_scope_facts *pfc_facts_of(pfc_scope_reader *reader, const pfc_dwarf_unit *unit,
                                    pfc_scope *scope)
{
    static const pfc_scope_facts none;
    if (scope->facts) return scope->facts;
    pfc_scope_facts *facts = PFC_NEW_RAW(reader->dwarf.arena, pfc_scope_facts, 1);
    if (!pfc_dwarf_fits(&reader->dwarf, facts)) return &none;
    *facts = gather_facts(reader, unit, scope->offset);
    return scope->facts = facts;
}

/* ---- The tree ---- */

typedef struct walk {
    pfc_scope_reader *reader;
    const pfc_dwarf_unit *unit;
    uint32_t current; /* The innermost open scope. */
    bool has_code_at_zero;
} walk;

/* Whether a function that claims address 0 is the one that the symbol table puts there. Its symbol
 * may have a suffix, as in `f.constprop.0`. */
static bool is_really_at_zero(const walk *self, const pfc_span *span, size_t offset)
{
    pfc_bytes rest = self->reader->at_zero.name;
    if (span->end != self->reader->at_zero.size) return false;
    return pfc_consume(&rest, gather_facts(self->reader, self->unit, offset).name.text) &&
           (rest.size == 0 || rest.data[0] == '.');
}

static void add_function(walk *self, const pfc_dwarf_entry *entry, pfc_scope *scope)
{
    pfc_scope_reader *reader = self->reader;
    uint32_t first = reader->spans.count, kept = first;
    pfc_read_spans(&reader->dwarf, self->unit, entry, reader->at_zero.size > 0,
                   reader->scopes.count, &reader->spans);
    pfc_span *spans = reader->spans.items;
    for (uint32_t i = first; i < reader->spans.count; i++) {
        if (spans[i].start == 0 && !is_really_at_zero(self, &spans[i], scope->offset)) continue;
        self->has_code_at_zero |= spans[i].start == 0;
        spans[kept++] = spans[i];
        pfc_dwarf_append(&reader->dwarf, &reader->function_spans, &spans[i]);
    }
    reader->spans.count = kept;
    scope->is_discarded = kept == first;
    if (!scope->is_discarded) scope->entry = spans[first].start;
}

static void add_inlined_call(walk *self, const pfc_dwarf_entry *entry, pfc_scope *scope)
{
    pfc_scope_reader *reader = self->reader;
    const pfc_scope *scopes = reader->scopes.items;
    scope->is_discarded = scope->parent == PFC_NONE || scopes[scope->parent].is_discarded;
    if (scope->is_discarded) return;
    scope->entry = scopes[scope->parent].entry;
    pfc_read_spans(&reader->dwarf, self->unit, entry, scope->entry == 0, reader->scopes.count,
                   &reader->spans);
}

static bool is_scope(const pfc_dwarf_entry *entry, bool is_nested)
{
    if (entry->shape.tag == PFC_TAG_INLINED_SUBROUTINE) return true;
    /* Outside any scope, the many declarations of methods can be passed over. */
    return entry->shape.tag == PFC_TAG_SUBPROGRAM &&
           (is_nested || pfc_entry_has(entry, PFC_AT_LOW_PC) ||
            pfc_entry_has(entry, PFC_AT_RANGES));
}

static void walk_entries(walk *self)
{
    pfc_scope_reader *reader = self->reader;
    pfc_dwarf *dwarf = &reader->dwarf;
    pfc_cursor in = pfc_unit_walk(dwarf, self->unit);
    pfc_dwarf_entry entry;
    uint16_t depth = 0;
    do {
        size_t offset = in.at;
        if (!pfc_read_shape(dwarf, self->unit, &in, &entry)) {
            if (depth) depth--;
            const pfc_scope *scopes = reader->scopes.items;
            if (self->current != PFC_NONE && scopes[self->current].depth == depth)
                self->current = scopes[self->current].parent;
        } else if (is_scope(&entry, self->current != PFC_NONE)) {
            pfc_scope scope = {.offset = offset,
                               .parent = self->current,
                               .depth = depth,
                               .is_inlined = entry.shape.tag == PFC_TAG_INLINED_SUBROUTINE};
            pfc_read_values(dwarf, self->unit, &in, &entry);
            if (scope.is_inlined)
                add_inlined_call(self, &entry, &scope);
            else
                add_function(self, &entry, &scope);
            if (pfc_dwarf_append(dwarf, &reader->scopes, &scope) && entry.shape.has_children)
                self->current = reader->scopes.count - 1;
        } else {
            pfc_skip_values(dwarf, self->unit, &in, &entry);
        }
        if (entry.shape.has_children && ++depth > DEEPEST_ENTRY)
            pfc_fail_with(&in, PFC_LIMIT, "entries nest more than {} deep", DEEPEST_ENTRY, 0);
    } while (depth && pfc_left(&in) && pfc_ok(&in));
}

pfc_scope_tree pfc_read_scopes(pfc_scope_reader *reader, const pfc_dwarf_unit *unit)
{
    pfc_dwarf *dwarf = &reader->dwarf;
    walk self = {reader, unit, PFC_NONE, false};
    walk_entries(&self);
    uint32_t count = reader->scopes.count;
    pfc_scope_tree tree = {.scopes = PFC_NEW_RAW(dwarf->arena, pfc_scope, count),
                           .has_code_at_zero = self.has_code_at_zero};
    if (pfc_dwarf_fits(dwarf, tree.scopes) && count)
        memcpy(tree.scopes, reader->scopes.items, count * sizeof(pfc_scope));
    reader->scopes.count = 0;
    tree.innermost = pfc_map_spans(dwarf, &reader->spans);
    tree.functions = pfc_map_spans(dwarf, &reader->function_spans);
    return tree;
}
