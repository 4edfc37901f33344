/* Names that do not come from debug info. */
#include "base/scan.h"
#include "profile/report/trees.h"

void pfc_tree_name_from_symbols(pfc_call_tree *tree, const pfc_elf *elf)
{
    uint32_t nameless = 0;
    for (uint32_t id = 0; id < tree->functions.array.count; id++)
        nameless += !pfc_tree_function_at(tree, id)->name;
    for (uint32_t index = 0; nameless && index < elf->symbol_count; index++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, index);
        if (symbol.type != PFC_STT_FUNC || symbol.name.size == 0) continue;
        uint64_t guid = pfc_memprof_guid(symbol.name);
        uint32_t id = pfc_set_find(&tree->functions, &guid);
        if (id == PFC_NONE || pfc_tree_function_at(tree, id)->name) continue;
        pfc_tree_function_at(tree, id)->name = pfc_tree_add_string(tree, symbol.name);
        nameless--;
    }
}

void pfc_tree_shorten_names(pfc_call_tree *tree)
{
    for (uint32_t id = 0; id < tree->functions.array.count; id++) {
        pfc_bytes name = pfc_tree_name_of(tree, id);
        size_t end = pfc_find(name, PFC_TEXT(".__uniq."));
        if (end == 0 || end == name.size) continue;
        pfc_bytes rest = name = pfc_bytes_head(name, end);
        uint64_t size;
        if (pfc_consume(&rest, PFC_TEXT("_ZL")) && pfc_consume_number(&rest, 10, &size) &&
            size > 0 && size <= rest.size)
            name = pfc_bytes_head(rest, (size_t)size);
        pfc_tree_function_at(tree, id)->name = pfc_tree_add_string(tree, name);
    }
}
