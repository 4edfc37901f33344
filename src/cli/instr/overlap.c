#include "base/set.h"
#include "cli/heap/heap.h"
#include "cli/instr/load.h"
#include "format/instr/values.h"

#include "profile/instr/summarize.h"

#include <inttypes.h>

/* Counters are measured like a fourth kind of value. */
enum { EDGES = PFC_VALUE_KINDS, MEASURES };

/* Sums of counts, or shares of such sums. */
typedef struct amounts {
    uint64_t entries;
    double of[MEASURES];
} amounts;

typedef struct comparison {
    amounts base, test, overlap, mismatch, unique;
} comparison;

typedef struct comparer {
    const cli_options *common;
    pfc_instr_profile base;
    pfc_set functions, names; /* Of the base: its records by both hashes, and by the first. */
    comparison program;
    pfc_sink *out;
} comparer;

/* Adds to `low`, and moves what does not fit there to `*high`. */
static uint64_t add_carrying(uint64_t low, uint64_t count, double *high)
{
    if (low + count < low) *high += 0x1p64;
    return low + count;
}

static void add_counts(amounts *sums, const pfc_instr_record *record)
{
    if (pfc_is_marked(record)) return;
    uint64_t sum = 0;
    for (size_t i = 0; i < record->counter_count; i++)
        sum = add_carrying(sum, pfc_load_u64(record->counters + i * sizeof sum), &sums->of[EDGES]);
    sums->of[EDGES] += (double)sum;
    if (!record->values) return;
    pfc_value_block block = pfc_value_block_at(record->values);
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        pfc_value_site all = {(uint32_t)block.pairs[kind], block.sites[kind].pairs};
        sum = 0;
        for (uint32_t i = 0; i < all.count; i++)
            sum = add_carrying(sum, pfc_instr_value(all, i).count, &sums->of[kind]);
        sums->of[kind] += (double)sum;
    }
}

static void add_share(amounts *shares, const amounts *part, const amounts *whole)
{
    shares->entries++;
    for (int measure = 0; measure < MEASURES; measure++)
        if (whole->of[measure] >= 1) shares->of[measure] += part->of[measure] / whole->of[measure];
}

/* Two counts overlap by the smaller of their shares. */
static double score(const comparison *level, int measure, uint64_t base, uint64_t test)
{
    if (level->base.of[measure] < 1 || level->test.of[measure] < 1) return 0;
    double base_share = (double)base / level->base.of[measure];
    double test_share = (double)test / level->test.of[measure];
    return base_share < test_share ? base_share : test_share;
}

static void score_counters(comparison *level, const pfc_instr_record *base,
                           const pfc_instr_record *test)
{
    double sum = 0;
    for (size_t at = 0; at < test->counter_count * sizeof(uint64_t); at += sizeof(uint64_t))
        sum += score(level, EDGES, pfc_load_u64(base->counters + at),
                     pfc_load_u64(test->counters + at));
    level->overlap.of[EDGES] += sum;
}

/* Where a site holds a value several times, each in turn takes the base's largest that is left. */
static void score_site(comparison *level, int kind, pfc_value_site base, pfc_value_site test)
{
    bool is_paired[PFC_MOST_SITE_VALUES + 1] = {0};
    for (uint32_t i = 0; i < test.count; i++) {
        pfc_value wanted = pfc_instr_value(test, i);
        uint64_t largest = 0;
        uint32_t best = PFC_MOST_SITE_VALUES;
        for (uint32_t at = 0; at < base.count; at++) {
            pfc_value found = pfc_instr_value(base, at);
            if (is_paired[at] || found.value != wanted.value || found.count <= largest) continue;
            largest = found.count;
            best = at;
        }
        is_paired[best] = true;
        level->overlap.of[kind] += score(level, kind, largest, wanted.count);
    }
}

static void score_function(comparison *level, const pfc_instr_record *base,
                           const pfc_instr_record *test)
{
    score_counters(level, base, test);
    if (!test->values) return;
    pfc_value_block ours = pfc_value_block_at(base->values),
                    theirs = pfc_value_block_at(test->values);
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++)
        while (theirs.pairs[kind] && theirs.sites[kind].count)
            score_site(level, kind, pfc_instr_take_site(&ours.sites[kind]),
                       pfc_instr_take_site(&theirs.sites[kind]));
}

static void put_measure(pfc_sink *out, const comparison *level, int measure, const char *name)
{
    cli_print(out, "  %s profile overlap: %.3f%%\n", name, level->overlap.of[measure] * 100);
    if (level->mismatch.entries)
        cli_print(out, "  Mismatched count percentage (%s): %.3f%%\n", name,
                  level->mismatch.of[measure] * 100);
    if (level->unique.entries)
        cli_print(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", name,
                  level->unique.of[measure] * 100);
    cli_print(out, "  %s profile base count sum: %.0f\n  %s profile test count sum: %.0f\n", name,
              level->base.of[measure], name, level->test.of[measure]);
}

static void put_comparison(pfc_sink *out, const comparison *level, const char *entries)
{
    static const char *const names[] = {"IndirectCall", "MemOP", "VTable"};
    cli_print(out, "  # of %s overlap: %" PRIu64 "\n", entries, level->overlap.entries);
    if (level->mismatch.entries)
        cli_print(out, "  # of %s mismatch: %" PRIu64 "\n", entries, level->mismatch.entries);
    if (level->unique.entries)
        cli_print(out, "  # of %s only in test_profile: %" PRIu64 "\n", entries,
                  level->unique.entries);
    put_measure(out, level, EDGES, "Edge");
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++)
        if (level->base.of[kind] >= 1 || level->test.of[kind] >= 1)
            put_measure(out, level, kind, names[kind]);
}

