/* Whole allocation contexts: spreading one over records, and telling them apart. */
#include "coding/xorshift.h"
#include "format/memprof/model.h"

static bool has_call(const pfc_memprof_builder *builder, uint64_t function, uint32_t stack)
{
    uint32_t id = pfc_set_find(&builder->records, &function);
    if (id == PFC_NONE) return false;
    PFC_EACH_SITE (site, builder, pfc_builder_record_at(builder, id), PFC_CALL)
        if (site->stack == stack) return true;
    return false;
}

/* The length of the inline chain that starts `frames`: the frames of one return address. */
static size_t chain_length(const pfc_memprof_frame *frames, size_t depth)
{
    size_t length = 1;
    while (length < depth && frames[length - 1].is_inline) length++;
    return length;
}

pfc_status pfc_memprof_add_context(pfc_memprof_builder *builder, const pfc_memprof_frame *frames,
                                   size_t depth, const pfc_memprof_info *info)
{
    if (depth == 0) return PFC_INVALID;
    if (!pfc_builder_admits(depth, info)) return PFC_LIMIT;
    uint32_t whole = pfc_builder_add_frames(builder, frames, depth);
    for (size_t i = 0, end = chain_length(frames, depth); i < end; i++)
        if (pfc_builder_add_allocation(builder, frames[i].function, whole, info) == PFC_NONE)
            return PFC_NO_SPACE;

    for (size_t start = 0, end; start < depth; start = end) {
        end = start + chain_length(frames + start, depth - start);
        if (end == 1) continue;
        uint32_t chain = pfc_builder_add_frames(builder, frames + start, end - start);
        for (size_t i = start ? start : 1; i < end; i++)
            if (!has_call(builder, frames[i].function, chain) &&
                pfc_builder_add_call(builder, frames[i].function, chain, NULL, 0) == PFC_NONE)
                return PFC_NO_SPACE;
    }
    return PFC_OK;
}

/* Xorshift alone is linear, so neighbouring lines would get related hashes. The product breaks
 * that, and the constant keeps a state of 0 from staying. */
static uint64_t stir(uint64_t state, uint64_t word)
{
    return pfc_xorshift64(pfc_xorshift64(state ^ word) * 0x2545f4914f6cdd1d + 0x9e3779b97f4a7c15);
}

uint64_t *pfc_builder_hash_contexts(const pfc_memprof_builder *builder, uint64_t seed)
{
    uint32_t count = builder->stacks.array.count;
    uint64_t *hashes = PFC_NEW_RAW(builder->scratch, uint64_t, (size_t)count + 1);
    if (!hashes) return NULL;
    hashes[PFC_ROOT] = stir(0, seed);
    for (uint32_t id = 1; id <= count; id++) {
        const pfc_path *path = pfc_path_at(&builder->stacks, id);
        const uint8_t *frame = pfc_builder_frame_at(builder, path->label);
        hashes[id] = stir(stir(hashes[path->parent], pfc_load_u64(frame)), pfc_load_u64(frame + 8));
    }
    return hashes;
}
