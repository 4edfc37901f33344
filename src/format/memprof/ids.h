/* The ids that LLVM 20 and later give to frames and stacks. To a reader any others do as well. */
#ifndef PFC_FORMAT_MEMPROF_IDS_H
#define PFC_FORMAT_MEMPROF_IDS_H

#include "format/memprof/model.h"

/* An id for each of the builder's frames, in its scratch arena, or NULL. */
PFC_MUST_USE uint64_t *pfc_builder_frame_ids(const pfc_memprof_builder *builder);

/* The same for each of `count` stacks. */
PFC_MUST_USE uint64_t *pfc_builder_stack_ids(const pfc_memprof_builder *builder,
                                             const uint64_t *frame_ids, const uint32_t *stacks,
                                             uint32_t count);

#endif
