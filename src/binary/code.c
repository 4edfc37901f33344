#include "binary/code.h"

#include "base/sort.h"

/* What marks hold before they are decoded. Where symbols coincide, the highest counts. */
enum { NO_SYMBOL, LABEL, CODE_STARTS, DATA_STARTS };
enum { LONGEST_BLOCK = 256 };

/* ---- Sections ---- */

static bool holds_code(const pfc_elf_section *section)
{
    return section->flags & PFC_SHF_EXECINSTR && section->contents.size &&
           !pfc_starts_with(section->name, PFC_TEXT(".plt"));
}

static bool lies_lower(const void *elf, uint32_t a, uint32_t b)
{
    return pfc_elf_section_at(elf, a).address < pfc_elf_section_at(elf, b).address;
}

static pfc_status find_sections(pfc_code *code, const pfc_elf *elf, pfc_arena *arena,
                                pfc_error *err)
{
    uint32_t *order = pfc_sorted_ids(arena, elf->section_count, lies_lower, elf);
    code->sections = PFC_NEW_RAW(arena, pfc_code_section, elf->section_count);
    if (!order || !code->sections) return pfc_error_set(err, PFC_NO_SPACE, "no room for the code");
    uint64_t free_from = 0;
    for (uint32_t i = 0; i < elf->section_count; i++) {
        pfc_elf_section section = pfc_elf_section_at(elf, order[i]);
        uint64_t size = section.contents.size;
        /* Of overlays, which share addresses, the first stands. */
        if (!holds_code(&section) || section.address < free_from || size > ~section.address)
            continue;
        if (size > INT32_MAX - code->end || size + code->end > elf->file.size)
            return pfc_error_set(err, PFC_LIMIT, "the code takes 2 GiB, or more than the file");
        code->sections[code->section_count++] =
            (pfc_code_section){section.address, section.contents, code->end};
        code->end += (uint32_t)size;
        free_from = section.address + size;
    }
    return PFC_OK;
}

/* The offset of an address in the code, or of the next code above it. */
static inline pfc_site locate(const pfc_code *code, uint64_t address, bool *is_inside)
{
    const pfc_code_section *section = code->sections;
    for (uint32_t count = code->section_count; count > 1; count -= count / 2)
        if (section[count / 2].address <= address) section += count / 2;
    uint64_t offset = address - section->address;
    *is_inside = offset < section->bytes.size;
    if (address < section->address) return section->first;
    return section->first + (uint32_t)(*is_inside ? offset : section->bytes.size);
}

static const pfc_code_section *section_of(const pfc_code *code, pfc_site site)
{
    const pfc_code_section *section = code->sections;
    for (uint32_t count = code->section_count; count > 1; count -= count / 2)
        if (section[count / 2].first <= site) section += count / 2;
    return section;
}

/* ---- Decoding ---- */

static uint8_t role_of(const pfc_elf *elf, const pfc_elf_symbol *symbol)
{
    pfc_bytes name = symbol->name;
    if (elf->machine == PFC_EM_X86_64) return CODE_STARTS;
    if (name.size >= 2 && name.data[0] == '$' && (name.size == 2 || name.data[2] == '.'))
        return name.data[1] == 't' || name.data[1] == 'x' ? CODE_STARTS : DATA_STARTS;
    if (symbol->type != PFC_STT_FUNC) return LABEL;
    return elf->machine == PFC_EM_AARCH64 || symbol->is_thumb ? CODE_STARTS : DATA_STARTS;
}

static void mark_symbols(pfc_code *code, const pfc_elf *elf)
{
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, i);
        bool is_inside;
        uint8_t *mark = &code->marks[locate(code, symbol.address, &is_inside)];
        if (!is_inside || !symbol.section || symbol.section >= elf->section_count ||
            !(pfc_elf_section_at(elf, symbol.section).flags & PFC_SHF_EXECINSTR))
            continue;
        uint8_t role = role_of(elf, &symbol);
        if (*mark < role) *mark = role;
    }
}

/* Decodes from `at` up to `end`, both offsets in the section. */
static void decode_run(pfc_code *code, const pfc_code_section *section, size_t at, size_t end)
{
    uint8_t *marks = code->marks + section->first;
    for (unsigned predicated = 0, in_block = 0; at < end;) {
        pfc_instruction found =
            code->decode((pfc_bytes){section->bytes.data + at, end - at}, section->address + at);
        unsigned flow = found.flow;
        if (predicated && flow == PFC_FLOW_JUMP)
            flow = PFC_FLOW_BRANCH;
        else if (predicated && (flow == PFC_FLOW_CALL || flow == PFC_FLOW_RETURN))
            flow += PFC_FLOW_BRANCH;
        predicated = predicated ? predicated - 1 : found.predicates;
        unsigned leader = in_block ? 0 : PFC_MARK_LEADER;
        if (found.size) marks[at] = (uint8_t)(leader | flow << PFC_MARK_FLOW_SHIFT | found.size);
        in_block = found.size && flow == PFC_FLOW_ON ? (in_block + 1) % LONGEST_BLOCK : 0;
        at += found.size ? found.size : 1;
    }
}

