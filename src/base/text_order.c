#include "base/text_order.h"

#include "base/bytes.h"
#include "base/radix.h"

/* Mangled names share long prefixes, which a sort by comparison reads over and over. This one sorts
 * by a few bytes at a time, and goes deeper only within runs that tie. */

enum { KEY_BYTES = 7, GOES_ON = KEY_BYTES + 1 };

/* Items whose texts agree in their first `depth` bytes. */
typedef struct run {
    uint32_t start, count;
    size_t depth;
} run;

/* The next bytes, padded with zeros, and then how many there are or GOES_ON. */
static uint64_t key_at(pfc_bytes text, size_t depth)
{
    size_t left = text.size - depth;
    if (left > KEY_BYTES)
        return (pfc_swap_u64(pfc_load_u64(text.data + depth)) & ~UINT64_C(0xff)) | GOES_ON;
    uint64_t key = left;
    for (size_t i = 0; i < left; i++) key |= (uint64_t)text.data[depth + i] << (56 - 8 * i);
    return key;
}

bool pfc_sort_texts(pfc_text_order *order, const void *things, size_t size, size_t offset,
                    uint32_t count, pfc_arena *arena)
{
    *order = (pfc_text_order){PFC_NEW_RAW(arena, uint32_t, count),
                              PFC_NEW(arena, uint32_t, (size_t)count + 1), 0};
    pfc_mark mark = pfc_arena_mark(arena);
    pfc_keyed *items = PFC_NEW_RAW(arena, pfc_keyed, 2 * (size_t)count);
    run *runs = PFC_NEW_RAW(arena, run, count / 2 + 1); /* They are disjoint, and two or longer. */
    if (!order->ids || !order->starts || !items || !runs) return false;
    for (uint32_t i = 0; i < count; i++) items[i].id = i;

    /* Until the end, `starts` flags the places where a new text begins. */
    size_t waiting = 0;
    runs[waiting++] = (run){0, count, 0};
    while (waiting) {
        run next = runs[--waiting];
        uint32_t end = next.start + next.count;
        for (uint32_t i = next.start; i < end; i++) {
            const void *text = (const uint8_t *)things + items[i].id * size + offset;
            items[i].key = key_at(*(const pfc_bytes *)text, next.depth);
        }
        pfc_radix_sort(items + next.start, items + count, next.count);
        for (uint32_t start = next.start, at = start; start < end; start = at) {
            while (at < end && items[at].key == items[start].key) at++;
            order->starts[start] = true;
            if (at - start > 1 && (uint8_t)items[start].key == GOES_ON)
                runs[waiting++] = (run){start, at - start, next.depth + KEY_BYTES};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        order->ids[i] = items[i].id;
        if (order->starts[i]) order->starts[order->distinct++] = i;
    }
    order->starts[order->distinct] = count;
    pfc_arena_rewind(arena, mark);
    return true;
}
