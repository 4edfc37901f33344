/* Interop tests drive the tool as its users do, through a shell. Each program runs in an empty
 * folder, with `profcodec` on the path and the functions of prelude.sh defined. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "greatest.h"

#include <stdbool.h>

/* Runs a bash script, formatted as by printf, that stops at its first failing command. If it fails,
 * prints that command and the script's output. */
__attribute__((format(printf, 1, 2))) bool shell(const char *format, ...);

/* Creates a file in the test's folder. */
bool write_file(const char *name, const char *text);

/* Debian 12 has none, so `make setup` can install it only where there is micromamba. */
#define NEED_CLANG_23()                                               \
    do {                                                              \
        if (!shell("command -v clang-23")) SKIPm("no clang 23 here"); \
    } while (0)

#define ASSERT_SHELL(...) ASSERTm("the script failed", shell(__VA_ARGS__))

#endif
