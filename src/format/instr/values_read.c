#include "format/instr/values.h"

static uint64_t count_pairs(const uint8_t *sizes, uint32_t sites)
{
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < sites; i++) pairs += sizes[i];
    return pairs;
}

static void read_kind(pfc_cursor *in, pfc_value_block *block)
{
    uint32_t kind = pfc_read_u32(in, "value kind"), sites = pfc_read_u32(in, "value kind");
    if (kind >= PFC_VALUE_KINDS || block->sites[kind].sizes) {
        pfc_fail_with(in, PFC_MALFORMED, "value kind {} is unknown or repeated", kind, 0);
        return;
    }
    pfc_bytes sizes = pfc_read_bytes(in, (uint64_t)sites + pfc_padding(sites), "value sites");
    if (!pfc_ok(in)) return;
    uint64_t pairs = count_pairs(sizes.data, sites);
    const uint8_t *first = pfc_read_bytes(in, pairs * PFC_VALUE_PAIR_SIZE, "values").data;
    block->sites[kind] = (pfc_value_sites){sites, sizes.data, first};
    block->pairs[kind] = (size_t)pairs;
}

bool pfc_read_value_block(pfc_cursor *in, pfc_value_block *block)
{
    pfc_cursor inside = *in;
    uint32_t size = pfc_read_u32(&inside, "value data");
    uint32_t kinds = pfc_read_u32(&inside, "value data");
    if (size < PFC_VALUE_HEAD_SIZE || size % 8)
        pfc_fail_with(in, PFC_MALFORMED, "value data cannot be {} bytes long", size, 0);
    *block = (pfc_value_block){.bytes = pfc_read_bytes(in, size, "value data")};
    if (!pfc_ok(in)) return false;
    inside.file.size = in->at;
    while (kinds-- && pfc_ok(in)) read_kind(&inside, block);
    if (pfc_left(&inside)) pfc_fail(&inside, PFC_MALFORMED, "value data is longer than its values");
    return pfc_ok(in);
}

pfc_value_block pfc_value_block_at(const uint8_t *values)
{
    pfc_value_block block = {{values, 0}, {{0}}, {0}};
    if (!values) return block;
    block.bytes.size = pfc_load_u32(values);
    const uint8_t *at = values + PFC_VALUE_HEAD_SIZE;
    for (uint32_t kinds = pfc_load_u32(values + 4); kinds; kinds--) {
        uint32_t kind = pfc_load_u32(at), sites = pfc_load_u32(at + 4);
        const uint8_t *sizes = at + PFC_VALUE_HEAD_SIZE;
        block.sites[kind] = (pfc_value_sites){sites, sizes, sizes + sites + pfc_padding(sites)};
        block.pairs[kind] = (size_t)count_pairs(sizes, sites);
        at = block.sites[kind].pairs + block.pairs[kind] * PFC_VALUE_PAIR_SIZE;
    }
    return block;
}

pfc_value_sites pfc_instr_sites(const pfc_instr_record *record, pfc_value_kind kind)
{
    return pfc_value_block_at(record->values).sites[kind];
}

pfc_value_site pfc_instr_take_site(pfc_value_sites *sites)
{
    pfc_value_site site = {*sites->sizes++, sites->pairs};
    sites->pairs += (size_t)site.count * PFC_VALUE_PAIR_SIZE;
    sites->count--;
    return site;
}

pfc_value pfc_instr_value(pfc_value_site site, uint32_t index)
{
    const uint8_t *pair = site.pairs + (size_t)index * PFC_VALUE_PAIR_SIZE;
    return (pfc_value){pfc_load_u64(pair), pfc_load_u64(pair + sizeof(uint64_t))};
}
