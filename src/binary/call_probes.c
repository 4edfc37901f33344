#include "binary/call_probes.h"

typedef struct known_body {
    uint32_t function, caller, call_index; /* The key. */
    uint32_t id;                           /* Plus 1. */
} known_body;

typedef struct recovery {
    pfc_probes *probes;
    pfc_arena *arena;
    pfc_error *err;
    pfc_set bodies;
} recovery;

bool pfc_has_call_probes(const pfc_probes *probes)
{
    for (uint32_t id = 0; id < probes->probes.count; id++)
        if (PFC_ITEMS(probes->probes, pfc_probe)[id].is_call) return true;
    return false;
}

static bool need(recovery *self, bool allocated)
{
    if (!allocated) pfc_error_set(self->err, PFC_NO_SPACE, "no room for the probes");
    return allocated;
}

/* PFC_NONE if the function has no probes. */
static uint32_t body_of(recovery *self, uint64_t guid, uint32_t caller, uint32_t call_index)
{
    const uint32_t key[] = {pfc_set_find(&self->probes->functions, &guid), caller, call_index};
    if (key[0] == PFC_NONE) return PFC_NONE;
    uint32_t id = pfc_set_intern(&self->bodies, self->arena, key);
    if (!need(self, id != PFC_NONE)) return PFC_NONE;
    known_body *known = pfc_array_at(&self->bodies.array, id);
    if (!known->id) {
        pfc_probe_body *body = pfc_array_push(&self->probes->bodies, self->arena);
        if (!need(self, body)) return PFC_NONE;
        *body = (pfc_probe_body){.function = key[0], .caller = caller, .call_index = call_index};
        known->id = self->probes->bodies.count;
    }
    return known->id - 1;
}

static void add_call(recovery *self, uint64_t address, const pfc_inline_chain *chain)
{
    pfc_probe probe = {.address = address, .body = PFC_NONE, .is_call = true};
    if (!pfc_probe_index_in(chain->frames[0].discriminator)) return;
    for (size_t i = chain->count; i-- > 0;) {
        probe.body = body_of(self, chain->frames[i].guid, probe.body, probe.index);
        probe.index = pfc_probe_index_in(chain->frames[i].discriminator);
    }
    self->probes->lacks_calls |= probe.body == PFC_NONE;
    if (probe.body == PFC_NONE) return;
    pfc_probe *added = pfc_array_push(&self->probes->probes, self->arena);
    if (need(self, added)) *added = probe;
}

/* A call, or a branch that may be a tail call. */
static bool may_call(const pfc_code *code, pfc_site site, pfc_symbolizer *symbolizer,
                     pfc_error *err)
{
    pfc_flow flow = pfc_site_flow(code, site);
    if (flow < PFC_FLOW_JUMP) return flow == PFC_FLOW_CALL;
    pfc_instruction branch = pfc_site_decode(code, site);
    pfc_code_range range;
    if (!branch.is_direct) return true;
    if (pfc_next_code_range(symbolizer, pfc_site_address(code, site), &range, err)) return false;
    return branch.target < range.start || branch.target >= range.end;
}

pfc_status pfc_recover_call_probes(pfc_probes *probes, const pfc_code *code,
                                   pfc_symbolizer *symbolizer, pfc_arena *arena, pfc_error *err)
{
    recovery self = {probes, arena, err, PFC_SET_OF(known_body, offsetof(known_body, id))};
    pfc_inline_chain chain;
    for (pfc_site site = pfc_site_from(code, 0); site < code->end && !err->status;
         site = pfc_site_after(code, site)) {
        if (!may_call(code, site, symbolizer, err)) continue;
        uint64_t address = pfc_site_address(code, site);
        if (pfc_symbolize(symbolizer, address, &chain, err) == PFC_OK && chain.count)
            add_call(&self, address, &chain);
    }
    if (err->status == PFC_UNSUPPORTED) {
        *err = (pfc_error){0};
        probes->lacks_calls = true;
    }
    if (!err->status) need(&self, pfc_probes_sort(probes, arena));
    return err->status;
}
