#include "cli/gen/lines.h"

#include "base/scan.h"
#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void fill(cli_lines *lines)
{
    for (ssize_t got = 1; got && lines->filled < sizeof lines->buffer;
         lines->filled += (size_t)got) {
        got = read(lines->descriptor, lines->buffer + lines->filled,
                   sizeof lines->buffer - lines->filled);
        if (got < 0) cli_fail("%s: %s", lines->name, strerror(errno));
    }
}

static void require_text(const cli_lines *lines)
{
    enum { ENOUGH = 4096 };
    pfc_bytes start = {lines->buffer, lines->filled < ENOUGH ? lines->filled : ENOUGH};
    if (pfc_starts_with(start, PFC_TEXT("PERFILE2")))
        cli_fail("%s: this is perf's own format; give what `perf script --show-mmap-events -F "
                 "ip,brstack` prints",
                 lines->name);
    if (pfc_detect(start) == PFC_FORMAT_UTF16)
        cli_fail("%s: this is UTF-16 text; save it as UTF-8", lines->name);
    if (pfc_find_byte(start, 0) < start.size) cli_fail("%s: not a text file", lines->name);
    if (pfc_lines_end_in_cr((pfc_bytes){lines->buffer, lines->filled}))
        cli_fail("%s: " PFC_CR_ALONE, lines->name);
}

cli_lines *cli_lines_open(const char *path)
{
    cli_lines *lines = cli_need(calloc(1, sizeof *lines));
    bool is_stdin = strcmp(path, "-") == 0;
    lines->name = is_stdin ? "standard input" : path;
    lines->descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY);
    if (lines->descriptor < 0) cli_fail("%s: %s", path, strerror(errno));
    cli_output_spare(path);
    lines->piece.data = lines->buffer;
    fill(lines);
    require_text(lines);
    return lines;
}

/* In blocks of a constant size, which compilers vectorize. */
static size_t count_newlines(pfc_bytes text)
{
    enum { BLOCK = 128 };
    size_t count = 0, at = 0;
    for (; text.size - at >= BLOCK; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block = (uint8_t)(in_block + (text.data[at + i] == '\n'));
        count += in_block;
    }
    for (; at < text.size; at++) count += text.data[at] == '\n';
    return count;
}

bool cli_lines_next(cli_lines *lines)
{
    bool has_more = lines->filled == sizeof lines->buffer;
    lines->lines_before += count_newlines(lines->piece);
    lines->filled -= lines->piece.size;
    memmove(lines->buffer, lines->buffer + lines->piece.size, lines->filled);
    if (has_more) fill(lines);
    lines->piece.size = lines->filled;
    if (lines->filled < sizeof lines->buffer) return lines->filled > 0;
    lines->piece.size = pfc_find_last_byte(lines->piece, '\n') + 1;
    if (lines->piece.size > lines->filled)
        cli_fail("%s:%zu: the line is longer than 256 KiB", lines->name, lines->lines_before + 1);
    return true;
}

void cli_lines_fail(const cli_lines *lines, const pfc_error *err)
{
    if (!lines->piece.size) cli_fail("%s: %s", lines->name, cli_error_text(err));
    cli_fail("%s:%zu: %s", lines->name,
             lines->lines_before + pfc_line_number(lines->piece, err->offset), cli_error_text(err));
}
