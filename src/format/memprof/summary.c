#include "format/memprof/classes.h"
#include "format/memprof/model.h"

PFC_APART static void count_context(const pfc_memprof_builder *builder, const pfc_built_site *site,
                                    pfc_memprof_summary *summary)
{
    pfc_memprof_totals totals = {
        pfc_builder_field(builder, site, PFC_MEMPROF_ALLOC_COUNT),
        pfc_builder_field(builder, site, PFC_MEMPROF_TOTAL_LIFETIME),
        pfc_builder_field(builder, site, PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY)};
    pfc_memprof_class class = pfc_memprof_class_of(&totals, &pfc_memprof_default_thresholds);
    const uint64_t *size = pfc_builder_field(builder, site, PFC_MEMPROF_TOTAL_SIZE);
    summary->contexts[class]++;
    if (summary->largest_size[class] < *size) summary->largest_size[class] = *size;
}

bool pfc_builder_summarize(const pfc_memprof_builder *builder, const uint32_t *context_of,
                           pfc_memprof_summary *summary)
{
    bool *seen = PFC_NEW(builder->scratch, bool, (size_t)builder->stacks.array.count + 1);
    if (!seen) return false;
    memset(summary, 0, sizeof *summary);
    for (uint32_t id = 0; id < builder->sites.count; id++) {
        const pfc_built_site *site = &PFC_ITEMS(builder->sites, pfc_built_site)[id];
        uint32_t context = context_of ? context_of[site->stack] : site->stack;
        if (site->kind != PFC_ALLOCATION || seen[context]) continue;
        seen[context] = true;
        count_context(builder, site, summary);
    }
    return true;
}
