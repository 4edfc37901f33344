#ifndef PFC_FORMAT_MEMPROF_CLASSES_H
#define PFC_FORMAT_MEMPROF_CLASSES_H

#include "profcodec/memprof.h"

/* The three fields of an info block that decide its class. */
typedef struct pfc_memprof_totals {
    const uint64_t *count, *lifetime, *density;
} pfc_memprof_totals;

pfc_memprof_class pfc_memprof_class_of(const pfc_memprof_totals *totals,
                                       const pfc_memprof_thresholds *thresholds);

#endif
