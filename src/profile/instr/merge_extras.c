#include "base/arithmetic.h"
#include "base/strings.h"
#include "coding/xorshift.h"
#include "profile/instr/merger.h"

static void add_vtable(pfc_instr_merger *merger, pfc_instr_name name)
{
    uint32_t known = merger->vtables.array.count;
    uint32_t id = pfc_set_intern(&merger->vtables, merger->arena, &name.hash);
    if (id < known) return;
    if (id != PFC_NONE && pfc_keep(merger->arena, &name.text))
        PFC_ITEMS(merger->vtables.array, pfc_instr_name)[id] = name;
    else
        merger->is_full = true;
}

static uint64_t random_below(pfc_instr_merger *merger, uint64_t bound)
{
    merger->random = pfc_xorshift64(merger->random);
    return pfc_mul_high(merger->random, bound);
}

/* Reservoir sampling: the place for a trace that stands for the last `share` of `seen`, or NULL. */
static pfc_instr_trace *draw_place(pfc_instr_merger *merger, uint64_t share, uint64_t seen)
{
    pfc_array *traces = &merger->traces;
    if (traces->count < merger->limits.traces)
        return pfc_merger_need(merger, pfc_array_push(traces, merger->arena));
    if (random_below(merger, seen) >= pfc_saturating_mul(share, traces->count)) return NULL;
    return pfc_array_at(traces, (uint32_t)random_below(merger, traces->count));
}

static void add_traces(pfc_instr_merger *merger, const pfc_instr_profile *profile, uint64_t weight)
{
    uint64_t stream = pfc_max(profile->traces_seen, profile->trace_count);
    uint64_t share = pfc_mul_div(stream, 1, profile->trace_count), seen = merger->traces_seen;
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        pfc_instr_trace trace = profile->traces[i];
        trace.length = (uint32_t)pfc_min(trace.length, merger->limits.trace_length);
        if (trace.length == 0) continue;
        /* As in LLVM, a trace that was merged before keeps the weight that it got then. */
        if (profile->format == PFC_FORMAT_INSTR_RAW) trace.weight = weight;
        seen = pfc_saturating_add(seen, share);
        pfc_instr_trace *place = draw_place(merger, share, seen);
        if (!place) continue;
        uint64_t *copy =
            pfc_merger_need(merger, PFC_NEW_RAW(merger->arena, uint64_t, trace.length));
        if (!copy) return;
        trace.name_hashes = memcpy(copy, trace.name_hashes, trace.length * sizeof *copy);
        *place = trace;
    }
    if (seen != merger->traces_seen)
        merger->traces_seen = pfc_saturating_add(merger->traces_seen, stream);
}

void pfc_merger_add_extras(pfc_instr_merger *merger, const pfc_instr_profile *profile,
                           uint64_t weight)
{
    for (uint32_t i = 0; i < profile->binary_id_count; i++)
        if (pfc_string_intern(&merger->binary_ids, merger->arena, profile->binary_ids[i]) ==
            PFC_NONE)
            merger->is_full = true;
    for (uint32_t i = 0; i < profile->vtable_count; i++) add_vtable(merger, profile->vtables[i]);
    if (profile->trace_count) add_traces(merger, profile, weight);
}
