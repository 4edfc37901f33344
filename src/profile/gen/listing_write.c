/* Writes the format that listing_read.c shows. Contexts go in the order of their text, which is
 * found from the tree of their frames, since deep contexts would take far more room as text. */
#include "profile/gen/gen.h"

#include "base/print.h"
#include "base/sort.h"
#include "format/sample/text.h"

typedef struct writer {
    const pfc_gen *gen;
    uint64_t origin;
    pfc_arena *scratch;
    pfc_set words;    /* The text of each frame. */
    pfc_set keys;     /* Paths of words. */
    uint32_t *key_of; /* For each context. */
    uint32_t *ranks;  /* For each key. */
    pfc_array text, labels;
} writer;

static void put_address(const writer *self, pfc_sink *out, pfc_site site)
{
    enum { EXTERNAL_ADDRESS = 1 };
    uint64_t address =
        site == PFC_EXTERNAL ? EXTERNAL_ADDRESS : pfc_site_address(&self->gen->program.code, site);
    pfc_put_hex(out, address - self->origin, 1);
}

static void put_label(const writer *self, pfc_sink *out, uint32_t label)
{
    const gen_program *program = &self->gen->program;
    if (program->has_probes) {
        PFC_PUT(out, "0x");
        put_address(self, out, label);
        return;
    }
    gen_frame frame = pfc_program_frame_at(program, label);
    pfc_put_bytes(out, pfc_string_at(&program->names, frame.name));
    PFC_PUT(out, ":");
    pfc_sample_put_site(out, (pfc_sample_site){frame.line, frame.discriminator});
}

static uint32_t word_of(writer *self, uint32_t label)
{
    pfc_sink out = {0};
    put_label(self, &out, label);
    if (out.position > self->text.capacity &&
        !pfc_array_reserve(&self->text, self->scratch, 2 * out.position))
        return PFC_NONE;
    pfc_sink_init(&out, self->text.items, self->text.capacity, NULL, NULL);
    put_label(self, &out, label);
    return pfc_string_intern(&self->words, self->scratch, (pfc_bytes){out.buffer, out.used});
}

static bool make_keys(writer *self)
{
    const gen_counts *counts = &self->gen->counts;
    const pfc_set *paths = &counts->tables.paths;
    uint32_t contexts = counts->tables.contexts.array.count;
    uint32_t *copies = PFC_NEW(self->scratch, uint32_t, (size_t)paths->array.count + 1);
    self->key_of = PFC_NEW_RAW(self->scratch, uint32_t, contexts);
    if (!copies || !self->key_of) return false;
    for (uint32_t id = 1; id <= paths->array.count; id++) {
        const pfc_path *path = pfc_path_at(paths, id);
        copies[id] = pfc_path_extend(&self->keys, self->scratch, copies[path->parent],
                                     word_of(self, path->label));
    }
    for (uint32_t id = 0; id < contexts; id++) {
        const gen_context *context = pfc_context_at(counts, id);
        uint32_t key = copies[context->callers];
        if (context->leaf != PFC_NONE) {
            pfc_bytes leaf = pfc_string_at(&self->gen->program.names, context->leaf);
            key = pfc_path_extend(&self->keys, self->scratch, key,
                                  pfc_string_intern(&self->words, self->scratch, leaf));
        }
        size_t depth = key == PFC_NONE ? 0 : pfc_path_depth(&self->keys, key);
        if (key == PFC_NONE || (depth > self->labels.capacity &&
                                !pfc_array_reserve(&self->labels, self->scratch, 2 * depth)))
            return false;
        self->key_of[id] = key;
    }
    return true;
}

/* For items of the set of keys: siblings together, in the order of their words. */
static bool is_elder(const void *context, uint32_t first, uint32_t second)
{
    const writer *self = context;
    const pfc_path *a = pfc_path_at(&self->keys, first + 1),
                   *b = pfc_path_at(&self->keys, second + 1);
    if (a->parent != b->parent) return a->parent < b->parent;
    return pfc_bytes_compare(pfc_string_at(&self->words, a->label),
                             pfc_string_at(&self->words, b->label)) < 0;
}

/* Numbers the keys in preorder. */
static bool rank_keys(writer *self)
{
    uint32_t count = self->keys.array.count;
    uint32_t *order = pfc_sorted_ids(self->scratch, count, is_elder, self);
    /* The number of keys below each, until that is replaced with its rank. */
    uint32_t *ranks = self->ranks = PFC_NEW(self->scratch, uint32_t, (size_t)count + 1);
    if (!order || !ranks) return false;
    for (uint32_t id = count; id > 0; id--)
        ranks[pfc_path_at(&self->keys, id)->parent] += ranks[id] + 1;
    ranks[PFC_ROOT] = 0;
    for (uint32_t i = 0, parent = PFC_ROOT, next = 1; i < count; i++) {
        uint32_t id = order[i] + 1, below = ranks[id];
        if (pfc_path_at(&self->keys, id)->parent != parent) {
            parent = pfc_path_at(&self->keys, id)->parent;
            next = ranks[parent] + 1;
        }
        ranks[id] = next;
        next += below + 1;
    }
    return true;
}

