/* The inside of a symbolizer, for look-ups by address and for surveys. */
#ifndef PFC_BINARY_DWARF_SYMBOLIZER_H
#define PFC_BINARY_DWARF_SYMBOLIZER_H

#include "binary/dwarf/inlined.h"
#include "profcodec/symbolize.h"

/* What is known of a unit once it has been needed. */
typedef struct pfc_unit_index {
    const pfc_dwarf_unit *unit;
    pfc_dwarf_function_table functions;
    pfc_line_table lines;
    bool has_lines;
} pfc_unit_index;

struct pfc_symbolizer {
    pfc_dwarf_function_reader reader;
    pfc_span_map units;
    pfc_unit_index **indexes; /* One for each unit, NULL at first. */
    pfc_inline_cache calls;
    pfc_line_block rows;
    pfc_array frames;
    uint32_t survey_passes;
};

/* Reads the functions of unit `id`, once. Returns NULL after a failure. */
pfc_unit_index *pfc_index_of_unit(pfc_symbolizer *self, uint32_t id);

/* Reads its line table, once. Returns false after a failure. */
bool pfc_index_unit_lines(pfc_symbolizer *self, pfc_unit_index *index);

/* Each needs the lines. Where there is no row, `place` has no file and no line. */
bool pfc_place_at(pfc_symbolizer *self, pfc_unit_index *index, uint64_t address,
                  pfc_source_place *place, uint64_t *end);
pfc_source_frame pfc_frame_at(pfc_symbolizer *self, pfc_unit_index *index,
                              const pfc_dwarf_function_name *name, pfc_source_place place);

#endif
