#include "base/context.h"
#include "support/unit.h"

enum { MOST = 40 };

/* Frames are letters. */
static bool shortens(const char *before, size_t longest, size_t max_callers, const char *after)
{
    uint32_t frames[MOST];
    size_t count = 0;
    for (; before[count]; count++) frames[count] = (uint8_t)before[count];
    const uint32_t *kept = pfc_shorten_context(frames, &count, longest, max_callers);
    uint8_t letters[MOST];
    for (size_t i = 0; i < count; i++) letters[i] = (uint8_t)kept[i];
    return pfc_bytes_equal((pfc_bytes){letters, count}, pfc_bytes_of(after));
}

TEST repeats_go_shortest_first_up_to_the_limit(void)
{
    ASSERT(shortens("", SIZE_MAX, SIZE_MAX, ""));
    ASSERT(shortens("maaaab", SIZE_MAX, SIZE_MAX, "mab"));
    ASSERT(shortens("maababbabc", SIZE_MAX, SIZE_MAX, "mabc"));
    ASSERT(shortens("maababbabc", 1, SIZE_MAX, "mabababc"));
    ASSERT(shortens("maababbabc", 0, SIZE_MAX, "maababbabc"));
    ASSERT(shortens("abcabcab", 2, SIZE_MAX, "abcabcab"));
    ASSERT(shortens("abcabcab", 3, SIZE_MAX, "abcab"));
    PASS();
}

TEST the_cap_comes_after_compression(void)
{
    ASSERT(shortens("mabbbb", SIZE_MAX, 2, "ab"));
    ASSERT(shortens("mabbbb", 0, 2, "bb"));
    ASSERT(shortens("mab", SIZE_MAX, 0, ""));
    PASS();
}

/* The rule as it is stated. */
static size_t compress_plainly(uint32_t *frames, size_t count)
{
    for (size_t run = 1; 2 * run <= count; run++) {
        for (size_t at = 0; at + 2 * run <= count; at++) {
            while (at + 2 * run <= count && !memcmp(frames + at, frames + at + run, 4 * run)) {
                count -= run;
                memmove(frames + at, frames + at + run, 4 * (count - at));
            }
        }
    }
    return count;
}

TEST random_stacks_compress_as_by_the_plain_rule(void)
{
    uint32_t seed = 11, fast[MOST], plain[MOST];
    for (uint32_t round = 0; round < 2000; round++) {
        size_t count = random_below(&seed, MOST + 1);
        for (size_t i = 0; i < count; i++) fast[i] = plain[i] = random_below(&seed, 2 + round % 3);
        size_t left = compress_plainly(plain, count);
        ASSERT_EQ(left, pfc_compress_recursion(fast, count, SIZE_MAX));
        ASSERT_EQ(0, memcmp(fast, plain, 4 * left));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(repeats_go_shortest_first_up_to_the_limit);
    RUN_TEST(the_cap_comes_after_compression);
    RUN_TEST(random_stacks_compress_as_by_the_plain_rule);
    GREATEST_MAIN_END();
}
