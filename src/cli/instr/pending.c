/* The container with MemProf data alone. Counters are refused. */
#include "cli/instr/instr.h"

cli_instr_options cli_instr_defaults(void)
{
    return (cli_instr_options){0};
}

void cli_instr_declare(cli_parser *parser, cli_verb verb, cli_instr_options *options)
{
    (void)parser, (void)verb, (void)options;
}

bool cli_holds_counters(const cli_input *input)
{
    pfc_error err = {0};
    pfc_indexed indexed;
    pfc_table table;
    if (input->format != PFC_FORMAT_INDEXED) return !cli_holds_heap(input);
    return pfc_indexed_open(&indexed, input->file.bytes, &err) != PFC_OK ||
           pfc_table_open(&table, indexed.file, 0, indexed.offsets[PFC_SECTION_FUNCTIONS], NULL,
                          &err) != PFC_OK ||
           table.count > 0;
}

void cli_instr_merge(const cli_options *common, const cli_instr_options *options,
                     const cli_heap_options *heap_options, cli_batch *batch)
{
    (void)options;
    cli_heap_merge *heap = cli_heap_begin(common, heap_options);
    for (cli_input *input = batch->inputs; input < batch->inputs + batch->count; input++) {
        if (input->problem || !cli_input_load(input) || input->format == PFC_FORMAT_EMPTY) continue;
        if (cli_holds_counters(input))
            cli_input_reject_format(input, "a MemProf profile");
        else if (cli_holds_heap(input))
            cli_heap_add(heap, input);
        cli_input_unload(input);
    }
    cli_batch_judge(batch);
    const pfc_llvm_release *llvm =
        common->llvm ? common->llvm : pfc_llvm_release_of(PFC_LLVM_DEFAULT);
    pfc_indexed_parts parts = {.version = llvm->indexed_version};
    cli_heap_finish(heap, &parts);
    pfc_sink *out = cli_output_open(common->output, CLI_BINARY);
    cli_output_close(out, pfc_indexed_write(&parts, out));
}

void cli_instr_show(const cli_options *common, const cli_instr_options *options, cli_input *input)
{
    (void)common, (void)options;
    cli_fail("%s: counters are not supported", input->path);
}

void cli_instr_overlap(const cli_options *common, const cli_instr_options *options, cli_input *base,
                       cli_input *test)
{
    (void)test;
    cli_instr_show(common, options, base);
}

void cli_instr_check(cli_input *input, cli_findings *findings, pfc_error *err)
{
    (void)findings, (void)err;
    if (cli_holds_counters(input)) cli_input_reject(input, "counters are not supported");
}
