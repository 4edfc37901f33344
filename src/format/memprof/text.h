/* What the YAML of a profile and the YAML of a raw dump share. */
#ifndef PFC_FORMAT_MEMPROF_TEXT_H
#define PFC_FORMAT_MEMPROF_TEXT_H

#include "base/print.h"
#include "profcodec/memprof_build.h"

static inline void put_number_line(pfc_sink *out, const char *start, uint64_t value)
{
    pfc_put_text(out, start);
    pfc_put_decimal(out, value);
    PFC_PUT(out, "\n");
}

/* Puts the comment that begins a document. Returns false, having put nothing, if the builder's
 * arena is full. */
PFC_MUST_USE bool pfc_memprof_put_summary(const pfc_memprof_builder *builder, pfc_sink *out);

#endif
