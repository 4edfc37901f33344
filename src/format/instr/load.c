#include "format/instr/raw_read.h"

pfc_status pfc_instr_load(pfc_instr_profile *profile, pfc_bytes file,
                          const pfc_instr_program *program, pfc_arena *arena, pfc_error *err)
{
    pfc_format format = pfc_detect(file);
    pfc_instr_draft draft = pfc_draft_begin(format, arena, err);
    pfc_name_cache names = pfc_name_cache_in(arena);
    switch (format) {
    case PFC_FORMAT_INSTR_RAW: pfc_draft_raw(&draft, file, program, &names); break;
    case PFC_FORMAT_INDEXED: pfc_draft_indexed(&draft, file); break;
    case PFC_FORMAT_EMPTY:
    case PFC_FORMAT_INSTR_TEXT: pfc_draft_text(&draft, file); break;
    default: pfc_error_set(err, PFC_UNSUPPORTED, "not an instrumentation profile");
    }
    return pfc_draft_end(&draft, profile);
}