static bool context_is_before(const void *context, uint32_t a, uint32_t b)
{
    const writer *self = context;
    return self->ranks[self->key_of[a]] < self->ranks[self->key_of[b]];
}

static const gen_edge *edge_of(const pfc_gen *gen, uint32_t counter)
{
    return pfc_edge_at(gen, pfc_counter_at(&gen->counts, counter)->edge);
}

static bool counter_is_before(const void *gen, uint32_t first, uint32_t second)
{
    const gen_edge *a = edge_of(gen, first), *b = edge_of(gen, second);
    if (a->kind != b->kind) return a->kind < b->kind;
    return a->from != b->from ? a->from < b->from : a->to < b->to;
}

static void put_key(writer *self, pfc_sink *out, uint32_t key)
{
    self->labels.count = 0;
    if (!pfc_path_labels(&self->keys, key, &self->labels, self->scratch))
        pfc_sink_fail(out, PFC_NO_SPACE);
    PFC_PUT(out, "[");
    for (uint32_t i = 0; i < self->labels.count; i++) {
        if (i) PFC_PUT(out, " @ ");
        pfc_put_bytes(out, pfc_string_at(&self->words, PFC_ITEMS(self->labels, uint32_t)[i]));
    }
    PFC_PUT(out, "]\n");
}

static void put_counters(const writer *self, pfc_sink *out, const uint32_t *ids, size_t count)
{
    size_t indent = self->gen->has_contexts ? 2 : 0;
    pfc_put_spaces(out, indent);
    pfc_put_decimal(out, count);
    PFC_PUT(out, "\n");
    for (size_t i = 0; i < count; i++) {
        const gen_edge *edge = edge_of(self->gen, ids[i]);
        pfc_put_spaces(out, indent);
        put_address(self, out, edge->from);
        pfc_put_text(out, edge->kind == GEN_RANGE ? "-" : "->");
        put_address(self, out, edge->to);
        PFC_PUT(out, ":");
        pfc_put_decimal(out, pfc_counter_at(&self->gen->counts, ids[i])->count);
        PFC_PUT(out, "\n");
    }
}

static bool write_all(writer *self, pfc_sink *out)
{
    const gen_tables *tables = &self->gen->counts.tables;
    gen_groups groups;
    if (!make_keys(self) || !rank_keys(self) ||
        !pfc_counts_group(&self->gen->counts, &groups, self->scratch))
        return false;
    uint32_t *order =
        pfc_sorted_ids(self->scratch, tables->contexts.array.count, context_is_before, self);
    uint32_t *spare = PFC_NEW_RAW(self->scratch, uint32_t, tables->counters.array.count);
    if (!order || !spare) return false;
    for (uint32_t i = 0; i < tables->contexts.array.count && out->status == PFC_OK; i++) {
        uint32_t start = groups.starts[order[i]], *ids = groups.counters + start;
        size_t count = groups.starts[order[i] + 1] - start, ranges = 0;
        pfc_sort(ids, spare, count, counter_is_before, self->gen);
        while (ranges < count && edge_of(self->gen, ids[ranges])->kind == GEN_RANGE) ranges++;
        if (self->gen->has_contexts) put_key(self, out, self->key_of[order[i]]);
        put_counters(self, out, ids, ranges);
        put_counters(self, out, ids + ranges, count - ranges);
    }
    return true;
}

pfc_status pfc_gen_write_unsymbolized(const pfc_gen *gen, pfc_gen_origin origin, pfc_arena *scratch,
                                      pfc_sink *out)
{
    if (!gen->options.keep_all_branches) return PFC_INVALID;
    pfc_mark mark = pfc_arena_mark(scratch);
    writer self = {
        .gen = gen,
        .origin = pfc_gen_origin_address(gen, origin),
        .scratch = scratch,
        .words = PFC_STRINGS_OF(pfc_string),
        .keys = PFC_PATHS,
        .text = PFC_ARRAY_OF(uint8_t),
        .labels = PFC_ARRAY_OF(uint32_t),
    };
    bool fits = write_all(&self, out);
    pfc_arena_rewind(scratch, mark);
    return fits ? pfc_sink_flush(out) : PFC_NO_SPACE;
}
