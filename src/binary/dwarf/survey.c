#include "binary/dwarf/survey.h"

#include "binary/dwarf/symbolizer.h"

enum { RECENT_REFUSALS = 256 };

typedef struct survey {
    pfc_symbolizer *symbolizer;
    pfc_surveyor *surveyor;
    uint32_t first_pass, pass;
    bool is_over;
    uint64_t unwanted[RECENT_REFUSALS]; /* GUIDs, by their low bits. */
    /* Where it has got to. */
    pfc_unit_index *index;
    pfc_bytes unit_name;
    pfc_dwarf_function *function;
    pfc_inline_tree tree;
} survey;

static bool goes_on(const survey *self)
{
    return !self->is_over && pfc_dwarf_ok(&self->symbolizer->reader.dwarf);
}

/* Whether the callee of an inlined call is wanted, or with PFC_NONE the function itself. */
static bool wants(survey *self, uint32_t call, pfc_dwarf_function_name *name)
{
    pfc_named_entry *entry =
        call == PFC_NONE ? &self->function->entry : &self->tree.calls[call].callee;
    *name = pfc_entry_name(&self->symbolizer->reader, self->index->unit, entry);
    uint64_t *unwanted = &self->unwanted[name->guid % RECENT_REFUSALS];
    if (name->text.size == 0 || name->guid == *unwanted) return false;
    if (self->surveyor->wants(self->surveyor, name->guid))
        return pfc_index_unit_lines(self->symbolizer, self->index);
    *unwanted = name->guid;
    return false;
}

static void visit(survey *self, const pfc_dwarf_function_name *name, pfc_source_place place)
{
    pfc_source_frame frame = pfc_frame_at(self->symbolizer, self->index, name, place);
    if (goes_on(self))
        self->is_over = !self->surveyor->visit(self->surveyor, &frame, self->unit_name);
}

static void visit_calls(survey *self)
{
    pfc_dwarf_function_name caller;
    for (uint32_t id = 0; id < self->tree.call_count && goes_on(self); id++)
        if (wants(self, self->tree.calls[id].parent, &caller))
            visit(self, &caller, self->tree.calls[id].place);
}

static void visit_rows(survey *self, const pfc_span *span)
{
    pfc_dwarf_function_name name;
    pfc_source_place place;
    for (uint64_t at = span->start, end; at < span->end && goes_on(self); at = end) {
        end = span->end;
        if (!wants(self, pfc_span_owner(&self->tree.innermost, at, &end), &name)) continue;
        for (uint64_t next; at < end && goes_on(self); at = next) {
            next = end;
            pfc_place_at(self->symbolizer, self->index, at, &place, &next);
            visit(self, &name, place);
        }
    }
}

/* The first pass takes the functions that are wanted, and the second the rest. */
static void visit_span(survey *self, const pfc_span *span)
{
    pfc_symbolizer *symbolizer = self->symbolizer;
    pfc_dwarf_function *function = self->function = &self->index->functions.functions[span->owner];
    pfc_dwarf_function_name name;
    bool is_new = function->survey_pass != self->pass;
    if (is_new && (self->pass == self->first_pass ? !wants(self, PFC_NONE, &name)
                                                  : function->survey_pass == self->first_pass))
        return;
    function->survey_pass = self->pass;
    self->tree =
        *pfc_inlined_calls_of(&symbolizer->reader, self->index->unit, function, &symbolizer->calls);
    visit_rows(self, span);
    if (is_new) visit_calls(self);
}

static void visit_units(survey *self)
{
    pfc_dwarf *dwarf = &self->symbolizer->reader.dwarf;
    self->pass = ++self->symbolizer->survey_passes;
    for (uint32_t id = 0; id < dwarf->units.count && goes_on(self); id++) {
        const pfc_dwarf_unit *unit = pfc_array_at(&dwarf->units, id);
        if (!unit->has_code) continue;
        pfc_dwarf_entry root;
        pfc_read_entry_at(dwarf, unit, unit->root, &root);
        self->unit_name = pfc_entry_string(dwarf, unit, &root, PFC_AT_NAME);
        self->index = pfc_index_of_unit(self->symbolizer, id);
        for (uint32_t i = 0; goes_on(self) && i < self->index->functions.map.count; i++)
            visit_span(self, &self->index->functions.map.spans[i]);
    }
}

void pfc_survey(pfc_symbolizer *symbolizer, pfc_surveyor *surveyor, pfc_error *err)
{
    survey self = {symbolizer, surveyor, .first_pass = symbolizer->survey_passes + 1};
    visit_units(&self);
    visit_units(&self);
    pfc_dwarf_report(&symbolizer->reader.dwarf, err);
}
