#include "base/arithmetic.h"
#include "base/scan.h"
#include "cli/filter.h"
#include "cli/renaming.h"
#include "cli/sample/common.h"
#include "cli/workers.h"
#include "coding/md5.h"
#include "format/sample/features.h"
#include "profile/sample/write.h"

#include <stdlib.h>

/* Workers read the inputs, each into a slot, and they are added to `sum` in order. */
typedef struct merger {
    const cli_options *common;
    const cli_sample_options *options;
    cli_batch *batch;
    const cli_renaming *renaming;
    cli_samples *slots;
    size_t slot_count;
    cli_samples sum; /* Its `input` is the first that had functions. */
    size_t clash;    /* The slot of the first input of another kind, or SIZE_MAX. */
    pfc_arena *scratch;
} merger;

static const pfc_bytes *new_name(void *renaming, const pfc_sample_name *name)
{
    return cli_new_name(renaming, name->md5);
}

static bool read_input(void *context, size_t worker, size_t item)
{
    merger *self = context;
    cli_samples *samples = &self->slots[item % self->slot_count];
    cli_input *input = &self->batch->inputs[item];
    (void)worker;
    if (input->problem || !cli_samples_read(samples, input, self->options, CLI_ALL_RECORDS))
        return false;
    if (self->options->drop_symbols) pfc_sample_drop_symbols(&samples->profile);
    return false;
}

static bool add_input(void *context, size_t item)
{
    merger *self = context;
    cli_samples *samples = &self->slots[item % self->slot_count];
    pfc_sample_profile *profile = &samples->profile, *sum = &self->sum.profile;
    const cli_input *input = &self->batch->inputs[item];
    if (self->clash != SIZE_MAX) return false;
    if (!input->problem) {
        sum->warn_context = profile->warn_context = (void *)input->path;
        if (self->renaming)
            cli_sample_require(
                pfc_sample_rename(profile, new_name, (void *)self->renaming, self->scratch));
        if (sum->bodies.count == 0) self->sum.input = input;
        if (item == 0 && input->weight == 1) {
            cli_arena_close(self->sum.arena);
            self->sum = *samples;
            samples->arena = NULL;
            return true;
        }
        pfc_status status = pfc_sample_merge(sum, profile, input->weight, self->scratch);
        if (status == PFC_MISMATCH) {
            self->clash = item % self->slot_count;
            return false;
        }
        cli_sample_require(status);
    }
    if (samples->arena) cli_arena_close(samples->arena);
    samples->arena = NULL;
    return true;
}

static void add_inputs(merger *self)
{
    /* Even two inputs are worth two workers, each being a whole program's. */
    size_t count = self->batch->count;
    size_t workers = (size_t)pfc_min(cli_worker_count(self->common->threads, 2 * count), count);
    self->slot_count = workers ? workers : 1;
    self->slots = cli_need(calloc(self->slot_count, sizeof *self->slots));
    cli_job job = {self, workers, self->slot_count, read_input, add_input, NULL};
    cli_job_run(&job, 0, count);
    if (self->clash != SIZE_MAX)
        cli_samples_fail_kinds("merge", &self->sum, &self->slots[self->clash]);
    free(self->slots);
    self->sum.profile.warn_context = NULL;
}

static void add_symbols(pfc_sample_profile *profile, const char *path)
{
    cli_input input = cli_input_require_text(path);
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(input.file.bytes, NULL, &err);
    for (pfc_bytes line; pfc_read_content_line(&in, &line);)
        pfc_sample_add_symbol(profile, pfc_trim_start(line));
    cli_input_unload(&input);
}

static const pfc_sample_summary *summarize(merger *self)
{
    self->sum.facts.has_summary = false;
    return cli_samples_summary(&self->sum, self->options);
}

