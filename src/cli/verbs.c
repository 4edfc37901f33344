/* merge, show and overlap: llvm-profdata's commands. Each finds the kind of profile and hands over
 * to that kind's folder. */
#include "cli/commands.h"
#include "cli/device/device.h"
#include "cli/heap/heap.h"
#include "cli/instr/instr.h"
#include "cli/sample/sample.h"

#include <stdlib.h>
#include <string.h>

typedef enum profile_kind { KIND_UNSTATED, KIND_INSTR, KIND_SAMPLE, KIND_MEMORY } profile_kind;

typedef struct request {
    cli_verb verb;
    profile_kind kind;
    cli_options common;
    cli_instr_options instr;
    cli_heap_options heap;
    cli_sample_options sample;
    cli_device_options device;
    cli_words weighted_inputs, input_lists;
    bool list_inputs;
    cli_batch batch;
} request;

static const pfc_llvm_release *release_named(const char *text, const char *source)
{
    char *end;
    const pfc_llvm_release *release = pfc_llvm_release_of(strtoull(text, &end, 10));
    if (!release || *end)
        cli_fail("%s takes a release from %d to %d, not '%s'", source, PFC_LLVM_OLDEST,
                 PFC_LLVM_NEWEST, text);
    return release;
}

static void declare_merge(cli_parser *parser, request *self)
{
    cli_options *common = &self->common;
    const char *release;
    int mode;
    cli_list(parser, "weighted-input=WEIGHT,FILE", &self->weighted_inputs,
             "An input whose counts are multiplied");
    cli_list(parser, "input-files|f=LIST", &self->input_lists,
             "A file with one [WEIGHT,]FILE a line");
    cli_switch(parser, "dump-input-file-list", &self->list_inputs, NULL);
    if (cli_choice(parser, "failure-mode=any|all|warn", &mode,
                   "Fail if any input is bad (default), if all are, or never"))
        self->batch.failure_mode = (cli_failure_mode)mode;
    if (cli_text(parser, "llvm=N", &release, "Write what LLVM N reads (or set PROFCODEC_LLVM)"))
        common->llvm = release_named(release, "--llvm");
    if (cli_mention(parser, "text", "Write text")) common->encoding = CLI_ENCODING_TEXT;
    if (cli_mention(parser, "binary", "Write the indexed format, or plain binary samples"))
        common->encoding = CLI_ENCODING_BINARY;
    if (cli_mention(parser, "extbinary", "Write extbinary samples (their default)"))
        common->encoding = CLI_ENCODING_EXTBINARY;
    cli_refuse(parser, "gcc", "GCC's format cannot be written");
    cli_refuse(parser, "compbinary", "LLVM has removed the compact format; use --extbinary");
    cli_text(parser, "function=REGEX", &common->function, "Keep only the functions that match");
    cli_text(parser, "no-function=REGEX", &common->no_function, "Drop the functions that match");
    cli_text(parser, "remapping-file|r=FILE", &common->remapping_file,
             "Rename functions: 'OLD NEW' on each line");
    cli_number(parser, "num-threads|j=N", &common->threads, "Threads (default: one a core)");
}

static void declare_show(cli_parser *parser, request *self)
{
    cli_options *common = &self->common;
    int format;
    if (cli_mention(parser, "memory", "The input is a MemProf profile")) self->kind = KIND_MEMORY;
    cli_text(parser, "function=NAME", &common->function, "Show the functions with this name");
    cli_switch(parser, "all-functions", &common->all_functions, "Show every function");
    cli_switch(parser, "counts", &common->counts, "Show the functions' counters");
    cli_switch(parser, "detailed-summary", &common->detailed_summary,
               "Show how the counts are spread");
    cli_switch(parser, "hot-func-list", &common->hot_functions, "List the hot functions");
    cli_number(parser, "topn=N", &common->top_count, "List the N hottest functions");
    cli_number(parser, "value-cutoff=N", &common->value_cutoff,
               "Leave out functions whose counts are all below N");
    if (cli_mention(parser, "text", "Print counters in the text format"))
        common->encoding = CLI_ENCODING_TEXT;
    if (cli_choice(parser, "show-format=text|json|yaml", &format, "JSON is for samples only"))
        common->show_format = (cli_show_format)format;
    if (cli_mention(parser, "json", NULL)) common->show_format = CLI_SHOW_JSON;
}

static void declare_overlap(cli_parser *parser, request *self)
{
    cli_text(parser, "function=NAME", &self->common.function,
             "Give details for functions whose names contain this");
    cli_number(parser, "value-cutoff=N", &self->common.value_cutoff,
               "Give details for functions with a count of N or more");
}

static void declare(cli_parser *parser, void *options)
{
    request *self = options;
    cli_heading(parser, "Flags");
    cli_text(parser, "output|o=FILE", &self->common.output, "Where to write (default: -)");
    if (cli_mention(parser, "instr", "The inputs hold counters (default: detected)"))
        self->kind = KIND_INSTR;
    if (cli_mention(parser, "sample", "The inputs hold samples")) self->kind = KIND_SAMPLE;
    cli_text(parser, "binary-file|profiled-binary|debug-info=ELF", &self->common.binary,
             "The program, for inputs that hold no names");
    switch (self->verb) {
    case CLI_MERGE: declare_merge(parser, self); break;
    case CLI_SHOW: declare_show(parser, self); break;
    case CLI_OVERLAP: declare_overlap(parser, self); break;
    }
    cli_instr_declare(parser, self->verb, &self->instr);
    cli_heap_declare(parser, self->verb, &self->heap);
    cli_sample_declare(parser, self->verb, &self->sample);
    cli_device_declare(parser, self->verb, &self->device);
}

