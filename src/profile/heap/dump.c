#include "profile/heap/dump.h"

#include "profcodec/memprof_dump.h"

/* The runtime exists only for x86-64 Linux. */
#define PAGE_MASK (~UINT64_C(4095))

static bool find_code(const pfc_elf *program, pfc_elf_segment *code)
{
    for (uint32_t i = 0; i < program->segment_count; i++) {
        *code = pfc_elf_segment_at(program, i);
        if (code->type == PFC_PT_LOAD && code->flags & PFC_PF_X) return true;
    }
    return false;
}

/* Old runtimes copied /proc/self/maps, which has whole pages. */
static bool place_by_size(const pfc_dump *dump, const pfc_elf_segment *code,
                          pfc_placement *placement)
{
    uint64_t page = code->address & PAGE_MASK;
    uint64_t size = ((code->address + code->memory_size + ~PAGE_MASK) & PAGE_MASK) - page;
    for (uint32_t i = 0; i < dump->segments.count; i++) {
        const pfc_dump_segment *segment = pfc_array_at(&dump->segments, i);
        if (segment->offset != (code->offset & PAGE_MASK) || segment->end - segment->start != size)
            continue;
        *placement = (pfc_placement){segment->start, segment->end, segment->start - page};
        return true;
    }
    return false;
}

bool pfc_dump_place(const pfc_dump *dump, const pfc_elf *program, pfc_placement *placement)
{
    pfc_elf_segment code;
    *placement = (pfc_placement){0};
    if (!find_code(program, &code)) return false;
    if (!dump->layout->has_build_ids) return place_by_size(dump, &code, placement);
    bool is_found = false;
    for (uint32_t i = 0; program->build_id.size && i < dump->segments.count; i++) {
        const pfc_dump_segment *segment = pfc_array_at(&dump->segments, i);
        if (!pfc_bytes_equal(segment->build_id, program->build_id)) continue;
        if (!is_found)
            *placement = (pfc_placement){segment->start, 0, segment->start - code.address};
        placement->end = segment->end;
        is_found = true;
    }
    return is_found;
}

/* Fills `linked` with the context's addresses in the program, as it was linked. */
static bool translate(const pfc_dump_context *context, pfc_placement placement, pfc_arena *arena,
                      pfc_array *linked)
{
    linked->count = 0;
    for (size_t at = 0; at < context->addresses.size; at += sizeof(uint64_t)) {
        uint64_t address = pfc_load_u64(context->addresses.data + at);
        if (address < placement.start || address >= placement.end) continue;
        uint64_t *slot = pfc_array_push(linked, arena);
        if (!slot) return false;
        *slot = address - placement.bias;
    }
    return true;
}

static void lack_space(pfc_heap_resolver *resolver)
{
    pfc_error_set(resolver->err, PFC_NO_SPACE, "no room for the heap profile");
}

pfc_status pfc_dump_symbolize(const pfc_dump *dump, pfc_placement placement,
                              pfc_heap_resolver *resolver)
{
    enum { AHEAD = 4 };
    const pfc_dump_context *contexts = dump->contexts.array.items;
    const uint32_t *order = pfc_dump_llvm_order(dump, resolver->scratch);
    pfc_array linked = PFC_ARRAY_OF(uint64_t);
    bool fits = order;
    for (uint32_t i = 0, count = dump->contexts.array.count; fits && i < count; i++) {
        if (count - i > 2 * AHEAD) {
            PFC_PREFETCH(&contexts[order[i + 2 * AHEAD]]);
            PFC_PREFETCH(contexts[order[i + AHEAD]].addresses.data);
        }
        fits = translate(&contexts[order[i]], placement, resolver->scratch, &linked);
        for (uint32_t k = 0; k < linked.count; k++)
            pfc_resolver_expect(resolver, PFC_ITEMS(linked, uint64_t)[k]);
    }
    if (!fits) lack_space(resolver);
    return pfc_resolver_symbolize(resolver);
}

static void add_context(const pfc_dump *dump, uint32_t id, const pfc_array *linked,
                        pfc_heap_resolver *resolver, pfc_dump_outcome *outcome)
{
    pfc_memprof_info info;
    pfc_dump_info(dump, pfc_array_at(&dump->contexts.array, id), &info);
    if (pfc_resolve_context(resolver, linked->items, linked->count, &info) == PFC_OK)
        outcome->kept_ids[outcome->kept++] = id;
    else
        outcome->dropped++;
}

/* Info blocks are most of a builder, so it pays to spare them its doubling. */
static void reserve_values(const pfc_dump *dump, pfc_memprof_builder *builder)
{
    size_t each = dump->layout->field_count + 1U; /* A density may be derived. */
    size_t most = builder->values.count + dump->contexts.array.count * each;
    bool is_reserved = pfc_array_reserve(&builder->values, builder->growth, most);
    (void)is_reserved; /* A smaller need may still be met. */
}

pfc_status pfc_dump_resolve(const pfc_dump *dump, pfc_placement placement,
                            pfc_heap_resolver *resolver, pfc_dump_outcome *outcome)
{
    uint32_t count = dump->contexts.array.count;
    pfc_array linked = PFC_ARRAY_OF(uint64_t);
    *outcome = (pfc_dump_outcome){.kept_ids = PFC_NEW_RAW(resolver->scratch, uint32_t, count)};
    reserve_values(dump, resolver->builder);
    bool fits = outcome->kept_ids;
    for (uint32_t id = 0; fits && id < count; id++) {
        const pfc_dump_context *context = pfc_array_at(&dump->contexts.array, id);
        if (!context->first_block) continue;
        fits = translate(context, placement, resolver->scratch, &linked);
        if (fits) add_context(dump, id, &linked, resolver, outcome);
    }
    if (!fits) lack_space(resolver);
    return pfc_resolver_finish(resolver);
}

pfc_status pfc_memprof_load_dump(pfc_memprof_builder *builder, pfc_bytes file, pfc_bytes program,
                                 pfc_arena *scratch, pfc_error *err)
{
    pfc_dump dump;
    pfc_elf elf;
    pfc_placement placement;
    pfc_symbolizer *symbolizer;
    pfc_heap_resolver resolver;
    pfc_dump_outcome outcome;
    pfc_mark mark = pfc_arena_mark(scratch);
    if (pfc_dump_read(&dump, file, scratch, err) == PFC_OK &&
        pfc_elf_open(&elf, program, err) == PFC_OK) {
        if (!pfc_dump_place(&dump, &elf, &placement)) {
            pfc_error_set(err, PFC_MISMATCH, "the dump is not from this program");
        } else if (pfc_symbolizer_open(&symbolizer, program, scratch, err) == PFC_OK) {
            pfc_resolver_init(&resolver, builder, symbolizer, scratch, err);
            if (pfc_dump_symbolize(&dump, placement, &resolver) == PFC_OK &&
                pfc_dump_resolve(&dump, placement, &resolver, &outcome) == PFC_OK &&
                outcome.dropped && !outcome.kept)
                pfc_error_set(err, PFC_MISMATCH, "no allocation's stack has debug info");
        }
    }
    pfc_arena_rewind(scratch, mark);
    return err->status;
}