static void reshape(merger *self)
{
    const cli_sample_options *options = self->options;
    pfc_sample_profile *profile = &self->sum.profile;
    if (options->merge_cold || options->trim_cold) {
        pfc_sample_cold cold = {cli_threshold_in(&options->cold, summarize(self)),
                                options->merge_cold, options->trim_cold,
                                (uint32_t)pfc_min(options->cold_depth, PFC_SAMPLE_MAX_DEPTH)};
        cli_sample_require(pfc_sample_fold_cold(profile, &cold, self->scratch));
        if (!count_functions(profile)) cli_warn("no function is left once cold ones are trimmed");
    }
    if (options->layout == CLI_LAYOUT_FLAT)
        cli_sample_require(pfc_sample_flatten(profile, self->scratch));
    if (options->layout == CLI_LAYOUT_NEST)
        cli_sample_require(pfc_sample_nest(profile, options->also_in_base, self->scratch));
}

typedef struct chooser {
    cli_filter *filter;
    const char *patterns[2];
} chooser;

/* A function known only by its hash goes by a pattern that has that hash. */
static bool is_chosen(void *context, const pfc_sample_profile *profile, uint32_t id)
{
    const chooser *self = context;
    const pfc_sample_node *node = node_at(profile, id);
    const pfc_sample_name *name = name_at(profile, node->name);
    for (size_t at = 0; at < PFC_COUNT(self->patterns) && node->depth == 1 && !name->text.data;
         at++)
        if (self->patterns[at] && pfc_md5(pfc_bytes_of(self->patterns[at])) == name->md5)
            return cli_filter_keeps(self->filter, pfc_bytes_of(self->patterns[at]));
    char *key = cli_sample_key(profile, id);
    bool keeps = cli_filter_keeps(self->filter, pfc_bytes_of(key));
    free(key);
    return keeps;
}

static pfc_format format_for(const cli_options *common)
{
    bool is_old =
        common->llvm &&
        !pfc_sample_llvm_reads(common->llvm->number, PFC_FORMAT_SAMPLE_EXTBINARY, PFC_USES_FORMAT);
    if (common->encoding == CLI_ENCODING_TEXT) return PFC_FORMAT_SAMPLE_TEXT;
    if (common->encoding == CLI_ENCODING_BINARY ||
        (common->encoding == CLI_ENCODING_DEFAULT && is_old))
        return PFC_FORMAT_SAMPLE_BINARY;
    return PFC_FORMAT_SAMPLE_EXTBINARY;
}

static void warn_if(bool is_lost, const char *what)
{
    if (is_lost) cli_warn("%s: only --extbinary can hold that", what);
}

static pfc_sample_encoding choose_encoding(const merger *self)
{
    const cli_sample_options *options = self->options;
    const pfc_sample_profile *profile = &self->sum.profile;
    pfc_sample_encoding encoding = {.format = format_for(self->common),
                                    .split = options->split,
                                    .drop_vtables = !options->write_vtables,
                                    .llvm = self->common->llvm ? self->common->llvm->number : 0};
    if (encoding.format == PFC_FORMAT_SAMPLE_EXTBINARY) {
        encoding.use_md5 = options->use_md5;
        encoding.compress = options->compress;
        return encoding;
    }
    if (encoding.format == PFC_FORMAT_SAMPLE_BINARY) encoding.split = false;
    warn_if(options->split && !encoding.split, "--split-layout is ignored");
    warn_if(options->use_md5, "--use-md5 is ignored");
    warn_if(options->compress, "--compress-all-sections is ignored");
    warn_if(profile->is_partial, "the output is not marked as partial");
    warn_if(profile->is_flow_sensitive, "the output is not marked as flow-sensitive");
    warn_if(pfc_sample_symbol_count(profile) != 0, "the symbol list is left out");
    return encoding;
}

typedef struct writer {
    merger *from;
    pfc_sample_encoding encoding;
    pfc_sample_order order;
    pfc_arena *scratch;
} writer;

enum { ORDER, SUMMARY, PARTS };

