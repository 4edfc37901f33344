#include "profile/heap/resolve.h"

#include "base/cursor.h"
#include "base/sort.h"

/* An address and its inline chain. */
typedef struct place {
    uint64_t address;
    uint32_t first, count; /* In `frame_ids`. An address that is not kept has no frames. */
    uint32_t calls_from;   /* The frames from this one on have their call sites noted. */
} place;

typedef struct function {
    uint64_t guid;
    pfc_bytes name;
    uint32_t rank; /* In the order of first call sites, from 1; or 0. */
} function;

typedef struct call {
    uint32_t function, place;
} call;

void pfc_resolver_init(pfc_heap_resolver *resolver, pfc_memprof_builder *builder,
                       pfc_symbolizer *symbolizer, pfc_arena *scratch, pfc_error *err)
{
    *resolver = (pfc_heap_resolver){.builder = builder,
                                    .symbolizer = symbolizer,
                                    .scratch = scratch,
                                    .err = err,
                                    .places = PFC_SET_OF(place, sizeof(uint64_t)),
                                    .functions = PFC_SET_OF(function, sizeof(uint64_t)),
                                    .calls = PFC_SET_OF(call, sizeof(call)),
                                    .frame_ids = PFC_ARRAY_OF(uint32_t),
                                    .stack = PFC_ARRAY_OF(uint32_t)};
}

/* Returns whether all is still well. */
static bool fits(pfc_heap_resolver *self, bool did_fit)
{
    if (!did_fit) pfc_error_set(self->err, PFC_NO_SPACE, "no room for the heap profile");
    return self->err->status == PFC_OK;
}

static bool is_in_runtime(pfc_bytes path)
{
    size_t slash = pfc_find_last_byte(path, '/');
    pfc_bytes file = slash < path.size ? pfc_bytes_from(path, slash + 1) : path;
    return pfc_bytes_equal(file, PFC_TEXT("memprof_malloc_linux.cpp")) ||
           pfc_bytes_equal(file, PFC_TEXT("memprof_interceptors.cpp")) ||
           pfc_bytes_equal(file, PFC_TEXT("memprof_new_delete.cpp"));
}

static void symbolize(pfc_heap_resolver *self, place *at)
{
    pfc_inline_chain chain;
    if (pfc_symbolize(self->symbolizer, at->address, &chain, self->err) != PFC_OK ||
        chain.frames[0].name.size == 0 || is_in_runtime(chain.frames[0].file))
        return;
    uint32_t first = self->frame_ids.count;
    uint32_t *ids = pfc_array_extend(&self->frame_ids, self->scratch, chain.count);
    if (!fits(self, ids)) return;
    for (size_t i = 0; i < chain.count; i++) {
        const pfc_source_frame *source = &chain.frames[i];
        pfc_memprof_frame frame = {source->guid, source->line_offset, source->column,
                                   i + 1 < chain.count};
        ids[i] = pfc_heap_add_frame(self->builder, &frame);
        uint32_t id = pfc_set_intern(&self->functions, self->scratch, &source->guid);
        if (!fits(self, ids[i] != PFC_NONE && id != PFC_NONE)) return;
        PFC_ITEMS(self->functions.array, function)[id].name = source->name;
    }
    *at = (place){at->address, first, (uint32_t)chain.count, (uint32_t)chain.count};
}

/* The id of the address's place, or PFC_NONE if it is not kept. */
static uint32_t place_of(pfc_heap_resolver *self, uint64_t address)
{
    uint32_t known = self->places.array.count;
    uint32_t id = pfc_set_intern(&self->places, self->scratch, &address);
    if (!fits(self, id != PFC_NONE)) return PFC_NONE;
    place *at = pfc_array_at(&self->places.array, id);
    if (id == known) symbolize(self, at);
    return at->count ? id : PFC_NONE;
}

bool pfc_resolve_address(pfc_heap_resolver *resolver, uint64_t address)
{
    return place_of(resolver, address) != PFC_NONE;
}

static const uint32_t *frames_of(const pfc_heap_resolver *self, const place *at)
{
    return &PFC_ITEMS(self->frame_ids, uint32_t)[at->first];
}

static uint64_t function_of(const pfc_heap_resolver *self, uint32_t frame)
{
    return pfc_memprof_decode_frame(pfc_heap_frame_at(self->builder, frame)).function;
}

