/* Takes the events of a perf script: where the program was loaded, and what kind of trace it is. */
#include "profile/gen/gen.h"

#include "base/arithmetic.h"
#include "format/perf_script.h"

enum { MOST_WAITING_BYTES = 4 << 20, MOST_EXTENTS = 8, MOST_LOADS = 256 };

/* Hot loops give the same samples over and over, so samples wait, and are unwound once for all. */
typedef struct waiting_sample {
    pfc_string addresses; /* The return addresses, and then the ends of the branches. */
    uint64_t count;
    size_t returns;
} waiting_sample;

/* A segment of code that was mapped. */
typedef struct extent {
    uint64_t offset, size, address;
} extent;

/* Where a process has the program's code. */
typedef struct load {
    uint64_t address, size, bias;
} load;

struct gen_script {
    pfc_perf_reader reader;
    uint64_t bias; /* What loading added to the linked addresses. */
    extent extents[MOST_EXTENTS];
    load loads[MOST_LOADS]; /* Newest first. */
    size_t extent_count, load_count;
    bool has_libraries, has_offsets, has_branches;
    pfc_set waiting;
    pfc_arena room; /* For `waiting`. */
};

static void unwind(pfc_gen *gen, const waiting_sample *sample)
{
    const uint64_t *addresses = (const void *)sample->addresses.text.data;
    size_t branches = (sample->addresses.text.size / sizeof *addresses - sample->returns) / 2;
    uint64_t bias = gen->script->bias;
    pfc_gen_set_stack(gen, addresses, sample->returns, bias);
    pfc_gen_tally(gen, sample->count,
                  pfc_gen_unwind(gen, addresses + sample->returns, branches, bias, sample->count));
}

static void unwind_waiting(pfc_gen *gen)
{
    gen_script *script = gen->script;
    for (uint32_t id = 0; id < script->waiting.array.count; id++)
        unwind(gen, pfc_array_at(&script->waiting.array, id));
    script->waiting = PFC_STRINGS_OF(waiting_sample);
    pfc_arena_rewind(&script->room, (pfc_mark){script->room.block, 0});
}

static void unwind_later(pfc_gen *gen, const waiting_sample *sample)
{
    gen_script *script = gen->script;
    uint32_t id = pfc_string_intern(&script->waiting, &script->room, sample->addresses.text);
    waiting_sample *same = id == PFC_NONE ? NULL : pfc_array_at(&script->waiting.array, id);
    if (same && (!same->count || same->returns == sample->returns)) {
        same->returns = sample->returns;
        same->count = pfc_saturating_add(same->count, sample->count);
        return;
    }
    unwind_waiting(gen);
    unwind(gen, sample);
}

static bool spells(pfc_bytes hex, pfc_bytes bytes)
{
    for (size_t i = 0; i < bytes.size && 2 * i + 1 < hex.size; i++)
        if (pfc_hex_digit(hex.data[2 * i]) * 16 + pfc_hex_digit(hex.data[2 * i + 1]) !=
            bytes.data[i])
            return false;
    return true;
}

static const extent *extent_at(const gen_script *script, uint64_t offset)
{
    for (size_t i = 0; i < script->extent_count; i++)
        if (offset - script->extents[i].offset < script->extents[i].size)
            return &script->extents[i];
    return NULL;
}

static void note_extent(gen_script *script, extent mapped)
{
    if (script->extent_count < MOST_EXTENTS && !extent_at(script, mapped.offset))
        script->extents[script->extent_count++] = mapped;
}

static void set_bias(pfc_gen *gen, uint64_t bias)
{
    if (bias != gen->script->bias) unwind_waiting(gen);
    gen->script->bias = bias;
}

static void forget_loads_under(gen_script *script, const pfc_perf_mapping *mapping)
{
    size_t kept = 0;
    for (size_t i = 0; i < script->load_count; i++) {
        load old = script->loads[i];
        if (old.address - mapping->address >= mapping->size &&
            mapping->address - old.address >= old.size)
            script->loads[kept++] = old;
    }
    script->load_count = kept;
}

static void note_load(gen_script *script, load mapped)
{
    if (script->load_count < MOST_LOADS) script->load_count++;
    memmove(script->loads + 1, script->loads, (script->load_count - 1) * sizeof mapped);
    script->loads[0] = mapped;
}

/* Processes of one program may run side by side, and only its addresses tell whose a sample is. */
static void follow_process(pfc_gen *gen, const uint64_t *addresses, size_t count)
{
    const gen_script *script = gen->script;
    for (size_t at = 0; at < count; at++) {
        for (const load *it = script->loads; it < script->loads + script->load_count; it++) {
            if (addresses[at] - it->address >= it->size) continue;
            set_bias(gen, it->bias);
            return;
        }
    }
}

