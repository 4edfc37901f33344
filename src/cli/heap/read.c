/* Loading, showing and checking one MemProf input. */
#include "cli/heap/dump.h"
#include "format/memprof/data.h"
#include "profile/heap/audit.h"

bool cli_holds_heap(const cli_input *input)
{
    pfc_error err = {0};
    pfc_indexed indexed;
    if (input->format != PFC_FORMAT_INDEXED)
        return input->format == PFC_FORMAT_MEMPROF_YAML || input->format == PFC_FORMAT_MEMPROF_RAW;
    return pfc_indexed_open(&indexed, input->file.bytes, &err) == PFC_OK &&
           indexed.offsets[PFC_SECTION_MEMPROF];
}

/* Reads YAML, or an indexed file by way of `profile`. */
static bool load(cli_input *input, pfc_memprof *profile, pfc_memprof_builder *builder,
                 pfc_error *err)
{
    pfc_arena *scratch = cli_arena_open();
    pfc_status status;
    if (input->format == PFC_FORMAT_MEMPROF_YAML) {
        status = pfc_memprof_load_yaml(builder, input->file.bytes, scratch, err);
    } else {
        status = pfc_memprof_open(profile, input->file.bytes, err);
        if (status == PFC_OK) status = pfc_memprof_load(builder, profile, scratch, err);
    }
    if (status == PFC_NOT_FOUND) cli_input_reject(input, "this profile has no MemProf data");
    if (status != PFC_OK) cli_input_reject_error(input, err);
    cli_arena_close(scratch);
    return status == PFC_OK;
}

bool cli_heap_load(cli_input *input, const char *binary, pfc_memprof_builder *builder)
{
    pfc_error err = {0};
    pfc_memprof profile;
    if (input->format == PFC_FORMAT_MEMPROF_RAW) return cli_dump_load(input, binary, builder);
    return load(input, &profile, builder, &err);
}

void cli_heap_show(const cli_options *common, cli_input *input)
{
    if (common->show_format == CLI_SHOW_JSON) cli_fail("JSON output is not supported for MemProf");
    if (input->format == PFC_FORMAT_MEMPROF_RAW) {
        cli_dump_show(common, input);
        return;
    }
    pfc_error err = {0};
    pfc_memprof profile = {0};
    pfc_memprof_builder builder;
    pfc_memprof_summary summary;
    pfc_memprof_init(&builder, cli_arena_open());
    if (input->format == PFC_FORMAT_INDEXED || input->format == PFC_FORMAT_MEMPROF_YAML)
        load(input, &profile, &builder, &err);
    else
        cli_input_reject_format(input, "a MemProf profile");
    if (input->problem) cli_fail("%s", input->problem);
    bool is_stored = pfc_memprof_read_summary(&profile, &summary);
    cli_input_unload(input);
    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    cli_output_close(out, pfc_memprof_write_yaml(&builder, is_stored ? &summary : NULL, out));
}

static void find_readers(const pfc_memprof *profile, cli_findings *findings)
{
    for (unsigned number = PFC_LLVM_OLDEST; number <= PFC_LLVM_NEWEST; number++) {
        const pfc_llvm_release *release = pfc_llvm_release_of(number);
        if (!(release->memprof_versions >> profile->version & 1) ||
            cli_heap_schema_for(release, profile->schema) != profile->schema)
            findings->releases &= ~(UINT32_C(1) << number);
    }
}

void cli_heap_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    enum { FIRST_WITH_THIS_YAML = 22 };
    if (input->format == PFC_FORMAT_MEMPROF_RAW) {
        cli_dump_check(input, findings, err);
        return;
    }
    pfc_memprof profile = {0};
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, findings->arena);
    if (!load(input, &profile, &builder, err)) return;
    if (input->format == PFC_FORMAT_INDEXED) {
        cli_found_number(findings, "memprof_version", profile.version);
        find_readers(&profile, findings);
        if (!pfc_heap_audit_summary(&profile, &builder, err))
            cli_found_text(findings, "memprof_summary",
                           cli_format("its classes are not those of the default thresholds"));
    } else if (pfc_starts_with(input->file.bytes, PFC_TEXT("---"))) {
        cli_found_releases(findings, FIRST_WITH_THIS_YAML, PFC_LLVM_NEWEST);
    } else {
        findings->releases = 0;
    }
    uint32_t calls = 0;
    for (uint32_t link = 1; link <= builder.sites.count; link++)
        calls += pfc_builder_follow(&builder, link)->kind == PFC_CALL;
    cli_found_number(findings, "memprof_fields",
                     pfc_builder_count_fields(profile.schema ? profile.schema : builder.schema));
    cli_found_number(findings, "memprof_records", builder.records.array.count);
    cli_found_number(findings, "allocation_sites", builder.sites.count - calls);
    cli_found_number(findings, "call_sites", calls);
    cli_found_number(findings, "frames", builder.frames.array.count);
    if (builder.data) cli_found_number(findings, "data_access_entries", pfc_data_count(&builder));
}
