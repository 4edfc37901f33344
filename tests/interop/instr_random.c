/* Seeded profiles whose functions clash in every way, merged by both tools. */
#include "support/shell.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>

enum { SEEDS = 12, FILES = 4, RECORDS = 150 };

static uint64_t random_count(uint32_t *seed)
{
    uint64_t count = random_below(seed, 4);
    return random_below(seed, 4) ? count : count << random_below(seed, 50);
}

/* Mostly a function's hash decides its shape. */
static uint32_t random_size(uint32_t *seed, uint32_t usual, uint32_t bound)
{
    return random_below(seed, 30) ? usual % bound : random_below(seed, bound);
}

static void put_sites(FILE *file, uint32_t *seed, uint32_t kind, uint32_t sites)
{
    fprintf(file, "%u\n%u\n", kind, sites);
    while (sites--) {
        uint32_t values = random_below(seed, 5), value = 0;
        fprintf(file, "%u\n", values);
        while (values--) {
            value += 1 + random_below(seed, 2);
            fprintf(file, "%s%u:%" PRIu64 "\n", kind == 1 ? "" : "function", value * 7 % 11,
                    random_count(seed));
        }
    }
}

static void put_record(FILE *file, uint32_t *seed)
{
    uint32_t name = random_below(seed, 60), hash = random_below(seed, 1 + name % 7) * 977 + name;
    uint32_t counters = 1 + random_size(seed, hash, 5), bitmap = random_size(seed, hash / 5, 3);
    uint32_t kinds = random_size(seed, hash / 2, 3);
    fprintf(file, "function%u\n%u\n%u\n", name, hash, counters);
    while (counters--) fprintf(file, "%" PRIu64 "\n", name % 9 ? random_count(seed) : 0);
    fprintf(file, "$%u\n", bitmap); /* Even if 0, or LLVM may keep the one before. */
    while (bitmap--) fprintf(file, "%u\n", name % 9 ? 1U << random_below(seed, 8) : 0);
    if (kinds) fprintf(file, "%u\n", kinds);
    for (uint32_t kind = 0; kind < kinds; kind++)
        put_sites(file, seed, kind, 1 + random_size(seed, hash, 3));
}

static bool write_profile(int index, uint32_t *seed)
{
    char name[16];
    snprintf(name, sizeof name, "%d.in", index);
    FILE *file = fopen(name, "w");
    if (!file) return false;
    fputs(":ir\n", file);
    for (int i = 0; i < RECORDS; i++) put_record(file, seed);
    return fclose(file) == 0;
}

TEST random_profiles_merge_to_llvms_bytes(void)
{
    for (uint32_t round = 1; round <= SEEDS; round++) {
        uint32_t seed = round * 0x9e3779b1;
        for (int i = 0; i < FILES; i++) ASSERT(write_profile(i, &seed));
        ASSERT_SHELL(". $ROOT/tests/interop/instr.bash\n"
                     "echo round %u\n"
                     "same_bytes 0.in 1.in 2>/dev/null\n"
                     "mv theirs earlier\n"
                     "same_bytes --sparse 2.in earlier 3.in 2>/dev/null\n"
                     "same_output overlap --function=1 earlier theirs",
                     round);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(random_profiles_merge_to_llvms_bytes);
    GREATEST_MAIN_END();
}
