/* Work on numbered items in parallel, with an outcome that does not depend on the threads: each
 * item is prepared by any worker, and then committed in order, one at a time. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include "cli/support.h"

typedef struct cli_job {
    void *context;
    size_t workers;
    /* How many items may be prepared but not committed. Item N can use slot N % window. */
    size_t window;
    /* Returns whether the item borrows from the worker, which then waits for its commit. */
    bool (*prepare)(void *context, size_t worker, size_t item);
    /* Optional. Returns false to ask for a pause: no further items are started. */
    bool (*commit)(void *context, size_t item);
    /* Optional. Called by the worker once it is free to take another item. */
    void (*release)(void *context, size_t worker, size_t item);
} cli_job;

/* The workers to use for so many items. `requested` is --num-threads. */
size_t cli_worker_count(uint64_t requested, size_t items);

/* Does the items from `first` up to `end`. Returns where it stopped, which is before `end` only for
 * a pause; every earlier item is then committed. */
size_t cli_job_run(const cli_job *job, size_t first, size_t end);

#endif