static void on_mapping(void *context, pfc_cursor *in, const pfc_perf_mapping *mapping)
{
    pfc_gen *gen = context;
    const pfc_elf *elf = &gen->program.elf;
    gen_script *script = gen->script;
    if (!mapping->is_executable ||
        (gen->options.process && mapping->process != gen->options.process))
        return;
    forget_loads_under(script, mapping);
    if (!pfc_bytes_equal(mapping->name, gen->options.file_name)) {
        script->has_libraries |= mapping->name.size && mapping->name.data[0] != '[';
        return;
    }
    if (!spells(mapping->build_id, elf->build_id))
        pfc_fail_about(in, PFC_MISMATCH, "the trace is of another build, with id {s}",
                       mapping->build_id);
    for (uint32_t i = 0; i < elf->segment_count; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        if (segment.type != PFC_PT_LOAD || !(segment.flags & PFC_PF_X) ||
            (segment.offset - mapping->offset >= mapping->size &&
             mapping->offset - segment.offset >= segment.memory_size))
            continue;
        uint64_t bias = (mapping->address - mapping->offset) - (segment.address - segment.offset);
        set_bias(gen, bias);
        note_load(script, (load){mapping->address, mapping->size, bias});
        note_extent(script, (extent){segment.offset, segment.memory_size, segment.address});
        return;
    }
    pfc_fail_about(in, PFC_MISMATCH, "the trace is of another build: it maps code that '{s}' lacks",
                   mapping->name);
}

static void add_branches(pfc_gen *gen, const pfc_perf_sample *sample)
{
    gen_script *script = gen->script;
    const pfc_code *code = &gen->program.code;
    if (!script->has_branches) {
        /* Estimates from single addresses do not mix with exact counts. */
        script->has_branches = true;
        pfc_counts_clear(&gen->counts);
        gen->branchless_samples = gen->samples - gen->unused_samples;
        gen->unused_samples = gen->samples;
        gen->has_contexts = gen->is_estimated = false;
    }
    if (sample->frame_count) pfc_gen_begin_contexts(gen);
    const uint64_t *first = sample->addresses, *ends = first + sample->frame_count;
    pfc_site leaf = first < ends ? pfc_site_at(code, *first++ - script->bias) : PFC_EXTERNAL;
    if (pfc_program_lacks_frame(&gen->program, leaf)) {
        pfc_gen_tally(gen, sample->count, false);
        return;
    }
    if (!gen->has_contexts) first = ends;
    /* Frames outside the program count as one, and the leaf may be part of it. */
    while (leaf == PFC_EXTERNAL && first < ends &&
           pfc_site_at(code, *first - script->bias) == PFC_EXTERNAL)
        first++;
    size_t returns = (size_t)(ends - first);
    pfc_bytes key = {(const uint8_t *)first,
                     (returns + 2 * (size_t)sample->branch_count) * sizeof *first};
    unwind_later(gen, &(waiting_sample){{.text = key}, sample->count, returns});
}

/* Whether addresses that were printed like a list of single samples must be a stack after all. */
static bool all_follow_calls(const pfc_gen *gen, const pfc_perf_sample *sample)
{
    const pfc_code *code = &gen->program.code;
    bool has_call = false;
    for (uint32_t i = 1; i < sample->frame_count; i++) {
        pfc_site site = pfc_site_at(code, sample->addresses[i] - gen->script->bias);
        if (site == PFC_EXTERNAL) continue;
        if (pfc_call_before(code, site) == PFC_EXTERNAL) return false;
        has_call = true;
    }
    return has_call;
}

static void add_addresses(pfc_gen *gen, const pfc_perf_sample *sample)
{
    uint64_t count = sample->count;
    bool is_stack = sample->is_stack || all_follow_calls(gen, sample);
    if (sample->is_stack || (is_stack && gen->samples == gen->unused_samples))
        pfc_gen_begin_contexts(gen);
    for (uint32_t i = 0; i < (is_stack ? 1 : sample->frame_count); i++, count = 1) {
        if (!is_stack) follow_process(gen, sample->addresses + i, 1);
        uint64_t bias = gen->script->bias;
        pfc_site leaf = pfc_gen_sampled_site(gen, sample->addresses[i] - bias);
        bool has_callers = is_stack && !pfc_program_lacks_frame(&gen->program, leaf);
        size_t returns = has_callers ? sample->frame_count - 1 : 0;
        /* Where instructions have one size, only this tells another build. */
        gen->checks += returns > 0 && leaf != PFC_EXTERNAL;
        gen->contradictions +=
            !pfc_gen_set_stack(gen, sample->addresses + 1, returns, bias) && leaf != PFC_EXTERNAL;
        pfc_gen_tally(gen, count,
                      pfc_gen_spread(gen, leaf, pfc_saturating_mul(count, PFC_GEN_PERIOD)));
    }
}

