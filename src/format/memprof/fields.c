#include "format/memprof/fields.h"

#include "base/arithmetic.h"
#include "base/bytes.h"

typedef enum rule { SUM, LEAST, MOST } rule;

/* Ids, such as a CPU's, have no sum. They keep the largest, so that order does not matter. */
static const struct {
    const char *name;
    rule rule;
} fields[PFC_MEMPROF_FIELD_END] = {
    {"", SUM},
    {"AllocCount", SUM},
    {"TotalAccessCount", SUM},
    {"MinAccessCount", LEAST},
    {"MaxAccessCount", MOST},
    {"TotalSize", SUM},
    {"MinSize", LEAST},
    {"MaxSize", MOST},
    {"AllocTimestamp", LEAST},
    {"DeallocTimestamp", MOST},
    {"TotalLifetime", SUM},
    {"MinLifetime", LEAST},
    {"MaxLifetime", MOST},
    {"AllocCpuId", MOST},
    {"DeallocCpuId", MOST},
    {"NumMigratedCpu", SUM},
    {"NumLifetimeOverlaps", SUM},
    {"NumSameAllocCpu", SUM},
    {"NumSameDeallocCpu", SUM},
    {"DataTypeId", MOST},
    {"TotalAccessDensity", SUM},
    {"MinAccessDensity", LEAST},
    {"MaxAccessDensity", MOST},
    {"TotalLifetimeAccessDensity", SUM},
    {"MinLifetimeAccessDensity", LEAST},
    {"MaxLifetimeAccessDensity", MOST},
    {"AccessHistogramSize", MOST},
    {"AccessHistogram", MOST},
};

const char *pfc_memprof_field_name(pfc_memprof_field field)
{
    return fields[(uint32_t)field < PFC_MEMPROF_FIELD_END ? field : 0].name;
}

uint32_t pfc_memprof_field_named(pfc_bytes name)
{
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        const char *known = fields[field].name;
        size_t at = 0;
        while (at < name.size && known[at] && (uint8_t)known[at] == name.data[at]) at++;
        if (at == name.size && !known[at]) return field;
    }
    return 0;
}

void pfc_memprof_combine(pfc_memprof_info *info, const pfc_memprof_info *other, uint64_t weight)
{
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        if (!(other->schema >> field & 1)) continue;
        uint64_t *value = &info->values[field], added = other->values[field];
        switch (fields[field].rule) {
        case SUM: *value = pfc_saturating_add(*value, pfc_saturating_mul(added, weight)); break;
        case LEAST: *value = info->schema >> field & 1 ? pfc_min(*value, added) : added; break;
        case MOST: *value = pfc_max(*value, added); break;
        }
    }
    info->schema |= other->schema;
}

void pfc_memprof_cap_count(pfc_memprof_info *info)
{
    static const uint8_t scaled[] = {PFC_MEMPROF_ALLOC_COUNT, PFC_MEMPROF_TOTAL_LIFETIME,
                                     PFC_MEMPROF_TOTAL_ACCESS_DENSITY,
                                     PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY};
    uint64_t count = info->values[PFC_MEMPROF_ALLOC_COUNT];
    for (size_t i = 0; count > UINT32_MAX && i < PFC_COUNT(scaled); i++)
        info->values[scaled[i]] = pfc_mul_div(info->values[scaled[i]], UINT32_MAX, count);
}

void pfc_memprof_forget_padding(pfc_memprof_info *info)
{
    const uint64_t *values = info->values;
    if (!(info->schema & PFC_MEMPROF_BIT(PFC_MEMPROF_MAX_SIZE)) ||
        values[PFC_MEMPROF_TOTAL_SIZE] == 0 || values[PFC_MEMPROF_MIN_SIZE] ||
        values[PFC_MEMPROF_MAX_SIZE])
        return;
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++)
        if (values[field] == 0)
            info->schema &= ~PFC_MEMPROF_BIT(field) | PFC_MEMPROF_DEFAULT_SCHEMA;
}

void pfc_memprof_derive_density(pfc_memprof_info *info)
{
    const pfc_memprof_schema density = PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY);
    const pfc_memprof_schema relevant =
        PFC_MEMPROF_DEFAULT_SCHEMA | PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_ACCESS_COUNT);
    if ((info->schema & relevant) != (relevant & ~density)) return;
    uint64_t *values = info->values, count = pfc_max(values[PFC_MEMPROF_ALLOC_COUNT], 1);
    uint64_t mean_lifetime = pfc_max(pfc_mul_div(values[PFC_MEMPROF_TOTAL_LIFETIME], 1, count), 1);
    uint64_t per_byte = pfc_mul_div(values[PFC_MEMPROF_TOTAL_ACCESS_COUNT], 100 * 1000,
                                    pfc_max(values[PFC_MEMPROF_TOTAL_SIZE], 1));
    values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] = pfc_mul_div(per_byte, count, mean_lifetime);
    info->schema |= density;
}
