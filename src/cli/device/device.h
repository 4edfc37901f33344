/* Console logs and firmware images on the command line. */
#ifndef CLI_DEVICE_H
#define CLI_DEVICE_H

#include "cli/findings.h"
#include "cli/options.h"

typedef struct cli_device_options {
    uint64_t time_scale;
    bool ignore_stacks;
} cli_device_options;

cli_device_options cli_device_defaults(void);
void cli_device_declare(cli_parser *parser, cli_verb verb, cli_device_options *options);

/* Replaces each console log in the batch with its captures, as profiles in LLVM's formats, so that
 * no command needs to know of captures. A damaged capture becomes a rejected input. Without
 * `common->binary` it does nothing, and a log is rejected when it is read. */
void cli_expand_captures(const cli_options *common, const cli_device_options *options,
                         cli_batch *batch);

/* For console logs and ELF files. */
cli_checker cli_device_check;

#endif
