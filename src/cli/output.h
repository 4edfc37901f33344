/* Where a command writes. Like those of support.h, these end the process if they fail. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/support.h"

/* Makes it an error for the output to replace the input at `path`. */
void cli_output_spare(const char *path);

/* Opens the command's output; "-" is standard output. A file appears only once it is closed.
 * Binary output is refused on a terminal. */
typedef enum cli_content { CLI_TEXT, CLI_BINARY } cli_content;
pfc_sink *cli_output_open(const char *path, cli_content content);

/* `status` is the writer's: anything but PFC_OK abandons the output and fails. */
void cli_output_close(pfc_sink *out, pfc_status status);

/* For output into memory, by a writer that repeats until this returns false. It gives a sink that
 * has only counted a buffer of just that size. */
bool cli_make_room(pfc_sink *out, pfc_arena *arena);

#endif
