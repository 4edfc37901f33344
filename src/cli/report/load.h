/* From a profile or a console log to one call tree with names. */
#ifndef CLI_REPORT_LOAD_H
#define CLI_REPORT_LOAD_H

#include "cli/device/device.h"
#include "profile/report/trees.h"

/* In order of preference, for an input that holds several. */
typedef enum cli_report_kind {
    CLI_REPORT_HEAP,
    CLI_REPORT_SAMPLES,
    CLI_REPORT_COUNTERS,
    CLI_REPORT_ANY
} cli_report_kind;

typedef struct cli_report_source {
    const char *path;
    const char *binary; /* May be NULL. */
    cli_report_kind kind;
    cli_failure_mode failure_mode;
    cli_device_options device;
} cli_report_source;

/* Fills `tree`, whose functions then all have names, and returns its kind; or fails. */
cli_report_kind cli_report_load(const cli_report_source *source, pfc_call_tree *tree);

#endif
