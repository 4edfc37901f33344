#include "coding/blake3.h"
#include "support/unit.h"

/* The published vectors' input: bytes that count from 0 to 250 over and over. */
static uint64_t hash_of_pattern(size_t size)
{
    static pfc_blake3 hasher;
    pfc_blake3_begin(&hasher);
    for (uint8_t byte = 0; size > 0; size--, byte = byte == 250 ? 0 : byte + 1)
        pfc_blake3_add(&hasher, &byte, 1);
    return pfc_swap_u64(pfc_blake3_end(&hasher));
}

TEST one_chunk_gives_the_published_hashes(void)
{
    ASSERT_EQ(0xaf1349b9f5f9a1a6, hash_of_pattern(0));
    ASSERT_EQ(0x2d3adedff11b61f1, hash_of_pattern(1));
    ASSERT_EQ(0x10108970eeda3eb9, hash_of_pattern(1023));
    ASSERT_EQ(0x42214739f095a406, hash_of_pattern(1024));
    PASS();
}

TEST trees_give_the_published_hashes(void)
{
    ASSERT_EQ(0xd00278ae47eb27b3, hash_of_pattern(1025));
    ASSERT_EQ(0xe776b6028c7cd22a, hash_of_pattern(2048));
    ASSERT_EQ(0x5f4d72f40d7a5f82, hash_of_pattern(2049));
    ASSERT_EQ(0xb98cb0ff3623be03, hash_of_pattern(3072));
    ASSERT_EQ(0x015094013f57a527, hash_of_pattern(4096));
    ASSERT_EQ(0x62b6960e1a44bcc1, hash_of_pattern(31744));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(one_chunk_gives_the_published_hashes);
    RUN_TEST(trees_give_the_published_hashes);
    GREATEST_MAIN_END();
}
