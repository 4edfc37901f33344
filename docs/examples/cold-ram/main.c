/* A program with one busy buffer and one that it hardly touches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_COUNT = 64, LOG_SIZE = 4096, ROUNDS = 1000 };

int main(void)
{
    int *samples = malloc(SAMPLE_COUNT * sizeof *samples);
    char *fault_log = malloc(LOG_SIZE);
    if (!samples || !fault_log) abort();

    strcpy(fault_log, "none");
    for (int i = 0; i < SAMPLE_COUNT; i++) samples[i] = i;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 1; i < SAMPLE_COUNT; i++)
            samples[i] = (samples[i - 1] + samples[i] + round) / 2;

    printf("samples at %p, last %d\n", (void *)samples, samples[SAMPLE_COUNT - 1]);
    printf("fault log at %p: %s\n", (void *)fault_log, fault_log);
    free(fault_log);
    free(samples);
    return 0;
}
