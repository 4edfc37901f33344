#include "base/sort.h"

void pfc_sort(uint32_t *ids, uint32_t *spare, size_t count, pfc_before_fn *before,
              const void *context)
{
    /* Bottom-up merging. The left run moves aside and is merged back with the right one. */
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t middle = width; middle < count; middle += 2 * width) {
            uint32_t *right = ids + middle, *to = right - width;
            const uint32_t *end = count - middle < width ? ids + count : right + width;
            if (!before(context, right[0], right[-1])) continue;
            memcpy(spare, to, width * sizeof *ids);
            for (const uint32_t *left = spare; to < right;)
                *to++ = right < end && before(context, *right, *left) ? *right++ : *left++;
        }
    }
}

uint32_t *pfc_sorted_ids(pfc_arena *arena, size_t count, pfc_before_fn *before, const void *context)
{
    uint32_t *ids = PFC_NEW_RAW(arena, uint32_t, count);
    pfc_mark mark = pfc_arena_mark(arena);
    uint32_t *spare = PFC_NEW_RAW(arena, uint32_t, count);
    if (!ids || !spare) return NULL;
    for (uint32_t id = 0; id < count; id++) ids[id] = id;
    pfc_sort(ids, spare, count, before, context);
    pfc_arena_rewind(arena, mark);
    return ids;
}
