/* What the writers of all versions share. A plan is made once, and then emitted twice. */
#ifndef PFC_FORMAT_MEMPROF_WRITE_H
#define PFC_FORMAT_MEMPROF_WRITE_H

#include "base/sink.h"
#include "coding/blake3.h"
#include "format/memprof/model.h"

/* Each version's plan begins with this. */
typedef struct pfc_memprof_plan {
    const pfc_memprof_builder *builder;
    const pfc_memprof_writer *writer;
    pfc_memprof_schema schema;
    pfc_blake3 *hasher;
    uint64_t *frame_ids; /* LLVM's id for each of the builder's frames. */
    size_t offsets[PFC_MOST_OFFSETS];
} pfc_memprof_plan;

struct pfc_memprof_writer {
    uint8_t version, plan_size;
    /* Completes the plan, in the builder's scratch arena. Returns false if that is full. */
    bool (*prepare)(pfc_memprof_plan *plan);
    /* Puts all that follows the header's offsets, and stores those. */
    void (*put_parts)(pfc_memprof_plan *plan, pfc_sink *out);
    /* Puts a site's reference to its stack. */
    void (*put_stack)(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out);
};

void pfc_memprof_put_schema(const pfc_memprof_plan *plan, pfc_sink *out);

/* Puts the record table, and returns the offset of its buckets. */
size_t pfc_memprof_put_records(const pfc_memprof_plan *plan, pfc_sink *out);

#endif
