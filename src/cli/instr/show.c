#include "base/arithmetic.h"
#include "base/scan.h"
#include "cli/cutoffs.h"
#include "cli/instr/load.h"
#include "format/container.h"
#include "format/instr/text_write.h"
#include "format/instr/values.h"
#include "profile/instr/summarize.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WHOLE = 1000000, HOT_SHARE = 990000 };

/* The kinds of value, in the order in which LLVM prints them. */
static const struct {
    pfc_value_kind kind;
    const char *sites, *results, *statistics;
} value_texts[] = {
    {PFC_VALUE_CALL_TARGET, "Indirect Call Site Count", "Indirect Target", "indirect call sites"},
    {PFC_VALUE_VTABLE, "Number of instrumented vtables", "VTable", "vtable"},
    {PFC_VALUE_MEMORY_SIZE, "Number of Memory Intrinsics Calls", "Memory Intrinsic Size",
     "memory intrinsic calls sizes"},
};

typedef struct viewer {
    const cli_options *common;
    const cli_instr_options *options;
    pfc_instr_profile profile;
    pfc_arena *arena;
    pfc_sink *out;
    pfc_set names;
    pfc_instr_summary summary;
    pfc_histogram *histogram; /* NULL unless it is asked for. */
    pfc_array hottest;        /* pfc_keyed: a record by the complement of its largest count. */
    uint64_t shown, below_cutoff;
    uint64_t sites_by_size[PFC_VALUE_KINDS][PFC_MOST_SITE_VALUES + 1];
} viewer;

static void put_figure(pfc_sink *out, const char *label, uint64_t number)
{
    pfc_put_text(out, label);
    PFC_PUT(out, ": ");
    pfc_put_decimal(out, number);
    PFC_PUT(out, "\n");
}

static void put_name_line(pfc_sink *out, size_t indent, pfc_bytes name)
{
    pfc_put_spaces(out, indent);
    pfc_put_printable(out, name);
    PFC_PUT(out, "\n");
}

/* ---- One function ---- */

static void put_site(viewer *self, pfc_value_kind kind, uint32_t index, pfc_value_site site)
{
    double total = 0;
    self->sites_by_size[kind][site.count]++;
    for (uint32_t i = 0; i < site.count; i++) total += (double)pfc_instr_value(site, i).count;
    for (uint32_t i = 0; i < site.count; i++) {
        pfc_value pair = pfc_instr_value(site, i);
        cli_print(self->out, "\t[ %2u, ", index);
        if (kind == PFC_VALUE_MEMORY_SIZE)
            cli_print(self->out, "%4" PRIu64, pair.value);
        else
            pfc_put_printable(self->out, pfc_name_of(&self->names, pair.value));
        cli_print(self->out, ", %10" PRIu64 " ] (%.2f%%)\n", pair.count,
                  pair.count ? (double)pair.count * 100 / total : 0);
    }
}

static bool shows_kind(const viewer *self, const pfc_value_block *block, pfc_value_kind kind)
{
    return self->options->values[kind] &&
           (kind != PFC_VALUE_MEMORY_SIZE || block->sites[kind].count);
}

static void put_heading(viewer *self, const pfc_instr_record *record)
{
    pfc_sink *out = self->out;
    if (self->shown++ == 0) PFC_PUT(out, "Counters:\n");
    PFC_PUT(out, "  ");
    pfc_put_printable(out, record->name);
    PFC_PUT(out, ":\n    Hash: 0x");
    pfc_put_hex(out, record->hash, 16);
    PFC_PUT(out, "\n    Counters: ");
    pfc_put_decimal(out, record->counter_count);
    if (pfc_is_marked(record))
        pfc_put_text(out, pfc_instr_counter(record, 0) == PFC_COUNT_HOT ? "    <PseudoHot>"
                                                                        : "    <PseudoWarm>");
    PFC_PUT(out, "\n");
}

