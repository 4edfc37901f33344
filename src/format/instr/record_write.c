#include "format/instr/record_write.h"

void pfc_put_record_bitmap(pfc_sink *out, uint32_t version, const uint8_t *bitmap, size_t size,
                           size_t stride)
{
    if (version < PFC_BITMAP_SINCE) return;
    bool packed = version >= PFC_PACKED_BITMAP_SINCE;
    pfc_put_size(out, size);
    for (size_t i = 0; i < size; i++) pfc_put_uint(out, packed ? 1 : 8, bitmap[i * stride]);
    if (packed) {
        pfc_put_padding(out, size);
        pfc_put_size(out, 0); /* No uniformity bits. */
    }
}

static void put_head(pfc_sink *out, bool big_endian, uint32_t first, uint32_t second)
{
    pfc_put_u32(out, big_endian ? pfc_swap_u32(first) : first);
    pfc_put_u32(out, big_endian ? pfc_swap_u32(second) : second);
}

void pfc_put_values(pfc_sink *out, const pfc_value_source *source)
{
    size_t size = 2 * sizeof(uint32_t);
    uint32_t kinds = 0;
    for (uint32_t kind = 0, site = 0; kind < PFC_VALUE_KINDS; kind++) {
        uint32_t sites = source->sites[kind];
        if (sites == 0) continue;
        kinds++;
        size += 2 * sizeof(uint32_t) + sites + pfc_padding(sites);
        while (sites--) size += 2 * sizeof(uint64_t) * source->size(source->context, site++);
    }
    if (size != (uint32_t)size) pfc_sink_fail(out, PFC_LIMIT);
    put_head(out, source->big_endian, (uint32_t)size, kinds);
    for (uint32_t kind = 0, first = 0; kind < PFC_VALUE_KINDS; first += source->sites[kind++]) {
        uint32_t sites = source->sites[kind];
        if (sites == 0) continue;
        put_head(out, source->big_endian, kind, sites);
        for (uint32_t i = 0; i < sites; i++)
            pfc_put_u8(out, source->size(source->context, first + i));
        pfc_put_padding(out, sites);
        for (uint32_t i = 0; i < sites; i++)
            source->put(source->context, first + i, (pfc_value_kind)kind, out);
    }
}
