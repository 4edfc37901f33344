/* Virtual unwinding: undoes a sample's branches, newest first, to learn the stack under which each
 * range of instructions ran. */
#include "profile/gen/gen.h"

#include "base/arithmetic.h"
#include "base/context.h"

/* ---- The stack ---- */

static void push_call(pfc_gen *gen, pfc_site site)
{
    gen_call *call = pfc_array_push(&gen->stack.calls, gen->program.arena);
    if (pfc_program_need(&gen->program, call)) call->site = site;
    gen->stack.era++;
}

static void keep_calls(gen_stack *stack, uint32_t count)
{
    stack->calls.count = count;
    if (stack->expanded > count) stack->expanded = count;
    stack->era++;
}

bool pfc_gen_set_stack(pfc_gen *gen, const uint64_t *returns, size_t count, uint64_t bias)
{
    const pfc_code *code = &gen->program.code;
    keep_calls(&gen->stack, 0);
    pfc_array *calls = &gen->stack.calls;
    bool is_whole = true;
    for (size_t i = 0; i < count && gen->has_contexts; i++) {
        pfc_site site = pfc_site_at(code, returns[i] - bias), call = pfc_call_before(code, site);
        is_whole = site == PFC_EXTERNAL || call != PFC_EXTERNAL;
        if (!is_whole) break;
        bool after_external =
            calls->count && PFC_ITEMS(*calls, gen_call)[calls->count - 1].site == PFC_EXTERNAL;
        if (call != PFC_EXTERNAL || !after_external) push_call(gen, call);
    }
    gen_call *items = calls->items;
    if (calls->count && items[calls->count - 1].site == PFC_EXTERNAL) calls->count--;
    for (uint32_t low = 0, high = calls->count; low + 1 < high; low++, high--) {
        pfc_site outer = items[high - 1].site;
        items[high - 1].site = items[low].site;
        items[low].site = outer;
    }
    return is_whole;
}

/* ---- Contexts ---- */

/* Returns false for a call that has no place in a context, which then starts after it. */
static bool push_labels_of_call(pfc_gen *gen, pfc_site site)
{
    gen_program *program = &gen->program;
    if (site == PFC_EXTERNAL) return false;
    if (program->has_probes) {
        pfc_program_push(program, &gen->stack.labels, site);
        return true;
    }
    gen_place place = pfc_program_place(program, site);
    if (place.leaf.name == PFC_NONE) return false;
    pfc_program_push_chain(program, &gen->stack.labels, place.callers);
    pfc_program_push(program, &gen->stack.labels, place.frame);
    return true;
}

/* Copies the labels of the calls on the stack to `shortened`. */
static void gather_callers(pfc_gen *gen)
{
    gen_stack *stack = &gen->stack;
    gen_call *calls = stack->calls.items;
    gen_call last = stack->expanded ? calls[stack->expanded - 1] : (gen_call){0, 0, 0};
    stack->labels.count = last.end;
    for (; stack->expanded < stack->calls.count; calls[stack->expanded++] = last) {
        last.site = calls[stack->expanded].site;
        if (!push_labels_of_call(gen, last.site)) last.start = stack->labels.count;
        last.end = stack->labels.count;
    }
    stack->shortened.count = 0;
    if (last.start == last.end) return;
    uint32_t *copy = pfc_array_extend(&stack->shortened, gen->program.arena, last.end - last.start);
    if (pfc_program_need(&gen->program, copy))
        memcpy(copy, pfc_array_at(&stack->labels, last.start),
               (last.end - last.start) * sizeof *copy);
}

