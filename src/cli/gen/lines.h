/* A text file of any length, read in pieces of whole lines. Any failure ends the process. */
#ifndef CLI_GEN_LINES_H
#define CLI_GEN_LINES_H

#include "cli/support.h"

enum { CLI_LONGEST_LINE = 256 * 1024 };

typedef struct cli_lines {
    const char *name;
    int descriptor;
    size_t lines_before; /* The piece at hand. */
    pfc_bytes piece;
    size_t filled;
    uint8_t buffer[CLI_LONGEST_LINE];
} cli_lines;

/* "-" is standard input. It lasts as long as the process. */
cli_lines *cli_lines_open(const char *path);

/* Moves `piece` on, or returns false at the end. */
bool cli_lines_next(cli_lines *lines);

/* For an error in the piece at hand, or after the end in the file as a whole. */
_Noreturn void cli_lines_fail(const cli_lines *lines, const pfc_error *err);

#endif
