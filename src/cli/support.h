/* Messages and memory for every command. What cannot go on ends the process with status 1,
 * so these have no failure to check. */
#ifndef CLI_SUPPORT_H
#define CLI_SUPPORT_H

#include "base/array.h"
#include "base/print.h"

#define CLI_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
/* The arguments of "%.*s" for a view. */
#define CLI_BYTES(bytes) (int)(bytes).size, (const char *)(bytes).data

/* One line on standard error, after "error: ", "warning: " or "note: ". Control characters are
 * escaped, so names from a profile are safe to pass. */
_Noreturn CLI_PRINTF(1) void cli_fail(const char *format, ...);
CLI_PRINTF(1) void cli_error(const char *format, ...); /* For a command that goes on. */
CLI_PRINTF(1) void cli_warn(const char *format, ...);
CLI_PRINTF(1) void cli_note(const char *format, ...);

/* Returns `memory`, or fails for lack of it. */
__attribute__((returns_nonnull)) void *cli_need(void *memory);

/* Makes room for one more item after `count`, in a list that only this function has grown. */
void *cli_grow(void *items, size_t count, size_t item_size);

/* Formatted text, which the caller may free. */
CLI_PRINTF(1) char *cli_format(const char *format, ...);
CLI_PRINTF(2) void cli_print(pfc_sink *out, const char *format, ...);

/* An arena that grows as needed, for one thread at a time. */
pfc_arena *cli_arena_open(void);
void cli_arena_close(pfc_arena *arena);

#endif