/* The context of code that is in function `leaf`, inlined along `chain`, under the stack. */
static uint32_t context_under_stack(pfc_gen *gen, uint32_t chain, uint32_t leaf)
{
    gen_stack *stack = &gen->stack;
    gen_recent *recent = &stack->recent[chain % PFC_COUNT(stack->recent)];
    if (recent->era == stack->era && recent->chain == chain && recent->leaf == leaf)
        return recent->context;
    gather_callers(gen);
    pfc_program_push_chain(&gen->program, &stack->shortened, chain);
    if (!pfc_gen_ok(gen)) return PFC_NONE;
    size_t depth = stack->shortened.count, cap = pfc_gen_cap(gen);
    uint32_t *callers = stack->shortened.items;
    if (depth) callers = pfc_shorten_context(callers, &depth, gen->options.longest_recursion, cap);
    uint32_t context = pfc_counts_context(&gen->counts, callers, depth, leaf);
    if (context == PFC_NONE) return PFC_NONE;
    pfc_context_at(&gen->counts, context)->is_inlined |= chain != PFC_ROOT;
    *recent = (gen_recent){stack->era, chain, leaf, context};
    return context;
}

/* ---- Counting ---- */

/* Returns false if the counts are full. */
static bool try_count(pfc_gen *gen, uint32_t context, uint32_t id, uint64_t count)
{
    const gen_edge *edge = pfc_edge_at(gen, id);
    if (context == PFC_NONE) return false;
    if (edge->kind == GEN_BRANCH)
        return !edge->matters || pfc_counts_add(&gen->counts, context, id, count);
    if (!pfc_counts_add(&gen->counts, context, id, count)) return false;
    uint64_t *total = &pfc_context_at(&gen->counts, context)->total;
    *total = pfc_saturating_add(*total, count);
    if (!edge->is_known) gen->counts.unknown = pfc_saturating_add(gen->counts.unknown, count);
    return true;
}

static bool make_room(pfc_gen *gen)
{
    if (pfc_gen_ok(gen) && !pfc_gen_fold(gen)) gen->is_full = true;
    return pfc_gen_ok(gen);
}

static bool counts_by_place(const pfc_gen *gen)
{
    return gen->has_contexts && !gen->program.has_probes;
}

static uint32_t context_of(pfc_gen *gen, const gen_edge *edge)
{
    bool by_place = counts_by_place(gen);
    if (!gen->has_contexts || edge->from == PFC_EXTERNAL ||
        (by_place && edge->place.leaf.name == PFC_NONE))
        return pfc_counts_context(&gen->counts, NULL, 0, PFC_NONE);
    return by_place ? context_under_stack(gen, edge->place.callers, edge->place.leaf.name)
                    : context_under_stack(gen, PFC_ROOT, PFC_NONE);
}

static void count_edge(pfc_gen *gen, uint32_t id, uint64_t count)
{
    while (!try_count(gen, context_of(gen, pfc_edge_at(gen, id)), id, count) && make_room(gen))
        continue;
}

static bool is_call(const pfc_gen *gen, pfc_site site)
{
    return pfc_site_flow(&gen->program.code, site) == PFC_FLOW_CALL;
}

/* Whether the instruction at `from` can have gone to `to`. */
static bool can_branch(const pfc_code *code, pfc_site from, pfc_site to)
{
    if (from == PFC_EXTERNAL) return true;
    pfc_instruction branch = pfc_site_decode(code, from);
    return branch.flow != PFC_FLOW_ON &&
           (!branch.is_direct || pfc_site_at(code, branch.target) == to);
}

static void check_edge(pfc_gen *gen, gen_edge *edge)
{
    gen_program *program = &gen->program;
    edge->is_checked = true;
    if (!program->has_probes) edge->place = pfc_program_place(program, edge->from);
    if (edge->kind == GEN_RANGE) {
        edge->is_known = program->has_probes ? pfc_program_is_probed(program, edge->from)
                                             : edge->place.leaf.name != PFC_NONE;
        return;
    }
    /* A tail call has a call probe too, so only a jump within a function can be left out. */
    edge->matters = gen->options.keep_all_branches ||
                    pfc_program_callee(program, edge->to) != PFC_NONE ||
                    (program->has_probes && pfc_program_call_probe(program, edge->from));
}

