/* Memory and files on a POSIX host. Functions that can fail return 0 or an errno value. */
#ifndef PROFCODEC_POSIX_H
#define PROFCODEC_POSIX_H

#include "profcodec/port.h"

/* An arena that grows by mapping memory, or NULL. Close it to give everything back. */
pfc_arena *pfc_posix_arena_open(void);
void pfc_posix_arena_close(pfc_arena *arena);

/* Says that a new arena will soon hold `size` bytes or more. If that is much it takes huge pages,
 * which are quicker to get and may waste 2 MiB. */
void pfc_posix_arena_expect(pfc_arena *arena, size_t size);

/* A whole file in memory. */
typedef struct pfc_posix_input {
    pfc_bytes bytes;
    bool is_mapped;
    bool is_stream; /* A pipe or a device, which cannot be read again. */
} pfc_posix_input;

/* "-" is standard input. `path` is borrowed until the input is closed. */
int pfc_posix_input_open(pfc_posix_input *input, const char *path);
/* Returns false if the file shrank while it was mapped, so that what was read may be wrong. */
bool pfc_posix_input_close(pfc_posix_input *input);

/* The path of an open input of which the same is true, or NULL. No other thread may be at work. */
const char *pfc_posix_shrunk_input(void);
#define PFC_POSIX_SHRUNK "the file shrank or its disk failed while it was being read"

/* The path of the input that is mapped at `address`, or NULL. A signal handler may call it. */
const char *pfc_posix_input_at(const void *address);

/* Frees the memory under a part of the input that starts on a page, if it can be read back. */
void pfc_posix_input_release(const pfc_posix_input *input, pfc_bytes part);

/* Calls `visit` for `path`, or if it is a directory for each regular file below it, in name order.
 * Links are followed, but each directory is entered once, and unfinished outputs are passed
 * over. On failure `visit` hears of the path at fault with its errno value, and otherwise with 0.
 */
typedef void pfc_posix_visit_fn(void *context, const char *path, int error);
void pfc_posix_walk(const char *path, pfc_posix_visit_fn *visit, void *context);

/* Whether two paths lead to one regular file. */
bool pfc_posix_is_same_file(const char *a, const char *b);

/* How the name of an output starts until it is whole. A process that is killed leaves it behind. */
#define PFC_POSIX_TEMPORARY_PREFIX ".profcodec-"

/* A file that appears whole or not at all. Only `sink` is public. */
typedef struct pfc_posix_output {
    pfc_sink sink;
    int descriptor, error;
    char *path; /* NULL when writing directly. */
    uint8_t buffer[64 * 1024];
} pfc_posix_output;

/* "-" is standard output. It, devices and pipes are written directly; anything else goes to a
 * temporary file, which is removed if the process exits or is told to stop first. A process has
 * one such output open at a time. */
int pfc_posix_output_open(pfc_posix_output *output, const char *path);

/* Flushes, and puts the file in place unless something failed. */
int pfc_posix_output_commit(pfc_posix_output *output);

/* Makes reading a mapped file that has shrunk end the process with status 1, a message that names
 * the file, and no output. */
void pfc_posix_guard_inputs(void);

#endif
