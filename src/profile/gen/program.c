#include "profile/gen/program.h"

#include "base/sort.h"
#include "binary/call_probes.h"
#include "coding/md5.h"
#include "format/canonical_name.h"

typedef struct site_facts {
    pfc_site site;
    uint32_t callee;
    gen_place place;
    bool knows_function, is_in_prologue, knows_place;
} site_facts;

bool pfc_program_need(gen_program *program, bool allocated)
{
    if (!allocated) pfc_error_set(&program->err, PFC_NO_SPACE, "no room for the program's tables");
    return allocated;
}

static uint32_t checked(gen_program *program, uint32_t id)
{
    pfc_program_need(program, id != PFC_NONE);
    return id;
}

uint32_t pfc_program_name(gen_program *program, pfc_bytes name)
{
    return checked(program, pfc_string_intern(&program->names, program->arena, name));
}

uint32_t pfc_program_frame(gen_program *program, gen_frame frame)
{
    if (frame.name == PFC_NONE) return PFC_NONE;
    return checked(program, pfc_set_intern(&program->frames, program->arena, &frame));
}

void pfc_program_push(gen_program *program, pfc_array *labels, uint32_t label)
{
    uint32_t *added = pfc_array_push(labels, program->arena);
    if (pfc_program_need(program, added)) *added = label;
}

/* ---- Functions ---- */

static bool starts_lower(const void *elf, uint32_t a, uint32_t b)
{
    return pfc_elf_symbol_at(elf, a).address < pfc_elf_symbol_at(elf, b).address;
}

/* A part that the compiler split off has a symbol such as `name.cold` or `name.cold.1`. */
static gen_part part_of(gen_program *program, const pfc_elf_symbol *symbol)
{
    size_t cold = pfc_find(symbol->name, PFC_TEXT(".cold"));
    pfc_bytes name = pfc_canonical_name(pfc_bytes_head(symbol->name, cold));
    return (gen_part){symbol->address, symbol->address + symbol->size,
                      pfc_program_name(program, name), cold == symbol->name.size};
}

static bool is_described(const gen_program *program, pfc_bytes name)
{
    uint64_t guid = pfc_md5(pfc_canonical_name(name));
    return pfc_set_find(&program->probes.functions, &guid) != PFC_NONE;
}

static void list_symbol_parts(gen_program *program)
{
    const pfc_elf *elf = &program->elf;
    pfc_array *parts = &program->symbol_parts;
    uint32_t *order = pfc_sorted_ids(program->arena, elf->symbol_count, starts_lower, elf);
    if (!pfc_program_need(program, order)) return;
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, order[i]);
        if (symbol.type != PFC_STT_FUNC || !symbol.section || !symbol.size ||
            symbol.size > ~symbol.address)
            continue;
        gen_part *part = parts->count ? pfc_array_at(parts, parts->count - 1) : NULL;
        if (!part || part->end <= symbol.address)
            part = pfc_array_push(parts, program->arena);
        else if (part->start != symbol.address || !is_described(program, symbol.name))
            continue; /* Of aliases, such as a C++ constructor's, the probes name the true one. */
        if (!pfc_program_need(program, part)) return;
        *part = part_of(program, &symbol);
    }
}

