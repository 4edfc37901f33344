/* Profiles name places by hash and offset, and DWARF by address, so this surveys the program and
 * looks its frames up in the tree. */
#include "base/scan.h"
#include "binary/dwarf/survey.h"
#include "format/sample/model.h"
#include "profile/report/trees.h"

/* Functions of the tree that have one name and, if the profile gives it, one file. Links are
 * ids + 1. */
typedef struct namesakes {
    uint64_t key;
    uint32_t first;
    uint32_t missing; /* Under the name alone: its functions and places still to find. */
} namesakes;

typedef struct progress {
    uint32_t next_namesake;
    uint32_t name;        /* The list under its name alone. */
    uint32_t stated_file; /* As the profile has it. */
    bool is_found, is_certain;
} progress;

typedef struct locator {
    pfc_surveyor surveyor;
    pfc_call_tree *tree;
    pfc_set lists;
    progress *functions;
    uint32_t functions_left, places_left;
    bool has_files, has_columns, has_plain_lines;
    /* Paths are long and come in runs. */
    const uint8_t *last_path;
    uint32_t last_file;
} locator;

static uint64_t key_within(uint64_t guid, pfc_bytes path)
{
    return guid + pfc_hash_bytes(pfc_base_name(path));
}

static namesakes *list_at(const locator *self, uint32_t id)
{
    return &PFC_ITEMS(self->lists.array, namesakes)[id];
}

static bool index_function(locator *self, uint32_t id, pfc_arena *scratch)
{
    const pfc_call_tree *tree = self->tree;
    const pfc_tree_function *function = pfc_tree_function_at(tree, id);
    uint64_t key = function->name ? pfc_memprof_guid(pfc_tree_name_of(tree, id)) : function->key;
    uint32_t name = pfc_set_intern(&self->lists, scratch, &key), list = name;
    if (function->file) {
        key = key_within(key, pfc_string_at(&tree->strings, function->file));
        list = pfc_set_intern(&self->lists, scratch, &key);
        self->has_files = true;
    }
    if (name == PFC_NONE || list == PFC_NONE) return false;
    self->functions[id] =
        (progress){list_at(self, list)->first, name, function->file, false, false};
    list_at(self, list)->first = id + 1;
    list_at(self, name)->missing++;
    return true;
}

static bool index_tree(locator *self, pfc_arena *scratch)
{
    const pfc_call_tree *tree = self->tree;
    self->functions_left = tree->functions.array.count;
    self->functions = PFC_NEW_RAW(scratch, progress, self->functions_left);
    if (!self->functions || !pfc_set_reserve(&self->lists, scratch, self->functions_left))
        return false;
    for (uint32_t id = 0; id < self->functions_left; id++)
        if (!index_function(self, id, scratch)) return false;
    for (uint32_t id = 0; id < tree->places.array.count; id++) {
        const pfc_tree_place *place = pfc_tree_place_at(tree, id);
        if (place->line_offset == PFC_NONE || place->is_located) continue;
        list_at(self, self->functions[place->function].name)->missing++;
        self->places_left++;
        bool is_plain = place->column == 0 && place->line_offset <= PFC_SAMPLE_MAX_OFFSET;
        self->has_plain_lines |= is_plain;
        self->has_columns |= !is_plain;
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
    list_at(self, self->functions[key.function].name)->missing--;
    self->places_left--;
    return true;
}

/* Whether a file, as the compiler was given it, is the end of a whole path. */
static bool is_same_file(pfc_bytes stated, pfc_bytes path)
{
    while (pfc_consume(&stated, PFC_TEXT("./")) || pfc_consume(&stated, PFC_TEXT("../"))) continue;
    if (stated.size > path.size) return false;
    size_t start = path.size - stated.size;
    return pfc_bytes_equal(stated, pfc_bytes_from(path, start)) &&
           pfc_base_name(pfc_bytes_head(path, start)).size == 0;
}

/* Static functions may share a name. The right one has a place of the profile's, or lies in the
 * file that the profile states. Until that one turns up, the first stands in. */
static void locate_function(locator *self, const pfc_source_frame *frame, uint32_t id)
{
    pfc_call_tree *tree = self->tree;
    progress *state = &self->functions[id];
    /* MemProf keeps columns. Sample profiles do not, and cut offsets short. */
    pfc_tree_place exact = {.function = id, frame->line_offset, frame->column};
    pfc_tree_place coarse = {.function = id, frame->line_offset & PFC_SAMPLE_MAX_OFFSET};
    bool is_right = self->has_columns && locate_place(self, frame, exact);
    is_right |= self->has_plain_lines && locate_place(self, frame, coarse);

    pfc_tree_function *function = pfc_tree_function_at(tree, id);
    if (!function->name) function->name = pfc_tree_add_string(tree, frame->name);
    if (frame->line == 0 || state->is_certain) return;
    if (state->stated_file)
        is_right = is_same_file(pfc_string_at(&tree->strings, state->stated_file), frame->file);
    if (state->is_found && !is_right) return;
    if (state->stated_file ? is_right : !state->is_found) {
        list_at(self, state->name)->missing--;
        self->functions_left--;
    }
    state->is_found = true;
    state->is_certain = is_right;
    function->file = file_of(self, frame);
    function->first_line = frame->line - frame->line_offset;
}

static void locate_namesakes(locator *self, const pfc_source_frame *frame, uint64_t key)
{
    uint32_t list = pfc_set_find(&self->lists, &key);
    if (list == PFC_NONE) return;
    for (uint32_t link = list_at(self, list)->first; link;
         link = self->functions[link - 1].next_namesake)
        locate_function(self, frame, link - 1);
}

static bool is_missing(pfc_surveyor *surveyor, uint64_t guid)
{
    const locator *self = (const locator *)surveyor;
    uint32_t list = pfc_set_find(&self->lists, &guid);
    return list != PFC_NONE && list_at(self, list)->missing;
}

static bool locate_frame(pfc_surveyor *surveyor, const pfc_source_frame *frame, pfc_bytes unit)
{
    locator *self = (locator *)surveyor;
    locate_namesakes(self, frame, frame->guid);
    if (self->has_files) {
        locate_namesakes(self, frame, key_within(frame->guid, frame->file));
        /* For a static function in a header, the profile states the file that included it. */
        locate_namesakes(self, frame, key_within(frame->guid, unit));
    }
    return self->tree->status == PFC_OK && (self->functions_left || self->places_left);
}

uint32_t pfc_tree_locate(pfc_call_tree *tree, pfc_symbolizer *symbolizer, pfc_arena *scratch,
                         pfc_error *err)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    locator self = {
        {is_missing, locate_frame}, tree, .lists = PFC_SET_OF(namesakes, sizeof(uint64_t))};
    if (tree->status == PFC_OK && pfc_tree_need(tree, index_tree(&self, scratch)))
        pfc_survey(symbolizer, &self.surveyor, err);
    pfc_arena_rewind(scratch, mark);
    return self.places_left;
}
