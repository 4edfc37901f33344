/* Pieces of the text format, which `show` prints too. */
#ifndef PFC_FORMAT_INSTR_TEXT_WRITE_H
#define PFC_FORMAT_INSTR_TEXT_WRITE_H

#include "base/set.h"
#include "profcodec/instr.h"

/* Makes a set of pfc_instr_name with every name in the profile, if it has values or traces. */
PFC_MUST_USE bool pfc_collect_names(pfc_set *names, const pfc_instr_profile *profile,
                                    pfc_arena *arena);

/* Empty if the name is not known. */
pfc_bytes pfc_name_of(const pfc_set *names, uint64_t hash);

void pfc_put_text_record(pfc_sink *out, const pfc_instr_record *record, const pfc_set *names);

#endif
