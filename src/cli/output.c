#include "cli/output.h"

#include "posix/posix.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct named_output {
    pfc_posix_output file; /* First, and its sink first in it. */
    const char *name;
} named_output;

typedef struct spared_file {
    struct spared_file *next;
    char *path;
} spared_file;

static spared_file *spared;

void cli_output_spare(const char *path)
{
    if (strcmp(path, "-") == 0) return;
    spared_file *file = cli_need(malloc(sizeof *file));
    *file = (spared_file){spared, cli_need(strdup(path))};
    spared = file;
}

pfc_sink *cli_output_open(const char *path, cli_content content)
{
    for (const spared_file *file = spared; file && strcmp(path, "-") != 0; file = file->next)
        if (pfc_posix_is_same_file(path, file->path))
            cli_fail("%s: the output would replace the input %s", path, file->path);
    named_output *output = cli_need(malloc(sizeof *output));
    output->name = strcmp(path, "-") == 0 ? "standard output" : path;
    int error = pfc_posix_output_open(&output->file, path);
    if (error) cli_fail("%s: %s", output->name, strerror(error));
    if (content == CLI_BINARY && isatty(output->file.descriptor))
        cli_fail("the output is binary and would go to a terminal; name a file with -o");
    return &output->file.sink;
}

void cli_output_close(pfc_sink *out, pfc_status status)
{
    named_output *output = (named_output *)out;
    const char *shrunk = pfc_posix_shrunk_input();
    if (shrunk) cli_fail("%s: " PFC_POSIX_SHRUNK, shrunk);
    if (status != PFC_OK && status != PFC_SINK_FAILED)
        cli_fail("%s: not written: %s", output->name, pfc_status_text(status));
    int error = pfc_posix_output_commit(&output->file);
    if (error) cli_fail("%s: %s", output->name, strerror(error));
    free(output);
}

bool cli_make_room(pfc_sink *out, pfc_arena *arena)
{
    if (!pfc_sink_only_counts(out)) return false;
    pfc_sink_init(out, cli_need(pfc_alloc_raw(arena, out->position, 1)), out->position, NULL, NULL);
    return true;
}
