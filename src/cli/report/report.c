#include "cli/commands.h"
#include "cli/support.h"

int cli_report(int argc, char **argv)
{
    (void)argc, (void)argv;
    cli_fail("not supported");
}
