/* What the writers of all versions share. A plan is made once, and then emitted twice. */
#ifndef PFC_FORMAT_MEMPROF_WRITE_H
#define PFC_FORMAT_MEMPROF_WRITE_H

#include "format/memprof/model.h"
#include "format/table_write.h"

/* Each writer's plan begins with this. */
typedef struct pfc_memprof_plan {
    const pfc_memprof_builder *builder;
    const pfc_memprof_writer *writer;
    pfc_memprof_schema schema;
    pfc_table_source table; /* The one that is being put. It is here to spare the stack. */
    size_t parts[PFC_MOST_PARTS];
} pfc_memprof_plan;

struct pfc_memprof_writer {
    uint16_t version, plan_size;
    /* Optional. Completes the plan in the builder's scratch arena, or finds that full. */
    bool (*prepare)(pfc_memprof_plan *plan);
    /* Puts all that follows the header's offsets, and stores those. */
    void (*put_parts)(pfc_memprof_plan *plan, pfc_sink *out);
    /* Puts a site's reference to its stack. */
    void (*put_stack)(const pfc_memprof_plan *plan, uint32_t stack, pfc_sink *out);
};

static inline const pfc_path *pfc_planned_path(const pfc_memprof_plan *plan, uint32_t id)
{
    return pfc_path_at(&plan->builder->stacks, id);
}

void pfc_memprof_put_schema(const pfc_memprof_plan *plan, pfc_sink *out);

/* Each puts a table as the parts `items` and `items` + 1: the plan's, or the records. */
void pfc_memprof_put_table(pfc_memprof_plan *plan, int items, pfc_sink *out);
void pfc_memprof_put_records(pfc_memprof_plan *plan, int items, pfc_sink *out);

/* ---- Versions 3 and 4 ---- */

typedef struct pfc_radix_plan {
    pfc_memprof_plan common;
    pfc_bytes data;
    pfc_memprof_summary summary;
} pfc_radix_plan;

/* Version 4's summary and data-access block. The first precedes the schema; the second is last. */
bool pfc_memprof_prepare_extras(pfc_memprof_plan *common);
void pfc_memprof_put_stored_summary(const pfc_memprof_plan *common, pfc_sink *out);
void pfc_memprof_put_data(pfc_memprof_plan *common, pfc_sink *out);

#endif
