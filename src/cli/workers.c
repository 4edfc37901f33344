#include "cli/workers.h"

#include "base/arithmetic.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { MOST_WORKERS = 256 };

typedef struct crew {
    const cli_job *job;
    pthread_mutex_t lock;
    pthread_cond_t progress;
    size_t workers, next, committed, end;
    bool is_committing;
    bool *is_ready; /* By slot. */
} crew;

size_t cli_worker_count(uint64_t requested, size_t items)
{
    cpu_set_t cores;
    if (requested == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        requested = pfc_min((uint64_t)CPU_COUNT(&cores), (items + 1) / 2);
    return (size_t)pfc_max(1, pfc_min(pfc_min(requested, items), MOST_WORKERS));
}

/* Whoever finds the next item ready commits it, so that nobody waits just to hand over. */
static void commit_ready(crew *self)
{
    const cli_job *job = self->job;
    self->is_committing = true;
    for (size_t item; self->is_ready[(item = self->committed) % job->window];) {
        pthread_mutex_unlock(&self->lock);
        bool goes_on = !job->commit || job->commit(job->context, item);
        pthread_mutex_lock(&self->lock);
        if (!goes_on) self->end = self->next;
        self->is_ready[item % job->window] = false;
        self->committed++;
        pthread_cond_broadcast(&self->progress);
    }
    self->is_committing = false;
}

static void *work(void *context)
{
    crew *self = context;
    const cli_job *job = self->job;
    pthread_mutex_lock(&self->lock);
    for (size_t worker = self->workers++; self->next < self->end;) {
        if (self->next - self->committed == job->window) {
            pthread_cond_wait(&self->progress, &self->lock);
            continue;
        }
        size_t item = self->next++;
        pthread_mutex_unlock(&self->lock);
        bool borrows = job->prepare(job->context, worker, item);
        pthread_mutex_lock(&self->lock);
        self->is_ready[item % job->window] = true;
        if (!self->is_committing) commit_ready(self);
        while (borrows && self->committed <= item) pthread_cond_wait(&self->progress, &self->lock);
        pthread_mutex_unlock(&self->lock);
        if (job->release) job->release(job->context, worker, item);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

size_t cli_job_run(const cli_job *job, size_t first, size_t end)
{
    crew self = {.job = job,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .progress = PTHREAD_COND_INITIALIZER,
                 .next = first,
                 .committed = first,
                 .end = end,
                 .is_ready = cli_need(calloc(job->window, sizeof(bool)))};
    pthread_t threads[MOST_WORKERS];
    size_t started = 0;
    /* If a thread cannot be had, the others do its share. */
    while (started + 1 < pfc_min(job->workers, end - first) &&
           pthread_create(&threads[started], NULL, work, &self) == 0)
        started++;
    work(&self);
    while (started) pthread_join(threads[--started], NULL);
    free(self.is_ready);
    return self.end;
}
