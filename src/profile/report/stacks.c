/* Stacks of addresses, straight from a device's sampler. Unlike a sample profile they count each
 * sample once, and they keep the library code that has no debug info. */
#include "base/radix.h"
#include "coding/md5.h"
#include "profile/report/trees.h"

/* An address's frames: `count` places from `first` on, the outermost first. */
typedef struct known_address {
    uint64_t address;
    uint32_t first, count;
} known_address;

typedef struct converter {
    pfc_call_tree *tree;
    const pfc_tree_program *program;
    pfc_arena *scratch;
    pfc_error *err;
    pfc_keyed *symbols; /* The functions, by address. */
    uint32_t symbol_count;
    pfc_set addresses;
    pfc_array places;
} converter;

static bool sort_symbols(converter *self)
{
    const pfc_elf *elf = self->program->elf;
    self->symbols = PFC_NEW_RAW(self->scratch, pfc_keyed, 2 * (size_t)elf->symbol_count);
    if (!self->symbols) return false;
    for (uint32_t index = 0; index < elf->symbol_count; index++) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(elf, index);
        if (symbol.type == PFC_STT_FUNC && symbol.section)
            self->symbols[self->symbol_count++] = (pfc_keyed){symbol.address, index};
    }
    pfc_radix_sort(self->symbols, self->symbols + self->symbol_count, self->symbol_count);
    return true;
}

/* A symbol without a size, as in assembly, reaches to the next. */
static pfc_bytes symbol_name_at(const converter *self, uint64_t address)
{
    uint32_t at = 0;
    for (uint32_t count = self->symbol_count; count > 1; count -= count / 2)
        if (self->symbols[at + count / 2].key <= address) at += count / 2;
    if (self->symbol_count && self->symbols[at].key <= address) {
        pfc_elf_symbol symbol = pfc_elf_symbol_at(self->program->elf, self->symbols[at].id);
        if (symbol.size == 0 || address - symbol.address < symbol.size) return symbol.name;
    }
    return PFC_TEXT("[unknown]");
}

static void add_frame(converter *self, uint64_t address, const pfc_source_frame *frame)
{
    pfc_call_tree *tree = self->tree;
    pfc_bytes name = frame->name.size ? frame->name : symbol_name_at(self, address);
    uint32_t first_line = frame->line - frame->line_offset;
    /* The line sets apart static functions of one name. */
    uint32_t function = pfc_tree_add_function(tree, pfc_md5(name) + first_line, name,
                                              frame->line ? frame->file : PFC_TEXT(""));
    uint32_t id =
        pfc_tree_add_place(tree, function, frame->line ? frame->line_offset : PFC_NONE, 0);
    uint32_t *slot = pfc_array_push(&self->places, self->scratch);
    if (!pfc_tree_need(tree, slot)) return;
    *slot = id;
    pfc_tree_function_at(tree, function)->first_line = first_line;
    pfc_tree_place *place = pfc_tree_place_at(tree, id);
    place->is_located = true;
    place->file = pfc_tree_add_string(tree, frame->file);
    place->line = frame->line;
}

static uint32_t add_call(converter *self, uint32_t node, uint64_t address)
{
    uint32_t id = pfc_set_intern(&self->addresses, self->scratch, &address);
    if (!pfc_tree_need(self->tree, id != PFC_NONE)) return PFC_ROOT;
    known_address *known = pfc_array_at(&self->addresses.array, id);
    if (known->count == 0) {
        pfc_symbolizer *symbolizer = self->program->symbolizer;
        pfc_inline_chain chain;
        known->first = self->places.count;
        if (symbolizer && pfc_symbolize(symbolizer, address, &chain, self->err) == PFC_OK)
            for (size_t i = chain.count; i-- > 0;) add_frame(self, address, &chain.frames[i]);
        else
            add_frame(self, address, &(pfc_source_frame){0});
        known->count = self->places.count - known->first;
    }
    for (uint32_t i = 0; i < known->count; i++)
        node = pfc_tree_add_node(self->tree, node,
                                 *(uint32_t *)pfc_array_at(&self->places, known->first + i));
    return node;
}

void pfc_tree_add_stacks(pfc_call_tree *tree, const uint64_t *words, size_t count,
                         const pfc_tree_program *program, pfc_arena *scratch, pfc_error *err)
{
    enum { INTO_THE_CALL = 2 };
    pfc_mark mark = pfc_arena_mark(scratch);
    converter self = {.tree = tree,
                      .program = program,
                      .scratch = scratch,
                      .err = err,
                      .addresses = PFC_SET_OF(known_address, sizeof(uint64_t)),
                      .places = PFC_ARRAY_OF(uint32_t)};
    bool has_room = sort_symbols(&self);
    for (size_t at = 0; pfc_tree_need(tree, has_room) && at < count; at += 1 + (size_t)words[at]) {
        const uint64_t *addresses = words + at + 1;
        uint32_t node = PFC_ROOT;
        for (size_t i = (size_t)words[at]; i-- > 0;)
            node = add_call(&self, node, i ? addresses[i] - INTO_THE_CALL : addresses[i]);
        pfc_tree_add_sample(tree, node, &(uint64_t){1});
    }
    pfc_arena_rewind(scratch, mark);
}
