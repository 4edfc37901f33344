#include "profile/heap/resolve.h"

#include "base/scan.h"
#include "base/sort.h"
#include "format/memprof/fields.h"

enum { RECENT_PLACES = 4096 };

/* An address and its inline chain. */
typedef struct place {
    uint64_t address;
    uint32_t first, count;   /* In `frames`. An address that is not kept has no frames. */
    uint32_t calls_from;     /* The frames from this one on have their call sites noted. */
    uint32_t callers, stack; /* The latest stack that it was added to, and the result. */
} place;

typedef struct chain_frame {
    uint32_t function; /* Its id in `functions`. */
    uint32_t line_offset, column;
    uint32_t id; /* In the builder. */
} chain_frame;

typedef struct function {
    uint64_t guid;
    pfc_bytes name, file_with_only_lines;
    uint32_t rank;        /* In the order of first call sites, from 1; or 0. */
    uint32_t allocations; /* How many sites it has; in the end, where its next one goes. */
} function;

typedef struct context {
    pfc_built_site site;
    uint32_t leaf; /* A place. */
} context;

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
                                    .contexts = PFC_ARRAY_OF(context),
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
    pfc_bytes file = pfc_base_name(path);
    return pfc_bytes_equal(file, PFC_TEXT("memprof_malloc_linux.cpp")) ||
           pfc_bytes_equal(file, PFC_TEXT("memprof_interceptors.cpp")) ||
           pfc_bytes_equal(file, PFC_TEXT("memprof_new_delete.cpp"));
}

bool pfc_has_only_line_tables(const pfc_source_frame *frame)
{
    if (frame->line_offset != frame->line || frame->name.size == 0) return false;
    /* Generated functions and assembly have no first line either, and the runtime may not. */
    pfc_bytes extension = pfc_bytes_from(frame->file, pfc_find_last_byte(frame->file, '.'));
    return frame->name.data[0] != '_' && frame->name.data[0] != '.' &&
           !pfc_bytes_equal(extension, PFC_TEXT(".s")) &&
           !pfc_bytes_equal(extension, PFC_TEXT(".S")) &&
           pfc_find(frame->file, PFC_TEXT("compiler-rt/")) == frame->file.size;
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
        function *known = pfc_array_at(&self->functions.array, id);
        known->name = source->name;
        self->has_first_lines |= source->line_offset != source->line;
        if (pfc_has_only_line_tables(source)) known->file_with_only_lines = source->file;
        frames[i] = (chain_frame){id, source->line_offset, source->column, PFC_NONE};
    }
    *at = (place){at->address,           first,    (uint32_t)chain.count,
                  (uint32_t)chain.count, PFC_NONE, PFC_NONE};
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
        source->id = pfc_builder_add_frame(self->builder, &frame);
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

static uint32_t look_up(pfc_heap_resolver *self, uint64_t address)
{
    if (!self->recent) self->recent = PFC_NEW(self->scratch, uint32_t, RECENT_PLACES);
    uint32_t id = pfc_set_intern(&self->places, self->scratch, &address);
    if (self->recent) self->recent[address % RECENT_PLACES] = id;
    fits(self, id != PFC_NONE);
    return id;
}

/* A few addresses make up most of all stacks, and are found without hashing. */
static inline uint32_t intern(pfc_heap_resolver *self, uint64_t address)
{
    uint32_t id = self->recent ? self->recent[address % RECENT_PLACES] : PFC_NONE;
    bool is_known = id < self->places.array.count && place_at(self, id)->address == address;
    return is_known ? id : look_up(self, address);
}

void pfc_resolver_expect(pfc_heap_resolver *resolver, uint64_t address)
{
    intern(resolver, address);
}

pfc_status pfc_resolver_symbolize(pfc_heap_resolver *resolver)
{
    settle(resolver);
    return resolver->err->status;
}

bool pfc_resolve_address(pfc_heap_resolver *resolver, uint64_t address)
{
    uint32_t id = intern(resolver, address);
    return settle(resolver) && place_at(resolver, id)->count > 0;
}

