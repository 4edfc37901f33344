#include "binary/operator_new.h"

enum { SHT_RELA = 4, LONGEST_NAME = 256 };

/* Whether LLVM has a hot and cold form of the function with this symbol, or it is one. */
static bool is_operator_new(pfc_bytes name)
{
    name.size = pfc_find_byte(name, '@');
    if (pfc_starts_with(name, PFC_TEXT("__size_returning_new"))) return true;
    /* Linkers put words before and after the names of their wrappers and long branches. */
    size_t start = pfc_find(name, PFC_TEXT("_Zn"));
    if (start > 0 && !pfc_starts_with(name, PFC_TEXT("__"))) return false;
    name = pfc_bytes_from(name, start);
    if (!pfc_consume(&name, PFC_TEXT("_Znwm")) && !pfc_consume(&name, PFC_TEXT("_Znam")))
        return false;
    pfc_consume(&name, PFC_TEXT("St11align_val_t"));
    pfc_consume(&name, PFC_TEXT("RKSt9nothrow_t"));
    pfc_consume(&name, PFC_TEXT("12__hot_cold_t"));
    return name.size == 0 || pfc_bytes_equal(name, PFC_TEXT("_veneer"));
}

static pfc_decode_fn *decoder_for(const pfc_elf *elf)
{
    pfc_elf_section section;
    pfc_elf_find_section(elf, PFC_TEXT(".text"), &section);
    if (elf->symbol_count == 0 || section.type == PFC_SHT_NOBITS) return NULL;
    if (elf->machine == PFC_EM_X86_64) return elf->address_size == 8 ? pfc_decode_x86_64 : NULL;
    if (pfc_elf_find_section(elf, PFC_TEXT(".plt"), &section)) return NULL;
    if (elf->machine == PFC_EM_AARCH64) return pfc_decode_aarch64;
    return elf->machine == PFC_EM_ARM && elf->entry & 1 ? pfc_decode_thumb : NULL;
}

static bool add_slots(pfc_new_finder *finder, const pfc_elf_section *relocations, pfc_arena *arena)
{
    pfc_elf dynamic = pfc_elf_with_symbols(finder->elf, relocations->link);
    pfc_error err = {0};
    pfc_cursor in = pfc_elf_cursor(finder->elf, relocations->contents, NULL, &err);
    while (pfc_left(&in) && pfc_ok(&in)) {
        uint64_t slot = pfc_read_u64(&in, "relocation");
        uint32_t symbol = (uint32_t)(pfc_read_u64(&in, "relocation") >> 32);
        pfc_take(&in, 8, "relocation");
        if (symbol && symbol < dynamic.symbol_count &&
            is_operator_new(pfc_elf_symbol_name(&dynamic, symbol, LONGEST_NAME)) &&
            pfc_set_intern(&finder->targets, arena, &slot) == PFC_NONE)
            return false;
    }
    return true;
}

bool pfc_new_finder_init(pfc_new_finder *finder, const pfc_elf *elf, pfc_arena *arena)
{
    *finder = (pfc_new_finder){.decode = decoder_for(elf),
                               .elf = elf,
                               .may_have_new = elf->symbol_count == 0,
                               .targets = PFC_SET_OF(uint64_t, sizeof(uint64_t))};
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, i);
        if (!is_operator_new(symbol.name)) continue;
        finder->may_have_new = true;
        if (symbol.section && pfc_set_intern(&finder->targets, arena, &symbol.address) == PFC_NONE)
            return false;
    }
    for (uint32_t i = 0; finder->decode == pfc_decode_x86_64 && i < elf->section_count; i++) {
        pfc_elf_section section = pfc_elf_section_at(elf, i);
        if (section.type == SHT_RELA && section.flags & PFC_SHF_ALLOC &&
            !add_slots(finder, &section, arena))
            return false;
    }
    return true;
}

static pfc_bytes code_at(pfc_new_finder *finder, uint64_t address)
{
    if (address - finder->code_at >= finder->code.size) {
        finder->code = pfc_elf_bytes_at(finder->elf, address);
        finder->code_at = address;
    }
    return pfc_bytes_from(finder->code, (size_t)(address - finder->code_at));
}

static bool is_target(const pfc_new_finder *finder, uint64_t address)
{
    return pfc_set_find(&finder->targets, &address) != PFC_NONE;
}

/* Whether the x86-64 code at `address` calls or jumps through a slot that we look for, as an entry
 * of the procedure linkage table and a call under -fno-plt do. */
static bool goes_through_slot(pfc_new_finder *finder, uint64_t address)
{
    if (finder->decode != pfc_decode_x86_64) return false;
    pfc_bytes code = code_at(finder, address), rest = code;
    pfc_consume(&rest, PFC_TEXT("\xf3\x0f\x1e\xfa")); /* endbr64 */
    pfc_consume(&rest, PFC_TEXT("\xf2"));             /* bnd */
    if (!pfc_consume(&rest, PFC_TEXT("\xff\x25")) && !pfc_consume(&rest, PFC_TEXT("\xff\x15")))
        return false;
    uint64_t next = address + (code.size - rest.size) + 4;
    return rest.size >= 4 &&
           is_target(finder,
                     pfc_aimed((pfc_instruction){0}, next, pfc_load_u32(rest.data), 32).target);
}

static bool calls_new(pfc_new_finder *finder, const pfc_instruction *instruction, uint64_t address)
{
    if (!instruction->is_direct) return goes_through_slot(finder, address);
    return is_target(finder, instruction->target) || goes_through_slot(finder, instruction->target);
}

pfc_callee pfc_callee_between(pfc_new_finder *finder, uint64_t start, uint64_t end)
{
    if (!finder->decode) return finder->may_have_new ? PFC_CALLS_NEW : PFC_CALLS_OTHER;
    pfc_callee found = PFC_CALLS_NOTHING;
    for (uint64_t at = start; at < end;) {
        pfc_instruction instruction = finder->decode(code_at(finder, at), at);
        if (instruction.size == 0) return PFC_CALLS_OTHER;
        if (instruction.flow != PFC_FLOW_ON && instruction.flow != PFC_FLOW_RETURN) {
            if (calls_new(finder, &instruction, at)) return PFC_CALLS_NEW;
            found = PFC_CALLS_OTHER;
        }
        at += instruction.size;
    }
    return found;
}
