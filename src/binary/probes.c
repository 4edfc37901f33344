#include "binary/probes.h"

#include "base/sort.h"
#include "coding/md5.h"

#define DESCRIPTIONS ".pseudo_probe_desc"
#define PROBES ".pseudo_probe"

/* The byte after a probe's index. A sentinel is no probe: it names the symbol of a split-off part,
 * from which the next addresses count. */
enum { TYPE = 0x0f, SENTINEL = 0x20, HAS_DISCRIMINATOR = 0x40, IS_DELTA = 0x80 };

typedef struct symbol {
    uint64_t guid, address;
} symbol;

/* A body whose inlinees are still being read. */
typedef struct open_body {
    uint32_t body;
    uint64_t inlinees_left;
} open_body;

typedef struct reader {
    pfc_cursor in;
    pfc_probes *probes;
    pfc_arena *arena;
    pfc_set symbols;
    uint64_t address;  /* Of the last probe. */
    bool is_placed;    /* Whether `address` means anything. */
    bool has_absolute; /* Up to LLVM 15, each section starts with an address, and deltas run on. */
    /* A first pass only counts, since these are the largest tables and growing them wastes room. */
    bool only_counts;
    size_t probe_count, body_count;
} reader;

static bool need(reader *r, bool allocated)
{
    if (!allocated) pfc_fail(&r->in, PFC_NO_SPACE, "no room for the probes");
    return allocated;
}

static uint32_t read_u32_leb(pfc_cursor *in, const char *what)
{
    uint64_t value = pfc_read_uleb(in, what);
    if (value > UINT32_MAX)
        pfc_fail_with(in, PFC_MALFORMED, "{} is too large for a probe", value, 0);
    return (uint32_t)value;
}

static void index_symbols(reader *r, const pfc_elf *elf)
{
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        pfc_elf_symbol found = pfc_elf_symbol_at(elf, i);
        if (!found.section || found.type == PFC_STT_OBJECT) continue;
        uint64_t guid = pfc_md5(found.name);
        uint32_t id = pfc_set_intern(&r->symbols, r->arena, &guid);
        if (!need(r, id != PFC_NONE)) return;
        PFC_ITEMS(r->symbols.array, symbol)[id].address = found.address;
    }
}

static void move_to_symbol(reader *r, uint64_t guid)
{
    uint32_t id = r->only_counts ? PFC_NONE : pfc_set_find(&r->symbols, &guid);
    r->is_placed = id != PFC_NONE;
    if (r->is_placed) r->address = PFC_ITEMS(r->symbols.array, symbol)[id].address;
}

static void read_descriptions(reader *r)
{
    pfc_cursor *in = &r->in;
    while (pfc_left(in) && pfc_ok(in)) {
        pfc_probe_function function;
        function.guid = pfc_read_u64(in, "function GUID");
        function.checksum = pfc_read_u64(in, "function checksum");
        function.name = pfc_read_bytes(in, pfc_read_uleb(in, "name size"), "function name");
        uint32_t id = pfc_set_intern(&r->probes->functions, r->arena, &function.guid);
        if (!need(r, id != PFC_NONE)) return;
        pfc_probe_function *kept = pfc_array_at(&r->probes->functions.array, id);
        if (!kept->name.size) *kept = function;
    }
}

static void read_probe(reader *r, uint32_t body)
{
    pfc_cursor *in = &r->in;
    pfc_probe probe = {.body = body, .index = read_u32_leb(in, "probe index")};
    uint8_t flags = pfc_read_u8(in, "probe type");
    if (flags & IS_DELTA) {
        r->address += (uint64_t)pfc_read_sleb(in, "probe address");
    } else if (flags & SENTINEL) {
        move_to_symbol(r, pfc_read_u64(in, "symbol GUID"));
    } else {
        r->address = pfc_read_u64(in, "probe address");
        r->is_placed = r->has_absolute = true;
    }
    if (flags & HAS_DISCRIMINATOR) probe.discriminator = read_u32_leb(in, "probe discriminator");
    r->probe_count++;
    if (flags & SENTINEL || !r->is_placed || r->only_counts) return;
    probe.address = r->address;
    probe.is_call = flags & TYPE;
    pfc_probe *kept = pfc_array_push(&r->probes->probes, r->arena);
    if (need(r, kept)) *kept = probe;
}