/* Every function in a chain gets the whole chain as a call site, once. */
static void note_calls(pfc_heap_resolver *self, uint32_t place_id, uint32_t from)
{
    place *at = pfc_array_at(&self->places.array, place_id);
    for (uint32_t i = from; i < at->calls_from; i++) {
        uint64_t guid = function_of(self, frames_of(self, at)[i]);
        call key = {pfc_set_find(&self->functions, &guid), place_id};
        if (!fits(self, pfc_set_intern(&self->calls, self->scratch, &key) != PFC_NONE)) return;
        function *owner = pfc_array_at(&self->functions.array, key.function);
        if (!owner->rank) owner->rank = self->calls.array.count;
    }
    if (from < at->calls_from) at->calls_from = from;
}

/* Fills `self->stack` with the places that are kept. */
static void gather(pfc_heap_resolver *self, const uint64_t *addresses, size_t count)
{
    size_t depth = 0;
    self->stack.count = 0;
    for (size_t i = 0; i < count && depth <= PFC_MEMPROF_MAX_DEPTH; i++) {
        uint32_t id = place_of(self, addresses[i]);
        if (id == PFC_NONE) continue;
        uint32_t *slot = pfc_array_push(&self->stack, self->scratch);
        if (!fits(self, slot)) return;
        *slot = id;
        depth += PFC_ITEMS(self->places.array, place)[id].count;
    }
    if (depth > PFC_MEMPROF_MAX_DEPTH)
        pfc_error_set(self->err, PFC_LIMIT, "a call stack has more than 65535 frames");
}

pfc_status pfc_resolve_context(pfc_heap_resolver *resolver, const uint64_t *addresses, size_t count,
                               const pfc_memprof_info *info)
{
    gather(resolver, addresses, count);
    if (resolver->err->status != PFC_OK) return resolver->err->status;
    if (resolver->stack.count == 0) return PFC_NOT_FOUND;
    const uint32_t *ids = resolver->stack.items;
    const place *places = resolver->places.array.items, *leaf = &places[ids[0]];
    uint32_t stack = PFC_ROOT;
    for (uint32_t i = resolver->stack.count; i-- > 0;) {
        const place *at = &places[ids[i]];
        stack = pfc_heap_add_stack(resolver->builder, stack, frames_of(resolver, at), at->count);
    }
    /* The very first frame is the allocation, and not a call site. */
    for (uint32_t i = 0; i < resolver->stack.count; i++) note_calls(resolver, ids[i], i == 0);
    for (uint32_t i = 0; i < leaf->count; i++) {
        uint64_t guid = function_of(resolver, frames_of(resolver, leaf)[i]);
        fits(resolver, pfc_heap_add_allocation(resolver->builder, guid, stack, info) != PFC_NONE);
    }
    return resolver->err->status;
}

static bool call_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_heap_resolver *self = context;
    const function *functions = self->functions.array.items;
    const call *calls = self->calls.array.items;
    return functions[calls[a].function].rank < functions[calls[b].function].rank;
}

pfc_status pfc_resolver_finish(pfc_heap_resolver *resolver)
{
    uint32_t count = resolver->calls.array.count;
    const uint32_t *order = pfc_sorted_ids(resolver->scratch, count, call_before, resolver);
    bool did_fit = order;
    for (uint32_t i = 0; fits(resolver, did_fit) && i < count; i++) {
        const call *site = pfc_array_at(&resolver->calls.array, order[i]);
        const place *at = pfc_array_at(&resolver->places.array, site->place);
        const function *owner = pfc_array_at(&resolver->functions.array, site->function);
        uint32_t chain =
            pfc_heap_add_stack(resolver->builder, PFC_ROOT, frames_of(resolver, at), at->count);
        did_fit = pfc_heap_add_call(resolver->builder, owner->guid, chain, NULL, 0) != PFC_NONE;
    }
    return resolver->err->status;
}

pfc_bytes pfc_resolved_name(const pfc_heap_resolver *resolver, uint64_t guid)
{
    uint32_t id = pfc_set_find(&resolver->functions, &guid);
    return id == PFC_NONE ? (pfc_bytes){0}
                          : PFC_ITEMS(resolver->functions.array, function)[id].name;
}