static void put_function(viewer *self, const pfc_instr_record *record)
{
    pfc_sink *out = self->out;
    pfc_value_block block = pfc_value_block_at(record->values);
    uint32_t first_block = !(self->profile.flags & PFC_FLAG_IR);
    put_heading(self, record);
    if (first_block) put_figure(out, "    Function count", pfc_instr_counter(record, 0));
    for (size_t i = 0; i < PFC_COUNT(value_texts); i++) {
        if (!shows_kind(self, &block, value_texts[i].kind)) continue;
        PFC_PUT(out, "    ");
        put_figure(out, value_texts[i].sites, block.sites[value_texts[i].kind].count);
    }
    if (self->common->counts) {
        PFC_PUT(out, "    Block counts: [");
        for (uint32_t i = first_block; i < record->counter_count; i++) {
            if (i > first_block) PFC_PUT(out, ", ");
            pfc_put_decimal(out, pfc_instr_counter(record, i));
        }
        PFC_PUT(out, "]\n");
    }
    for (size_t i = 0; i < PFC_COUNT(value_texts); i++) {
        pfc_value_kind kind = value_texts[i].kind;
        if (!shows_kind(self, &block, kind)) continue;
        PFC_PUT(out, "    ");
        pfc_put_text(out, value_texts[i].results);
        PFC_PUT(out, " Results:\n");
        for (uint32_t site = 0; block.sites[kind].count; site++)
            put_site(self, kind, site, pfc_instr_take_site(&block.sites[kind]));
    }
}

static void visit(viewer *self, uint32_t index)
{
    const cli_options *common = self->common;
    const pfc_instr_record *record = &self->profile.records[index];
    bool is_shown = common->all_functions || cli_instr_is_named(common, record->name);
    if (is_shown && common->encoding == CLI_ENCODING_TEXT) {
        pfc_put_text_record(self->out, record, &self->names);
        return;
    }
    if (!pfc_summarize(&self->summary, self->histogram, record)) cli_need(NULL);
    uint64_t max = 0, sum = 0;
    for (size_t i = 0; i < record->counter_count; i++) {
        uint64_t count = pfc_load_u64(record->counters + i * sizeof count);
        max = pfc_max(max, count);
        sum = pfc_saturating_add(sum, count);
    }
    if (self->options->covered) {
        if (max) put_name_line(self->out, 0, record->name);
    } else if (pfc_is_marked(record)) {
        if (is_shown) put_heading(self, record);
    } else if (max < common->value_cutoff) {
        self->below_cutoff++;
        if (!self->options->list_below_cutoff) return;
        PFC_PUT(self->out, "  ");
        pfc_put_printable(self->out, record->name);
        cli_print(self->out, ": (Max = %" PRIu64 " Sum = %" PRIu64 ")\n", max, sum);
    } else if (!self->options->list_below_cutoff) {
        if (common->top_count || common->hot_functions)
            *(pfc_keyed *)cli_need(pfc_array_push(&self->hottest, self->arena)) =
                (pfc_keyed){~max, index};
        if (is_shown) put_function(self, record);
    }
}

/* ---- The whole profile ---- */

static void put_totals(const viewer *self)
{
    pfc_sink *out = self->out;
    const pfc_instr_summary *summary = &self->summary;
    uint32_t flags = self->profile.flags;
    uint64_t cutoff = self->common->value_cutoff;
    if (flags & PFC_FLAG_IR)
        cli_print(out,
                  "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
                  (flags & PFC_FLAG_ENTRY_FIRST) != 0, (flags & PFC_FLAG_LOOP_ENTRIES) != 0);
    else
        PFC_PUT(out, "Instrumentation level: Front-end\n");
    if (self->common->all_functions || (self->common->function && *self->common->function))
        put_figure(out, "Functions shown", self->shown);
    put_figure(out, "Total functions", summary->functions);
    put_figure(out, "Maximum function count", summary->max_first);
    put_figure(out, "Maximum internal block count", summary->max_later);
    put_figure(out, "Total number of blocks", summary->counters);
    put_figure(out, "Total count", summary->total);
    cli_warn_if_capped(summary->total);
    if (cutoff)
        cli_print(out,
                  "Number of functions with maximum count (< %" PRIu64 "): %" PRIu64 "\n"
                  "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
                  cutoff, self->below_cutoff, cutoff, summary->functions - self->below_cutoff);
}