static open_body read_body(reader *r, uint32_t caller)
{
    pfc_cursor *in = &r->in;
    pfc_probes *probes = r->probes;
    pfc_probe_body body = {.caller = caller, .first_probe = probes->probes.count};
    if (caller != PFC_NONE) body.call_index = read_u32_leb(in, "call site");
    uint64_t guid = pfc_read_u64(in, "function GUID");
    body.function = pfc_set_find(&probes->functions, &guid);
    if (body.function == PFC_NONE)
        pfc_fail_with(in, PFC_MALFORMED, "function {x} is not in " DESCRIPTIONS, guid, 0);
    if (caller == PFC_NONE && !r->has_absolute) move_to_symbol(r, guid);
    uint64_t probe_count = pfc_read_uleb(in, "probe count");
    open_body opened = {probes->bodies.count, pfc_read_uleb(in, "inlinee count")};
    for (; probe_count > 0 && pfc_ok(in); probe_count--) read_probe(r, opened.body);
    r->body_count++;
    if (r->only_counts) return opened;
    body.probe_count = probes->probes.count - body.first_probe;
    pfc_probe_body *kept = pfc_array_push(&probes->bodies, r->arena);
    if (need(r, kept)) *kept = body;
    return opened;
}

static void read_bodies(reader *r)
{
    pfc_array stack = PFC_ARRAY_OF(open_body);
    while ((stack.count || pfc_left(&r->in)) && pfc_ok(&r->in)) {
        open_body *top = stack.count ? pfc_array_at(&stack, stack.count - 1) : NULL;
        if (top && top->inlinees_left-- == 0) {
            stack.count--;
        } else if (stack.count == PFC_MAX_PROBE_NESTING) {
            pfc_fail_with(&r->in, PFC_LIMIT, "inlining is more than {} deep", stack.count, 0);
        } else {
            open_body opened = read_body(r, top ? top->body : PFC_NONE);
            top = pfc_array_push(&stack, r->arena);
            if (need(r, top)) *top = opened;
        }
    }
}

static bool lies_lower(const void *items, uint32_t a, uint32_t b)
{
    const pfc_probe *probes = items;
    return probes[a].address < probes[b].address;
}

bool pfc_has_probes(const pfc_elf *elf)
{
    pfc_elf_section section;
    return pfc_elf_find_section(elf, PFC_TEXT(DESCRIPTIONS), &section) &&
           pfc_elf_find_section(elf, PFC_TEXT(PROBES), &section);
}

static pfc_cursor cursor_in(const pfc_elf *elf, const char *name, pfc_error *err)
{
    pfc_elf_section section;
    pfc_elf_find_section(elf, pfc_bytes_of(name), &section);
    return pfc_elf_cursor(elf, section.contents, name, err);
}

pfc_status pfc_probes_read(pfc_probes *probes, const pfc_elf *elf, pfc_arena *arena, pfc_error *err)
{
    *probes = (pfc_probes){PFC_SET_OF(pfc_probe_function, sizeof(uint64_t)),
                           PFC_ARRAY_OF(pfc_probe_body), PFC_ARRAY_OF(pfc_probe), NULL, false};
    reader r = {.probes = probes, .arena = arena, .symbols = PFC_SET_OF(symbol, sizeof(uint64_t))};
    r.in = cursor_in(elf, DESCRIPTIONS, err);
    read_descriptions(&r);
    r.in = cursor_in(elf, PROBES, err);
    reader counter = r;
    counter.only_counts = true;
    read_bodies(&counter);
    if (err->status || !need(&r, pfc_array_reserve(&probes->probes, arena, counter.probe_count) &&
                                     pfc_array_reserve(&probes->bodies, arena, counter.body_count)))
        return err->status;
    pfc_mark mark = pfc_arena_mark(arena);
    index_symbols(&r, elf);
    read_bodies(&r);
    pfc_arena_rewind(arena, mark);
    if (pfc_ok(&r.in)) need(&r, pfc_probes_sort(probes, arena));
    return err->status;
}

bool pfc_probes_sort(pfc_probes *probes, pfc_arena *arena)
{
    probes->by_address =
        pfc_sorted_ids(arena, probes->probes.count, lies_lower, probes->probes.items);
    return probes->by_address;
}

uint32_t pfc_probes_from(const pfc_probes *probes, uint64_t address)
{
    uint32_t low = 0, high = probes->probes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (pfc_probe_at(probes, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
