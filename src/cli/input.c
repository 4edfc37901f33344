#include "cli/input.h"

#include "base/scan.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cli_input cli_input_of(const char *name, uint64_t weight, pfc_bytes bytes)
{
    return (cli_input){
        name, weight, NULL, pfc_detect(bytes), true, {.bytes = bytes, .is_stream = true}};
}

bool cli_input_load(cli_input *input)
{
    if (input->is_loaded) return true;
    int error = pfc_posix_input_open(&input->file, input->path);
    if (error) return cli_input_reject(input, "%s", strerror(error));
    input->format = pfc_detect(input->file.bytes);
    return input->is_loaded = true;
}

void cli_input_unload(cli_input *input)
{
    if (!input->is_loaded || input->file.is_stream) return;
    if (!pfc_posix_input_close(&input->file)) cli_fail("%s: " PFC_POSIX_SHRUNK, input->path);
    input->is_loaded = false;
}

bool cli_input_reject(cli_input *input, const char *format, ...)
{
    if (input->problem) return false;
    char *cause;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&cause, format, arguments) < 0) cause = NULL;
    va_end(arguments);
    input->problem = cli_format("%s: %s", input->path, (char *)cli_need(cause));
    free(cause);
    return false;
}

char *cli_error_text(const pfc_error *err)
{
    uint8_t buffer[2048];
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, NULL, NULL);
    pfc_error_describe(err, &out);
    return cli_format("%.*s", (int)out.used, (const char *)buffer);
}

bool cli_input_reject_error(cli_input *input, const pfc_error *err)
{
    if (err->status == PFC_NO_SPACE) cli_fail("%s: out of memory", input->path);
    if (input->problem) return false;
    char *cause = cli_error_text(err);
    if (pfc_format_is_text(input->format))
        input->problem = cli_format("%s:%zu: %s", input->path,
                                    pfc_line_number(input->file.bytes, err->offset), cause);
    else
        input->problem = cli_format("%s: offset %zu: %s", input->path, err->offset, cause);
    free(cause);
    return false;
}

bool cli_input_reject_format(cli_input *input, const char *wanted)
{
    const char *name = pfc_format_name(input->format);
    switch (input->format) {
    case PFC_FORMAT_UNKNOWN:
        if (input->file.bytes.size < sizeof(uint64_t))
            return cli_input_reject(input, "truncated: %zu bytes are too few to be a profile",
                                    input->file.bytes.size);
        return cli_input_reject(input, "unrecognized format: no profile starts like this");
    case PFC_FORMAT_UTF16: return cli_input_reject(input, "this is UTF-16 text; save it as UTF-8");
    case PFC_FORMAT_CAPTURE:
        return cli_input_reject(input, "a device's captures need --binary-file FIRMWARE.elf");
    case PFC_FORMAT_SAMPLE_COMPACT:
    case PFC_FORMAT_SAMPLE_GCC:
        return cli_input_reject(input, "the %s format is not supported", name);
    default: return cli_input_reject(input, "expected %s, found: %s", wanted, name);
    }
}

cli_input cli_input_require(const char *path)
{
    cli_input input = {.path = path, .weight = 1};
    if (!cli_input_load(&input)) cli_fail("%s", input.problem);
    cli_output_spare(path);
    return input;
}

cli_input cli_input_require_text(const char *path)
{
    cli_input input = cli_input_require(path);
    if (input.format == PFC_FORMAT_UTF16) cli_input_reject_format(&input, "text");
    if (pfc_lines_end_in_cr(input.file.bytes)) cli_input_reject(&input, PFC_CR_ALONE);
    if (input.problem) cli_fail("%s", input.problem);
    return input;
}

void cli_input_fail(cli_input *input, const pfc_error *err)
{
    cli_input_reject_error(input, err);
    cli_fail("%s", input->problem);
}
