#include "base/arithmetic.h"
#include "cli/cutoffs.h"
#include "cli/sample/common.h"
#include "cli/sample/print.h"
#include "profile/sample/weights.h"

#include <inttypes.h>
#include <stdlib.h>

static void put_symbols(pfc_sink *out, const pfc_sample_profile *profile, pfc_arena *scratch)
{
    const uint32_t *ids = cli_need(pfc_sample_sorted_symbols(profile, scratch));
    PFC_PUT(out, "======== Dump profile symbol list ========\n");
    for (uint32_t at = 0; at < pfc_sample_symbol_count(profile); at++) {
        pfc_put_printable(out, pfc_sample_symbol_at(profile, ids[at]));
        PFC_PUT(out, "\n");
    }
}

static void put_summary(pfc_sink *out, const pfc_sample_summary *summary)
{
    cli_print(out,
              "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
              "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
              "\nTotal count: %" PRIu64 "\n",
              summary->functions, summary->max_head, summary->lines, summary->total);
    cli_put_cutoffs(out, summary->cutoffs, summary->cutoff_count, summary->lines);
    cli_warn_if_capped(summary->total);
}

/* Shares stay right when what is shown has stopped at its greatest. */
typedef struct sum {
    uint64_t shown;
    double real;
} sum;

static void add_to(sum *self, uint64_t count)
{
    self->shown = pfc_saturating_add(self->shown, count);
    self->real = self->shown < UINT64_MAX ? (double)self->shown : self->real + (double)count;
}

static void put_hot_row(pfc_sink *out, const pfc_sample_profile *profile, uint32_t node,
                        const pfc_sample_weight *weight, double all_totals)
{
    enum { MAX_COLUMN = 24, ENTRY_COLUMN = 42, NAME_COLUMN = 58 };
    size_t start = out->position;
    uint64_t total = body_at(profile, node)->total;
    cli_print(out, " %" PRIu64 " (%.2f%%)", total,
              all_totals > 0 ? (double)total * 100 / all_totals : 0);
    cli_pad(out, start, MAX_COLUMN);
    pfc_put_decimal(out, weight->max);
    cli_pad(out, start, ENTRY_COLUMN);
    pfc_put_decimal(out, weight->entries);
    cli_pad(out, start, NAME_COLUMN);
    pfc_sample_put_key(out, profile, node);
    PFC_PUT(out, "\n");
}

static void put_hot_list(pfc_sink *out, const pfc_sample_order *order,
                         const pfc_sample_weight *weights, uint64_t threshold, uint64_t most_rows,
                         pfc_arena *scratch)
{
    const pfc_sample_profile *profile = order->profile;
    sum all_totals = {0}, hot_totals = {0};
    uint32_t hot = 0, *hot_ids = cli_need(PFC_NEW_RAW(scratch, uint32_t, order->function_count));
    for (uint32_t at = 0; at < order->function_count; at++) {
        uint32_t id = order->by_total[at];
        uint64_t total = body_at(profile, id)->total;
        add_to(&all_totals, total);
        if (weights[node_at(profile, id)->body].max < threshold) continue;
        add_to(&hot_totals, total);
        hot_ids[hot++] = id;
    }
    cli_print(out,
              "%u out of %u functions with profile (%.2f%%) are considered hot functions (max "
              "sample >= %" PRIu64 ").\n%" PRIu64 " out of %" PRIu64
              " profile counts (%.2f%%) are from hot functions.\n"
              " Total sample (%%)       Max sample        Entry sample    Function name\n",
              hot, order->function_count, cli_percent(hot, order->function_count), threshold,
              hot_totals.shown, all_totals.shown,
              all_totals.shown ? hot_totals.real / all_totals.real * 100 : 0);
    cli_warn_if_capped(all_totals.shown);
    for (uint32_t at = 0, rows = (uint32_t)pfc_min(hot, most_rows); at < rows; at++) {
        cli_fetch_sample_keys(profile, hot_ids, rows, at);
        put_hot_row(out, profile, hot_ids[at], &weights[node_at(profile, hot_ids[at])->body],
                    all_totals.real);
    }
}

/* A context may come without its brackets, as `show` prints it. */
static uint32_t find_function(cli_samples *samples, const char *function)
{
    pfc_sample_profile *profile = &samples->profile;
    bool had_contexts = profile->has_contexts;
    char *key = cli_format(had_contexts && function[0] != '[' ? "[%s]" : "%s", function);
    uint32_t node = pfc_sample_key_id(profile, pfc_bytes_of(key));
    free(key);
    cli_sample_require(profile->status);
    profile->has_contexts = had_contexts;
    if (body_at(profile, node)) return node;
    cli_warn("%s: there is no %s '%s'", samples->input->path, had_contexts ? "context" : "function",
             function);
    return PFC_NONE;
}

static void show_sections(const cli_options *common, cli_input *input)
{
    if (!cli_sample_accept(input)) cli_fail("%s", input->problem);
    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    if (input->format == PFC_FORMAT_SAMPLE_EXTBINARY)
        cli_put_sample_sections(out, input);
    else
        cli_warn("%s: --show-sec-info-only shows nothing: only extbinary has sections",
                 input->path);
    cli_output_close(out, PFC_OK);
}

static void show_profile(const cli_options *common, const cli_sample_options *options,
                         cli_samples *samples, const char *function)
{
    pfc_sample_profile *profile = &samples->profile;
    bool lists_hot = common->hot_functions || common->top_count;
    const pfc_sample_summary *summary = &samples->facts.summary;
    if (lists_hot || common->detailed_summary) summary = cli_samples_summary(samples, options);
    uint32_t chosen = function ? find_function(samples, function) : PFC_NONE;
    pfc_arena *scratch = cli_sample_scratch(profile);
    pfc_sample_order order;
    cli_sample_require(pfc_sample_order_of(&order, profile, false, scratch));

    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    bool is_json = common->show_format == CLI_SHOW_JSON;
    if (is_json) cli_put_sample_json(out, &order);
    cli_make_names_printable(profile);
    if (function) cli_put_sample_function(out, &order, chosen);
    if (!is_json && !function) cli_put_sample_runs(out, &order, cli_put_sample_text);
    if (options->show_symbols) put_symbols(out, profile, scratch);
    if (common->detailed_summary) put_summary(out, summary);
    if (lists_hot)
        put_hot_list(out, &order, cli_need(pfc_sample_weigh(profile, scratch)),
                     pfc_sample_threshold(summary, PFC_SAMPLE_HOT_SHARE),
                     common->top_count ? common->top_count : UINT64_MAX, scratch);
    cli_output_close(out, PFC_OK);
    cli_arena_close(scratch);
}

void cli_sample_show(const cli_options *common, const cli_sample_options *options, cli_input *input)
{
    const char *function = common->function && *common->function ? common->function : NULL;
    if (function && common->all_functions) {
        cli_warn("--function is ignored: showing all functions");
        function = NULL;
    }
    if (common->show_format == CLI_SHOW_YAML)
        cli_fail("YAML output is not supported for sample profiles");
    if (common->show_format == CLI_SHOW_JSON && function)
        cli_fail("the JSON format is supported only when all functions are to be printed");
    if (input->format == PFC_FORMAT_EMPTY) cli_fail("%s: empty profile file", input->path);
    if (options->show_sections) {
        show_sections(common, input);
        return;
    }
    cli_samples samples;
    if (!cli_samples_read(&samples, input, options, CLI_ALL_RECORDS))
        cli_fail("%s", input->problem);
    show_profile(common, options, &samples, function);
    cli_arena_close(samples.arena);
}
