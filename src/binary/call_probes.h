/* Only LLVM's x86 back end writes the probes of calls into `.pseudo_probe`. Elsewhere every context
 * would end at its first call, but the line table has each call's probe in its discriminator. */
#ifndef PFC_BINARY_CALL_PROBES_H
#define PFC_BINARY_CALL_PROBES_H

#include "binary/code.h"
#include "binary/probes.h"
#include "profcodec/symbolize.h"

bool pfc_has_call_probes(const pfc_probes *probes);

/* Adds those probes, in bodies of their own that list none. It sets `lacks_calls` on meeting split
 * DWARF, or line tables without linkage names. */
PFC_MUST_USE pfc_status pfc_recover_call_probes(pfc_probes *probes, const pfc_code *code,
                                                pfc_symbolizer *symbolizer, pfc_arena *arena,
                                                pfc_error *err);

#endif
