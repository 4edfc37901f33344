#include "binary/dwarf/symbolizer.h"

pfc_unit_index *pfc_index_of_unit(pfc_symbolizer *self, uint32_t id)
{
    pfc_dwarf *dwarf = &self->reader.dwarf;
    if (!self->indexes[id]) {
        pfc_unit_index *index = self->indexes[id] = PFC_NEW(dwarf->arena, pfc_unit_index, 1);
        if (!pfc_dwarf_fits(dwarf, index)) return NULL;
        index->unit = pfc_array_at(&dwarf->units, id);
        index->functions = pfc_dwarf_read_functions(&self->reader, index->unit);
    }
    return pfc_dwarf_ok(dwarf) ? self->indexes[id] : NULL;
}

bool pfc_index_unit_lines(pfc_symbolizer *self, pfc_unit_index *index)
{
    pfc_dwarf_function_reader *reader = &self->reader;
    if (!index->has_lines) {
        index->has_lines = true;
        pfc_read_line_header(&reader->dwarf, index->unit, &index->lines);
        pfc_index_lines(&reader->dwarf, index->unit, &index->lines,
                        index->functions.has_code_at_zero ? reader->at_zero.size : 0,
                        &reader->spans);
    }
    return pfc_dwarf_ok(&reader->dwarf);
}

/* Where a function really lies at 0, only their entries tell its unit from those of discarded code.
 * Empties the others' claims. */
static void settle_address_zero(pfc_symbolizer *self, pfc_array *claims)
{
    pfc_span *spans = claims->items;
    for (uint32_t i = 0; i < claims->count; i++) {
        if (spans[i].start > 0) continue;
        const pfc_unit_index *index = pfc_index_of_unit(self, spans[i].owner);
        if (!index || !index->functions.has_code_at_zero) spans[i].end = 0;
    }
}

/* A unit need not state its addresses, and in DWARF 2 one of several pieces cannot. Its functions
 * speak for it, unless an empty line table shows that it has only types and data. */
static void claim_functions(pfc_symbolizer *self, uint32_t id, pfc_array *claims)
{
    pfc_dwarf *dwarf = &self->reader.dwarf;
    pfc_line_table lines = {0};
    pfc_read_line_header(dwarf, pfc_array_at(&dwarf->units, id), &lines);
    const pfc_unit_index *index = lines.program < lines.end ? pfc_index_of_unit(self, id) : NULL;
    for (uint32_t i = 0; index && i < index->functions.map.count; i++) {
        const pfc_span *span = &index->functions.map.spans[i];
        PFC_DWARF_APPEND(dwarf, claims, &(pfc_span){span->start, span->end, id});
    }
}

static void map_units(pfc_symbolizer *self)
{
    pfc_dwarf *dwarf = &self->reader.dwarf;
    pfc_array claims = PFC_ARRAY_OF(pfc_span);
    /* Several units may describe one inline function. The first has the copy that was linked. */
    for (uint32_t id = dwarf->units.count; id-- > 0;) {
        const pfc_dwarf_unit *unit = pfc_array_at(&dwarf->units, id);
        pfc_dwarf_entry root;
        pfc_read_entry_at(dwarf, unit, unit->root, &root);
        if (pfc_entry_has(&root, PFC_AT_HIGH_PC) || pfc_entry_has(&root, PFC_AT_RANGES))
            pfc_read_spans(dwarf, unit, &root, self->reader.at_zero.size > 0, id, &claims);
        else if (root.shape.tag == PFC_TAG_COMPILE_UNIT && !unit->is_split)
            claim_functions(self, id, &claims);
    }
    settle_address_zero(self, &claims);
    self->units = pfc_map_spans(dwarf, &claims, &PFC_ARRAY_OF(pfc_span));
    for (uint32_t i = 0; i < self->units.count; i++)
        PFC_ITEMS(dwarf->units, pfc_dwarf_unit)[self->units.spans[i].owner].has_code = true;
}

pfc_status pfc_symbolizer_open(pfc_symbolizer **symbolizer, pfc_bytes elf, pfc_arena *arena,
                               pfc_error *err)
{
    pfc_symbolizer *self = PFC_NEW(arena, pfc_symbolizer, 1);
    *symbolizer = NULL;
    if (!self) return pfc_error_set(err, PFC_NO_SPACE, "no room for the debug info");
    pfc_dwarf *dwarf = &self->reader.dwarf;
    if (pfc_dwarf_open(dwarf, elf, arena, err)) return err->status;
    pfc_dwarf_function_reader_init(&self->reader);
    pfc_dwarf_list_units(dwarf);
    self->calls = pfc_empty_inline_cache();
    self->frames = PFC_ARRAY_OF(pfc_source_frame);
    self->indexes = PFC_NEW(arena, pfc_unit_index *, dwarf->units.count);
    if (pfc_dwarf_fits(dwarf, self->indexes)) map_units(self);
    if (pfc_dwarf_ok(dwarf)) *symbolizer = self;
    return pfc_dwarf_report(dwarf, err);
}