static uint32_t add_chain(const pfc_heap_resolver *self, uint32_t callers, place *at)
{
    if (at->callers == callers) return at->stack;
    at->callers = at->stack = callers;
    for (uint32_t i = at->count; i-- > 0;)
        at->stack = pfc_builder_add_stack(self->builder, at->stack, &frame_at(self, at, i)->id, 1);
    return at->stack;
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

uint32_t pfc_resolve_stack(pfc_heap_resolver *resolver, const uint64_t *addresses, size_t count)
{
    gather(resolver, addresses, count);
    if (resolver->err->status != PFC_OK) return PFC_NONE;
    const uint32_t *ids = resolver->stack.items;
    uint32_t stack = PFC_ROOT;
    for (uint32_t i = resolver->stack.count; i-- > 0;)
        stack = add_chain(resolver, stack, place_at(resolver, ids[i]));
    fits(resolver, stack != PFC_NONE);
    return stack;
}

pfc_status pfc_resolve_context(pfc_heap_resolver *resolver, const uint64_t *addresses, size_t count,
                               const pfc_memprof_info *info)
{
    uint32_t stack = pfc_resolve_stack(resolver, addresses, count);
    if (stack == PFC_NONE) return resolver->err->status;
    if (stack == PFC_ROOT) return PFC_NOT_FOUND;
    const uint32_t *ids = resolver->stack.items;
    /* The very first frame is the allocation, and not a call site. */
    for (uint32_t i = 0; i < resolver->stack.count; i++) note_calls(resolver, ids[i], i == 0);
    context *added = pfc_array_push(&resolver->contexts, resolver->scratch);
    if (!fits(resolver, added)) return resolver->err->status;
    *added = (context){{.kind = PFC_ALLOCATION, .stack = stack}, ids[0]};
    pfc_memprof_info capped = *info;
    pfc_memprof_cap_count(&capped);
    fits(resolver, pfc_builder_set_info(resolver->builder, &added->site, &capped));
    const place *leaf = place_at(resolver, ids[0]);
    for (uint32_t i = 0; i < leaf->count; i++) {
        function *owner = function_at(resolver, frame_at(resolver, leaf, i)->function);
        if (owner->file_with_only_lines.size)
            resolver->file_with_only_lines = owner->file_with_only_lines;
        if (owner->allocations++ == 0)
            fits(resolver, pfc_builder_add_record(resolver->builder, owner->guid) != PFC_NONE);
    }
    resolver->allocation_count += leaf->count;
    return resolver->err->status;
}

/* Every function in a context's first chain gets it as an allocation site. Writers go through one
 * function's sites at a time, and are far quicker if those lie together. */
static bool add_allocations(pfc_heap_resolver *self)
{
    pfc_memprof_builder *builder = self->builder;
    const context *contexts = self->contexts.items;
    uint64_t sites = builder->sites.count + self->allocation_count + self->calls.array.count;
    if (sites > UINT32_MAX || !pfc_array_reserve(&builder->sites, builder->growth, (size_t)sites))
        return false;
    uint32_t *order = PFC_NEW_RAW(self->scratch, uint32_t, (size_t)self->allocation_count);
    if (!order) return false;
    for (uint32_t id = 0, start = 0; id < self->functions.array.count; id++) {
        uint32_t count = function_at(self, id)->allocations;
        function_at(self, id)->allocations = start;
        start += count;
    }
    for (uint32_t id = 0; id < self->contexts.count; id++) {
        const place *leaf = place_at(self, contexts[id].leaf);
        for (uint32_t i = 0; i < leaf->count; i++)
            order[function_at(self, frame_at(self, leaf, i)->function)->allocations++] = id;
    }
    for (uint32_t id = 0, at = 0; id < self->functions.array.count; id++)
        for (const function *owner = function_at(self, id); at < owner->allocations; at++)
            if (pfc_builder_add_copy(builder, owner->guid, &contexts[order[at]].site) == PFC_NONE)
                return false;
    self->context_of_site = order;
    return true;
}

static bool call_before(const void *resolver, uint32_t a, uint32_t b)
{
    const pfc_heap_resolver *self = resolver;
    const function *functions = self->functions.array.items;
    const call *calls = self->calls.array.items;
    return functions[calls[a].function].rank < functions[calls[b].function].rank;
}

pfc_status pfc_resolver_finish(pfc_heap_resolver *resolver)
{
    if (resolver->file_with_only_lines.size && !resolver->has_first_lines)
        pfc_error_set(resolver->err, PFC_UNSUPPORTED,
                      "line tables alone cannot place allocations; " PFC_LINE_TABLES_ADVICE);
    uint32_t count = resolver->calls.array.count;
    const uint32_t *order = pfc_sorted_ids(resolver->scratch, count, call_before, resolver);
    bool did_fit = fits(resolver, order) && add_allocations(resolver);
    for (uint32_t i = 0; fits(resolver, did_fit) && i < count; i++) {
        const call *site = pfc_array_at(&resolver->calls.array, order[i]);
        uint64_t owner = function_at(resolver, site->function)->guid;
        uint32_t chain = add_chain(resolver, PFC_ROOT, place_at(resolver, site->place));
        did_fit = pfc_builder_add_call(resolver->builder, owner, chain, NULL, 0) != PFC_NONE;
    }
    return resolver->err->status;
}

pfc_bytes pfc_resolved_name(const pfc_heap_resolver *resolver, uint64_t guid)
{
    uint32_t id = pfc_set_find(&resolver->functions, &guid);
    return id == PFC_NONE ? (pfc_bytes){0} : function_at(resolver, id)->name;
}