bool pfc_program_next_part(gen_program *program, uint64_t address, gen_part *part)
{
    if (program->err.status) return false;
    if (!program->has_probes) {
        pfc_code_range range;
        if (pfc_next_code_range(program->symbolizer, address, &range, &program->err)) return false;
        *part = (gen_part){range.start, range.end,
                           pfc_program_name(program, pfc_canonical_name(range.name)),
                           range.start == range.entry && range.name.size};
        return program->err.status == PFC_OK;
    }
    const gen_part *parts = program->symbol_parts.items;
    uint32_t low = 0, high = program->symbol_parts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (parts[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < program->symbol_parts.count) *part = parts[low];
    return low < program->symbol_parts.count;
}

bool pfc_program_part_at(gen_program *program, uint64_t address, gen_part *part)
{
    return pfc_program_next_part(program, address, part) && part->start <= address;
}

/* Valid until the next call, or NULL. */
static site_facts *facts_of(gen_program *program, pfc_site site)
{
    if (site == PFC_EXTERNAL || program->err.status) return NULL;
    uint32_t id = checked(program, pfc_set_intern(&program->sites, program->arena, &site));
    return id == PFC_NONE ? NULL : pfc_array_at(&program->sites.array, id);
}

static const site_facts *function_facts_of(gen_program *program, pfc_site site)
{
    site_facts *facts = facts_of(program, site);
    if (!facts || facts->knows_function) return facts;
    const pfc_code *code = &program->code;
    uint64_t address = pfc_site_address(code, site);
    gen_part part;
    facts->knows_function = true;
    facts->callee = PFC_NONE;
    if (!pfc_program_part_at(program, address, &part)) return facts;
    if (part.start == address && part.is_entry) facts->callee = part.name;
    facts->is_in_prologue = pfc_site_from(code, part.start) >= pfc_site_before(code, site);
    return facts;
}

uint32_t pfc_program_callee(gen_program *program, pfc_site site)
{
    const site_facts *facts = function_facts_of(program, site);
    return facts ? facts->callee : PFC_NONE;
}

bool pfc_program_lacks_frame(gen_program *program, pfc_site site)
{
    const pfc_code *code = &program->code;
    const site_facts *facts = function_facts_of(program, site);
    return facts && (facts->is_in_prologue || pfc_site_flow(code, site) == PFC_FLOW_RETURN ||
                     pfc_site_flow(code, pfc_site_after(code, site)) == PFC_FLOW_RETURN);
}

/* ---- Probes ---- */

const pfc_probe *pfc_program_call_probe(const gen_program *program, pfc_site site)
{
    const pfc_probes *probes = &program->probes;
    if (site == PFC_EXTERNAL) return NULL;
    uint64_t address = pfc_site_address(&program->code, site);
    for (uint32_t at = pfc_probes_from(probes, address); at < probes->probes.count; at++) {
        const pfc_probe *probe = pfc_probe_at(probes, at);
        if (probe->address != address) break;
        if (probe->is_call) return probe;
    }
    return NULL;
}

bool pfc_program_is_probed(gen_program *program, pfc_site site)
{
    const pfc_probes *probes = &program->probes;
    gen_part part;
    if (!pfc_program_part_at(program, pfc_site_address(&program->code, site), &part)) return false;
    uint32_t first = pfc_probes_from(probes, part.start);
    return first < probes->probes.count && pfc_probe_at(probes, first)->address < part.end;
}

/* ---- Lines ---- */

/* A discriminator is a series of fields: a lone 1 bit for zero, or else 7 or 14 bits. */
static uint32_t first_field(uint32_t packed)
{
    if (packed & 1) return 0;
    return (packed & 0x40 ? packed >> 2 & 0xfe0 : 0) | (packed >> 1 & 0x1f);
}

static gen_frame unpack(const gen_program *program, gen_frame frame)
{
    uint32_t packed = frame.discriminator, probe = pfc_probe_index_in(packed);
    if (program->has_flow_discriminators) return frame;
    if (!probe)
        frame.discriminator = first_field(packed);
    else
        frame.discriminator = packed & PFC_PROBE_HAS_BASE ? packed >> 16 & 7 : probe;
    return frame;
}

uint32_t pfc_program_duplication(const gen_program *program, gen_frame frame)
{
    uint32_t packed = frame.discriminator;
    uint32_t factor = first_field(packed >> (packed & 1 ? 1 : packed & 0x40 ? 14 : 7));
    return factor && !program->has_flow_discriminators ? factor : 1;
}

static const gen_place nowhere = {PFC_ROOT, {PFC_NONE, 0, 0}, PFC_NONE};

/* The chain that goes on through the place's leaf. */
static uint32_t chain_through(gen_program *program, const gen_place *place)
{
    uint32_t label = pfc_program_frame(program, place->leaf);
    uint32_t chain = pfc_path_extend(&program->chains, program->arena, place->callers, label);
    if (checked(program, chain) > program->base_frames.count)
        pfc_program_push(program, &program->base_frames, place->frame);
    return chain;
}

static gen_place symbolize(gen_program *program, uint64_t address)
{
    gen_place place = nowhere;
    pfc_inline_chain chain;
    if (pfc_symbolize(program->symbolizer, address, &chain, &program->err)) return nowhere;
    for (size_t i = chain.count; i > 0 && chain.frames[i - 1].name.size; i--) {
        const pfc_source_frame *frame = &chain.frames[i - 1];
        if (place.leaf.name != PFC_NONE) place.callers = chain_through(program, &place);
        place.leaf = (gen_frame){pfc_program_name(program, pfc_canonical_name(frame->name)),
                                 frame->line_offset & 0xffff, frame->discriminator};
        place.frame = pfc_program_frame(program, unpack(program, place.leaf));
    }
    return program->err.status ? nowhere : place;
}

gen_place pfc_program_place(gen_program *program, pfc_site site)
{
    site_facts *facts = facts_of(program, site);
    if (!facts) return nowhere;
    if (!facts->knows_place)
        facts->place = symbolize(program, pfc_site_address(&program->code, site));
    facts->knows_place = true;
    return facts->place;
}

void pfc_program_push_chain(gen_program *program, pfc_array *labels, uint32_t chain)
{
    if (chain == PFC_ROOT) return;
    uint32_t depth = pfc_path_depth(&program->chains, chain);
    uint32_t *added = pfc_array_extend(labels, program->arena, depth);
    if (!pfc_program_need(program, added)) return;
    for (; depth > 0; chain = pfc_path_at(&program->chains, chain)->parent)
        added[--depth] = PFC_ITEMS(program->base_frames, uint32_t)[chain - 1];
}

/* ---- Opening ---- */

static void find_call_probes(gen_program *program, pfc_bytes debug_file)
{
    pfc_error *err = &program->err;
    pfc_symbolizer *symbolizer;
    if (err->status || pfc_has_call_probes(&program->probes)) return;
    if (pfc_symbolizer_open(&symbolizer, debug_file, program->arena, err) == PFC_UNSUPPORTED)
        *err = (pfc_error){0};
    else if (err->status || pfc_recover_call_probes(&program->probes, &program->code, symbolizer,
                                                    program->arena, err))
        return;
    program->probes.lacks_calls |= !pfc_has_call_probes(&program->probes);
}

void pfc_program_open(gen_program *program, pfc_bytes elf, pfc_bytes debug_file, bool by_line,
                      pfc_arena *arena)
{
    *program = (gen_program){
        .arena = arena,
        .symbol_parts = PFC_ARRAY_OF(gen_part),
        .names = PFC_STRINGS_OF(pfc_string),
        .frames = PFC_SET_OF(gen_frame, sizeof(gen_frame)),
        .chains = PFC_PATHS,
        .base_frames = PFC_ARRAY_OF(uint32_t),
        .sites = PFC_SET_OF(site_facts, sizeof(pfc_site)),
    };
    pfc_error *err = &program->err;
    pfc_elf debug;
    if (!debug_file.size) debug_file = elf;
    if (pfc_elf_open(&program->elf, elf, err) || pfc_elf_open(&debug, debug_file, err)) return;
    if (!pfc_bytes_equal(debug.build_id, program->elf.build_id)) {
        pfc_error_set(err, PFC_MISMATCH, "the debug file has another build id");
        return;
    }
    /* Stripping leaves the symbols in the debug file, where sections keep their numbers. */
    if (!program->elf.symbol_count) pfc_elf_borrow_symbols(&program->elf, &debug);
    if (pfc_code_open(&program->code, &program->elf, arena, err)) return;

    pfc_elf_symbol marker;
    program->has_flow_discriminators =
        pfc_elf_find_symbol(&program->elf, PFC_TEXT("__llvm_fs_discriminator__"), &marker);
    const pfc_elf *probed = pfc_has_probes(&program->elf) ? &program->elf : &debug;
    program->has_probes = !by_line && pfc_has_probes(probed);
    if (!program->has_probes) {
        if (pfc_symbolizer_open(&program->symbolizer, debug_file, arena, err)) return;
    } else if (pfc_probes_read(&program->probes, probed, arena, err) == PFC_OK) {
        list_symbol_parts(program);
        find_call_probes(program, debug_file);
    }
}
