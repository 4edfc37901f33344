/* The fields of an info block, and how two blocks become one. */
#ifndef PFC_FORMAT_MEMPROF_FIELDS_H
#define PFC_FORMAT_MEMPROF_FIELDS_H

#include "profcodec/memprof.h"

/* The field with LLVM's name `name`, or 0. */
uint32_t pfc_memprof_field_named(pfc_bytes name);

/* Adds `weight` times `other` to `info`, which may be all zeros. The result does not depend on the
 * order in which blocks are added. */
void pfc_memprof_combine(pfc_memprof_info *info, const pfc_memprof_info *other, uint64_t weight);

/* Files hold an AllocCount of at most UINT32_MAX. Cuts a larger one to that, and with it the totals
 * that are divided by it, so that the means and the class stay. Bytes and accesses stay whole. */
void pfc_memprof_cap_count(pfc_memprof_info *info);

/* A file has one schema, so a block that was never given a field holds 0 there. A MaxSize of 0
 * beside a TotalSize gives such a block away: this takes its zeros out of its schema. */
void pfc_memprof_forget_padding(pfc_memprof_info *info);

/* LLVM 15 measured no density, and a density of 0 would make every long-lived block cold. If `info`
 * lacks it and has what it follows from, works it out from the means. */
void pfc_memprof_derive_density(pfc_memprof_info *info);

#endif
