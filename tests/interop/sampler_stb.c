/* Samples of real code, from Debian's libstb-dev, on the emulated Cortex-M3. */
#include "support/shell.h"

#define TOOLS ". $FIXTURES/sampler/tools.sh; "

TEST at_least_99_in_100_stacks_are_right(void)
{
    ASSERT_SHELL(TOOLS "sample assorted FW_CFLAGS=\"$STB\" SAMPLE_PERIOD=6000\n"
                       "judge m3 | tee /dev/stderr >verdict\n"
                       "read right _ short _ wrong _ <verdict\n"
                       "((right > 1000 && 100 * right >= 99 * (right + short + wrong)))");
    PASS();
}

TEST a_rebuild_executes_fewer_instructions(void)
{
    ASSERT_SHELL(TOOLS "rebuild text -Os | tee /dev/stderr >counts\n"
                       "read plain contexts flat <counts\n"
                       "((contexts < plain && contexts <= flat))");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(at_least_99_in_100_stacks_are_right);
    RUN_TEST(a_rebuild_executes_fewer_instructions);
    GREATEST_MAIN_END();
}
