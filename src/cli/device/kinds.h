/* The kinds of capture, and what each one's file provides. The table is in captures.c. */
#ifndef CLI_DEVICE_KINDS_H
#define CLI_DEVICE_KINDS_H

#include "cli/device/device.h"
#include "cli/program.h"
#include "profcodec/capture.h"

/* A whole capture, from the program in hand. */
typedef struct cli_capture {
    const char *name;    /* The log and the line, as in "console.log:12". */
    pfc_bytes numbers;   /* ULEB128. They last as long as the process. */
    bool follows_damage; /* Something was lost since the last capture of this kind. */
} cli_capture;

/* The captures of one kind in one log, in order. There is at least one. */
typedef struct cli_captures {
    const cli_capture *items;
    size_t count;
    const char *path;
    uint64_t weight;
    cli_program *program;
    const cli_device_options *options;
    pfc_arena *arena; /* It is never closed, so it can hold the profiles. */
} cli_captures;

/* Appends profiles in LLVM's formats, made with cli_input_of, or rejections. */
typedef void cli_capture_converter(const cli_captures *captures, cli_batch *batch);

/* Reads a capture's numbers as far as that can be done without the program. */
typedef void cli_capture_checker(pfc_cursor *numbers);

/* Appends a rejected input for a capture whose numbers are wrong. */
void cli_reject_capture(cli_batch *batch, const cli_capture *capture, const pfc_error *err);

cli_capture_converter cli_convert_counters;
cli_capture_checker cli_check_counters;
cli_capture_converter cli_convert_heap;
cli_capture_checker cli_check_heap;
cli_capture_converter cli_convert_samples;
cli_capture_checker cli_check_samples;

/* For the ELF file that captures come from. */
cli_checker cli_check_firmware;

#endif
