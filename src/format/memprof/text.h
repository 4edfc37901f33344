/* What the YAML of a profile and the YAML of a raw dump share. */
#ifndef PFC_FORMAT_MEMPROF_TEXT_H
#define PFC_FORMAT_MEMPROF_TEXT_H

#include "profcodec/memprof_build.h"

/* Puts the comment that begins a document. Returns false, having put nothing, if the builder's
 * arena is full. */
PFC_MUST_USE bool pfc_memprof_put_summary(const pfc_memprof_builder *builder, pfc_sink *out);

#endif