/* PFC_NONE after a failure. */
static uint32_t edge_between(pfc_gen *gen, gen_edge_kind kind, pfc_site from, pfc_site to)
{
    const uint32_t key[] = {from, to, kind};
    uint32_t id = pfc_set_intern(&gen->edges, gen->program.arena, key);
    if (!pfc_program_need(&gen->program, id != PFC_NONE)) return PFC_NONE;
    if (!pfc_edge_at(gen, id)->is_checked) check_edge(gen, pfc_edge_at(gen, id));
    return pfc_gen_ok(gen) ? id : PFC_NONE;
}

static void split_range(pfc_gen *gen, uint32_t id)
{
    gen_program *program = &gen->program;
    gen_edge range = *pfc_edge_at(gen, id);
    pfc_site last = range.from, next = pfc_site_after(&program->code, last);
    for (; next <= range.to && range.place.leaf.name != PFC_NONE;
         next = pfc_site_after(&program->code, last = next)) {
        gen_place place = pfc_program_place(program, next);
        if (place.leaf.name == PFC_NONE || place.callers != range.place.callers) break;
    }
    range.is_split = true;
    range.first_piece = edge_between(gen, GEN_RANGE, range.from, last);
    range.rest = next <= range.to ? edge_between(gen, GEN_RANGE, next, range.to) : PFC_NONE;
    *pfc_edge_at(gen, id) = range;
}

/* Whether the code allows an edge. */
static bool is_sound(const pfc_gen *gen, gen_edge *edge)
{
    const pfc_code *code = &gen->program.code;
    if (!edge->is_judged)
        edge->is_sound =
            (edge->kind == GEN_RANGE ? pfc_falls_through : can_branch)(code, edge->from, edge->to);
    edge->is_judged = true;
    return edge->is_sound;
}

/* Returns false, counting nothing, if the program cannot have run straight through. */
static bool count_range(pfc_gen *gen, pfc_site first, pfc_site last, uint64_t count)
{
    if (first == PFC_EXTERNAL || first > last) return false;
    uint32_t id = edge_between(gen, GEN_RANGE, first, last);
    if (id == PFC_NONE || !is_sound(gen, pfc_edge_at(gen, id))) return false;
    if (!counts_by_place(gen)) {
        count_edge(gen, id, count);
        return true;
    }
    for (; id != PFC_NONE; id = pfc_edge_at(gen, id)->rest) {
        if (!pfc_edge_at(gen, id)->is_split) split_range(gen, id);
        if (!pfc_gen_ok(gen)) break;
        count_edge(gen, pfc_edge_at(gen, id)->first_piece, count);
    }
    return true;
}

static void count_branch(pfc_gen *gen, pfc_site from, pfc_site to, uint64_t count)
{
    uint32_t id = edge_between(gen, GEN_BRANCH, from, to);
    if (id == PFC_NONE) return;
    gen_edge *edge = pfc_edge_at(gen, id);
    gen->contradictions += !is_sound(gen, edge);
    /* By line, any branch shows that its context was live. */
    if (to != PFC_EXTERNAL && (edge->matters || counts_by_place(gen))) count_edge(gen, id, count);
}

void pfc_gen_count_in(pfc_gen *gen, const uint32_t *callers, size_t depth, uint32_t leaf,
                      gen_edge_kind kind, pfc_site from, pfc_site to, uint64_t count)
{
    uint32_t id = edge_between(gen, kind, from, to);
    if (id == PFC_NONE) return;
    gen_edge *edge = pfc_edge_at(gen, id);
    gen->contradictions += !is_sound(gen, edge);
    uint32_t context;
    do context = pfc_counts_context(&gen->counts, callers, depth, leaf);
    while (!try_count(gen, context, id, count) && make_room(gen));
    if (pfc_gen_ok(gen) && counts_by_place(gen))
        pfc_context_at(&gen->counts, context)->is_inlined |= edge->place.callers != PFC_ROOT;
}

