#include "format/instr/order.h"

#include "base/arithmetic.h"
#include "base/array.h"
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

bool pfc_sort_by_name(pfc_text_order *order, const pfc_instr_profile *profile, pfc_arena *arena)
{
    return pfc_sort_texts(order, profile->records, sizeof *profile->records,
                          offsetof(pfc_instr_record, name), profile->record_count, arena);
}

/* LLVM keeps the records of a name in an open-addressed map, and writes them slot by slot. Past
 * MOST_IMITATED their order stays as it is, so that chosen hashes cannot make this slow. */
enum { INLINE_SLOTS = 4, FEWEST_SLOTS = 64, MOST_IMITATED = 1024 };

static void fill_slots(uint32_t *slots, uint32_t slot_count, uint32_t *ids, uint32_t count,
                       const pfc_instr_record *records)
{
    memset(slots, 0xff, slot_count * sizeof *slots);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t mixed = records[ids[i]].hash * 0xbf58476d1ce4e5b9;
        uint32_t at = (uint32_t)(mixed ^ mixed >> 31), mask = slot_count - 1;
        for (uint32_t step = 1; slots[at & mask] != PFC_NONE; step++) at += step;
        slots[at & mask] = ids[i];
    }
    for (uint32_t at = 0; at < slot_count; at++)
        if (slots[at] != PFC_NONE) *ids++ = slots[at];
}

bool pfc_order_as_llvm(uint32_t *ids, uint32_t count, const pfc_instr_record *records,
                       pfc_arena *scratch)
{
    if (count < 2 || count > MOST_IMITATED) return true;
    pfc_mark mark = pfc_arena_mark(scratch);
    uint32_t *slots = PFC_NEW_RAW(scratch, uint32_t, FEWEST_SLOTS + 3 * (size_t)count);
    if (!slots) return false;
    /* The map grows before it is three quarters full, and takes over its records in slot order. */
    for (uint32_t size = INLINE_SLOTS, held = 0; held < count;
         size = (uint32_t)pfc_max(2 * (uint64_t)size, FEWEST_SLOTS)) {
        held = (uint32_t)pfc_min(count, size / 4 * 3 - 1);
        fill_slots(slots, size, ids, held, records);
    }
    pfc_arena_rewind(scratch, mark);
    return true;
}
