/* From functions to their places, for profiles that have no addresses. */
#ifndef PFC_BINARY_DWARF_SURVEY_H
#define PFC_BINARY_DWARF_SURVEY_H

#include "profcodec/symbolize.h"

typedef struct pfc_surveyor {
    /* Once it is false for a function, it stays so. */
    bool (*wants)(struct pfc_surveyor *self, uint64_t guid);
    /* `unit` is the file that was compiled, as the compiler was given it. Returns false to end the
     * survey. */
    bool (*visit)(struct pfc_surveyor *self, const pfc_source_frame *frame, pfc_bytes unit);
} pfc_surveyor;

/* Visits every frame that pfc_symbolize could give in a function that is wanted, inlined or not.
 * Some come twice. The wanted functions' own code comes first, since it usually holds them all. */
void pfc_survey(pfc_symbolizer *symbolizer, pfc_surveyor *surveyor, pfc_error *err);

#endif
