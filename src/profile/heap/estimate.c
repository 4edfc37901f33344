#include "profile/heap/estimate.h"

#include "base/arithmetic.h"
#include "format/memprof/fields.h"
#include "format/memprof/model.h"

static void supply(pfc_memprof_info *info, pfc_memprof_field field, uint64_t value)
{
    if (!(info->schema & PFC_MEMPROF_BIT(field))) info->values[field] = value;
    info->schema |= PFC_MEMPROF_BIT(field);
}

/* The reverse of pfc_memprof_derive_density. The count is not 0. */
static void supply_means(pfc_memprof_info *info)
{
    const uint64_t *values = info->values, count = values[PFC_MEMPROF_ALLOC_COUNT];
    uint64_t size = pfc_max(pfc_mul_div(values[PFC_MEMPROF_TOTAL_SIZE], 1, count), 1);
    uint64_t lifetime = pfc_mul_div(values[PFC_MEMPROF_TOTAL_LIFETIME], 1, count);
    uint64_t per_byte =
        pfc_mul_div(values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY], pfc_max(lifetime, 1), count);
    /* MinSize has 32 bits, and its ratio to the accesses is what counts. */
    uint64_t accesses = pfc_mul_div(per_byte, pfc_min(size, UINT32_MAX), 100000);
    supply(info, PFC_MEMPROF_TOTAL_ACCESS_COUNT,
           pfc_mul_div(per_byte, values[PFC_MEMPROF_TOTAL_SIZE], 100000));
    supply(info, PFC_MEMPROF_MIN_ACCESS_COUNT, accesses);
    supply(info, PFC_MEMPROF_MAX_ACCESS_COUNT, accesses);
    supply(info, PFC_MEMPROF_MIN_SIZE, size);
    supply(info, PFC_MEMPROF_MAX_SIZE, size);
    supply(info, PFC_MEMPROF_MIN_LIFETIME, lifetime);
    supply(info, PFC_MEMPROF_MAX_LIFETIME, lifetime);
}

bool pfc_heap_estimate_extremes(pfc_memprof_builder *builder, bool replaces_all, uint32_t *changed)
{
    const pfc_memprof_schema needed = PFC_MEMPROF_BIT(PFC_MEMPROF_MAX_ACCESS_COUNT) |
                                      PFC_MEMPROF_BIT(PFC_MEMPROF_MIN_SIZE) |
                                      PFC_MEMPROF_BIT(PFC_MEMPROF_MIN_LIFETIME);
    *changed = 0;
    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        pfc_built_site *site = pfc_builder_follow(builder, link);
        pfc_memprof_info info;
        if (site->kind != PFC_ALLOCATION) continue;
        pfc_builder_get_info(builder, site, &info);
        pfc_memprof_forget_padding(&info);
        if (replaces_all) info.schema = PFC_MEMPROF_DEFAULT_SCHEMA;
        if ((info.schema & needed) == needed || info.values[PFC_MEMPROF_ALLOC_COUNT] == 0) continue;
        supply_means(&info);
        info.schema |= site->schema;
        if (!pfc_builder_set_info(builder, site, &info)) return false;
        ++*changed;
    }
    return true;
}
