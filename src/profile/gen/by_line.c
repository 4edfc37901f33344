/* Counting by line: a line ran as often as the hottest of its instructions. */
#include "profile/gen/build.h"

#include "base/arithmetic.h"
#include "base/sort.h"

typedef struct line {
    uint32_t node;
    pfc_sample_site site;
    uint64_t count;
} line;

typedef struct liner {
    gen_builder *builder;
    pfc_array spans, lines, order;
    /* With contexts, the node of the one at hand. Without, that of the last place. */
    uint32_t node, chain, name;
} liner;

/* The ids below `count` in order, until the next call, or NULL. */
static const uint32_t *sorted(liner *self, size_t count, pfc_before_fn *before, const void *items)
{
    if (!count ||
        (2 * count > self->order.capacity &&
         !pfc_build_need(self->builder,
                         pfc_array_reserve(&self->order, self->builder->scratch, 3 * count))))
        return NULL;
    uint32_t *ids = self->order.items;
    for (uint32_t id = 0; id < count; id++) ids[id] = id;
    pfc_sort(ids, ids + count, count, before, items);
    return ids;
}

/* Without contexts, inlined functions nest in their callers. */
static uint32_t node_of(liner *self, const gen_place *place)
{
    gen_builder *builder = self->builder;
    if (builder->gen->has_contexts ||
        (self->chain == place->callers && self->name == place->leaf.name))
        return self->node;
    pfc_array *frames = &builder->gen->stack.shortened;
    frames->count = 0;
    pfc_program_push_chain(builder->program, frames, place->callers);
    pfc_program_push(builder->program, frames, place->frame);
    uint32_t node = PFC_SAMPLE_ROOT;
    pfc_sample_site site = {0};
    for (uint32_t i = 0; i < frames->count && pfc_build_ok(builder); i++) {
        gen_frame frame = pfc_program_frame_at(builder->program, PFC_ITEMS(*frames, uint32_t)[i]);
        node = (i ? pfc_sample_inlinee : pfc_sample_callee)(builder->profile, node, site,
                                                            pfc_build_name(builder, frame.name));
        site = site_of_frame(frame);
    }
    self->chain = place->callers;
    self->name = place->leaf.name;
    return self->node = node;
}

static pfc_sample_site line_of(const gen_program *program, const gen_place *place)
{
    return site_of_frame(pfc_program_frame_at(program, place->frame));
}

static bool is_same_line(const line *a, const line *b)
{
    return a->node == b->node && place_of(a->site) == place_of(b->site);
}

static void count_instruction(liner *self, pfc_site site, uint64_t count)
{
    gen_builder *builder = self->builder;
    gen_program *program = builder->program;
    gen_place place = pfc_program_place(program, site);
    if (place.leaf.name == PFC_NONE) return;
    line found = {node_of(self, &place), line_of(program, &place),
                  pfc_saturating_mul(count, pfc_program_duplication(program, place.leaf))};
    /* As in LLVM, totals go by instruction with contexts, and by byte without. */
    unsigned weight = builder->gen->has_contexts ? 1 : pfc_site_size(&program->code, site);
    pfc_build_add_total(builder, found.node, pfc_saturating_mul(count, weight));
    line *last = self->lines.count ? pfc_array_at(&self->lines, self->lines.count - 1) : NULL;
    if (last && is_same_line(last, &found))
        found.count = pfc_max(found.count, last->count);
    else
        last = pfc_array_push(&self->lines, builder->scratch);
    if (pfc_build_need(builder, last)) *last = found;
}

/* Boundary 2i is the start of span i, and 2i + 1 its end. */
static pfc_site boundary(const gen_span *spans, uint32_t id)
{
    return id & 1 ? spans[id / 2].end : spans[id / 2].first;
}

static bool bounds_earlier(const void *spans, uint32_t a, uint32_t b)
{
    return boundary(spans, a) < boundary(spans, b);
}

/* Spans overlap, so this sweeps over their boundaries to learn each instruction's count. */
static void count_spans(liner *self)
{
    const gen_span *spans = self->spans.items;
    size_t total = 2 * (size_t)self->spans.count;
    const uint32_t *order = sorted(self, total, bounds_earlier, spans);
    uint64_t sum = 0;
    uint32_t open = 0, carries = 0;
    pfc_site site = PFC_EXTERNAL;
    for (size_t i = 0; order && i < total; i++) {
        pfc_site end = boundary(spans, order[i]);
        for (; open && site < end; site = pfc_site_after(&self->builder->program->code, site))
            count_instruction(self, site, carries ? UINT64_MAX : sum);
        site = end;
        uint64_t count = spans[order[i] / 2].count;
        if (order[i] & 1) {
            open--;
            carries -= sum < count;
            sum -= count;
        } else {
            open++;
            sum += count;
            carries += sum < count;
        }
    }
}

