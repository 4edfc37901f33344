/* An indexed profile into a builder. Every table and every word of the radix array is read once,
 * so the time does not depend on how long the chains are, or on how much the stacks share. */
#include "format/memprof/fields.h"
#include "format/memprof/model.h"
#include "format/memprof/read.h"

/* What a file's id for a frame or a stack is in the builder. */
typedef struct alias {
    uint64_t key;
    uint32_t id;
} alias;

/* One frame of a stack that is being read, and the word of the radix array that led to it. */
typedef struct step {
    uint32_t frame, word;
} step;

typedef struct loader {
    pfc_memprof_builder *builder;
    const pfc_memprof *profile;
    pfc_arena *scratch;
    pfc_error *err;
    pfc_set frames, stacks;
    pfc_array frame_array;
    uint32_t *stack_from; /* By radix word: the stack that starts there, or PFC_ROOT. */
    pfc_array steps, callees;
} loader;

static bool is_ok(const loader *self)
{
    return self->err->status == PFC_OK;
}

static bool need_room(const loader *self, bool has_room)
{
    if (!has_room) pfc_error_set(self->err, PFC_NO_SPACE, NULL);
    return has_room && is_ok(self);
}

static bool refuse(const loader *self, const uint8_t *at, const char *what)
{
    pfc_cursor in = pfc_memprof_cursor(self->profile, at, self->err);
    pfc_fail(&in, PFC_MALFORMED, what);
    return false;
}

/* ---- Tables ---- */

static bool next_item(const loader *self, int which, pfc_table_walk *walk, pfc_table_item *item)
{
    const pfc_table *table = &self->profile->tables[which];
    if (walk->seen == 0 && pfc_table_check(table, self->err) != PFC_OK) return false;
    if (!pfc_table_next(table, walk, item, self->err)) return false;
    return (item->key.size == sizeof(uint64_t) && pfc_load_u64(item->key.data) == item->hash) ||
           refuse(self, item->key.data, "a key differs from its hash");
}

static void define(loader *self, pfc_set *aliases, const pfc_table_item *item, uint32_t id)
{
    uint32_t known = aliases->array.count, at = pfc_set_intern(aliases, self->scratch, &item->hash);
    if (!need_room(self, at != PFC_NONE && id != PFC_NONE)) return;
    if (at < known) refuse(self, item->key.data, "a table holds one key twice");
    ((alias *)pfc_array_at(&aliases->array, at))->id = id;
}

/* Steps over the key at a site's place. */
static uint32_t look_up(const loader *self, const pfc_set *aliases, pfc_memprof_site *site)
{
    uint64_t key = pfc_load_u64(site->at);
    uint32_t found = pfc_set_find(aliases, &key);
    if (found == PFC_NONE) pfc_memprof_fail_missing(site, self->err);
    site->at += sizeof key;
    return found == PFC_NONE ? PFC_NONE : ((const alias *)pfc_array_at(&aliases->array, found))->id;
}

/* ---- Frames ---- */

static uint32_t add_frame(const loader *self, const uint8_t *bytes)
{
    pfc_memprof_frame frame = pfc_memprof_decode_frame(bytes);
    return pfc_builder_add_frame(self->builder, &frame);
}

static void load_frame_table(loader *self)
{
    pfc_table_item item;
    for (pfc_table_walk walk = {0}; next_item(self, PFC_FRAME_TABLE, &walk, &item);)
        if (item.value.size == PFC_FRAME_SIZE ||
            refuse(self, item.value.data, "a frame has the wrong size"))
            define(self, &self->frames, &item, add_frame(self, item.value.data));
}

static void load_frame_array(loader *self)
{
    const uint8_t *at = pfc_memprof_part(self->profile, PFC_RADIX_FRAMES);
    const uint8_t *words = pfc_memprof_part(self->profile, PFC_RADIX_ARRAY);
    const uint8_t *end = pfc_memprof_part(self->profile, PFC_RADIX_RECORD_ITEMS);
    for (; words - at >= PFC_FRAME_SIZE; at += PFC_FRAME_SIZE) {
        uint32_t *id = pfc_array_push(&self->frame_array, self->scratch);
        if (id) *id = add_frame(self, at);
        if (!need_room(self, id && *id != PFC_NONE)) return;
    }
    if (at != words || end < words || (end - words) % 4) {
        refuse(self, at, "an array has the wrong size");
        return;
    }
    /* No word gives more than one path. Where memory grows, untouched room costs nothing. */
    size_t count = (size_t)(end - words) / 4;
    if (self->builder->growth->source)
        need_room(self, pfc_set_reserve(&self->builder->stacks, self->builder->growth, count));
    self->stack_from = PFC_NEW(self->scratch, uint32_t, count + 1);
    need_room(self, self->stack_from);
}

static uint32_t read_frame(loader *self, pfc_memprof_site *site)
{
    site->depth--;
    if (self->profile->stack_form != PFC_STACK_RADIX) return look_up(self, &self->frames, site);
    uint32_t index = pfc_memprof_read_frame_index(site);
    if (index < self->frame_array.count) return PFC_ITEMS(self->frame_array, uint32_t)[index];
    pfc_memprof_fail_missing(site, self->err);
    return PFC_NONE;
}

