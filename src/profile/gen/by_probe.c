/* Counting by pseudo probe: a probe ran as often as all the ranges that cover its copies. */
#include "profile/gen/build.h"

#include "base/arithmetic.h"
#include "base/context.h"
#include "format/canonical_name.h"

/* What is known of one copy of a function's body. */
typedef struct body_facts {
    uint32_t context, node; /* Its node in the context with this id less 1. */
    uint32_t name, call;    /* Plus 1: its name, and the frame of the call that inlined it. */
    bool is_stray;
} body_facts;

/* A call in the context at hand. Its frames, and those of its callers, run from `start` to `end`.
 */
typedef struct level {
    uint32_t path, start, end;
} level;

typedef struct prober {
    gen_builder *builder;
    const pfc_probes *probes;
    body_facts *facts;
    uint32_t context;
    pfc_array levels, callers, spans;
} prober;

static const pfc_probe_body *body_of(const prober *self, uint32_t id)
{
    return &PFC_ITEMS(self->probes->bodies, pfc_probe_body)[id];
}

static const pfc_probe_function *function_of(const prober *self, uint32_t body)
{
    return pfc_array_at(&self->probes->functions.array, body_of(self, body)->function);
}

static uint32_t name_of(prober *self, uint32_t body)
{
    uint32_t *known = &self->facts[body].name;
    if (!*known)
        *known = pfc_program_name(self->builder->program, function_of(self, body)->name) + 1;
    return *known - 1;
}

static uint32_t frame_of(prober *self, uint32_t body, uint32_t index)
{
    return pfc_program_frame(self->builder->program, (gen_frame){name_of(self, body), index, 0});
}

/* A call that lost its probe has index 0, and nothing above it is of use to a compiler. */
static bool has_known_caller(const pfc_probe_body *body)
{
    return body->caller != PFC_NONE && body->call_index;
}

/* Appends the calls that inlined a body, outermost first. Returns whether all are known. */
static bool push_inliners(prober *self, pfc_array *frames, uint32_t body)
{
    uint32_t depth = 0, top = body;
    for (; has_known_caller(body_of(self, top)); top = body_of(self, top)->caller) depth++;
    uint32_t *added = depth ? pfc_array_extend(frames, self->builder->scratch, depth) : NULL;
    if (depth && !pfc_build_need(self->builder, added)) return false;
    for (; depth > 0; body = body_of(self, body)->caller) {
        uint32_t *call = &self->facts[body].call;
        if (!*call)
            *call =
                frame_of(self, body_of(self, body)->caller, body_of(self, body)->call_index) + 1;
        added[--depth] = *call - 1;
    }
    return body_of(self, top)->caller == PFC_NONE;
}

static const pfc_probe *call_probe_at(const prober *self, pfc_site site)
{
    const pfc_probe *probe = pfc_program_call_probe(self->builder->program, site);
    return probe && !self->facts[probe->body].is_stray ? probe : NULL;
}

/* Expands the calls of a context into frames. Those that the last context shared are kept. */
static void enter_context(prober *self, uint32_t id)
{
    gen_builder *builder = self->builder;
    const pfc_set *paths = &builder->gen->counts.tables.paths;
    uint32_t path = pfc_context_at(&builder->gen->counts, id)->callers;
    uint32_t depth = pfc_path_depth(paths, path), shared = depth;
    if (depth > self->levels.count &&
        !pfc_build_need(
            builder, pfc_array_extend(&self->levels, builder->scratch, depth - self->levels.count)))
        return;
    level *levels = self->levels.items;
    for (; shared > 0 && levels[shared - 1].path != path; path = pfc_path_at(paths, path)->parent)
        levels[--shared].path = path;
    level last = shared ? levels[shared - 1] : (level){0};
    for (self->callers.count = last.end; shared < depth; levels[shared++] = last) {
        last.path = levels[shared].path;
        const pfc_probe *probe = call_probe_at(self, pfc_path_at(paths, last.path)->label);
        if (!probe || !push_inliners(self, &self->callers, probe->body)) last.start = last.end;
        uint32_t *frame = probe ? pfc_array_push(&self->callers, builder->scratch) : NULL;
        if (probe && pfc_build_need(builder, frame))
            *frame = frame_of(self, probe->body, probe->index);
        last.end = self->callers.count;
    }
    self->levels.count = depth;
    self->context = id + 1;
}

