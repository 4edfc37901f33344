/* Version 4's stored summary, held against the records. */
#ifndef PFC_PROFILE_HEAP_AUDIT_H
#define PFC_PROFILE_HEAP_AUDIT_H

#include "profcodec/memprof_build.h"

/* `loaded` holds `profile` and nothing else. A summary that no thresholds could give is
 * PFC_MALFORMED. Returns false for one that only other thresholds than the default ones give, which
 * llvm-profdata takes as flags and does not store, and after a failure. */
bool pfc_heap_audit_summary(const pfc_memprof *profile, const pfc_memprof_builder *loaded,
                            pfc_error *err);

#endif
