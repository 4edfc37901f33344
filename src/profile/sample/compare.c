#include "base/arithmetic.h"
#include "profile/sample/copy.h"

/* Below what is printed: a result this near to 0 or 1 is there but for rounding. */
#define TOLERANCE 5e-6

typedef struct side {
    const pfc_sample_profile *profile;
    uint64_t threshold;
} side;

typedef struct comparison {
    pfc_sample_overlap *overlap;
    side base, test;
    uint32_t *matches; /* For each test node, the base's with its path and a body, or PFC_NONE. */
    bool *is_matched;  /* For each base node. */
    pfc_sample_pair pair;
    double difference; /* Within the pair: 0 to 2. */
} comparison;

/* The next of `top`'s inlinees, at any depth, that is not within `node`; or 0. */
static uint32_t inlinee_past(const pfc_sample_profile *profile, uint32_t top, uint32_t node)
{
    for (; node != top; node = node_at(profile, node)->parent) {
        uint32_t elder = elder_inlinee(profile, node);
        if (elder) return elder;
    }
    return 0;
}

static uint32_t next_inlinee(const pfc_sample_profile *profile, uint32_t top, uint32_t node)
{
    uint32_t inner = last_inlinee(profile, node);
    return inner ? inner : inlinee_past(profile, top, node);
}

/* Of the lines of a function and its inlinees. */
typedef struct amount {
    uint64_t sum, max, hot_lines;
} amount;

static amount amount_of(const side *of, uint32_t top)
{
    amount all = {0};
    for (uint32_t id = top; id; id = next_inlinee(of->profile, top, id)) {
        const pfc_sample_body *body = body_at(of->profile, id);
        for (uint32_t at = 0; at < body->record_count; at++) {
            const pfc_sample_record *record = &body->records[at];
            if (record->kind != PFC_SAMPLE_LINE) continue;
            all.sum += record->count;
            all.max = pfc_max(all.max, record->count);
            all.hot_lines += record->count >= of->threshold;
        }
    }
    return all;
}

static double share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static double distance(double a, double b)
{
    return a > b ? a - b : b - a;
}

static void tally(pfc_sample_shared *shared, bool in_base, bool in_test, uint64_t count)
{
    if (in_base) shared->base += count;
    if (in_test) shared->test += count;
    if (in_base && in_test) shared->both += count;
    if (in_base || in_test) shared->either += count;
}

static void tally_lines(const comparison *self, uint64_t base, uint64_t test, uint64_t lines)
{
    tally(&self->overlap->hot_lines, base >= self->base.threshold, test >= self->test.threshold,
          lines);
}

/* A unit is a line, or a whole inlinee that only one side has. */
static inline void add_unit(comparison *self, uint64_t base, uint64_t test, uint64_t lines)
{
    pfc_sample_shared *samples = &self->pair.likeness.samples;
    samples->both += pfc_min(base, test);
    samples->either += pfc_max(base, test);
    self->difference += distance(share(base, samples->base), share(test, samples->test));
    tally_lines(self, base, test, lines);
}

static void add_base_unit(comparison *self, uint64_t count, uint64_t lines)
{
    self->pair.likeness.base_only += count;
    add_unit(self, count, 0, lines);
}

static void add_test_unit(comparison *self, uint64_t count, uint64_t lines)
{
    self->pair.likeness.test_only += count;
    add_unit(self, 0, count, lines);
}

/* The place of the next line from `*at` on, which it moves there, or UINT64_MAX. */
static inline uint64_t next_place(const pfc_sample_body *body, uint32_t *at)
{
    while (*at < body->record_count && body->records[*at].kind != PFC_SAMPLE_LINE) ++*at;
    return *at < body->record_count ? place_of(body->records[*at].site) : UINT64_MAX;
}

static void compare_lines(comparison *self, const pfc_sample_body *base,
                          const pfc_sample_body *test)
{
    for (uint32_t b = 0, t = 0;;) {
        uint64_t base_place = next_place(base, &b), test_place = next_place(test, &t);
        if (base_place < test_place)
            add_base_unit(self, base->records[b++].count, 1);
        else if (test_place < base_place)
            add_test_unit(self, test->records[t++].count, 1);
        else if (b < base->record_count && t < test->record_count)
            add_unit(self, base->records[b++].count, test->records[t++].count, 1);
        else
            return;
    }
}

static void compare_bodies(comparison *self, uint32_t top)
{
    const pfc_sample_profile *base = self->base.profile, *test = self->test.profile;
    for (uint32_t node = top; node;) {
        uint32_t match = self->matches[node];
        if (match == PFC_NONE) {
            amount alone = amount_of(&self->test, node);
            add_test_unit(self, alone.sum, alone.hot_lines);
            node = inlinee_past(test, top, node);
            continue;
        }
        compare_lines(self, body_at(base, match), body_at(test, node));
        for (uint32_t id = last_inlinee(base, match); id; id = elder_inlinee(base, id)) {
            if (self->is_matched[id]) continue;
            amount alone = amount_of(&self->base, id);
            add_base_unit(self, alone.sum, alone.hot_lines);
        }
        node = next_inlinee(test, top, node);
    }
}

