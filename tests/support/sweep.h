/* Runs a job again with each thing that can go wrong around it. */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include "support/unit.h"

typedef struct sweep_run {
    pfc_bytes input;
    pfc_arena *arena, *scratch;
    pfc_sink *out;
    pfc_error *err;
} sweep_run;

/* Calls the public API on `run`, and returns the first status that is not PFC_OK. A job that only
 * reads puts what it read into `out`, so that a wrong answer shows. */
typedef pfc_status sweep_job(const sweep_run *run);

typedef enum sweep_rules {
    SWEEP_STRICT = 0,
    SWEEP_CUTS_MAY_PASS = 1,       /* The format cannot always tell that it was cut. */
    SWEEP_OUTPUT_FOLLOWS_ARENA = 2 /* The job does less in less memory, by design. */
} sweep_rules;

/* The job must succeed with room to spare. Then, for every size of either arena, it must give
 * PFC_NO_SPACE or the same output; for each write that the sink could refuse, PFC_SINK_FAILED;
 * through a buffer, the same output; and for every cut of the input, an explained error or the same
 * output. Prints what broke a rule. */
bool sweep(sweep_job *job, pfc_bytes input, sweep_rules rules);

/* The same for each file that matches. Sweeps run in the folder of the fuzzers' seeds. */
bool sweep_files(sweep_job *job, const char *pattern, sweep_rules rules);

/* A whole file, kept until the program ends. */
pfc_bytes sweep_read(const char *path);

#endif
