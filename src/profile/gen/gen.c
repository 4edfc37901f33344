#include "profile/gen/gen.h"

#include "base/arithmetic.h"
#include "base/scan.h"

pfc_gen_options pfc_gen_defaults(void)
{
    return (pfc_gen_options){.longest_recursion = SIZE_MAX,
                             .max_callers = SIZE_MAX,
                             .max_unsymbolized_callers = SIZE_MAX};
}

pfc_status pfc_gen_check(const pfc_gen *gen, pfc_error *err)
{
    if (err->status == PFC_OK && gen->program.err.status) *err = gen->program.err;
    if (gen->is_full) pfc_error_set(err, PFC_NO_SPACE, "no room for the counts");
    return err->status;
}

pfc_cursor pfc_gen_cursor_over(pfc_bytes lines, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(lines, NULL, err);
    if (pfc_lines_end_in_cr(lines)) pfc_fail(&in, PFC_MALFORMED, PFC_CR_ALONE);
    return in;
}

void pfc_gen_tally(pfc_gen *gen, uint64_t samples, bool were_used)
{
    gen->samples = pfc_saturating_add(gen->samples, samples);
    if (!were_used) gen->unused_samples = pfc_saturating_add(gen->unused_samples, samples);
}

pfc_status pfc_gen_open(pfc_gen **opened, pfc_bytes elf, const pfc_gen_options *options,
                        pfc_arena *arena, pfc_error *err)
{
    pfc_gen *gen = *opened = err->status ? NULL : PFC_NEW(arena, pfc_gen, 1);
    if (!gen) return pfc_error_set(err, PFC_NO_SPACE, "no room for the generator");
    gen->options = *options;
    gen->edges = PFC_SET_OF(gen_edge, offsetof(gen_edge, is_checked));
    gen->stack.calls = PFC_ARRAY_OF(gen_call);
    gen->stack.labels = gen->stack.shortened = PFC_ARRAY_OF(uint32_t);
    gen->stack.era = 1;
    pfc_program_open(&gen->program, elf, options->debug_file, options->by_line, arena);
    pfc_counts_init(&gen->counts, arena);
    return pfc_gen_check(gen, err);
}

pfc_status pfc_gen_add_stack(pfc_gen *gen, const uint64_t *addresses, size_t count,
                             uint64_t instructions, pfc_error *err)
{
    if (err->status || !count || !instructions) return err->status;
    gen->has_contexts = !gen->options.ignore_stacks;
    pfc_gen_set_stack(gen, addresses + 1, count - 1, 0);
    pfc_gen_tally(gen, 1,
                  pfc_gen_spread(gen, pfc_gen_sampled_site(gen, addresses[0]), instructions));
    return pfc_gen_check(gen, err);
}

pfc_status pfc_gen_finish(pfc_gen *gen, pfc_error *err)
{
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    if (gen->script) pfc_gen_finish_script(gen, err);
    if (gen->listing) pfc_gen_finish_listing(gen, err);
    /* A few are normal: an interrupt is a branch from anywhere. */
    if (gen->contradictions > gen->checks / 5)
        pfc_fail_with(
            &nowhere, PFC_MISMATCH,
            "{} of {} addresses contradict the program's code; the samples are of another "
            "build",
            gen->contradictions, gen->checks);
    if (!gen->samples) pfc_fail(&nowhere, PFC_MISMATCH, "there are no samples");
    if (gen->samples == gen->unused_samples)
        pfc_fail_with(&nowhere, PFC_MISMATCH, "none of the {} samples lies in the program",
                      gen->samples, 0);
    if (!gen->counts.tables.counters.array.count && pfc_gen_ok(gen))
        pfc_fail_with(&nowhere, PFC_MISMATCH,
                      "none of the {} samples shows the program's code running", gen->samples, 0);
    return pfc_gen_check(gen, err);
}

bool pfc_gen_fold(pfc_gen *gen)
{
    gen->stack.era++;
    return pfc_counts_fold(&gen->counts);
}

uint64_t pfc_gen_origin_address(const pfc_gen *gen, pfc_gen_origin origin)
{
    enum { PAGE = 4096 };
    const pfc_elf *elf = &gen->program.elf;
    for (uint32_t i = 0; i < elf->segment_count && origin != PFC_GEN_FROM_ZERO; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        uint64_t page = segment.address / PAGE * PAGE;
        if (segment.type == PFC_PT_LOAD &&
            (origin == PFC_GEN_FROM_IMAGE ? page : segment.flags & PFC_PF_X))
            return page;
    }
    return 0;
}

pfc_gen_report pfc_gen_report_of(const pfc_gen *gen)
{
    if (!gen) return (pfc_gen_report){0};
    pfc_gen_report report = {
        .samples = gen->samples,
        .unused_samples = gen->unused_samples,
        .branchless_samples = gen->branchless_samples,
        .unknown_counts = gen->counts.unknown,
        .folded_depth = gen->counts.cold_depth,
        .has_contexts = gen->has_contexts,
        .is_by_probe = gen->program.has_probes,
        .lacks_call_probes = gen->program.probes.lacks_calls,
        .is_program_at_fault = gen->program.err.status != PFC_OK,
    };
    for (uint32_t id = 0; id < gen->counts.tables.contexts.array.count; id++) {
        const gen_context *context = pfc_context_at(&gen->counts, id);
        report.counts = pfc_saturating_add(report.counts, context->total);
        report.folded_counts = pfc_saturating_add(report.folded_counts, context->folded);
    }
    return report;
}
