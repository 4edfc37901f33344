/* The reader's steps one by one, for a loader that has its own index of frames and stacks. */
#ifndef PFC_FORMAT_MEMPROF_READ_H
#define PFC_FORMAT_MEMPROF_READ_H

#include "base/cursor.h"
#include "format/memprof/layout.h"

/* A profile's tables, of which the radix form has only the first. */
enum { PFC_RECORD_TABLE, PFC_FRAME_TABLE, PFC_STACK_TABLE };

static inline const uint8_t *pfc_memprof_part(const pfc_memprof *profile, int part)
{
    return profile->tables[PFC_RECORD_TABLE].file.data + profile->parts[part];
}

/* A cursor at `at`, which is within the profile's file. */
pfc_cursor pfc_memprof_cursor(const pfc_memprof *profile, const uint8_t *at, pfc_error *err);

/* As pfc_memprof_next_site, but leaves a PFC_STACK_BY_ID site at its stack's key. */
bool pfc_memprof_read_site(pfc_memprof_record *record, pfc_memprof_site *site, pfc_error *err);

/* Steps over a site's next frame in the radix array, and returns its index in the frame array,
 * which the caller checks. */
uint32_t pfc_memprof_read_frame_index(pfc_memprof_site *site);

/* For a site whose key or index names nothing. Returns false. */
bool pfc_memprof_fail_missing(const pfc_memprof_site *site, pfc_error *err);

/* For a stack of more than PFC_MEMPROF_MAX_DEPTH frames. */
void pfc_memprof_fail_too_deep(const pfc_cursor *in);

#endif
