#include "format/memprof/layout.h"

/* Each container is that of the newest release, up to the default one, that reads the version. */
const pfc_memprof_layout pfc_memprof_layouts[PFC_MEMPROF_NEWEST + 1] = {
    {3, 2, PFC_STACK_INLINE, false, 12}, {3, 2, PFC_STACK_INLINE, false, 12},
    {5, 3, PFC_STACK_BY_ID, false, 13},  {3, 1, PFC_STACK_RADIX, false, 13},
    {4, 1, PFC_STACK_RADIX, true, 13},
};