static bool prepare_part(void *context, size_t worker, size_t part)
{
    writer *self = context;
    (void)worker;
    if (part == ORDER)
        cli_sample_require(pfc_sample_order_of(&self->order, &self->from->sum.profile,
                                               self->encoding.drop_vtables, self->scratch));
    else
        self->encoding.summary = summarize(self->from);
    return false;
}

/* A failure of the sink stays in it. */
static void put_sum(merger *from, const pfc_sample_encoding *encoding, pfc_sink *out)
{
    pfc_sample_profile *profile = &from->sum.profile;
    writer self = {from, *encoding, .scratch = cli_sample_scratch(profile)};
    pfc_sample_settle(profile); /* So that both parts only read it. */
    size_t parts = encoding->format == PFC_FORMAT_SAMPLE_TEXT ? 1 : PARTS; /* It has no summary. */
    size_t workers = (size_t)pfc_min(parts, cli_worker_count(from->common->threads, 2 * PARTS));
    cli_job_run(&(cli_job){&self, workers, parts, .prepare = prepare_part}, 0, parts);
    pfc_error err = {0};
    pfc_status status =
        pfc_sample_write_in_order(&self.order, &self.encoding, self.scratch, out, &err);
    if (status == PFC_UNSUPPORTED)
        cli_fail("%s: not written: %s", from->common->output, cli_error_text(&err));
    if (status != PFC_SINK_FAILED) cli_sample_require(status);
    cli_arena_close(self.scratch);
}

/* LLVM's estimate, so that both tools keep the same functions: their number falls with the square
 * of the share that fits. */
static void shrink(merger *self, const pfc_sample_encoding *encoding)
{
    pfc_sample_profile *profile = &self->sum.profile;
    uint64_t limit = self->options->size_limit;
    uint32_t all = count_functions(profile);
    for (uint32_t count = all;;) {
        pfc_sink counter = {0};
        put_sum(self, encoding, &counter);
        if (counter.position <= limit) {
            if (count < all) cli_note("%u of %u functions fit --output-size-limit", count, all);
            return;
        }
        if (count <= 1)
            cli_fail("%s: not written: the least output takes %zu bytes, over --output-size-limit",
                     self->common->output, counter.position);
        double share = (double)limit / (double)counter.position;
        uint64_t estimate = (uint64_t)(2 * (count * share * share) + 1) / 2;
        count = (uint32_t)pfc_max(1, pfc_min(estimate, count - 1));
        cli_sample_require(pfc_sample_keep_hottest(profile, count, self->scratch));
    }
}

void cli_sample_merge(const cli_options *common, const cli_sample_options *options,
                      cli_batch *batch)
{
    chooser choice = {cli_filter_open(common), {common->function, common->no_function}};
    merger self = {common,
                   options,
                   batch,
                   cli_renaming_open(common),
                   .sum.arena = cli_arena_open(),
                   .clash = SIZE_MAX,
                   .scratch = cli_arena_open()};
    pfc_sample_profile *profile = &self.sum.profile;
    cli_sample_init(profile, self.sum.arena);
    add_inputs(&self);
    cli_batch_judge(batch);
    if (options->symbol_list) add_symbols(profile, options->symbol_list);
    profile->is_partial |= options->partial;
    reshape(&self);
    if (choice.filter) {
        cli_sample_require(pfc_sample_filter(profile, is_chosen, &choice));
        cli_filter_close(choice.filter);
    }
    pfc_sample_encoding encoding = choose_encoding(&self);
    if (options->size_limit) shrink(&self, &encoding);
    cli_arena_close(self.scratch);
    bool is_text = encoding.format == PFC_FORMAT_SAMPLE_TEXT;
    pfc_sink *out = cli_output_open(common->output, is_text ? CLI_TEXT : CLI_BINARY);
    put_sum(&self, &encoding, out);
    cli_output_close(out, out->status);
    cli_arena_close(self.sum.arena);
}
