#include "base/cursor.h"
#include "cli/instr/load.h"

/* What a look-up relies on and a walk does not. */
static void check_table(pfc_bytes file, const pfc_instr_profile *profile, pfc_error *err)
{
    pfc_instr_index index;
    if (pfc_instr_open(&index, file, err) != PFC_OK || pfc_table_check(&index.table, err) != PFC_OK)
        return;
    pfc_cursor in = pfc_cursor_over(file, index.table.section, err);
    for (uint32_t i = 0; i < profile->record_count && pfc_ok(&in); i++) {
        const pfc_instr_record *record = &profile->records[i];
        if (pfc_instr_name_hash(record->name) != record->name_hash)
            pfc_fail_about(&in, PFC_MALFORMED, "{s} is stored under another name's hash",
                           record->name);
    }
}

static void find_releases(const pfc_instr_profile *profile, cli_findings *findings)
{
    uint32_t version = profile->version ? profile->version : pfc_instr_version_needed(profile);
    for (unsigned number = PFC_LLVM_OLDEST; number <= PFC_LLVM_NEWEST; number++) {
        const pfc_llvm_release *release = pfc_llvm_release_of(number);
        if (profile->format == PFC_FORMAT_INSTR_RAW ? release->raw_version != version
                                                    : release->indexed_version < version)
            findings->releases &= ~(UINT32_C(1) << number);
    }
}

static void find_nonzero(cli_findings *findings, const char *key, uint64_t number)
{
    if (number) cli_found_number(findings, key, number);
}

static void find_counts(const pfc_instr_profile *profile, cli_findings *findings)
{
    uint64_t counters = 0, bitmap_bytes = 0, sites = 0;
    for (uint32_t i = 0; i < profile->record_count; i++) {
        const pfc_instr_record *record = &profile->records[i];
        counters += record->counter_count;
        bitmap_bytes += record->bitmap_size;
        for (int kind = 0; record->values && kind < PFC_VALUE_KINDS; kind++)
            sites += pfc_instr_sites(record, (pfc_value_kind)kind).count;
    }
    cli_found_text(
        findings, "level",
        cli_format("%s%s%s", profile->flags & PFC_FLAG_IR ? "IR" : "front end",
                   profile->flags & PFC_FLAG_CONTEXT_SENSITIVE ? ", context-sensitive" : "",
                   profile->flags & PFC_FLAG_BYTE_COVERAGE ? ", one-byte coverage" : ""));
    cli_found_number(findings, "functions", profile->record_count);
    cli_found_number(findings, "counters", counters);
    find_nonzero(findings, "bitmap_bytes", bitmap_bytes);
    find_nonzero(findings, "value_sites", sites);
    find_nonzero(findings, "vtables", profile->vtable_count);
    find_nonzero(findings, "traces", profile->trace_count);
    find_nonzero(findings, "binary_ids", profile->binary_id_count);
}

void cli_instr_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    pfc_instr_profile profile;
    const pfc_instr_program *program =
        input->format == PFC_FORMAT_INSTR_RAW ? cli_correlation_open(findings->binary) : NULL;
    if (pfc_instr_load(&profile, input->file.bytes, program, findings->arena, err) != PFC_OK) {
        cli_instr_reject(input, findings->binary, err);
        return;
    }
    if (input->format == PFC_FORMAT_INDEXED) check_table(input->file.bytes, &profile, err);
    if (profile.version) cli_found_number(findings, "version", profile.version);
    if (profile.record_count || !cli_holds_heap(input)) find_counts(&profile, findings);
    find_releases(&profile, findings);
}
