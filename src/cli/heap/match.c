#include "cli/commands.h"
#include "cli/support.h"

int cli_match(int argc, char **argv)
{
    (void)argc, (void)argv;
    cli_fail("not supported");
}