static void set_checksum(prober *self, uint32_t node, uint32_t body)
{
    pfc_sample_body *edited = pfc_sample_edit(self->builder->profile, node);
    if (edited) edited->checksum = function_of(self, body)->checksum;
}

static uint32_t context_node(prober *self, uint32_t body)
{
    gen_builder *builder = self->builder;
    const pfc_gen_options *options = &builder->gen->options;
    level last =
        self->levels.count ? PFC_ITEMS(self->levels, level)[self->levels.count - 1] : (level){0};
    self->callers.count = last.end;
    if (!push_inliners(self, &self->callers, body)) last.start = last.end;
    size_t count = self->callers.count - last.start;
    uint32_t *frames = NULL;
    if (count) {
        builder->frames.count = 0;
        frames = pfc_array_extend(&builder->frames, builder->scratch, count);
        if (!pfc_build_need(builder, frames)) return PFC_NONE;
        memcpy(frames, pfc_array_at(&self->callers, last.start), count * sizeof *frames);
        frames =
            pfc_shorten_context(frames, &count, options->longest_recursion, options->max_callers);
    }
    uint32_t node = pfc_build_context(builder, frames, count, name_of(self, body),
                                      body_of(self, body)->caller != PFC_NONE);
    set_checksum(self, node, body);
    return node;
}

/* Without contexts, inlined functions nest in their callers. */
static uint32_t nested_node(prober *self, uint32_t body)
{
    gen_builder *builder = self->builder;
    pfc_array *chain = &builder->frames;
    for (chain->count = 0;; body = body_of(self, body)->caller) {
        uint32_t *added = pfc_array_push(chain, builder->scratch);
        if (!pfc_build_need(builder, added)) return PFC_NONE;
        *added = body;
        if (!has_known_caller(body_of(self, body))) break;
    }
    uint32_t node = PFC_SAMPLE_ROOT;
    for (uint32_t at = chain->count; at-- > 0;) {
        body = PFC_ITEMS(*chain, uint32_t)[at];
        node = (node == PFC_SAMPLE_ROOT ? pfc_sample_callee : pfc_sample_inlinee)(
            builder->profile, node, (pfc_sample_site){body_of(self, body)->call_index, 0},
            pfc_build_name(builder, name_of(self, body)));
        set_checksum(self, node, body);
    }
    return node;
}

static uint32_t node_of(prober *self, uint32_t body)
{
    body_facts *facts = &self->facts[body];
    if (facts->context != self->context)
        facts->node = (self->builder->gen->has_contexts ? context_node : nested_node)(self, body);
    facts->context = self->context;
    return facts->node;
}

static pfc_sample_site site_of_probe(const pfc_probe *probe)
{
    return (pfc_sample_site){probe->index, probe->discriminator};
}

/* Tells the probes that did not run from those that were optimized away. */
static void add_zeros(prober *self, uint32_t body)
{
    pfc_sample_profile *profile = self->builder->profile;
    pfc_sample_body *edited = pfc_sample_edit(profile, node_of(self, body));
    const pfc_probe *probes = pfc_array_at(&self->probes->probes, body_of(self, body)->first_probe);
    uint32_t count = body_of(self, body)->probe_count;
    for (uint32_t i = 0; edited && i < count; i++)
        pfc_sample_add_record(profile, edited,
                              &(pfc_sample_record){.site = site_of_probe(&probes[i])},
                              count + 1 - i);
}

