#include "format/memprof/ids.h"

#include "coding/blake3.h"

uint64_t *pfc_builder_frame_ids(const pfc_memprof_builder *builder)
{
    uint64_t *ids = PFC_NEW_RAW(builder->scratch, uint64_t, builder->frames.array.count);
    for (uint32_t frame = 0; ids && frame < builder->frames.array.count; frame++) {
        pfc_blake3 hasher;
        pfc_blake3_begin(&hasher);
        pfc_blake3_add(&hasher, pfc_builder_frame_at(builder, frame), PFC_FRAME_SIZE);
        ids[frame] = pfc_blake3_end(&hasher);
    }
    return ids;
}

uint64_t *pfc_builder_stack_ids(const pfc_memprof_builder *builder, const uint64_t *frame_ids,
                                const uint32_t *stacks, uint32_t count)
{
    uint64_t *ids = PFC_NEW_RAW(builder->scratch, uint64_t, count);
    for (uint32_t i = 0; ids && i < count; i++) {
        pfc_blake3 hasher;
        pfc_blake3_begin(&hasher);
        for (uint32_t id = stacks[i]; id != PFC_ROOT;) {
            uint8_t block[sizeof hasher.block];
            size_t size = 0;
            for (; id != PFC_ROOT && size < sizeof block; size += sizeof(uint64_t)) {
                const pfc_path *path = pfc_path_at(&builder->stacks, id);
                pfc_store_u64(block + size, frame_ids[path->label]);
                id = path->parent;
            }
            pfc_blake3_add(&hasher, block, size);
        }
        ids[i] = pfc_blake3_end(&hasher);
    }
    return ids;
}
