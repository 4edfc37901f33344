/* `check` for ELF files. */
#include "binary/firmware.h"
#include "cli/device/kinds.h"

#include <stdlib.h>

static void report(const pfc_firmware *firmware, cli_findings *findings)
{
    const pfc_raw_part *part = &firmware->part;
    bool has_values = false;
    for (uint32_t i = 0; i < part->record_count; i++)
        has_values |= pfc_raw_has_sites(part, pfc_raw_record(part, i));
    cli_found_text(findings, "instrumentation",
                   cli_format("%s%s%s%s", part->flags & PFC_FLAG_IR ? "IR" : "front end",
                              part->flags & PFC_FLAG_BYTE_COVERAGE ? ", one-byte counters" : "",
                              part->bitmap.size ? ", MC/DC" : "", has_values ? ", values" : ""));
    cli_found_number(findings, "raw_version", part->version);
    if (!firmware->is_correlated) cli_found_number(findings, "functions", part->record_count);
    cli_found_number(findings, "counter_bytes", part->counters.size + part->bitmap.size);
    bool is_loaded = firmware->records.flags & PFC_SHF_ALLOC;
    cli_found_number(findings, "loaded_record_bytes",
                     is_loaded ? firmware->records.size + firmware->names.size : 0);
}

void cli_check_firmware(cli_input *input, cli_findings *findings, pfc_error *err)
{
    pfc_elf elf;
    if (pfc_elf_open(&elf, input->file.bytes, err) != PFC_OK) return;
    cli_found_text(findings, "build_id", cli_build_id_text(elf.build_id));
    pfc_firmware firmware;
    pfc_error mistake = {0};
    pfc_instrumentation kind = pfc_instrumentation_of(&elf);
    if (pfc_firmware_check(&firmware, &elf, findings->arena, &mistake) == PFC_NO_SPACE)
        cli_need(NULL);
    if (mistake.status) {
        char *cause = cli_error_text(&mistake);
        cli_input_reject(input, "%s", cause);
        free(cause);
    } else if (kind == PFC_INSTRUMENTED_FOR_DEVICE) {
        report(&firmware, findings);
    } else {
        cli_found_text(
            findings, "instrumentation",
            cli_format(kind == PFC_INSTRUMENTED_NOT ? "none" : "for an operating system"));
    }
}
