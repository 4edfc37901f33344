/* One input file: its bytes, its format, and what became of it. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/output.h"
#include "posix/posix.h"
#include "profcodec/detect.h"

/* Threads may work on different inputs at once. */
typedef struct cli_input {
    const char *path;
    uint64_t weight;
    char *problem;     /* Why it was rejected, with its name and the place; else NULL. */
    pfc_format format; /* Known from the first load on. */
    bool is_loaded;
    pfc_posix_input file; /* `file.bytes` holds the contents while it is loaded. */
} cli_input;

/* An input whose contents were made in memory, and last as long as the process. */
cli_input cli_input_of(const char *name, uint64_t weight, pfc_bytes bytes);

/* Reads the file, unless it is loaded, and detects its format. Returns false, having rejected it,
 * if it cannot be read. */
bool cli_input_load(cli_input *input);

/* Lets go of the contents, if they can be loaded again. */
void cli_input_unload(cli_input *input);

/* Each sets `problem`, unless it is set, and returns false. `err` must be about this input, still
 * loaded. Running out of memory is not the input's fault, and ends the process. */
CLI_PRINTF(2) bool cli_input_reject(cli_input *input, const char *format, ...);
bool cli_input_reject_error(cli_input *input, const pfc_error *err);
/* For a format that the command has no use for. `wanted` is, say, "a sample profile". */
bool cli_input_reject_format(cli_input *input, const char *wanted);

/* For a file that a command cannot do without: these fail instead. The output may not replace a
 * required file. */
cli_input cli_input_require(const char *path);
/* The same for lines of text that are no profile. */
cli_input cli_input_require_text(const char *path);
_Noreturn void cli_input_fail(cli_input *input, const pfc_error *err);

/* "section: cause", which the caller may free. */
char *cli_error_text(const pfc_error *err);

#endif
