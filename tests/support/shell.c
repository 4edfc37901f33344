#include "support/shell.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-command-processor): running commands is this file's job. */

bool shell(const char *format, ...)
{
    FILE *script = fopen(".script", "w");
    if (!script) return false;
    va_list arguments;
    va_start(arguments, format);
    fputs(". \"$ROOT/tests/support/prelude.sh\"\n", script);
    vfprintf(script, format, arguments);
    va_end(arguments);
    return fclose(script) == 0 &&
           system("bash .script </dev/null >.log 2>&1 || { tail -n 40 .log; exit 1; }") == 0;
}

/* NOLINTEND(bugprone-command-processor) */

bool write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    if (!file) return false;
    fputs(text, file);
    return fclose(file) == 0;
}