static void count_at(gen_builder *builder, uint32_t node, pfc_sample_site site, uint64_t count)
{
    pfc_sample_add_line(builder->profile, node, site, count);
    pfc_build_add_total(builder, node, count);
}

static void count_probe(prober *self, const pfc_probe *probe, uint64_t count)
{
    gen_builder *builder = self->builder;
    bool has_contexts = builder->gen->has_contexts;
    if (self->facts[probe->body].is_stray || (has_contexts && probe->is_call)) return;
    if (has_contexts && self->facts[probe->body].context != self->context)
        add_zeros(self, probe->body);
    uint32_t id = node_of(self, probe->body), inliner = body_of(self, probe->body)->caller;
    count_at(builder, id, site_of_probe(probe), count);
    if (probe->index != PFC_ENTRY_PROBE || !pfc_build_ok(builder)) return;
    pfc_sample_add_totals(builder->profile, id, 0, count);
    /* No branch shows an inlined call, so the entry stands for it. */
    pfc_sample_node node = *node_at(builder->profile, id);
    if (!has_contexts || inliner == PFC_NONE || node.parent == PFC_SAMPLE_ROOT) return;
    set_checksum(self, node.parent, inliner);
    count_at(builder, node.parent, node.site, count);
    pfc_sample_add_call(builder->profile, node.parent, node.site, node.name, count);
}

static void count_span(prober *self, const gen_span *span)
{
    const pfc_code *code = &self->builder->program->code;
    uint64_t last = pfc_site_address(code, pfc_site_before(code, span->end));
    for (uint32_t at = pfc_probes_from(self->probes, pfc_site_address(code, span->first));
         at < self->probes->probes.count && pfc_probe_at(self->probes, at)->address <= last; at++)
        count_probe(self, pfc_probe_at(self->probes, at), span->count);
}

static void count_call(prober *self, const gen_edge *edge, uint64_t count)
{
    gen_builder *builder = self->builder;
    const pfc_probe *probe = call_probe_at(self, edge->from);
    if (!probe) return;
    uint32_t callee = pfc_program_callee(builder->program, edge->to);
    pfc_sample_site site = {probe->index, 0};
    if (builder->gen->has_contexts) {
        count_at(builder, node_of(self, probe->body), site, count);
        site = site_of_probe(probe);
    }
    if (callee != PFC_NONE)
        pfc_sample_add_call(builder->profile, node_of(self, probe->body), site,
                            pfc_build_name(builder, callee), count);
}

static void count_context(prober *self, uint32_t id)
{
    gen_builder *builder = self->builder;
    enter_context(self, id);
    pfc_build_spans(builder, id, &self->spans);
    if (!pfc_build_ok(builder)) return;
    for (uint32_t i = 0; i < self->spans.count; i++)
        count_span(self, pfc_array_at(&self->spans, i));
    for (uint32_t at = builder->groups.starts[id]; at < builder->groups.starts[id + 1]; at++) {
        const gen_counter *counter =
            pfc_counter_at(&builder->gen->counts, builder->groups.counters[at]);
        const gen_edge *edge = pfc_edge_at(builder->gen, counter->edge);
        if (edge->kind == GEN_BRANCH) count_call(self, edge, counter->count);
    }
}

/* A body that was inlined at a call without a location passes for the function's own. As in LLVM,
 * it counts only if that function's own code was sampled. */
static void find_strays(prober *self)
{
    gen_builder *builder = self->builder;
    const pfc_set *paths = &builder->gen->counts.tables.paths;
    pfc_set names = PFC_SET_OF(uint32_t, sizeof(uint32_t));
    for (uint32_t id = 1; id <= paths->array.count; id++)
        pfc_build_note_function(builder, &names, pfc_path_at(paths, id)->label);
    for (uint32_t id = 0; id < builder->gen->edges.array.count; id++) {
        pfc_build_note_function(builder, &names, pfc_edge_at(builder->gen, id)->from);
        pfc_build_note_function(builder, &names, pfc_edge_at(builder->gen, id)->to);
    }
    for (uint32_t id = 0; id < self->probes->bodies.count; id++) {
        uint32_t caller = body_of(self, id)->caller;
        if (caller != PFC_NONE) {
            self->facts[id].is_stray = self->facts[caller].is_stray;
            continue;
        }
        uint32_t name = pfc_string_find(&builder->program->names,
                                        pfc_canonical_name(function_of(self, id)->name));
        self->facts[id].is_stray = pfc_set_find(&names, &name) == PFC_NONE;
    }
}

