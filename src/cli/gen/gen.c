#include "cli/commands.h"
#include "cli/support.h"

int cli_gen(int argc, char **argv)
{
    (void)argc, (void)argv;
    cli_fail("not supported");
}