static pfc_cutoff cutoff_at(const viewer *self, uint32_t share)
{
    pfc_cutoff cutoff;
    if (!pfc_histogram_cutoffs(self->histogram, &share, 1, &cutoff)) cli_need(NULL);
    return cutoff;
}

static void put_hottest(viewer *self)
{
    pfc_sink *out = self->out;
    pfc_keyed *hottest = self->hottest.items;
    uint32_t count = self->hottest.count;
    pfc_radix_sort(hottest, cli_need(PFC_NEW_RAW(self->arena, pfc_keyed, count)), count);
    if (self->common->top_count)
        cli_print(out, "Top %" PRIu64 " functions with the largest internal block counts: \n",
                  self->common->top_count);
    for (uint32_t i = 0; i < count && i < self->common->top_count; i++) {
        PFC_PUT(out, "  ");
        pfc_put_printable(out, self->profile.records[hottest[i].id].name);
        cli_print(out, ", max count = %" PRIu64 "\n", ~hottest[i].key);
    }
    if (!self->common->hot_functions) return;
    uint64_t threshold = cutoff_at(self, HOT_SHARE).min_count;
    put_figure(out, "# Hot count threshold", threshold);
    for (uint32_t i = 0; i < count && ~hottest[i].key >= threshold; i++)
        put_name_line(out, 0, self->profile.records[hottest[i].id].name);
}

static void put_value_statistics(pfc_sink *out, const char *title, const uint64_t *sites_by_size)
{
    uint64_t with_values = 0, values = 0;
    for (unsigned size = 1; size <= PFC_MOST_SITE_VALUES; size++) {
        with_values += sites_by_size[size];
        values += size * sites_by_size[size];
    }
    cli_print(out, "Statistics for %s profile:\n", title);
    put_figure(out, "  Total number of sites", sites_by_size[0] + with_values);
    put_figure(out, "  Total number of sites with values", with_values);
    put_figure(out, "  Total number of profiled values", values);
    PFC_PUT(out, "  Value sites histogram:\n\tNumTargets, SiteCount\n");
    for (unsigned size = 1; size <= PFC_MOST_SITE_VALUES; size++)
        if (sites_by_size[size]) cli_print(out, "\t%u, %" PRIu64 "\n", size, sites_by_size[size]);
}

/* The shares of the detailed summary, as an ascending array of uint32_t. */
static pfc_array parse_shares(const cli_words *words, pfc_arena *arena)
{
    pfc_array shares = PFC_ARRAY_OF(uint32_t);
    for (size_t i = 0; i < words->count; i++) {
        for (pfc_bytes list = pfc_bytes_of(words->items[i]); list.size;) {
            uint64_t share;
            if (!pfc_parse_number(pfc_split(&list, ','), 0, &share) || share > WHOLE)
                cli_fail("--detailed-summary-cutoffs takes numbers up to %d, not '%s'", WHOLE,
                         words->items[i]);
            uint32_t *at = cli_need(pfc_array_push(&shares, arena));
            for (; at != shares.items && at[-1] > share; at--) *at = at[-1];
            *at = (uint32_t)share;
        }
    }
    if (shares.count == 0)
        memcpy(cli_need(pfc_array_extend(&shares, arena, PFC_SUMMARY_CUTOFFS)), pfc_summary_cutoffs,
               sizeof pfc_summary_cutoffs);
    return shares;
}

