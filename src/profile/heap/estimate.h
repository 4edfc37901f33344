/* Fields that old releases class by, for profiles that hold only the default four. */
#ifndef PFC_PROFILE_HEAP_ESTIMATE_H
#define PFC_PROFILE_HEAP_ESTIMATE_H

#include "profcodec/memprof_build.h"

/* The last release that goes by MaxAccessCount, MinSize and MinLifetime, and not by density. */
#define PFC_LLVM_LAST_WITHOUT_DENSITY 16

/* Gives each allocation site the access counts and the extremes of size and lifetime that it lacks,
 * as if all its blocks were like the mean one. With `replaces_all` it does so for those it has too.
 * Counts the sites that it changes. Returns false if there is no room. */
PFC_MUST_USE bool pfc_heap_estimate_extremes(pfc_memprof_builder *builder, bool replaces_all,
                                             uint32_t *changed);

#endif