static void pass_over(pfc_gen *gen, const pfc_perf_sample *sample)
{
    uint64_t count = sample->count;
    bool is_stack = sample->is_stack || all_follow_calls(gen, sample);
    for (uint32_t i = 0; i < (is_stack ? 1 : sample->frame_count); i++, count = 1) {
        pfc_gen_tally(gen, count, false);
        if (pfc_site_at(&gen->program.code, sample->addresses[i] - gen->script->bias) !=
            PFC_EXTERNAL)
            gen->branchless_samples = pfc_saturating_add(gen->branchless_samples, count);
    }
}

/* Many releases of perf print a stack as offsets into files. The first leaf that makes sense only
 * as an offset shows that, and this then turns them into addresses. */
static void resolve_offsets(pfc_gen *gen, pfc_cursor *in, pfc_perf_sample *sample)
{
    gen_script *script = gen->script;
    uint64_t *frames = sample->addresses;
    if (!script->has_offsets) {
        uint64_t linked = frames[0] - script->bias;
        script->has_offsets = extent_at(script, frames[0]) != NULL;
        for (size_t i = 0; i < script->extent_count; i++)
            if (linked - script->extents[i].address < script->extents[i].size)
                script->has_offsets = false;
        if (!script->has_offsets) return;
    }
    if (script->has_libraries && !sample->names_files)
        pfc_fail(in, PFC_UNSUPPORTED,
                 "perf printed this stack as offsets, without saying into which files; add `dso` "
                 "to the fields, as in `perf script --show-mmap-events -F ip,dso`");
    for (uint32_t i = 0; i < sample->frame_count; i++) {
        const extent *code = extent_at(script, frames[i]);
        frames[i] =
            code ? frames[i] - code->offset + code->address + script->bias : PFC_PERF_ELSEWHERE;
    }
}

static void on_sample(void *context, pfc_cursor *in, pfc_perf_sample *sample)
{
    pfc_gen *gen = context;
    follow_process(gen, sample->addresses, sample->frame_count + 2 * (size_t)sample->branch_count);
    if (sample->is_stack && sample->frame_count) resolve_offsets(gen, in, sample);
    if (sample->branch_count)
        add_branches(gen, sample);
    else if (gen->script->has_branches)
        pass_over(gen, sample);
    else
        add_addresses(gen, sample);
    pfc_gen_check(gen, in->err);
}

static bool start_script(pfc_gen *gen)
{
    pfc_arena *arena = gen->program.arena;
    gen_script *script = PFC_NEW(arena, gen_script, 1);
    size_t size = MOST_WAITING_BYTES;
    if (!arena->source) size = (size_t)pfc_min(size, (arena->capacity - arena->used) / 8);
    void *room = pfc_alloc_raw(arena, size, 1);
    if (!pfc_program_need(&gen->program, script && room)) return false;
    script->reader.on_mapping = on_mapping;
    script->reader.on_sample = on_sample;
    script->reader.context = gen;
    script->reader.program = gen->options.file_name;
    script->waiting = PFC_STRINGS_OF(waiting_sample);
    pfc_arena_init(&script->room, room, size);
    gen->script = script;
    return true;
}

pfc_status pfc_gen_add_script(pfc_gen *gen, pfc_bytes lines, pfc_error *err)
{
    if (!gen->script && !start_script(gen)) return pfc_gen_check(gen, err);
    pfc_cursor in = pfc_gen_cursor_over(lines, err);
    pfc_perf_read(&gen->script->reader, &in);
    return err->status;
}

void pfc_gen_finish_script(pfc_gen *gen, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    pfc_perf_finish(&gen->script->reader, &in);
    unwind_waiting(gen);
    pfc_gen_check(gen, err);
    if (gen->samples && gen->samples == gen->unused_samples && !gen->script->extent_count)
        pfc_fail_about(&in, PFC_MISMATCH,
                       "no sample lies in the program, and no mmap event names '{s}'; keep the "
                       "program's name, and run `perf script --show-mmap-events`",
                       gen->options.file_name);
}
