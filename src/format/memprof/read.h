/* The reader's steps one by one, for a loader that has its own index of frames and stacks. */
#ifndef PFC_FORMAT_MEMPROF_READ_H
#define PFC_FORMAT_MEMPROF_READ_H

#include "base/cursor.h"
#include "format/memprof/layout.h"

/* A cursor at `at`, which is within the profile's file. */
pfc_cursor pfc_memprof_cursor(const pfc_memprof *profile, size_t at, pfc_error *err);

/* As pfc_memprof_next_site, but leaves a PFC_STACK_BY_ID stack as its `stack_key`. */
bool pfc_memprof_read_site(pfc_memprof_record *record, pfc_memprof_site *site, pfc_error *err);

/* Steps over the next frame, and returns its id or its index in the frame array. */
uint64_t pfc_memprof_read_frame_key(pfc_memprof_site *site, pfc_error *err);

/* For a key that names nothing, at `at`. */
void pfc_memprof_fail_missing(const pfc_memprof *profile, size_t at, uint64_t key, pfc_error *err);

/* For a stack of more than PFC_MEMPROF_MAX_DEPTH frames. */
void pfc_memprof_fail_too_deep(const pfc_cursor *in);

#endif
