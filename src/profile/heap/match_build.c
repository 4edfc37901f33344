#include "profile/heap/match_build.h"

#include "base/arithmetic.h"
#include "format/memprof/model.h"
#include "profile/heap/match.h"
#include "profile/heap/resolve.h"

/* Returns whether all is still well. */
static bool fits(pfc_fit *fit, bool did_fit)
{
    if (!did_fit) pfc_error_set(fit->err, PFC_NO_SPACE, "no room to match the profile");
    return fit->err->status == PFC_OK;
}

static void *find(const pfc_set *set, uint64_t key)
{
    uint32_t id = pfc_set_find(set, &key);
    return id == PFC_NONE ? NULL : pfc_array_at(&set->array, id);
}

static void *intern(pfc_fit *fit, pfc_set *set, const void *key)
{
    uint32_t id = pfc_set_intern(set, fit->arena, key);
    return fits(fit, id != PFC_NONE) ? pfc_array_at(&set->array, id) : NULL;
}

/* One walk finds every record, where look-ups would be slow if GUIDs collide. */
static void list_records(pfc_fit *fit)
{
    uint64_t work = 0;
    pfc_memprof_record record;
    for (pfc_table_walk walk = {0};
         pfc_memprof_next_record(fit->profile, &walk, &record, fit->err);) {
        pfc_fit_function *function = intern(fit, &fit->functions, &record.function);
        if (function) function->record = record;
        for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, fit->err);)
            pfc_match_charge(&work, &site, fit->err);
    }
}

static void list_places(pfc_fit *fit, const pfc_memprof_builder *loaded)
{
    fit->places = PFC_SET_OF(pfc_fit_place, sizeof(uint64_t));
    fit->functions = PFC_SET_OF(pfc_fit_function, sizeof(uint64_t));
    fit->matches = PFC_SET_OF(pfc_fit_match, offsetof(pfc_fit_match, context));
    list_records(fit);
    for (uint32_t id = 0; id < loaded->frames.array.count; id++) {
        pfc_memprof_frame frame = pfc_memprof_decode_frame(pfc_builder_frame_at(loaded, id));
        pfc_fit_place *place = intern(fit, &fit->places, &(uint64_t){pfc_stack_id(&frame)});
        if (place) place->frame = frame;
        intern(fit, &fit->functions, &frame.function);
    }
}

/* An empty matcher if the function has no record, and NULL after a failure. */
static const pfc_matcher *matcher_of(pfc_fit *fit, pfc_fit_function *function)
{
    if (fit->err->status != PFC_OK) return NULL;
    if (function->matcher) return function->matcher;
    function->matcher = PFC_NEW(fit->arena, pfc_matcher, 1);
    if (!fits(fit, function->matcher)) return NULL;
    if (function->record.profile &&
        pfc_matcher_index(function->matcher, &function->record, fit->thresholds, fit->arena,
                          fit->err) != PFC_OK)
        return NULL;
    return function->matcher;
}

static pfc_memprof_frame frame_of(const pfc_source_frame *source)
{
    return (pfc_memprof_frame){source->guid, source->line_offset, source->column, false};
}

/* Hears of one run of instructions that have the same chain. */
typedef void visit_fn(pfc_fit *fit, pfc_inline_chain chain, pfc_callee callee);

static void walk_program(pfc_fit *fit, visit_fn *visit)
{
    pfc_inline_chain chain = {0};
    for (uint64_t address = 0; address != UINT64_MAX && fits(fit, true); address = chain.end) {
        if (pfc_symbolize(fit->symbolizer, address, &chain, fit->err) != PFC_OK) continue;
        const pfc_source_frame *outer = &chain.frames[chain.count - 1];
        if (pfc_has_only_line_tables(outer) && find(&fit->functions, outer->guid))
            fit->file_with_only_lines = outer->file;
        visit(fit, chain, pfc_callee_between(fit->finder, address, chain.end));
    }
}

/* ---- Places ---- */

/* Each frame is a call in a function of its own, and all but the first call the frame before. */
static void find_places(pfc_fit *fit, pfc_inline_chain chain, pfc_callee callee)
{
    for (size_t i = 0; i < chain.count; i++, callee = PFC_CALLS_OTHER) {
        const pfc_source_frame *source = &chain.frames[i];
        pfc_fit_function *function = find(&fit->functions, source->guid);
        if (function) function->name = source->name;
        const pfc_matcher *matcher = function && callee ? matcher_of(fit, function) : NULL;
        pfc_memprof_frame frame = frame_of(source);
        pfc_match match;
        if (!matcher || !pfc_match_call(matcher, &frame, 1, true, &match)) continue;
        pfc_fit_place *place = find(&fit->places, match.stack.ids[0]);
        if (!place || callee <= place->callee) continue;
        place->callee = callee;
        place->source = *source;
    }
}

