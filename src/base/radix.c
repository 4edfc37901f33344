#include "base/radix.h"

/* Below this, clearing and summing 256 places costs more than insertion. */
enum { FEWEST_FOR_RADIX = 64 };

static void insertion_sort(pfc_keyed *items, uint32_t count)
{
    for (uint32_t next = 1; next < count; next++) {
        pfc_keyed item = items[next];
        uint32_t at = next;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_byte(const pfc_keyed *from, pfc_keyed *to, uint32_t count, unsigned shift)
{
    uint32_t places[256] = {0};
    for (uint32_t i = 0; i < count; i++) places[from[i].key >> shift & 0xff]++;
    for (uint32_t byte = 0, place = 0; byte < PFC_COUNT(places); byte++) {
        uint32_t size = places[byte];
        places[byte] = place;
        place += size;
    }
    for (uint32_t i = 0; i < count; i++) to[places[from[i].key >> shift & 0xff]++] = from[i];
}

void pfc_radix_sort(pfc_keyed *items, pfc_keyed *spare, uint32_t count)
{
    if (count < FEWEST_FOR_RADIX) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++) varying |= items[i].key ^ items[0].key;
    pfc_keyed *from = items, *to = spare;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift & 0xff) == 0) continue;
        sort_by_byte(from, to, count, shift);
        pfc_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}