bool pfc_place_at(pfc_symbolizer *self, pfc_unit_index *index, uint64_t address,
                  pfc_source_place *place, uint64_t *end)
{
    const pfc_line_row *row =
        pfc_line_at(&self->reader.dwarf, &index->lines, address, &self->rows, end);
    *place = row ? row->place : (pfc_source_place){.file = PFC_NONE};
    return row;
}

pfc_source_frame pfc_frame_at(pfc_symbolizer *self, pfc_unit_index *index,
                              const pfc_dwarf_function_name *name, pfc_source_place place)
{
    return (pfc_source_frame){.name = name->text,
                              .guid = name->guid,
                              .file = pfc_line_file(&self->reader.dwarf, &index->lines, place.file),
                              .line = place.line,
                              .column = place.column,
                              .line_offset = place.line - name->first_line,
                              .discriminator = place.discriminator};
}

static void add_frame(pfc_symbolizer *self, pfc_unit_index *index, pfc_named_entry *function,
                      pfc_source_place place)
{
    pfc_dwarf_function_name name = function ? pfc_entry_name(&self->reader, index->unit, function)
                                            : (pfc_dwarf_function_name){0};
    pfc_source_frame frame = pfc_frame_at(self, index, &name, place);
    PFC_DWARF_APPEND(&self->reader.dwarf, &self->frames, &frame);
}

static void add_frames(pfc_symbolizer *self, pfc_unit_index *index, uint64_t address, uint64_t *end)
{
    pfc_source_place place;
    bool has_row = pfc_place_at(self, index, address, &place, end);
    uint32_t id = pfc_span_owner(&index->functions.map, address, end);
    if (id == PFC_NONE) {
        if (has_row) add_frame(self, index, NULL, place);
        return;
    }
    pfc_dwarf_function *function = &index->functions.functions[id];
    pfc_inline_tree *tree =
        pfc_inlined_calls_of(&self->reader, index->unit, function, &self->calls);
    for (id = pfc_span_owner(&tree->innermost, address, end); id != PFC_NONE;
         id = tree->calls[id].parent) {
        add_frame(self, index, &tree->calls[id].callee, place);
        place = tree->calls[id].place;
    }
    add_frame(self, index, &function->entry, place);
}

pfc_status pfc_symbolize(pfc_symbolizer *symbolizer, uint64_t address, pfc_inline_chain *chain,
                         pfc_error *err)
{
    uint64_t end = UINT64_MAX;
    uint32_t id = pfc_span_owner(&symbolizer->units, address, &end);
    pfc_unit_index *index = id == PFC_NONE ? NULL : pfc_index_of_unit(symbolizer, id);
    symbolizer->frames.count = 0;
    if (index && pfc_index_unit_lines(symbolizer, index))
        add_frames(symbolizer, index, address, &end);
    *chain = (pfc_inline_chain){.end = UINT64_MAX};
    if (pfc_dwarf_report(&symbolizer->reader.dwarf, err)) return err->status;
    *chain = (pfc_inline_chain){symbolizer->frames.items, symbolizer->frames.count, end};
    return chain->count ? PFC_OK : PFC_NOT_FOUND;
}

pfc_status pfc_next_code_range(pfc_symbolizer *symbolizer, uint64_t address, pfc_code_range *range,
                               pfc_error *err)
{
    pfc_dwarf *dwarf = &symbolizer->reader.dwarf;
    *range = (pfc_code_range){0};
    for (const pfc_span *claim; (claim = pfc_span_from(&symbolizer->units, address));) {
        pfc_unit_index *index = pfc_index_of_unit(symbolizer, claim->owner);
        if (!index) break;
        if (address < claim->start) address = claim->start;
        const pfc_span *span = pfc_span_from(&index->functions.map, address);
        if (span && span->start < claim->end) {
            pfc_dwarf_function *function = &index->functions.functions[span->owner];
            pfc_dwarf_function_name name =
                pfc_entry_name(&symbolizer->reader, index->unit, &function->entry);
            *range =
                (pfc_code_range){span->start, span->end, function->address, name.text, name.guid};
            return pfc_dwarf_report(dwarf, err);
        }
        address = claim->end;
    }
    return pfc_dwarf_report(dwarf, err) ? err->status : PFC_NOT_FOUND;
}