void pfc_gen_begin_contexts(pfc_gen *gen)
{
    if (gen->has_contexts || gen->options.ignore_stacks) return;
    gen->has_contexts = true;
    /* By probe, the one context of a flat profile is that already. */
    uint32_t count = gen->counts.tables.counters.array.count;
    if (!counts_by_place(gen) || !count) return;
    gen_counter *flat = PFC_NEW_RAW(gen->program.arena, gen_counter, count);
    if (!pfc_program_need(&gen->program, flat)) return;
    memcpy(flat, pfc_counter_at(&gen->counts, 0), count * sizeof *flat);
    pfc_counts_clear(&gen->counts);
    keep_calls(&gen->stack, 0);
    for (const gen_counter *it = flat; it < flat + count && pfc_gen_ok(gen); it++) {
        gen_edge edge = *pfc_edge_at(gen, it->edge);
        if (edge.kind == GEN_RANGE)
            count_range(gen, edge.from, edge.to, it->count);
        else if (!gen->is_estimated)
            count_edge(gen, it->edge, it->count);
    }
}

/* ---- Samples ---- */

pfc_site pfc_gen_sampled_site(pfc_gen *gen, uint64_t address)
{
    pfc_site site = pfc_site_at(&gen->program.code, address);
    if (site == PFC_EXTERNAL && !pfc_is_inside_instruction(&gen->program.code, address))
        return site;
    gen->checks++;
    gen->contradictions += site == PFC_EXTERNAL;
    return site;
}

static void undo_branch(pfc_gen *gen, pfc_site from, pfc_site to)
{
    const pfc_code *code = &gen->program.code;
    gen_stack *stack = &gen->stack;
    if (from == PFC_EXTERNAL ? pfc_call_before(code, to) != PFC_EXTERNAL
                             : pfc_site_flow(code, from) == PFC_FLOW_RETURN) {
        push_call(gen, pfc_call_before(code, to));
    } else if (from == PFC_EXTERNAL || is_call(gen, from)) {
        /* The call is missing from a stack that was sampled before the callee had a frame. */
        uint32_t depth = stack->calls.count;
        if (depth && PFC_ITEMS(stack->calls, gen_call)[depth - 1].site == from)
            keep_calls(stack, depth - 1);
    }
}

bool pfc_gen_unwind(pfc_gen *gen, const uint64_t *ends, size_t branches, uint64_t bias,
                    uint64_t count)
{
    bool is_newest = true, is_lost = false;
    pfc_site leaf = PFC_EXTERNAL;
    for (size_t i = 0; i < branches && pfc_gen_ok(gen); i++) {
        pfc_site from = pfc_gen_sampled_site(gen, ends[2 * i] - bias);
        pfc_site to = pfc_site_at(&gen->program.code, ends[2 * i + 1] - bias);
        if (from == PFC_EXTERNAL && to == PFC_EXTERNAL) continue;
        bool stayed_outside = to == PFC_EXTERNAL && leaf == PFC_EXTERNAL;
        if (!is_newest && !stayed_outside && !count_range(gen, to, leaf, count)) {
            is_lost = true; /* As after an interrupt. The older branches count without a stack. */
            keep_calls(&gen->stack, 0);
        }
        if (gen->has_contexts && !is_lost) undo_branch(gen, from, to);
        count_branch(gen, from, to, count);
        leaf = from;
        is_newest = false;
    }
    return !is_newest;
}

bool pfc_gen_spread(pfc_gen *gen, pfc_site site, uint64_t instructions)
{
    const pfc_code *code = &gen->program.code;
    if (site == PFC_EXTERNAL) return false;
    gen->is_estimated = true;
    pfc_site first, last;
    uint32_t length = pfc_basic_block(code, site, &first, &last);
    uint64_t runs = pfc_max(pfc_saturating_add(instructions, length / 2) / length, 1);
    count_range(gen, first, last, runs);
    /* By line, the callee's context gives a better estimate of the call. */
    pfc_instruction call = pfc_site_decode(code, last);
    if (call.flow == PFC_FLOW_CALL && call.is_direct && !counts_by_place(gen))
        count_branch(gen, last, pfc_site_at(code, call.target), runs);
    return true;
}