static void decode_section(pfc_code *code, const pfc_code_section *section)
{
    uint8_t *marks = code->marks + section->first;
    bool is_code = false;
    for (size_t at = 0, end; at < section->bytes.size; at = end) {
        if (marks[at] > LABEL) is_code = marks[at] == CODE_STARTS;
        marks[at] = NO_SYMBOL;
        for (end = at; end < section->bytes.size && marks[end] == NO_SYMBOL;) end++;
        if (is_code) decode_run(code, section, at, end);
    }
}

static void mark_branch_targets(pfc_code *code)
{
    for (pfc_site site = pfc_site_from(code, 0); site < code->end;
         site = pfc_site_after(code, site)) {
        if (pfc_site_flow(code, site) < PFC_FLOW_JUMP) continue;
        pfc_instruction branch = pfc_site_decode(code, site);
        pfc_site target = branch.is_direct ? pfc_site_at(code, branch.target) : PFC_EXTERNAL;
        if (target != PFC_EXTERNAL) code->marks[target] |= PFC_MARK_LEADER;
    }
}

pfc_status pfc_code_open(pfc_code *code, const pfc_elf *elf, pfc_arena *arena, pfc_error *err)
{
    *code = (pfc_code){.end = PFC_EXTERNAL + 1, .mode_bit = elf->machine == PFC_EM_ARM};
    switch (elf->machine) {
    case PFC_EM_X86_64: code->decode = pfc_decode_x86_64; break;
    case PFC_EM_AARCH64: code->decode = pfc_decode_aarch64; break;
    case PFC_EM_ARM: code->decode = pfc_decode_thumb; break;
    default: return pfc_error_set(err, PFC_UNSUPPORTED, "the code is not x86-64, AArch64 or Thumb");
    }
    if (elf->type == PFC_ET_REL)
        return pfc_error_set(err, PFC_UNSUPPORTED, "an object file; give the linked program");
    if (err->status || find_sections(code, elf, arena, err)) return err->status;
    if (!code->section_count)
        return pfc_error_set(err, PFC_UNSUPPORTED, "no code; give the program, not its debug file");
    if (!elf->symbol_count)
        return pfc_error_set(err, PFC_UNSUPPORTED, "no symbols; give the program before stripping");
    code->marks = PFC_NEW(arena, uint8_t, (size_t)code->end + 1);
    if (!code->marks) return pfc_error_set(err, PFC_NO_SPACE, "no room for the code");
    mark_symbols(code, elf);
    for (uint32_t i = 0; i < code->section_count; i++) decode_section(code, &code->sections[i]);
    mark_branch_targets(code);
    return PFC_OK;
}

/* ---- Questions ---- */

pfc_site pfc_site_at(const pfc_code *code, uint64_t address)
{
    bool is_inside;
    pfc_site site = locate(code, address & ~code->mode_bit, &is_inside);
    return is_inside && code->marks[site] ? site : PFC_EXTERNAL;
}

bool pfc_is_inside_instruction(const pfc_code *code, uint64_t address)
{
    bool is_inside;
    pfc_site site = locate(code, address & ~code->mode_bit, &is_inside);
    for (unsigned back = 0; is_inside && back < PFC_MARK_SIZE && back < site; back++)
        if (code->marks[site - back]) return back > 0 && back < pfc_site_size(code, site - back);
    return false;
}

static pfc_site skip_gap(const pfc_code *code, pfc_site site)
{
    while (site < code->end && !code->marks[site]) site++;
    return site;
}

pfc_site pfc_site_from(const pfc_code *code, uint64_t address)
{
    bool is_inside;
    return skip_gap(code, locate(code, address, &is_inside));
}

pfc_site pfc_site_after(const pfc_code *code, pfc_site site)
{
    return skip_gap(code, site + pfc_site_size(code, site));
}

pfc_site pfc_site_before(const pfc_code *code, pfc_site site)
{
    for (site--; site != PFC_EXTERNAL && !code->marks[site];) site--;
    return site;
}

uint64_t pfc_site_address(const pfc_code *code, pfc_site site)
{
    const pfc_code_section *section = section_of(code, site);
    return section->address + (site - section->first);
}

pfc_instruction pfc_site_decode(const pfc_code *code, pfc_site site)
{
    const pfc_code_section *section = section_of(code, site);
    size_t offset = site - section->first;
    return code->decode(pfc_bytes_from(section->bytes, offset), section->address + offset);
}

pfc_site pfc_call_before(const pfc_code *code, pfc_site site)
{
    if (site == PFC_EXTERNAL) return site;
    pfc_site call = pfc_site_before(code, site);
    return pfc_site_flow(code, call) == PFC_FLOW_CALL ? call : PFC_EXTERNAL;
}

bool pfc_falls_through(const pfc_code *code, pfc_site first, pfc_site last)
{
    for (; first < last; first = pfc_site_after(code, first)) {
        unsigned flow = code->marks[first] >> PFC_MARK_FLOW_SHIFT & 7;
        if (flow != PFC_FLOW_ON && flow < PFC_FLOW_BRANCH) return false;
    }
    return first == last;
}

uint32_t pfc_basic_block(const pfc_code *code, pfc_site site, pfc_site *first, pfc_site *last)
{
    uint32_t count = 1;
    for (*first = *last = site; !(code->marks[*first] & PFC_MARK_LEADER); count++)
        *first = pfc_site_before(code, *first);
    for (;; count++) {
        pfc_site next = pfc_site_after(code, *last);
        if (next == code->end || code->marks[next] & PFC_MARK_LEADER) return count;
        *last = next;
    }
}
