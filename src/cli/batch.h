/* The inputs of one command, and the verdict on them. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/flags.h"
#include "cli/input.h"

/* In the order of the flag's choices. */
typedef enum cli_failure_mode { CLI_FAIL_ON_ANY, CLI_FAIL_ON_ALL, CLI_FAIL_NEVER } cli_failure_mode;

typedef struct cli_batch {
    cli_input *inputs;
    size_t count;
    cli_failure_mode failure_mode;
    const char *output;              /* Its path, or NULL. Set it before inputs are added. */
    bool names_output, found_output; /* As an input, and in a directory of inputs. */
    char *barren;                    /* The first directory or list, if it gave no input. */
    double next_progress; /* When to show it, in seconds; 0 until the clock is started. */
    bool shows_progress;
} cli_batch;

void cli_batch_append(cli_batch *batch, cli_input input);

/* Each adds inputs, with directories expanded, and fails if a file is missing. `entry` is
 * "WEIGHT,PATH"; a list has one path or such entry a line. */
void cli_batch_add_path(cli_batch *batch, const char *path, uint64_t weight);
void cli_batch_add_weighted(cli_batch *batch, const char *entry);
void cli_batch_add_list(cli_batch *batch, const char *list_path);

/* After the last of those: fails if there is no input. An output that lies among the inputs in a
 * directory either holds their sum already or is all that is left of earlier ones, so that fails
 * too, unless it was also named. */
void cli_batch_check(cli_batch *batch);

/* The size of the first input, which it loads, or 0: a guess at the size of each. */
size_t cli_batch_first_size(cli_batch *batch);

/* Says that `done` inputs are read. On a terminal, a batch that takes over a second shows that on a
 * line of its own, which the call for the last input erases. */
void cli_batch_progress(cli_batch *batch, size_t done);

/* After reading and before writing: prints each input's problem, and fails if the mode says so or
 * if the output would replace an input that was skipped. */
void cli_batch_judge(const cli_batch *batch);

/* Last of all: says how many inputs were empty or skipped, if any were. */
void cli_batch_summarize(const cli_batch *batch);

#endif
