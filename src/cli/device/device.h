/* Console logs and firmware images on the command line. */
#ifndef CLI_DEVICE_H
#define CLI_DEVICE_H

#include "cli/findings.h"
#include "cli/options.h"
#include "profile/device/heap_runs.h"

/* What captures of the heap tell that MemProf has no place for. Start with all zeros. */
typedef struct cli_heap_extras {
    cli_batch live; /* For each log, a MemProf profile of the blocks that were still live. */
    bool lacks_accesses;
} cli_heap_extras;

typedef struct cli_device_options {
    uint64_t time_scale;
    cli_heap_extras *heap; /* Filled in, unless it is NULL. */
    bool ignore_stacks;
    /* Unless it is NULL, samples go here and not into a profile: each as the uint64_t words of its
     * depth, its PC and its return addresses. They last as long as the process. */
    pfc_array *stacks;
} cli_device_options;

cli_device_options cli_device_defaults(void);
void cli_device_declare(cli_parser *parser, cli_verb verb, cli_device_options *options);

/* Whether a loaded input is a console log. One may begin like a text profile, of which detection
 * searches only the start. Beside a program, which may be NULL, one may lack its captures too. */
bool cli_is_log(const cli_input *input, const char *binary);

/* Replaces each console log in the batch with its captures, as profiles in LLVM's formats, so that
 * no command needs to know of captures. A damaged capture becomes a rejected input. Without
 * `common->binary` it does nothing, and a log is rejected when it is read. */
void cli_expand_captures(const cli_options *common, const cli_device_options *options,
                         cli_batch *batch);

/* For console logs and ELF files. */
cli_checker cli_device_check;

#endif