void pfc_tally_add(pfc_tally *sum, pfc_tally more)
{
    sum->contexts += more.contexts;
    sum->bytes = pfc_saturating_add(sum->bytes, more.bytes);
    sum->cold_bytes = pfc_saturating_add(sum->cold_bytes, more.cold_bytes);
}

static void tally_context(pfc_fit *fit, pfc_fit_place *leaf, const pfc_match_context *context)
{
    bool is_cold = context->allocation_class == PFC_MEMPROF_COLD;
    pfc_tally own = {1, context->total_size, is_cold ? context->total_size : 0};
    pfc_tally_add(&leaf->allocated, own);
    for (size_t i = 1; leaf->callee && i < context->stack.depth; i++) {
        pfc_fit_place *caller = find(&fit->places, context->stack.ids[i]);
        if (!caller || caller->callee) continue;
        pfc_tally_add(&caller->cut_off, own);
        return;
    }
}

static void tally_site(pfc_fit *fit, pfc_fit_place *place, const pfc_match *match)
{
    for (size_t i = 0; i < match->context_count; i++)
        tally_context(fit, place, &match->contexts[i]);
    pfc_mark mark = pfc_arena_mark(fit->arena);
    pfc_hint *hints = PFC_NEW_RAW(fit->arena, pfc_hint, match->context_count);
    if (fits(fit, hints) && pfc_match_hints(match, false, hints)) {
        place->allocation_class = hints[0].allocation_class;
        place->is_mixed = hints[0].stack.depth > 0;
    }
    pfc_arena_rewind(fit->arena, mark);
}

pfc_status pfc_fit_places(pfc_fit *fit, const pfc_memprof_builder *loaded)
{
    list_places(fit, loaded);
    walk_program(fit, find_places);
    /* A context is in the record of its leaf's function, and again where that was inlined. */
    for (uint32_t id = 0; id < fit->places.array.count; id++) {
        pfc_fit_place *place = pfc_array_at(&fit->places.array, id);
        const pfc_matcher *matcher = matcher_of(fit, find(&fit->functions, place->frame.function));
        if (!matcher) break;
        pfc_match match = pfc_contexts_at(matcher, place->id);
        if (match.context_count) tally_site(fit, place, &match);
    }
    return fit->err->status;
}

pfc_bytes pfc_fit_name(const pfc_fit *fit, uint64_t guid)
{
    const pfc_fit_function *function = find(&fit->functions, guid);
    return function ? function->name : (pfc_bytes){0};
}

/* ---- Contexts ---- */

/* The first match of a context decides its size and class, and is kept under depth 0. */
static void note_matches(pfc_fit *fit, const pfc_match *match)
{
    for (size_t i = 0; i < match->context_count; i++) {
        const pfc_match_context *context = &match->contexts[i];
        pfc_fit_match *first =
            intern(fit, &fit->matches, &(pfc_fit_match){context->full_id, 0, NULL});
        if (!first) return;
        if (!first->context) first->context = context;
        pfc_fit_match found = {context->full_id, match->stack.depth, first->context};
        pfc_fit_match *slot = intern(fit, &fit->matches, &found);
        if (slot) *slot = found;
    }
}

static void find_contexts(pfc_fit *fit, pfc_inline_chain chain, pfc_callee callee)
{
    if (callee != PFC_CALLS_NEW) return;
    pfc_fit_function *function = find(&fit->functions, chain.frames[chain.count - 1].guid);
    const pfc_matcher *matcher = function ? matcher_of(fit, function) : NULL;
    fit->call.count = 0;
    pfc_memprof_frame *call = pfc_array_extend(&fit->call, fit->arena, chain.count);
    if (!fits(fit, call) || !matcher) return;
    for (size_t i = 0; i < chain.count; i++) call[i] = frame_of(&chain.frames[i]);
    pfc_match match;
    if (pfc_match_call(matcher, call, chain.count, true, &match)) note_matches(fit, &match);
}

pfc_status pfc_fit_contexts(pfc_fit *fit, const pfc_memprof_builder *loaded)
{
    fit->call = PFC_ARRAY_OF(pfc_memprof_frame);
    list_places(fit, loaded);
    walk_program(fit, find_contexts);
    return fit->err->status;
}