/* By node and site, and then the highest count first. */
static bool is_earlier(const void *items, uint32_t first, uint32_t second)
{
    const line *a = (const line *)items + first, *b = (const line *)items + second;
    if (is_same_line(a, b)) return a->count > b->count;
    return a->node != b->node ? a->node < b->node : place_of(a->site) < place_of(b->site);
}

static void add_lines(liner *self)
{
    pfc_sample_profile *profile = self->builder->profile;
    const line *lines = self->lines.items;
    uint32_t count = self->lines.count;
    const uint32_t *order = sorted(self, count, is_earlier, lines);
    for (uint32_t i = 0; order && i < count; i++) {
        const line *found = &lines[order[i]];
        if (i == 0 || !is_same_line(found, &lines[order[i - 1]]))
            pfc_sample_add_line(profile, found->node, found->site, found->count);
    }
    self->lines.count = 0;
}

static void count_call(liner *self, const gen_edge *edge, uint64_t count)
{
    gen_builder *builder = self->builder;
    uint32_t callee = pfc_program_callee(builder->program, edge->to), caller = PFC_SAMPLE_ROOT;
    if (callee == PFC_NONE) return;
    callee = pfc_build_name(builder, callee);
    if (edge->place.leaf.name != PFC_NONE) caller = node_of(self, &edge->place);
    if (caller != PFC_SAMPLE_ROOT)
        pfc_sample_add_call(builder->profile, caller, line_of(builder->program, &edge->place),
                            callee, count);
    if (!builder->gen->has_contexts) caller = PFC_SAMPLE_ROOT;
    /* LLVM files the entries under the packed discriminator, and past any cap on the depth. */
    uint32_t node =
        pfc_sample_callee(builder->profile, caller, site_of_frame(edge->place.leaf), callee);
    pfc_sample_add_totals(builder->profile, node, 0, count);
}

static void count_context(liner *self, uint32_t id)
{
    gen_builder *builder = self->builder;
    const gen_counts *counts = &builder->gen->counts;
    const gen_context *context = pfc_context_at(counts, id);
    self->node = PFC_SAMPLE_ROOT;
    if (context->leaf != PFC_NONE) {
        pfc_array *frames = &builder->frames;
        frames->count = 0;
        pfc_build_need(builder, pfc_path_labels(&counts->tables.paths, context->callers, frames,
                                                builder->scratch));
        self->node = pfc_build_context(builder, frames->items, frames->count, context->leaf,
                                       context->is_inlined);
    }
    if (context->leaf != PFC_NONE || !builder->gen->has_contexts) {
        pfc_build_spans(builder, id, &self->spans);
        count_spans(self);
        add_lines(self);
    }
    for (uint32_t at = builder->groups.starts[id]; at < builder->groups.starts[id + 1]; at++) {
        const gen_counter *counter = pfc_counter_at(counts, builder->groups.counters[at]);
        const gen_edge *edge = pfc_edge_at(builder->gen, counter->edge);
        if (edge->kind == GEN_BRANCH) count_call(self, edge, counter->count);
    }
}

/* No branch enters an inlined function, and a call may predate every sample. So a context without
 * entries tells its caller that it was called as often as its first line ran. */
static void infer_calls(gen_builder *builder)
{
    pfc_sample_profile *profile = builder->profile;
    for (uint32_t id = node_count(profile); pfc_build_ok(builder) && id-- > 1;) {
        pfc_sample_node node = *node_at(profile, id);
        const pfc_sample_body *body = pfc_sample_body_of(profile, id);
        if (!body || body->head || node.parent == PFC_SAMPLE_ROOT) continue;
        uint64_t calls = body->record_count ? pfc_max(body->records[0].count, body->total > 0) : 1;
        pfc_sample_add_call(profile, node.parent, node.site, node.name, calls);
        pfc_sample_add_line(profile, node.parent, node.site, calls);
        pfc_sample_add_totals(profile, node.parent, calls, 0);
    }
}

void pfc_build_by_line(gen_builder *builder)
{
    liner self = {
        .builder = builder,
        .spans = PFC_ARRAY_OF(gen_span),
        .lines = PFC_ARRAY_OF(line),
        .order = PFC_ARRAY_OF(uint32_t),
        .name = PFC_NONE,
    };
    uint32_t contexts = builder->gen->counts.tables.contexts.array.count;
    for (uint32_t id = 0; id < contexts && pfc_build_ok(builder); id++) count_context(&self, id);
    if (builder->gen->has_contexts) infer_calls(builder);
    pfc_build_cover_calls(builder);
}
