#include "cli/filter.h"
#include "cli/instr/gather.h"

/* The release whose container --write-prev-version asks for. */
enum { PREVIOUS_RELEASE = 18 };

static void report_conflict(const pfc_instr_conflict *conflict, const cli_input *inputs)
{
    const char *first = inputs[conflict->origins[0]].path,
               *later = inputs[conflict->origins[1]].path;
    const char *change = "basic block count change detected (counter mismatch)";
    const char *unit = "counters", *lost = "counts";
    switch (conflict->kind) {
    case PFC_CONFLICT_OVERFLOW:
        cli_warn("%.*s: counter overflow: the sum stays at its limit", CLI_BYTES(conflict->name));
        return;
    case PFC_CONFLICT_MARKER:
        cli_warn("%s: %.*s: counter mismatch: it is marked hot or warm in %s and has counts in %s; "
                 "the earlier stays",
                 later, CLI_BYTES(conflict->name), conflict->sizes[0] ? first : later,
                 conflict->sizes[0] ? later : first);
        return;
    case PFC_CONFLICT_BITMAP:
        change = "bitmap size change detected (bitmap size mismatch)";
        unit = "bytes", lost = "bitmap and values";
        break;
    case PFC_CONFLICT_SITES:
        change = "value site count change detected (counter mismatch)";
        unit = "sites", lost = "values";
        break;
    case PFC_CONFLICT_COUNTERS: break;
    }
    cli_warn("%s: %.*s: function %s: %u %s here and %u in %s, whose %s are kept", later,
             CLI_BYTES(conflict->name), change, conflict->sizes[1], unit, conflict->sizes[0], first,
             lost);
}

static void apply_filter(const cli_options *common, pfc_instr_profile *profile)
{
    cli_filter *filter = cli_filter_open(common);
    if (!filter) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile->record_count; i++)
        if (cli_filter_keeps(filter, profile->records[i].name))
            profile->records[kept++] = profile->records[i];
    profile->record_count = kept;
    cli_filter_close(filter);
}

static void write_text(const cli_options *common, const cli_gathering *gathered,
                       const pfc_instr_profile *profile, pfc_arena *scratch)
{
    if (cli_heap_has_data(gathered->heap))
        cli_warn("the text format has no place for MemProf data, which is dropped");
    if (profile->flags & PFC_FLAG_ENTRY_ONLY)
        cli_warn("the text format cannot say that only function entries are covered");
    pfc_error err = {0};
    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    pfc_status status = pfc_instr_write_text(profile, scratch, out, &err);
    if (status == PFC_UNSUPPORTED) cli_fail("%s", cli_error_text(&err));
    cli_output_close(out, status);
}

static void write_indexed(const cli_options *common, const cli_instr_options *options,
                          const cli_gathering *gathered, const pfc_instr_profile *profile,
                          pfc_arena *scratch)
{
    const pfc_llvm_release *asked_for =
        options->previous_version ? pfc_llvm_release_of(PREVIOUS_RELEASE) : common->llvm;
    pfc_indexed_parts parts = {.version =
                                   cli_versions_choose(&gathered->versions, asked_for, profile,
                                                       cli_heap_has_data(gathered->heap))};
    if (pfc_instr_prepare(profile, scratch, &parts) != PFC_OK) cli_need(NULL);
    cli_heap_finish(gathered->heap, &parts);
    pfc_sink *out = cli_output_open(common->output, CLI_BINARY);
    pfc_status status = pfc_indexed_write(&parts, out);
    if (status == PFC_LIMIT)
        cli_fail("%s: not written: more than %d hashes agree in their low bits, and a bucket of "
                 "the indexed format holds no more",
                 common->output, UINT16_MAX);
    cli_output_close(out, status);
}

void cli_instr_merge(const cli_options *common, const cli_instr_options *options,
                     const cli_heap_options *heap_options, cli_batch *batch)
{
    pfc_arena *arena = cli_arena_open(), *scratch = cli_arena_open();
    pfc_posix_arena_expect(arena, cli_batch_first_size(batch));
    cli_gathering gathered = {.merger = cli_need(pfc_instr_merger_new(arena, options->limits)),
                              .heap = cli_heap_begin(common, heap_options)};
    cli_gather(common, batch, &gathered);
    size_t conflict_count;
    const pfc_instr_conflict *conflicts = pfc_instr_conflicts(gathered.merger, &conflict_count);
    for (size_t i = 0; i < conflict_count; i++) report_conflict(&conflicts[i], batch->inputs);
    cli_batch_judge(batch);

    pfc_instr_profile profile;
    if (pfc_instr_merger_finish(gathered.merger, &profile, scratch) != PFC_OK) cli_need(NULL);
    apply_filter(common, &profile);
    if (options->sparse && pfc_instr_drop_unused(&profile, scratch) != PFC_OK) cli_need(NULL);
    if (!options->keep_vtables) profile.vtable_count = 0;
    if (common->encoding == CLI_ENCODING_TEXT)
        write_text(common, &gathered, &profile, scratch);
    else
        write_indexed(common, options, &gathered, &profile, arena);
    cli_arena_close(scratch);
    cli_arena_close(arena);
}