static void put_detailed_summary(const viewer *self, const pfc_array *shares)
{
    pfc_cutoff *cutoffs = cli_need(PFC_NEW(self->arena, pfc_cutoff, shares->count));
    if (!pfc_histogram_cutoffs(self->histogram, shares->items, shares->count, cutoffs))
        cli_need(NULL);
    cli_put_cutoffs(self->out, cutoffs, shares->count, self->summary.counters);
}

static void put_binary_ids(pfc_sink *out, const pfc_instr_profile *profile)
{
    if (profile->binary_id_count || profile->format == PFC_FORMAT_INDEXED)
        PFC_PUT(out, "Binary IDs: \n");
    for (uint32_t i = 0; i < profile->binary_id_count; i++) {
        pfc_put_hex_bytes(out, profile->binary_ids[i]);
        PFC_PUT(out, "\n");
    }
}

static void put_traces(const viewer *self)
{
    const pfc_instr_profile *profile = &self->profile;
    cli_print(self->out, "Temporal Profile Traces (samples=%u seen=%" PRIu64 "):\n",
              profile->trace_count, profile->traces_seen);
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        const pfc_instr_trace *trace = &profile->traces[i];
        cli_print(self->out, "  Temporal Profile Trace %u (weight=%" PRIu64 " count=%u):\n", i,
                  trace->weight, trace->length);
        for (uint32_t at = 0; at < trace->length; at++)
            put_name_line(self->out, 4, pfc_name_of(&self->names, trace->name_hashes[at]));
    }
}

static void put_ending(viewer *self, const pfc_array *shares)
{
    const cli_instr_options *options = self->options;
    put_totals(self);
    put_hottest(self);
    for (size_t i = 0; self->shown && i < PFC_COUNT(value_texts); i++)
        if (options->values[value_texts[i].kind])
            put_value_statistics(self->out, value_texts[i].statistics,
                                 self->sites_by_size[value_texts[i].kind]);
    if (self->common->detailed_summary) put_detailed_summary(self, shares);
    if (options->binary_ids) put_binary_ids(self->out, &self->profile);
    if (options->version) put_figure(self->out, "Profile version", self->profile.version);
    if (options->traces) put_traces(self);
}

void cli_instr_show(const cli_options *common, const cli_instr_options *options, cli_input *input)
{
    if (common->show_format != CLI_SHOW_TEXT)
        cli_fail("%s output is not supported for instrumentation profiles",
                 common->show_format == CLI_SHOW_JSON ? "JSON" : "YAML");
    pfc_arena *arena = cli_arena_open();
    pfc_posix_arena_expect(arena, input->file.bytes.size);
    pfc_array shares = parse_shares(&options->cutoffs, arena);
    pfc_histogram histogram;
    viewer self = {.common = common,
                   .options = options,
                   .profile = cli_instr_load(input, common->binary, arena),
                   .arena = arena,
                   .histogram =
                       common->detailed_summary || common->hot_functions ? &histogram : NULL,
                   .hottest = PFC_ARRAY_OF(pfc_keyed)};
    bool as_text = common->encoding == CLI_ENCODING_TEXT;
    bool needs_names = as_text || options->traces || options->values[PFC_VALUE_CALL_TARGET] ||
                       options->values[PFC_VALUE_VTABLE];
    if (!pfc_histogram_init(&histogram, arena) ||
        (needs_names && !pfc_collect_names(&self.names, &self.profile, arena)))
        cli_need(NULL);
    self.out = cli_output_open(common->output, CLI_TEXT);

    if (options->list_below_cutoff && !as_text)
        cli_print(self.out,
                  "The list of functions with the maximum counter less than %" PRIu64 ":\n",
                  common->value_cutoff);
    if (as_text && self.profile.flags & PFC_FLAG_IR) PFC_PUT(self.out, ":ir\n");
    for (uint32_t i = 0; i < self.profile.record_count; i++)
        if (cli_instr_is_chosen(options, &self.profile, &self.profile.records[i])) visit(&self, i);
    if (!as_text && !options->covered) put_ending(&self, &shares);
    cli_output_close(self.out, PFC_OK);
    cli_arena_close(arena);
}