static request parse(cli_verb verb, const cli_syntax *syntax, int argc, char **argv)
{
    request self = {.verb = verb,
                    .common = {.output = "-", .value_cutoff = verb == CLI_OVERLAP ? UINT64_MAX : 0},
                    .instr = cli_instr_defaults(),
                    .sample = cli_sample_defaults(),
                    .device = cli_device_defaults()};
    cli_words paths = cli_parse(syntax, argc, argv, &self);
    if (strcmp(self.common.output, "-") != 0) self.batch.output = self.common.output;
    for (size_t i = 0; i < paths.count; i++) {
        if (verb == CLI_MERGE)
            cli_batch_add_path(&self.batch, paths.items[i], 1);
        else
            cli_batch_append(&self.batch, cli_input_require(paths.items[i]));
    }
    free(paths.items);
    return self;
}

/* The stated kind, or else that of the first input that has one. Counters and MemProf share a
 * container, so for merging both are KIND_INSTR. */
static profile_kind find_kind(request *self)
{
    for (size_t i = 0; self->kind == KIND_UNSTATED && i < self->batch.count; i++) {
        cli_input *input = &self->batch.inputs[i];
        if (input->problem || !cli_input_load(input)) continue;
        if (cli_is_sample(input))
            self->kind = KIND_SAMPLE;
        else if (self->verb == CLI_SHOW && cli_holds_heap(input) && !cli_holds_counters(input))
            self->kind = KIND_MEMORY;
        else if (input->format != PFC_FORMAT_EMPTY && input->format != PFC_FORMAT_UNKNOWN)
            self->kind = KIND_INSTR;
        else
            cli_input_unload(input);
    }
    return self->kind;
}

/* show and overlap work on one profile a file, so a console log must come to just that. */
static cli_input *load_operands(request *self, size_t count, const char *complaint)
{
    if (self->batch.count != count) cli_fail("%s", complaint);
    cli_expand_captures(&self->common, &self->device, &self->batch);
    cli_batch_judge(&self->batch);
    if (self->batch.count != count)
        cli_fail("the log holds several profiles; merge them into a file first");
    find_kind(self);
    for (size_t i = 0; i < count; i++)
        if (!cli_input_load(&self->batch.inputs[i])) cli_fail("%s", self->batch.inputs[i].problem);
    return self->batch.inputs;
}

static int list_inputs(const cli_batch *batch)
{
    pfc_sink *out = cli_output_open("-", CLI_TEXT);
    for (size_t i = 0; i < batch->count; i++)
        cli_print(out, "%ju,%s\n", (uintmax_t)batch->inputs[i].weight, batch->inputs[i].path);
    cli_output_close(out, PFC_OK);
    return EXIT_SUCCESS;
}

int cli_merge(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec merge [FLAG...] INPUT... -o OUTPUT\n\n"
        "Merges profiles of any format and version. An input may be a directory, or - for\n"
        "standard input. The output replaces an old file only once it is whole.\n",
        "  profcodec merge --sparse profiles/ -o app.profdata\n"
        "  profcodec merge heap.yaml --memprof-version=4 -o heap.profdata\n"
        "  profcodec merge app.profdata --llvm=19 -o app-19.profdata\n",
        declare};
    request self = parse(CLI_MERGE, &syntax, argc, argv);
    const char *release = getenv("PROFCODEC_LLVM");
    if (!self.common.llvm && release && *release)
        self.common.llvm = release_named(release, "PROFCODEC_LLVM");
    for (size_t i = 0; i < self.weighted_inputs.count; i++)
        cli_batch_add_weighted(&self.batch, self.weighted_inputs.items[i]);
    for (size_t i = 0; i < self.input_lists.count; i++)
        cli_batch_add_list(&self.batch, self.input_lists.items[i]);
    cli_batch_check(&self.batch);
    if (self.list_inputs) return list_inputs(&self.batch);

    cli_expand_captures(&self.common, &self.device, &self.batch);
    if (find_kind(&self) == KIND_SAMPLE)
        cli_sample_merge(&self.common, &self.sample, &self.batch);
    else
        cli_instr_merge(&self.common, &self.instr, &self.heap, &self.batch);
    cli_batch_summarize(&self.batch);
    return EXIT_SUCCESS;
}

int cli_show(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec show [FLAG...] PROFILE\n\nPrints a profile as llvm-profdata 22 does.\n",
        "  profcodec show --all-functions --counts app.profdata\n"
        "  profcodec show --memory heap.profdata > heap.yaml\n"
        "  profcodec show --hot-func-list app.prof\n",
        declare};
    request self = parse(CLI_SHOW, &syntax, argc, argv);
    cli_input *input = load_operands(&self, 1, "show takes one profile");
    if (self.kind == KIND_SAMPLE)
        cli_sample_show(&self.common, &self.sample, input);
    else if (self.kind == KIND_MEMORY)
        cli_heap_show(&self.common, input);
    else
        cli_instr_show(&self.common, &self.instr, input);
    return EXIT_SUCCESS;
}

int cli_overlap(int argc, char **argv)
{
    static const cli_syntax syntax = {
        "Usage: profcodec overlap [FLAG...] BASE TEST\n\nMeasures how alike two profiles are.\n",
        "  profcodec overlap old.profdata new.profdata\n"
        "  profcodec overlap --similarity-cutoff=800000 old.prof new.prof\n",
        declare};
    request self = parse(CLI_OVERLAP, &syntax, argc, argv);
    cli_input *inputs = load_operands(&self, 2, "overlap takes two profiles");
    if (self.kind == KIND_SAMPLE)
        cli_sample_overlap(&self.common, &self.sample, &inputs[0], &inputs[1]);
    else
        cli_instr_overlap(&self.common, &self.instr, &inputs[0], &inputs[1]);
    return EXIT_SUCCESS;
}
