#include "format/memprof/model.h"

pfc_status pfc_memprof_randomize_hotness(pfc_memprof_builder *builder, uint64_t *seed,
                                         uint64_t (*fresh_seed)(void))
{
    if (*seed == 0 && !fresh_seed) return PFC_INVALID;
    if (*seed == 0) *seed = fresh_seed();
    if (*seed == 0) *seed = 1; /* So that it can be given again. */
    pfc_mark mark = pfc_arena_mark(builder->scratch);
    const uint64_t *hashes = pfc_builder_hash_contexts(builder, *seed);
    if (!hashes) return PFC_NO_SPACE;
    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        const pfc_built_site *site = pfc_builder_follow(builder, link);
        if (site->kind != PFC_ALLOCATION) continue;
        uint64_t lifetime = hashes[site->stack] >> 63 ? UINT64_MAX : 0;
        *pfc_builder_field(builder, site, PFC_MEMPROF_TOTAL_LIFETIME) = lifetime;
        *pfc_builder_field(builder, site, PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY) = ~lifetime;
        /* The rule divides by the count, and with none nothing is cold. */
        uint64_t *count = pfc_builder_field(builder, site, PFC_MEMPROF_ALLOC_COUNT);
        if (*count == 0) *count = 1;
    }
    builder->schema |= PFC_MEMPROF_DEFAULT_SCHEMA;
    pfc_arena_rewind(builder->scratch, mark);
    return PFC_OK;
}