static void compare_match(comparison *self)
{
    pfc_sample_likeness *function = &self->pair.likeness, *program = &self->overlap->program;
    self->difference = 0;
    compare_bodies(self, self->pair.test);
    double inner = (2 - self->difference) / 2;
    double base_share = share(function->samples.base, program->samples.base);
    double test_share = share(function->samples.test, program->samples.test);
    function->similarity = inner < TOLERANCE ? 0 : inner * (1 - distance(base_share, test_share));
    program->similarity += function->similarity * (base_share + test_share) / 2;
    program->samples.both += function->samples.both;
    program->samples.either += function->samples.either;
    program->base_only += function->base_only;
}

static void compare_test_function(comparison *self, uint32_t node)
{
    pfc_sample_overlap *overlap = self->overlap;
    uint32_t match = self->matches[node];
    amount base = match == PFC_NONE ? (amount){0} : amount_of(&self->base, match);
    amount test = amount_of(&self->test, node);
    self->pair = (pfc_sample_pair){match, node, test.max, {.samples = {base.sum, test.sum, 0, 0}}};
    if (match != PFC_NONE) {
        compare_match(self);
    } else {
        self->pair.likeness.test_only = self->pair.likeness.samples.either = test.sum;
        overlap->program.samples.either += test.sum;
        tally_lines(self, 0, test.sum, test.hot_lines);
    }
    overlap->program.test_only += self->pair.likeness.test_only;
    tally(&overlap->functions, match != PFC_NONE, true, 1);
    tally(&overlap->hot_functions, match != PFC_NONE && base.max >= self->base.threshold,
          test.max >= self->test.threshold, 1);
    if (overlap->visit) overlap->visit(overlap->context, &self->pair);
}

static void count_base_function(const comparison *self, uint32_t node)
{
    pfc_sample_overlap *overlap = self->overlap;
    amount base = amount_of(&self->base, node);
    overlap->program.base_only += base.sum;
    overlap->program.samples.either += base.sum;
    tally_lines(self, base.sum, 0, base.hot_lines);
    tally(&overlap->functions, true, false, 1);
    tally(&overlap->hot_functions, base.max >= self->base.threshold, false, 1);
}

static bool match_nodes(comparison *self, pfc_arena *scratch)
{
    const pfc_sample_profile *base = self->base.profile, *test = self->test.profile;
    uint32_t *names = PFC_NEW_RAW(scratch, uint32_t, name_count(test));
    uint32_t *matches = self->matches = PFC_NEW_RAW(scratch, uint32_t, node_count(test));
    self->is_matched = PFC_NEW(scratch, bool, node_count(base));
    if (!names || !matches || !self->is_matched) return false;
    for (uint32_t name = 0; name < name_count(test); name++) {
        fetch_name_ahead(base, test, name);
        names[name] = pfc_set_find(&base->names, &name_at(test, name)->md5);
    }
    matches[PFC_SAMPLE_ROOT] = PFC_SAMPLE_ROOT;
    for (uint32_t id = 1; id < node_count(test); id++) {
        const pfc_sample_node *node = node_at(test, id);
        matches[id] = pfc_sample_find_child(base, matches[node->parent], node->site,
                                            names[node->name], node->is_inlined);
    }
    for (uint32_t id = 1; id < node_count(test); id++) {
        if (matches[id] != PFC_NONE && node_at(test, id)->body && node_at(base, matches[id])->body)
            self->is_matched[matches[id]] = true;
        else
            matches[id] = PFC_NONE;
    }
    return true;
}

/* It stops at UINT64_MAX. */
static uint64_t sum_of(pfc_sample_profile *profile)
{
    uint64_t sum = 0;
    pfc_sample_settle(profile);
    for (uint32_t id = 1; id < node_count(profile); id++) {
        const pfc_sample_body *body = body_at(profile, id);
        fetch_ahead(profile, id, 1);
        for (uint32_t at = 0; body && at < body->record_count; at++)
            sum = pfc_saturating_add(sum, samples_of(&body->records[at]));
    }
    return sum;
}

pfc_status pfc_sample_compare(pfc_sample_profile *base, pfc_sample_profile *test,
                              pfc_sample_overlap *overlap, pfc_arena *scratch)
{
    if (base->status != PFC_OK) return base->status;
    if (test->status != PFC_OK) return test->status;
    if (pfc_sample_kinds_differ(base, test)) return PFC_MISMATCH;
    pfc_sample_likeness *program = &overlap->program;
    *program = (pfc_sample_likeness){.samples = {sum_of(base), sum_of(test), 0, 0}};
    overlap->functions = overlap->hot_functions = overlap->hot_lines = (pfc_sample_shared){0};
    /* No other sum exceeds this one. */
    if (pfc_saturating_add(program->samples.base, program->samples.test) == UINT64_MAX)
        return PFC_LIMIT;
    pfc_mark mark = pfc_arena_mark(scratch);
    comparison self = {
        overlap, {base, overlap->base_threshold}, .test = {test, overlap->test_threshold}};
    bool fits = match_nodes(&self, scratch);
    for (uint32_t id = 1; fits && id < node_count(test); id++) {
        fetch_ahead(test, id, 1);
        fetch_listed(base, self.matches, id, node_count(test));
        if (is_top_level(node_at(test, id))) compare_test_function(&self, id);
    }
    for (uint32_t id = 1; fits && id < node_count(base); id++)
        if (is_top_level(node_at(base, id)) && !self.is_matched[id]) count_base_function(&self, id);
    if (distance(program->similarity, 1) < TOLERANCE) program->similarity = 1;
    pfc_arena_rewind(scratch, mark);
    return fits ? PFC_OK : PFC_NO_SPACE;
}
