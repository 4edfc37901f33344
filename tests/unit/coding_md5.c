#include "coding/md5.h"
#include "support/unit.h"

/* The first half of a digest, in the order that md5sum prints it. */
static uint64_t printed(pfc_bytes bytes)
{
    return pfc_swap_u64(pfc_md5(bytes));
}

TEST matches_the_test_suite_of_rfc_1321(void)
{
    ASSERT_EQ(0xd41d8cd98f00b204, printed(TEXT("")));
    ASSERT_EQ(0x0cc175b9c0f1b6a8, printed(TEXT("a")));
    ASSERT_EQ(0x900150983cd24fb0, printed(TEXT("abc")));
    ASSERT_EQ(0xf96b697d7cb7938d, printed(TEXT("message digest")));
    ASSERT_EQ(0xc3fcd3d76192e400, printed(TEXT("abcdefghijklmnopqrstuvwxyz")));
    ASSERT_EQ(0xd174ab98d277d9f5,
              printed(TEXT("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")));
    ASSERT_EQ(0x57edf4a22be3c955, printed(TEXT("1234567890123456789012345678901234567890"
                                               "1234567890123456789012345678901234567890")));
    PASS();
}

TEST matches_md5sum_wherever_the_padding_changes(void)
{
    static const struct {
        size_t size;
        uint64_t digest;
    } cases[] = {
        {55, 0x04364420e25c512f},  {56, 0x668a72d5ba17f08e},  {63, 0x7dc2ca208106a2f7},
        {64, 0xc1bb4f81d892b2d5},  {65, 0x1bc932052302d074},  {119, 0xab347a5f68c8a443},
        {120, 0xfb98667f98096de9}, {128, 0xd69cb61a6ee87200},
    };
    uint8_t text[128];
    memset(text, 'x', sizeof text);
    for (size_t i = 0; i < PFC_COUNT(cases); i++)
        ASSERT_EQ(cases[i].digest, printed((pfc_bytes){text, cases[i].size}));
    PASS();
}

TEST many_texts_at_once_get_the_hashes_that_each_gets_alone(void)
{
    static uint8_t text[200];
    static pfc_bytes texts[70];
    static uint64_t hashes[PFC_COUNT(texts)];
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof text; i++) text[i] = (uint8_t)random_below(&seed, 256);
    for (size_t count = 0; count <= PFC_COUNT(texts); count++) {
        for (size_t i = 0; i < count; i++)
            texts[i] = (pfc_bytes){text + i, random_below(&seed, 131)};
        pfc_md5_each(texts, count, hashes);
        for (size_t i = 0; i < count; i++) ASSERT_EQ(pfc_md5(texts[i]), hashes[i]);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(matches_the_test_suite_of_rfc_1321);
    RUN_TEST(matches_md5sum_wherever_the_padding_changes);
    RUN_TEST(many_texts_at_once_get_the_hashes_that_each_gets_alone);
    GREATEST_MAIN_END();
}
