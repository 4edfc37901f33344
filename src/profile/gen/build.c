#include "profile/gen/build.h"

#include "base/arithmetic.h"

bool pfc_build_need(gen_builder *builder, bool allocated)
{
    if (!allocated) pfc_sample_fail(builder->profile, PFC_NO_SPACE);
    return allocated;
}

uint32_t pfc_build_name(gen_builder *builder, uint32_t name)
{
    pfc_array *names = &builder->names;
    if (!pfc_build_ok(builder) ||
        (name >= names->count &&
         !pfc_build_need(builder,
                         pfc_array_extend(names, builder->scratch, name + 1 - names->count))))
        return PFC_NONE;
    uint32_t *known = pfc_array_at(names, name);
    if (!*known)
        *known =
            pfc_sample_name_id(builder->profile, pfc_string_at(&builder->program->names, name)) + 1;
    return *known - 1;
}

/* The node of `name` as called from the first `depth` steps of the trail. */
static uint32_t callee_of_trail(gen_builder *builder, size_t depth, uint32_t name)
{
    gen_step caller = {0, PFC_SAMPLE_ROOT};
    pfc_sample_site site = {0};
    if (depth) {
        caller = PFC_ITEMS(builder->trail, gen_step)[depth - 1];
        site = site_of_frame(pfc_program_frame_at(builder->program, caller.label));
    }
    return pfc_sample_callee(builder->profile, caller.path, site, pfc_build_name(builder, name));
}

uint32_t pfc_build_context(gen_builder *builder, const uint32_t *callers, size_t count,
                           uint32_t leaf, bool was_inlined)
{
    if (!pfc_build_ok(builder) ||
        !pfc_build_need(builder, pfc_trail_reserve(&builder->trail, builder->scratch, count)))
        return PFC_NONE;
    for (uint32_t at = pfc_trail_match(&builder->trail, callers, count); at < count; at++) {
        uint32_t name = pfc_program_frame_at(builder->program, callers[at]).name;
        PFC_ITEMS(builder->trail, gen_step)
        [at] = (gen_step){callers[at], callee_of_trail(builder, at, name)};
        builder->trail.count = at + 1;
    }
    uint32_t node = callee_of_trail(builder, count, leaf);
    pfc_sample_body *body = pfc_sample_edit(builder->profile, node);
    if (body && was_inlined) body->attributes |= PFC_SAMPLE_WAS_INLINED;
    return node;
}

void pfc_build_add_total(gen_builder *builder, uint32_t node, uint64_t count)
{
    pfc_sample_profile *profile = builder->profile;
    pfc_sample_add_totals(profile, node, count, 0);
    while (pfc_build_ok(builder) && node_at(profile, node)->is_inlined) {
        node = node_at(profile, node)->parent;
        pfc_sample_add_totals(profile, node, count, 0);
    }
}

void pfc_build_note_function(gen_builder *builder, pfc_set *names, pfc_site site)
{
    gen_part part;
    if (site == PFC_EXTERNAL) return;
    uint64_t address = pfc_site_address(&builder->program->code, site);
    if (pfc_program_part_at(builder->program, address, &part))
        pfc_build_need(builder, pfc_set_intern(names, builder->scratch, &part.name) != PFC_NONE);
}

static void add_span(gen_builder *builder, pfc_array *spans, gen_span span)
{
    gen_span *added = pfc_array_push(spans, builder->scratch);
    if (pfc_build_need(builder, added)) *added = span;
}

static void add_unsampled_code(gen_builder *builder, pfc_array *spans)
{
    gen_program *program = builder->program;
    pfc_set sampled = PFC_SET_OF(uint32_t, sizeof(uint32_t));
    gen_part part;
    for (uint32_t i = 0; i < spans->count; i++)
        pfc_build_note_function(builder, &sampled, PFC_ITEMS(*spans, gen_span)[i].first);
    for (uint64_t address = 0; pfc_program_next_part(program, address, &part); address = part.end) {
        gen_span span = {pfc_site_from(&program->code, part.start),
                         pfc_site_from(&program->code, part.end), 0};
        if (span.first < span.end && pfc_set_find(&sampled, &part.name) != PFC_NONE)
            add_span(builder, spans, span);
    }
}

void pfc_build_spans(gen_builder *builder, uint32_t context, pfc_array *spans)
{
    const gen_groups *groups = &builder->groups;
    spans->count = 0;
    for (uint32_t at = groups->starts[context]; at < groups->starts[context + 1]; at++) {
        const gen_counter *counter = pfc_counter_at(&builder->gen->counts, groups->counters[at]);
        const gen_edge *edge = pfc_edge_at(builder->gen, counter->edge);
        if (edge->kind == GEN_RANGE)
            add_span(builder, spans,
                     (gen_span){edge->from, pfc_site_after(&builder->program->code, edge->to),
                                counter->count});
    }
    if (!builder->gen->has_contexts) add_unsampled_code(builder, spans);
}

void pfc_build_cover_calls(gen_builder *builder)
{
    pfc_sample_profile *profile = builder->profile;
    for (uint32_t node = 0; node < node_count(profile) && pfc_build_ok(builder); node++) {
        if (!is_top_level(node_at(profile, node))) continue;
        const pfc_sample_body *body = pfc_sample_body_of(profile, node);
        /* A line comes before its calls. */
        uint64_t calls = 0;
        for (uint32_t at = body->record_count; at-- > 0;) {
            pfc_sample_record *record = &body->records[at];
            if (record->kind == PFC_SAMPLE_LINE) record->count = pfc_max(record->count, calls);
            calls = record->kind == PFC_SAMPLE_LINE ? 0 : pfc_saturating_add(calls, record->count);
        }
    }
}

static pfc_status outcome(const pfc_gen *gen, const pfc_sample_profile *profile, pfc_error *err)
{
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    return pfc_gen_check(gen, err) ? err->status : pfc_sample_explain(profile, &nowhere);
}

pfc_status pfc_gen_profile(pfc_gen *gen, pfc_sample_profile *profile, pfc_arena *scratch,
                           pfc_error *err)
{
    if (pfc_gen_check(gen, err)) return err->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    gen_builder builder = {
        .gen = gen,
        .program = &gen->program,
        .profile = profile,
        .scratch = scratch,
        .names = PFC_ARRAY_OF(uint32_t),
        .trail = PFC_ARRAY_OF(gen_step),
        .frames = PFC_ARRAY_OF(uint32_t),
    };
    profile->has_contexts = gen->has_contexts;
    profile->is_probe_based = gen->program.has_probes;
    profile->is_flow_sensitive = gen->program.has_flow_discriminators;
    if (pfc_build_need(&builder, pfc_counts_group(&gen->counts, &builder.groups, scratch)))
        (profile->is_probe_based ? pfc_build_by_probe : pfc_build_by_line)(&builder);
    pfc_arena_rewind(scratch, mark);
    if (outcome(gen, profile, err) || count_functions(profile)) return err->status;
    return pfc_error_set(err, PFC_MISMATCH,
                         profile->is_probe_based
                             ? "no sample lies in a function that has pseudo probes"
                             : "no sample lies in a function that has debug information");
}

pfc_status pfc_gen_list_functions(pfc_gen *gen, pfc_sample_profile *profile, pfc_error *err)
{
    gen_part part;
    for (uint64_t at = 0; !err->status && pfc_program_next_part(&gen->program, at, &part);
         at = part.end)
        if (part.is_entry)
            pfc_sample_add_symbol(profile, pfc_string_at(&gen->program.names, part.name));
    return outcome(gen, profile, err);
}