/* ---- Stacks ---- */

/* Reads frames up to the root, or to a word of the radix array that has been read before. */
static uint32_t read_stack(loader *self, pfc_memprof_site *site)
{
    uint32_t stack = PFC_ROOT;
    if (site->depth > PFC_MEMPROF_MAX_DEPTH) {
        pfc_cursor in = pfc_memprof_cursor(self->profile, site->at, self->err);
        pfc_memprof_fail_too_deep(&in);
    }
    for (self->steps.count = 0; site->depth && is_ok(self);) {
        uint32_t word =
            (uint32_t)((site->at - pfc_memprof_part(self->profile, PFC_RADIX_ARRAY)) / 4);
        if (self->stack_from && self->stack_from[word] != PFC_ROOT) {
            stack = self->stack_from[word];
            if (pfc_path_depth(&self->builder->stacks, stack) != site->depth)
                refuse(self, site->at, "two stacks share frames but disagree on how many");
            break;
        }
        step *next = pfc_array_push(&self->steps, self->scratch);
        if (need_room(self, next)) *next = (step){read_frame(self, site), word};
    }
    while (is_ok(self) && self->steps.count > 0) {
        const step *last = &PFC_ITEMS(self->steps, step)[--self->steps.count];
        stack = pfc_builder_add_stack(self->builder, stack, &last->frame, 1);
        if (need_room(self, stack != PFC_NONE) && self->stack_from)
            self->stack_from[last->word] = stack;
    }
    return stack;
}

static void load_stack_table(loader *self)
{
    pfc_table_item item;
    for (pfc_table_walk walk = {0}; next_item(self, PFC_STACK_TABLE, &walk, &item);) {
        pfc_memprof_site site = {.depth = item.value.size / sizeof(uint64_t),
                                 .profile = self->profile,
                                 .at = item.value.data};
        if (item.value.size % sizeof(uint64_t)) refuse(self, site.at, "a stack has the wrong size");
        define(self, &self->stacks, &item, read_stack(self, &site));
    }
}

/* ---- Records ---- */

static uint32_t add_site(loader *self, uint64_t function, uint32_t stack,
                         const pfc_memprof_site *site)
{
    if (!site->is_call) {
        pfc_memprof_info info;
        pfc_memprof_site_info(site, &info);
        pfc_memprof_derive_density(&info);
        return pfc_builder_add_allocation(self->builder, function, stack, &info);
    }
    for (self->callees.count = 0; self->callees.count < site->callee_count;) {
        uint64_t *callee = pfc_array_push(&self->callees, self->scratch);
        if (!callee) return PFC_NONE;
        *callee = pfc_memprof_site_callee(site, self->callees.count - 1);
    }
    return pfc_builder_add_call(self->builder, function, stack, self->callees.items,
                                site->callee_count);
}

static void load_records(loader *self)
{
    pfc_set functions = PFC_SET_OF(alias, sizeof(uint64_t));
    pfc_table_item item;
    for (pfc_table_walk walk = {0}; next_item(self, PFC_RECORD_TABLE, &walk, &item);) {
        pfc_memprof_record record = {item.hash, self->profile, 0, 0, item.value};
        define(self, &functions, &item, pfc_builder_add_record(self->builder, item.hash));
        for (pfc_memprof_site site; pfc_memprof_read_site(&record, &site, self->err);) {
            uint32_t stack = self->profile->stack_form == PFC_STACK_BY_ID
                                 ? look_up(self, &self->stacks, &site)
                                 : read_stack(self, &site);
            if (is_ok(self)) need_room(self, add_site(self, item.hash, stack, &site) != PFC_NONE);
        }
        if (record.rest.size) refuse(self, record.rest.data, "a record is too long");
    }
}

static void load_data(const loader *self)
{
    const pfc_memprof_datum *data;
    size_t count;
    if (pfc_memprof_read_data(self->profile, &data, &count, self->scratch, self->err) != PFC_OK)
        return;
    for (size_t i = 0; i < count && is_ok(self); i++)
        need_room(self, pfc_memprof_add_datum(self->builder, &data[i]) == PFC_OK);
}

pfc_status pfc_memprof_load(pfc_memprof_builder *builder, const pfc_memprof *profile,
                            pfc_arena *scratch, pfc_error *err)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    loader self = {.builder = builder,
                   .profile = profile,
                   .scratch = scratch,
                   .err = err,
                   .frames = PFC_SET_OF(alias, sizeof(uint64_t)),
                   .stacks = PFC_SET_OF(alias, sizeof(uint64_t)),
                   .frame_array = PFC_ARRAY_OF(uint32_t),
                   .steps = PFC_ARRAY_OF(step),
                   .callees = PFC_ARRAY_OF(uint64_t)};
    if (!is_ok(&self)) return err->status;
    if (profile->stack_form == PFC_STACK_RADIX)
        load_frame_array(&self);
    else
        load_frame_table(&self);
    if (profile->stack_form == PFC_STACK_BY_ID) load_stack_table(&self);
    load_records(&self);
    load_data(&self);
    builder->schema |= profile->schema;
    pfc_arena_rewind(scratch, mark);
    return err->status;
}