static bool has_same_shape(const pfc_instr_record *base, const pfc_instr_record *test)
{
    bool same = base->counter_count == test->counter_count && !pfc_is_marked(base);
    for (int kind = 0; (base->values || test->values) && kind < PFC_VALUE_KINDS; kind++)
        same &= pfc_instr_sites(base, (pfc_value_kind)kind).count ==
                pfc_instr_sites(test, (pfc_value_kind)kind).count;
    return same;
}

static bool wants_details(const cli_options *common, const pfc_instr_record *record)
{
    for (size_t i = 0; i < record->counter_count; i++)
        if (pfc_load_u64(record->counters + i * sizeof(uint64_t)) >= common->value_cutoff)
            return true;
    return cli_instr_is_named(common, record->name);
}

static void compare(comparer *self, const pfc_instr_record *test)
{
    comparison *program = &self->program;
    amounts counts = {0};
    add_counts(&counts, test);
    uint32_t id = pfc_set_find(&self->functions, test);
    const pfc_instr_record *base = id == PFC_NONE ? NULL : &self->base.records[id];
    if (!base && pfc_set_find(&self->names, test) == PFC_NONE) {
        add_share(&program->unique, &counts, &program->test);
    } else if (counts.of[EDGES] < 1) {
        program->overlap.entries++;
    } else if (!base || !has_same_shape(base, test)) {
        add_share(&program->mismatch, &counts, &program->test);
    } else {
        program->overlap.entries++;
        score_function(program, base, test);
        if (!wants_details(self->common, test)) return;
        comparison function = {.test = counts, .overlap.entries = test->counter_count};
        add_counts(&function.base, base);
        score_function(&function, base, test);
        PFC_PUT(self->out, "Function level:\n  Function: ");
        pfc_put_printable(self->out, test->name);
        cli_print(self->out, " (Hash=%" PRIu64 ")\n", test->hash);
        put_comparison(self->out, &function, "edge counters");
    }
}

/* Keeps only the chosen records, and adds up their counts. */
static pfc_instr_profile load(const cli_options *common, const cli_instr_options *options,
                              cli_input *input, amounts *sums, pfc_arena *arena)
{
    if (cli_holds_heap(input) && !cli_holds_counters(input))
        cli_fail("%s: heap profiles cannot be compared", input->path);
    pfc_instr_profile profile = cli_instr_load(input, common->binary, arena);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile.record_count; i++) {
        if (!cli_instr_is_chosen(options, &profile, &profile.records[i])) continue;
        add_counts(sums, &profile.records[i]);
        profile.records[kept++] = profile.records[i];
    }
    profile.record_count = kept;
    return profile;
}

/* The first `key_size` bytes of each record, as a set. */
static pfc_set index_records(const pfc_instr_profile *profile, uint32_t key_size, pfc_arena *arena)
{
    pfc_set set = PFC_SET_OF(uint64_t[2], key_size);
    bool fits = pfc_set_reserve(&set, arena, profile->record_count);
    for (uint32_t i = 0; fits && i < profile->record_count; i++)
        fits = pfc_set_intern(&set, arena, &profile->records[i]) != PFC_NONE;
    if (!fits) cli_need(NULL);
    return set;
}

static void add_up_repeats(cli_input *input, pfc_instr_profile *profile, pfc_arena *arena)
{
    pfc_error err = {0};
    pfc_instr_merger *merger = cli_need(pfc_instr_merger_new(arena, (pfc_instr_limits){0}));
    if (pfc_instr_merge(merger, profile, 1, 0, &err) != PFC_OK) {
        cli_instr_reject_merge(input, input, &err);
        cli_fail("%s", input->problem);
    }
    if (pfc_instr_merger_finish(merger, profile, arena) != PFC_OK) cli_need(NULL);
}

static void index_base(comparer *self, cli_input *input, pfc_arena *arena)
{
    const uint32_t both_hashes = offsetof(pfc_instr_record, name);
    self->functions = index_records(&self->base, both_hashes, arena);
    if (self->functions.array.count < self->base.record_count) {
        add_up_repeats(input, &self->base, arena);
        self->functions = index_records(&self->base, both_hashes, arena);
    }
    self->names = index_records(&self->base, sizeof(uint64_t), arena);
}

void cli_instr_overlap(const cli_options *common, const cli_instr_options *options, cli_input *base,
                       cli_input *test)
{
    pfc_arena *arena = cli_arena_open();
    pfc_posix_arena_expect(arena, base->file.bytes.size);
    comparer self = {.common = common};
    self.base = load(common, options, base, &self.program.base, arena);
    pfc_instr_profile test_profile = load(common, options, test, &self.program.test, arena);
    index_base(&self, base, arena);
    self.out = cli_output_open(common->output, CLI_TEXT);
    if (self.program.base.of[EDGES] < 1 || self.program.test.of[EDGES] < 1) {
        cli_print(self.out, "Sum of edge counts for profile %s is 0.\n",
                  (self.program.base.of[EDGES] < 1 ? base : test)->path);
    } else {
        for (uint32_t i = 0; i < test_profile.record_count; i++)
            compare(&self, &test_profile.records[i]);
        cli_print(self.out,
                  "Profile overlap information for base_profile: %s and test_profile: %s\n"
                  "Program level:\n",
                  base->path, test->path);
        put_comparison(self.out, &self.program, "functions");
    }
    cli_output_close(self.out, PFC_OK);
    cli_arena_close(arena);
}
