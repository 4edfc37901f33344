#include "profile/heap/resolve.h"

#include "base/cursor.h"
#include "base/sort.h"

/* An address and its inline chain. */
typedef struct place {
    uint64_t address;
    uint32_t first, count; /* In `frames`. An address that is not kept has no frames. */
    uint32_t calls_from;   /* The frames from this one on have their call sites noted. */
} place;

typedef struct chain_frame {
    uint32_t function; /* Its id in `functions`. */
    uint32_t line_offset, column;
    uint32_t id; /* In the builder. */
} chain_frame;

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
                                    .frames = PFC_ARRAY_OF(chain_frame),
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
    uint32_t first = self->frames.count;
    chain_frame *frames = pfc_array_extend(&self->frames, self->scratch, chain.count);
    if (!fits(self, frames)) return;
    for (size_t i = 0; i < chain.count; i++) {
        const pfc_source_frame *source = &chain.frames[i];
        uint32_t id = pfc_set_intern(&self->functions, self->scratch, &source->guid);
        if (!fits(self, id != PFC_NONE)) return;
        PFC_ITEMS(self->functions.array, function)[id].name = source->name;
        frames[i] = (chain_frame){id, source->line_offset, source->column, PFC_NONE};
    }
    *at = (place){at->address, first, (uint32_t)chain.count, (uint32_t)chain.count};
}

static place *place_at(const pfc_heap_resolver *self, uint32_t id)
{
    return &PFC_ITEMS(self->places.array, place)[id];
}

static chain_frame *frame_at(const pfc_heap_resolver *self, const place *at, uint32_t index)
{
    return &PFC_ITEMS(self->frames, chain_frame)[at->first + index];
}

static function *function_at(const pfc_heap_resolver *self, uint32_t id)
{
    return &PFC_ITEMS(self->functions.array, function)[id];
}

static void number_frames(pfc_heap_resolver *self, const place *at)
{
    for (uint32_t i = 0; i < at->count; i++) {
        chain_frame *source = frame_at(self, at, i);
        pfc_memprof_frame frame = {function_at(self, source->function)->guid, source->line_offset,
                                   source->column, i + 1 < at->count};
        source->id = pfc_heap_add_frame(self->builder, &frame);
        fits(self, source->id != PFC_NONE);
    }
}

static bool lies_before(const void *places, uint32_t a, uint32_t b)
{
    return ((const place *)places)[a].address < ((const place *)places)[b].address;
}

/* Symbolizes the new places by address, and numbers their frames in order of appearance. Returns
 * whether all is still well. */
static bool settle(pfc_heap_resolver *self)
{
    uint32_t count = self->places.array.count - self->settled;
    if (count == 0) return fits(self, true);
    place *fresh = place_at(self, self->settled);
    const uint32_t *order = pfc_sorted_ids(self->scratch, count, lies_before, fresh);
    for (uint32_t i = 0; i < count && fits(self, order); i++) symbolize(self, &fresh[order[i]]);
    for (uint32_t i = 0; i < count; i++) number_frames(self, &fresh[i]);
    self->settled += count;
    return fits(self, true);
}

static uint32_t intern(pfc_heap_resolver *self, uint64_t address)
{
    uint32_t id = pfc_set_intern(&self->places, self->scratch, &address);
    fits(self, id != PFC_NONE);
    return id;
}

void pfc_resolver_expect(pfc_heap_resolver *resolver, uint64_t address)
{
    intern(resolver, address);
}

bool pfc_resolve_address(pfc_heap_resolver *resolver, uint64_t address)
{
    uint32_t id = intern(resolver, address);
    return settle(resolver) && place_at(resolver, id)->count > 0;
}

static uint32_t add_chain(const pfc_heap_resolver *self, uint32_t callers, const place *at)
{
    for (uint32_t i = at->count; i-- > 0;)
        callers = pfc_heap_add_stack(self->builder, callers, &frame_at(self, at, i)->id, 1);
    return callers;
}

/* Every function in a chain gets the whole chain as a call site, once. */
static void note_calls(pfc_heap_resolver *self, uint32_t place_id, uint32_t from)
{
    place *at = place_at(self, place_id);
    for (uint32_t i = from; i < at->calls_from; i++) {
        call key = {frame_at(self, at, i)->function, place_id};
        if (!fits(self, pfc_set_intern(&self->calls, self->scratch, &key) != PFC_NONE)) return;
        function *owner = function_at(self, key.function);
        if (!owner->rank) owner->rank = self->calls.array.count;
    }
    if (from < at->calls_from) at->calls_from = from;
}

/* Fills `self->stack` with the places that are kept. */
static void gather(pfc_heap_resolver *self, const uint64_t *addresses, size_t count)
{
    self->stack.count = 0;
    uint32_t *ids = count ? pfc_array_extend(&self->stack, self->scratch, count) : NULL;
    if (count == 0 || !fits(self, ids)) return;
    for (size_t i = 0; i < count; i++) ids[i] = intern(self, addresses[i]);
    if (!settle(self)) return;
    uint64_t depth = 0;
    self->stack.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t frames = place_at(self, ids[i])->count;
        if (frames) ids[self->stack.count++] = ids[i];
        depth += frames;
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
    uint32_t stack = PFC_ROOT, site = PFC_NONE;
    for (uint32_t i = resolver->stack.count; i-- > 0;)
        stack = add_chain(resolver, stack, place_at(resolver, ids[i]));
    /* The very first frame is the allocation, and not a call site. */
    for (uint32_t i = 0; i < resolver->stack.count; i++) note_calls(resolver, ids[i], i == 0);
    const place *leaf = place_at(resolver, ids[0]);
    for (uint32_t i = 0; i < leaf->count; i++) {
        uint64_t guid = function_at(resolver, frame_at(resolver, leaf, i)->function)->guid;
        site = i == 0 ? pfc_heap_add_allocation(resolver->builder, guid, stack, info)
                      : pfc_heap_repeat_allocation(resolver->builder, guid, site);
    }
    fits(resolver, site != PFC_NONE);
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
        uint64_t owner = function_at(resolver, site->function)->guid;
        uint32_t chain = add_chain(resolver, PFC_ROOT, place_at(resolver, site->place));
        did_fit = pfc_heap_add_call(resolver->builder, owner, chain, NULL, 0) != PFC_NONE;
    }
    return resolver->err->status;
}

pfc_bytes pfc_resolved_name(const pfc_heap_resolver *resolver, uint64_t guid)
{
    uint32_t id = pfc_set_find(&resolver->functions, &guid);
    return id == PFC_NONE ? (pfc_bytes){0} : function_at(resolver, id)->name;
}
