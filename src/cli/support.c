#include "cli/support.h"

#include "posix/posix.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *format_list(const char *format, va_list arguments)
{
    char *text;
    return cli_need(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

/* Declares `text` as the formatted arguments that follow `format`. */
#define FORMAT_TEXT(format)                      \
    va_list arguments;                           \
    va_start(arguments, format);                 \
    char *text = format_list(format, arguments); \
    va_end(arguments)

static bool write_stderr(void *context, const uint8_t *data, size_t size)
{
    (void)context;
    return fwrite(data, 1, size, stderr) == size;
}

static void say(const char *label, char *text)
{
    uint8_t buffer[4096];
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, write_stderr, NULL);
    pfc_put_text(&out, label);
    pfc_put_printable(&out, pfc_bytes_of(text));
    PFC_PUT(&out, "\n");
    pfc_sink_flush(&out);
    free(text);
}

void cli_fail(const char *format, ...)
{
    FORMAT_TEXT(format);
    say("error: ", text);
    exit(EXIT_FAILURE);
}

void cli_error(const char *format, ...)
{
    FORMAT_TEXT(format);
    say("error: ", text);
}

void cli_warn(const char *format, ...)
{
    FORMAT_TEXT(format);
    say("warning: ", text);
}

void cli_note(const char *format, ...)
{
    FORMAT_TEXT(format);
    say("note: ", text);
}

char *cli_format(const char *format, ...)
{
    FORMAT_TEXT(format);
    return text;
}

void cli_print(pfc_sink *out, const char *format, ...)
{
    FORMAT_TEXT(format);
    pfc_put(out, text, strlen(text));
    free(text);
}

void *cli_need(void *memory)
{
    if (memory) return memory;
    fputs("error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *cli_grow(void *items, size_t count, size_t item_size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? cli_need(realloc(items, (2 * count + 1) * item_size)) : items;
}

pfc_arena *cli_arena_open(void)
{
    return cli_need(pfc_posix_arena_open());
}

void cli_arena_close(pfc_arena *arena)
{
    pfc_posix_arena_close(arena);
}
