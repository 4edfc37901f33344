/* Against the zlib that LLVM's tools load. */
#include "coding/deflate.h"
#include "coding/inflate.h"
#include "support/unit.h"

#include <dlfcn.h>
#include <stdio.h>

enum { MOST = 300000 };

static int (*compress2)(uint8_t *to, unsigned long *size, const uint8_t *from,
                        unsigned long from_size, int level);
static uint8_t text[MOST], stream[2 * MOST];
static uint64_t memory[1 << 18];

static enum greatest_test_res agrees_with_zlib(size_t size)
{
    static const int levels[] = {
        [PFC_EFFORT_FAST] = 4, [PFC_EFFORT_DEFAULT] = 6, [PFC_EFFORT_BEST] = 9};
    pfc_bytes plain = {text, size};
    for (pfc_effort effort = PFC_EFFORT_FAST; effort <= PFC_EFFORT_BEST; effort++) {
        unsigned long stream_size = sizeof stream;
        ASSERT_EQ(0, compress2(stream, &stream_size, text, size, levels[effort]));
        pfc_bytes theirs = {stream, stream_size};
        pfc_arena arena = ARENA_IN(memory);
        pfc_error err = {0};
        pfc_cursor in = pfc_cursor_over(theirs, "test", &err);
        ASSERT_BYTES(theirs, pfc_deflate_new(plain, effort, &arena));
        ASSERT_BYTES(plain, pfc_inflate_new(&in, theirs, size, &arena));
        ASSERT_STATUS(PFC_OK, err.status);
    }
    PASS();
}

/* Bytes of uneven frequency from an alphabet, mixed with copies of earlier text. */
static void make_text(uint32_t *seed, size_t size)
{
    uint32_t alphabet = 2U << random_below(seed, 8), copy_rate = random_below(seed, 4) * 30;
    uint32_t reach = 40U << random_below(seed, 11), skew = random_below(seed, 4);
    for (size_t at = 0; at < size;) {
        size_t distance = 1 + random_below(seed, reach);
        if (distance <= at && random_below(seed, 256) < copy_rate) {
            size_t end = at + 3 + random_below(seed, 1U << random_below(seed, 10));
            for (; at < end && at < size; at++) text[at] = text[at - distance];
            continue;
        }
        uint32_t byte = random_below(seed, alphabet);
        for (uint32_t i = 0; i < skew; i++) byte = random_below(seed, byte + 1);
        text[at++] = (uint8_t)byte;
    }
}

TEST random_texts_of_every_scale(void)
{
    uint32_t seed = 0x9e3779b9;
    for (uint32_t round = 0; round < 150; round++) {
        size_t size = round < 10 ? round : random_below(&seed, 2U << round % 16);
        make_text(&seed, size);
        CHECK_CALL(agrees_with_zlib(size));
    }
    PASS();
}

TEST noise_and_runs_longer_than_a_window(void)
{
    uint32_t seed = 7;
    memset(text, 0, MOST);
    CHECK_CALL(agrees_with_zlib(MOST));
    for (size_t at = MOST / 3; at < MOST; at++) text[at] = (uint8_t)random_below(&seed, 256);
    CHECK_CALL(agrees_with_zlib(MOST));
    /* Matches at the greatest distance, with the input ending around zlib's first slide. */
    for (size_t at = 0; at < MOST; at++)
        text[at] = at < 65274 ? (uint8_t)random_below(&seed, 64) : text[at - 32506];
    for (size_t size = 65270; size < 65600; size += 22) CHECK_CALL(agrees_with_zlib(size));
    PASS();
}

TEST machine_code(void)
{
    FILE *self = fopen("/proc/self/exe", "rb");
    ASSERT(self);
    size_t size = fread(text, 1, MOST, self);
    fclose(self);
    CHECK_CALL(agrees_with_zlib(size));
    PASS();
}

TEST a_small_arena_fails_the_sink(void)
{
    pfc_arena arena = arena_over(memory, 100000);
    pfc_sink out = SINK_IN(stream);
    pfc_deflate(&out, TEXT("text"), PFC_EFFORT_BEST, &arena);
    ASSERT_STATUS(PFC_NO_SPACE, out.status);
    ASSERT_EQ(0, pfc_deflate_new(TEXT("text"), PFC_EFFORT_BEST, &arena).size);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    void *zlib = dlopen("libz.so.1", RTLD_NOW);
    if (!zlib) return fprintf(stderr, "%s\n", dlerror()), 1;
    *(void **)&compress2 = dlsym(zlib, "compress2");
    RUN_TEST(random_texts_of_every_scale);
    RUN_TEST(noise_and_runs_longer_than_a_window);
    RUN_TEST(machine_code);
    RUN_TEST(a_small_arena_fails_the_sink);
    GREATEST_MAIN_END();
}
