#include "cli/instr/load.h"

#include <stdlib.h>

bool cli_holds_counters(const cli_input *input)
{
    pfc_error err = {0};
    pfc_instr_index index;
    if (input->format != PFC_FORMAT_INDEXED)
        return input->format == PFC_FORMAT_INSTR_RAW || input->format == PFC_FORMAT_INSTR_TEXT;
    return pfc_instr_open(&index, input->file.bytes, &err) != PFC_OK || index.table.count > 0;
}

bool cli_instr_accepts(cli_input *input)
{
    return input->format == PFC_FORMAT_INSTR_RAW || input->format == PFC_FORMAT_INDEXED ||
           input->format == PFC_FORMAT_INSTR_TEXT || input->format == PFC_FORMAT_EMPTY ||
           cli_input_reject_format(input, "an instrumentation profile");
}

void cli_instr_reject(cli_input *input, const char *binary, const pfc_error *err)
{
    if (err->status != PFC_MISMATCH) {
        cli_input_reject_error(input, err);
        return;
    }
    char *cause = cli_error_text(err);
    if (binary)
        cli_input_reject(input, "does not belong to %s: %s", binary, cause);
    else
        cli_input_reject(input, "%s: name that with --binary-file", cause);
    free(cause);
}

void cli_instr_reject_merge(cli_input *input, const cli_input *inputs, const pfc_error *err)
{
    if (err->status == PFC_NO_SPACE) cli_fail("%s: out of memory", input->path);
    char *cause = cli_error_text(err);
    if (err->status == PFC_MISMATCH)
        cli_input_reject(input, "%s, as in %s", cause, inputs[err->numbers[0]].path);
    else
        cli_input_reject(input, "%s", cause);
    free(cause);
}

pfc_instr_profile cli_instr_load(cli_input *input, const char *binary, pfc_arena *arena)
{
    pfc_instr_profile profile;
    pfc_error err = {0};
    if (input->file.bytes.size == 0) cli_fail("%s: empty profile file", input->path);
    if (!cli_instr_accepts(input)) cli_fail("%s", input->problem);
    if (pfc_instr_load(&profile, input->file.bytes, cli_correlation_open(binary), arena, &err) ==
        PFC_OK)
        return profile;
    cli_instr_reject(input, binary, &err);
    cli_fail("%s", input->problem);
}

bool cli_instr_is_named(const cli_options *common, pfc_bytes name)
{
    return common->function && *common->function &&
           pfc_find(name, pfc_bytes_of(common->function)) < name.size;
}