/* Adds the call that leads to a context, unless its caller has that already. */
static void add_missing_call(const prober *self, const pfc_sample_node *callee, uint64_t count)
{
    pfc_sample_profile *profile = self->builder->profile;
    const pfc_set *functions = &self->probes->functions;
    const pfc_sample_record call = {callee->site, PFC_SAMPLE_CALL, callee->name, count};
    pfc_sample_body *caller = pfc_sample_edit(profile, callee->parent);
    if (!caller || pfc_sample_find_record(caller, &call) != PFC_NONE) return;
    uint32_t function =
        pfc_set_find(functions, &name_at(profile, node_at(profile, callee->parent)->name)->md5);
    if (function != PFC_NONE)
        caller->checksum = PFC_ITEMS(functions->array, pfc_probe_function)[function].checksum;
    pfc_sample_add_call(profile, callee->parent, call.site, call.name, count);
    count_at(self->builder, callee->parent, call.site, count);
}

/* A timer misses most calls, and may never land in a caller at all. Clang inlines by context only
 * through callers that have a profile, and compiles the others as if nothing were known. So each
 * context tells its caller that it was called: as often as it was entered, and at least once. */
static void infer_calls(const prober *self)
{
    /* Files spell out each context, so all the callers of a deep one would take quadratic room. */
    enum { REACH = 16, SAMPLED = REACH + 1 };
    gen_builder *builder = self->builder;
    pfc_sample_profile *profile = builder->profile;
    /* SAMPLED, less the steps from the nearest sampled callee. */
    uint8_t *nearness = PFC_NEW(builder->scratch, uint8_t, node_count(profile));
    if (!pfc_build_need(builder, nearness)) return;
    pfc_sample_settle(profile);
    for (uint32_t id = 1; id < node_count(profile); id++)
        if (node_at(profile, id)->body) nearness[id] = SAMPLED;
    for (uint32_t id = node_count(profile); pfc_build_ok(builder) && id-- > 1;) {
        pfc_sample_node node = *node_at(profile, id);
        if (nearness[id] <= 1 || node.parent == PFC_SAMPLE_ROOT) continue;
        uint8_t *above = &nearness[node.parent];
        *above = (uint8_t)pfc_max(*above, nearness[id] - 1U);
        /* A caller without samples may be a cut context, whose calls are counted in another. */
        uint64_t entries = *above == SAMPLED ? body_at(profile, id)->head : 0;
        add_missing_call(self, &node, pfc_max(entries, 1));
    }
}

void pfc_build_by_probe(gen_builder *builder)
{
    const pfc_probes *probes = &builder->program->probes;
    prober self = {
        .builder = builder,
        .probes = probes,
        .facts = PFC_NEW(builder->scratch, body_facts, probes->bodies.count),
        .levels = PFC_ARRAY_OF(level),
        .callers = PFC_ARRAY_OF(uint32_t),
        .spans = PFC_ARRAY_OF(gen_span),
    };
    if (!pfc_build_need(builder, self.facts)) return;
    find_strays(&self);
    uint32_t contexts = builder->gen->counts.tables.contexts.array.count;
    for (uint32_t id = 0; id < contexts && pfc_build_ok(builder); id++) count_context(&self, id);
    if (!builder->gen->has_contexts)
        pfc_build_cover_calls(builder);
    else if (builder->gen->is_estimated)
        infer_calls(&self);
}
