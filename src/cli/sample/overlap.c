#include "base/sort.h"
#include "cli/sample/common.h"
#include "cli/workers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BASE, TEST, SIDES };

typedef struct comparer {
    const cli_options *common;
    const cli_sample_options *options;
    cli_input *inputs[SIDES];
    cli_samples sides[SIDES];
    pfc_arena *arena;
    pfc_array rows; /* Of pfc_sample_pair. */
} comparer;

static bool read_side(void *context, size_t worker, size_t side)
{
    comparer *self = context;
    (void)worker;
    if (cli_samples_read(&self->sides[side], self->inputs[side], self->options, CLI_ONLY_LINES))
        cli_samples_summary(&self->sides[side], self->options);
    return false;
}

static bool judge_side(void *context, size_t side)
{
    const comparer *self = context;
    return !self->inputs[side]->problem;
}

static bool is_named(const comparer *self, uint32_t node)
{
    const char *part = self->common->function;
    if (!part || !*part) return false;
    char *key = cli_sample_key(&self->sides[TEST].profile, node);
    bool found = strstr(key, part) != NULL;
    free(key);
    return found;
}

static void consider(void *context, const pfc_sample_pair *pair)
{
    comparer *self = context;
    bool is_unlike = pair->likeness.similarity < (double)self->options->similarity_cutoff / 1e6;
    if (pair->test_max >= self->common->value_cutoff ||
        (pair->base != PFC_SAMPLE_NONE && (is_unlike || is_named(self, pair->test))))
        *(pfc_sample_pair *)cli_need(pfc_array_push(&self->rows, self->arena)) = *pair;
}

static void put_shared(pfc_sink *out, const char *title, const char *things,
                       const pfc_sample_shared *shared)
{
    cli_print(out,
              "  %s overlap: %.3f%%\n    overlap %s: %" PRIu64
              "\n    %s unique in base profile: %" PRIu64
              "\n    %s unique in test profile: %" PRIu64 "\n",
              title, cli_percent(shared->both, shared->either), things, shared->both, things,
              shared->base - shared->both, things, shared->test - shared->both);
}

static void put_program(pfc_sink *out, const comparer *self, const pfc_sample_overlap *overlap)
{
    const pfc_sample_likeness *program = &overlap->program;
    const pfc_sample_shared *samples = &program->samples;
    cli_print(out,
              "Profile overlap information for base_profile: %s and test_profile: %s\n"
              "Program level:\n"
              "  Whole program profile similarity: %.3f%%\n"
              "  Whole program sample overlap: %.3f%%\n"
              "    percentage of samples unique in base profile: %.3f%%\n"
              "    percentage of samples unique in test profile: %.3f%%\n"
              "    total samples in base profile: %" PRIu64 "\n"
              "    total samples in test profile: %" PRIu64 "\n",
              self->inputs[BASE]->path, self->inputs[TEST]->path, program->similarity * 100,
              cli_percent(samples->both, samples->either),
              cli_percent(program->base_only, samples->base),
              cli_percent(program->test_only, samples->test), samples->base, samples->test);
    put_shared(out, "Function", "functions", &overlap->functions);
    put_shared(out, "Hot-function", "hot functions", &overlap->hot_functions);
    put_shared(out, "Hot-block", "hot blocks", &overlap->hot_lines);
}

static bool row_before(const void *rows, uint32_t a, uint32_t b)
{
    const pfc_sample_shared *first = &((const pfc_sample_pair *)rows)[a].likeness.samples;
    const pfc_sample_shared *second = &((const pfc_sample_pair *)rows)[b].likeness.samples;
    return first->base != second->base ? first->base > second->base : first->test > second->test;
}

static void put_row(pfc_sink *out, const comparer *self, const pfc_sample_pair *row,
                    const pfc_sample_shared *program)
{
    static const uint8_t columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
    const pfc_sample_shared *samples = &row->likeness.samples;
    const double percents[] = {cli_percent(samples->base, program->base),
                               cli_percent(samples->test, program->test),
                               row->likeness.similarity * 100,
                               cli_percent(samples->both, samples->either),
                               cli_percent(row->likeness.base_only, samples->base),
                               cli_percent(row->likeness.test_only, samples->test)};
    size_t start = out->position;
    for (size_t at = 0; at < PFC_COUNT(columns); at++) {
        if (at < PFC_COUNT(percents))
            cli_print(out, "%.2f%%", percents[at]);
        else
            pfc_put_decimal(out, at == PFC_COUNT(percents) ? samples->base : samples->test);
        cli_pad(out, start, columns[at]);
    }
    pfc_sample_put_key(out, &self->sides[TEST].profile, row->test);
    PFC_PUT(out, "\n");
}

static void put_rows(pfc_sink *out, comparer *self, const pfc_sample_shared *program)
{
    if (self->rows.count == 0) return;
    const pfc_sample_pair *rows = self->rows.items;
    const uint32_t *ids = cli_need(pfc_sorted_ids(self->arena, self->rows.count, row_before, rows));
    cli_make_names_printable(&self->sides[TEST].profile);
    PFC_PUT(out, "Function-level details:\n"
                 "Base weight    Test weight    Similarity   Overlap   Base unique   Test unique   "
                 "Base samples   Test samples   Function name\n");
    for (uint32_t at = 0; at < self->rows.count; at++) put_row(out, self, &rows[ids[at]], program);
}

static void put_overlap(pfc_sink *out, comparer *self, const pfc_sample_overlap *overlap)
{
    const pfc_sample_shared *samples = &overlap->program.samples;
    for (int side = BASE; side < SIDES; side++)
        if ((side == BASE ? samples->base : samples->test) == 0)
            cli_print(out, "Sum of sample counts for profile %s is 0.\n", self->inputs[side]->path);
    if (samples->base == 0 || samples->test == 0) return;
    put_program(out, self, overlap);
    put_rows(out, self, samples);
}

void cli_sample_overlap(const cli_options *common, const cli_sample_options *options,
                        cli_input *base, cli_input *test)
{
    comparer self = {common,
                     options,
                     {base, test},
                     .arena = cli_arena_open(),
                     .rows = PFC_ARRAY_OF(pfc_sample_pair)};
    cli_job job = {&self, cli_worker_count(SIDES, SIDES), SIDES, read_side, judge_side, NULL};
    cli_job_run(&job, 0, SIDES);
    if (base->problem || test->problem) cli_fail("%s", (base->problem ? base : test)->problem);

    cli_samples *sides = self.sides;
    pfc_sample_overlap overlap = {cli_threshold_in(&options->hot, &sides[BASE].facts.summary),
                                  cli_threshold_in(&options->hot, &sides[TEST].facts.summary),
                                  consider, .context = &self};
    pfc_arena *scratch = cli_arena_open();
    pfc_status status =
        pfc_sample_compare(&sides[BASE].profile, &sides[TEST].profile, &overlap, scratch);
    if (status == PFC_MISMATCH) cli_samples_fail_kinds("compare", &sides[BASE], &sides[TEST]);
    if (status == PFC_LIMIT)
        cli_fail("cannot compare %s with %s: their counts add up to over 64 bits", base->path,
                 test->path);
    cli_sample_require(status);
    cli_arena_close(scratch);

    pfc_sink *out = cli_output_open(common->output, CLI_TEXT);
    put_overlap(out, &self, &overlap);
    cli_output_close(out, PFC_OK);
    cli_arena_close(self.arena);
    for (int side = BASE; side < SIDES; side++) cli_arena_close(sides[side].arena);
}
