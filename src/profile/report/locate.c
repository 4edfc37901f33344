/* Profiles name places by hash and offset, and DWARF by address, so this walks the whole program
 * and looks each of its frames up in the tree. */
#include "base/scan.h"
#include "format/sample/model.h"
#include "profile/report/trees.h"

/* Functions of the tree that have one name and, if the profile gives it, one file. Links are
 * ids + 1. */
typedef struct namesakes {
    uint64_t key;
    uint32_t first;
} namesakes;

typedef struct progress {
    uint32_t next_namesake;
    bool is_found, is_certain;
} progress;

typedef struct locator {
    pfc_call_tree *tree;
    pfc_set lists;
    progress *functions;
    uint32_t functions_left, places_left;
    bool has_files;
    /* Paths are long and come in runs. */
    const uint8_t *last_path;
    uint32_t last_file;
} locator;

static uint64_t key_within(uint64_t guid, pfc_bytes path)
{
    return guid + pfc_hash_bytes(pfc_base_name(path));
}

static bool index_functions(locator *self, pfc_arena *scratch)
{
    const pfc_call_tree *tree = self->tree;
    self->functions = PFC_NEW(scratch, progress, tree->functions.array.count);
    if (!self->functions || !pfc_set_reserve(&self->lists, scratch, tree->functions.array.count))
        return false;
    for (uint32_t id = 0; id < tree->functions.array.count; id++) {
        const pfc_tree_function *function = pfc_tree_function_at(tree, id);
        uint64_t guid =
            function->name ? pfc_memprof_guid(pfc_tree_name_of(tree, id)) : function->key;
        if (function->file) guid = key_within(guid, pfc_string_at(&tree->strings, function->file));
        self->has_files |= function->file != 0;
        namesakes *list =
            pfc_array_at(&self->lists.array, pfc_set_intern(&self->lists, scratch, &guid));
        self->functions[id] = (progress){list->first, false, false};
        list->first = id + 1;
    }
    self->functions_left = tree->functions.array.count;
    for (uint32_t id = 0; id < tree->places.array.count; id++) {
        const pfc_tree_place *place = pfc_tree_place_at(tree, id);
        self->places_left += place->line_offset != PFC_NONE && !place->is_located;
    }
    return true;
}

static uint32_t file_of(locator *self, const pfc_source_frame *frame)
{
    if (frame->file.data != self->last_path)
        self->last_file = pfc_tree_add_string(self->tree, frame->file);
    self->last_path = frame->file.data;
    return self->last_file;
}

/* Returns whether the tree has this place. */
static bool locate_place(locator *self, const pfc_source_frame *frame, pfc_tree_place key)
{
    uint32_t id = pfc_set_find(&self->tree->places, &key);
    if (id == PFC_NONE || key.line_offset == PFC_NONE) return false;
    pfc_tree_place *place = pfc_tree_place_at(self->tree, id);
    if (place->is_located) return true;
    place->is_located = true;
    place->file = file_of(self, frame);
    place->line = frame->line;
    self->places_left--;
    return true;
}

/* Of static functions that share a name, the one that has a place of the profile's is the one. */
static void locate_function(locator *self, const pfc_source_frame *frame, uint32_t id)
{
    pfc_call_tree *tree = self->tree;
    progress *state = &self->functions[id];
    /* MemProf keeps columns. Sample profiles do not, and cut offsets short. */
    pfc_tree_place exact = {.function = id, frame->line_offset, frame->column};
    pfc_tree_place coarse = {.function = id, frame->line_offset & PFC_SAMPLE_MAX_OFFSET};
    bool has_place = locate_place(self, frame, exact);
    has_place |= locate_place(self, frame, coarse);

    pfc_tree_function *function = pfc_tree_function_at(tree, id);
    if (!function->name) function->name = pfc_tree_add_string(tree, frame->name);
    if (frame->line == 0 || state->is_certain || (state->is_found && !has_place)) return;
    self->functions_left -= !state->is_found;
    state->is_found = true;
    state->is_certain = has_place;
    function->file = file_of(self, frame);
    function->first_line = frame->line - frame->line_offset;
}

static void locate_namesakes(locator *self, const pfc_source_frame *frame, uint64_t key)
{
    uint32_t list = pfc_set_find(&self->lists, &key);
    if (list == PFC_NONE) return;
    for (uint32_t link = PFC_ITEMS(self->lists.array, namesakes)[list].first; link;
         link = self->functions[link - 1].next_namesake)
        locate_function(self, frame, link - 1);
}

static void locate_frame(locator *self, const pfc_source_frame *frame)
{
    if (frame->name.size == 0) return;
    locate_namesakes(self, frame, frame->guid);
    if (self->has_files) locate_namesakes(self, frame, key_within(frame->guid, frame->file));
}

uint32_t pfc_tree_locate(pfc_call_tree *tree, pfc_symbolizer *symbolizer, pfc_arena *scratch,
                         pfc_error *err)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    locator self = {.tree = tree, .lists = PFC_SET_OF(namesakes, sizeof(uint64_t))};
    pfc_inline_chain chain = {0};
    if (tree->status == PFC_OK) pfc_tree_need(tree, index_functions(&self, scratch));
    while (tree->status == PFC_OK && chain.end != UINT64_MAX &&
           (self.functions_left || self.places_left))
        if (pfc_symbolize(symbolizer, chain.end, &chain, err) == PFC_OK)
            for (size_t i = 0; i < chain.count; i++) locate_frame(&self, &chain.frames[i]);
    pfc_arena_rewind(scratch, mark);
    return self.places_left;
}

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
