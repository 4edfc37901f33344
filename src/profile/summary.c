#include "profile/summary.h"

#include "base/arithmetic.h"

enum { MILLION = 1000000 };

extern inline bool pfc_histogram_add(pfc_histogram *histogram, uint64_t count);

bool pfc_histogram_init(pfc_histogram *histogram, pfc_arena *arena)
{
    *histogram = (pfc_histogram){.arena = arena,
                                 .small = PFC_NEW(arena, uint64_t, PFC_SMALL_COUNTS),
                                 .large = PFC_ARRAY_OF(pfc_keyed)};
    return histogram->small != NULL;
}

/* A sum of counts, or a multiple of one, which may take more than 64 bits. */
typedef struct wide {
    uint64_t high, low;
} wide;

static wide add_product(wide sum, uint64_t a, uint64_t b)
{
    uint64_t low = sum.low + a * b;
    return (wide){sum.high + pfc_mul_high(a, b) + (low < sum.low), low};
}

static bool exceeds(wide a, wide b)
{
    return a.high != b.high ? a.high > b.high : a.low > b.low;
}

/* A walk over groups of equal counts, from the largest down. */
typedef struct descent {
    uint32_t large_left, small_left;
    wide millionths; /* Of the sum so far, plus 999,999, since goals are rounded down. */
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
    walk->millionths = add_product(walk->millionths, count, times * MILLION);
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

    descent walk = {histogram->large.count, PFC_SMALL_COUNTS, .millionths.low = MILLION - 1};
    for (size_t i = 0; i < count; i++) {
        wide goal =
            add_product((wide){histogram->wraps * shares[i], 0}, histogram->total, shares[i]);
        while (exceeds(goal, walk.millionths) && take_group(histogram, &walk)) continue;
        walk.taken.share = shares[i];
        cutoffs[i] = walk.taken;
    }
    return true;
}
