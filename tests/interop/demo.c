#include "support/shell.h"

TEST the_demo_tells_the_whole_story(void)
{
    ASSERT_SHELL("bash $ROOT/tests/demo/demo.sh $BUILD . >story\n"
                 "has '^TOTAL +9 +0 +100.00%%' story\n"
                 "has '^300 blocks allocated, 11,520 bytes' story\n"
                 "has ' logger.c:[0-9]+ +median_reading$' story\n"
                 "has 'written cold, +hinted cold$' story\n"
                 "has 'written notcold, +hinted notcold$' story\n"
                 "has '<title>checksum' samples.svg");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_demo_tells_the_whole_story);
    GREATEST_MAIN_END();
}
