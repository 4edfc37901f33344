#include "profile/summary.h"

#include "format/instr/summary_write.h"

extern inline bool pfc_histogram_add(pfc_histogram *histogram, uint64_t count);

bool pfc_histogram_init(pfc_histogram *histogram, pfc_arena *arena)
{
    *histogram = (pfc_histogram){.arena = arena,
                                 .small = PFC_NEW(arena, uint64_t, PFC_SMALL_COUNTS),
                                 .large = PFC_ARRAY_OF(pfc_keyed)};
    return histogram->small != NULL;
}

/* A walk over groups of equal counts, from the largest down. */
typedef struct descent {
    uint32_t large_left, small_left;
    uint64_t sum;
    pfc_cutoff taken;
} descent;

static bool take_group(const pfc_histogram *histogram, descent *walk)
{
    const pfc_keyed *large = histogram->large.items;
    uint64_t count = 0, times = 0;
    if (walk->large_left) count = large[walk->large_left - 1].key;
    for (; walk->large_left && large[walk->large_left - 1].key == count; times++)
        walk->large_left--;
    while (times == 0 && walk->small_left) times = histogram->small[count = --walk->small_left];
    if (times == 0) return false;
    walk->sum += count * times;
    walk->taken.min_count = count;
    walk->taken.counts += times;
    return true;
}

bool pfc_histogram_cutoffs(pfc_histogram *histogram, const uint32_t *shares, size_t count,
                           pfc_cutoff *cutoffs)
{
    pfc_mark mark = pfc_arena_mark(histogram->arena);
    pfc_keyed *spare = PFC_NEW_RAW(histogram->arena, pfc_keyed, histogram->large.count);
    if (!spare) return false;
    pfc_radix_sort(histogram->large.items, spare, histogram->large.count);
    pfc_arena_rewind(histogram->arena, mark);

    descent walk = {.large_left = histogram->large.count, .small_left = PFC_SMALL_COUNTS};
    for (size_t i = 0; i < count; i++) {
        uint64_t goal = pfc_share_of(histogram->total, shares[i]);
        while (walk.sum < goal && take_group(histogram, &walk)) continue;
        walk.taken.share = shares[i];
        cutoffs[i] = walk.taken;
    }
    return true;
}
