/* The last step of pfc_sample_write, for a host that does the others side by side. */
#ifndef PFC_PROFILE_SAMPLE_WRITE_H
#define PFC_PROFILE_SAMPLE_WRITE_H

#include "format/sample/order.h"

/* `encoding` is valid, and has a summary unless it is text. */
PFC_MUST_USE pfc_status pfc_sample_write_in_order(const pfc_sample_order *order,
                                                  const pfc_sample_encoding *encoding,
                                                  pfc_arena *scratch, pfc_sink *out,
                                                  pfc_error *err);

#endif
