#include "base/arithmetic.h"
#include "format/instr/record_write.h"
#include "format/instr/values.h"

const uint8_t *pfc_copy_value_block(const pfc_value_block *block, bool big_endian,
                                    pfc_value_map_fn *map, const void *context, pfc_arena *arena)
{
    uint8_t *copy = pfc_alloc_raw(arena, block->bytes.size, 1);
    if (!copy) return NULL;
    memcpy(copy, block->bytes.data, block->bytes.size);
    uint32_t kinds = 0;
    for (uint32_t kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        const pfc_value_sites *sites = &block->sites[kind];
        if (!sites->sizes) continue;
        kinds++;
        uint8_t *head = copy + (sites->sizes - block->bytes.data) - PFC_VALUE_HEAD_SIZE;
        pfc_store_u32(head, kind);
        pfc_store_u32(head + 4, sites->count);
        uint8_t *pair = copy + (sites->pairs - block->bytes.data);
        for (size_t i = 0; i < block->pairs[kind]; i++, pair += PFC_VALUE_PAIR_SIZE) {
            uint64_t value = pfc_load_u64(pair);
            if (big_endian) {
                value = pfc_swap_u64(value);
                pfc_store_u64(pair + 8, pfc_swap_u64(pfc_load_u64(pair + 8)));
            }
            pfc_store_u64(pair, map(context, (pfc_value_kind)kind, value));
        }
    }
    pfc_store_u32(copy, (uint32_t)block->bytes.size);
    pfc_store_u32(copy + 4, kinds);
    return copy;
}

static pfc_site_span span_of(const pfc_value_lists *lists, uint32_t site)
{
    int kind = 0;
    while (kind + 1 < PFC_VALUE_KINDS && site >= lists->sites[kind]) site -= lists->sites[kind++];
    pfc_site_span span = lists->spans[kind][site];
    span.count = (uint32_t)pfc_min(span.count, PFC_MOST_SITE_VALUES);
    return span;
}

static uint8_t site_size(const void *context, uint32_t site)
{
    return (uint8_t)span_of(context, site).count;
}

static void put_site(const void *context, uint32_t site, pfc_value_kind kind, pfc_sink *out)
{
    (void)kind;
    const pfc_value_lists *lists = context;
    pfc_site_span span = span_of(lists, site);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        pfc_put_u64(out, lists->pairs[i].value);
        pfc_put_u64(out, lists->pairs[i].count);
    }
}

const uint8_t *pfc_make_value_block(const pfc_value_lists *lists, pfc_arena *arena)
{
    pfc_value_source source = {.context = lists, .size = site_size, .put = put_site};
    memcpy(source.sites, lists->sites, sizeof source.sites);
    pfc_sink out = {0};
    pfc_put_values(&out, &source);
    uint8_t *block = out.status == PFC_OK ? pfc_alloc_raw(arena, out.position, 1) : NULL;
    if (!block) return NULL;
    pfc_sink_init(&out, block, out.position, NULL, NULL);
    pfc_put_values(&out, &source);
    return block;
}
