#include "profile/instr/skeleton.h"

#include "format/instr/values.h"
#include "profile/instr/summarize.h"

typedef enum gap_kind { GAP_COUNTERS, GAP_ITEM_SIZE, GAP_VALUES, GAP_END } gap_kind;

/* A place where files differ. */
typedef struct gap {
    gap_kind kind;
    uint32_t before; /* The shared bytes since the last gap. */
    uint32_t size;   /* In the first file: of the counters, the item's value, or the block. */
} gap;

/* A record with a GAP_VALUES. */
typedef struct record_sites {
    uint32_t record, sites[PFC_VALUE_KINDS];
    pfc_bytes blank; /* The first file's block if it had no values, as most blocks do not. */
} record_sites;

struct pfc_skeleton {
    pfc_instr_index index; /* Its file is gone. */
    pfc_array gaps, sites;
    const uint8_t *shared; /* The bytes between the gaps. */
    pfc_bytes trailer;     /* The sections after the buckets. */
};

typedef struct learner {
    pfc_skeleton *skeleton;
    pfc_arena *arena;
    const uint8_t *from; /* In the file, after the last gap. */
    uint8_t *to;         /* In the shared bytes. */
} learner;

static size_t trailer_at(const pfc_instr_index *index)
{
    return index->table.buckets_at + (index->table.bucket_mask + 1) * sizeof(uint64_t);
}

static bool add_gap(learner *self, gap_kind kind, const uint8_t *start, size_t size)
{
    size_t before = (size_t)(start - self->from);
    gap *next = pfc_array_push(&self->skeleton->gaps, self->arena);
    if (!next) return false;
    *next = (gap){kind, (uint32_t)before, (uint32_t)size};
    memcpy(self->to, self->from, before);
    self->to += before;
    self->from = start + (kind == GAP_ITEM_SIZE ? sizeof(uint64_t) : size);
    return true;
}

static bool add_record(learner *self, const pfc_instr_record *record, uint32_t index)
{
    if (record->bitmap_size || pfc_is_marked(record) ||
        !add_gap(self, GAP_COUNTERS, record->counters, record->counter_count * sizeof(uint64_t)))
        return false;
    if (!record->values) return true;
    pfc_value_block block = pfc_value_block_at(record->values);
    record_sites *kept = pfc_array_push(&self->skeleton->sites, self->arena);
    if (!kept) return false;
    kept->record = index;
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++) kept->sites[kind] = block.sites[kind].count;
    kept->blank = pfc_block_has_pairs(&block) ? (pfc_bytes){0} : block.bytes;
    return pfc_keep(self->arena, &kept->blank) &&
           add_gap(self, GAP_VALUES, record->values, block.bytes.size);
}

/* An item is its head, which ends with the size of its value, then its name, then its records. */
static bool add_items(learner *self, const pfc_instr_profile *profile)
{
    const pfc_instr_record *records = profile->records;
    const uint8_t *item_end = self->from;
    for (uint32_t first = 0, end = 0; first < profile->record_count; first = end) {
        pfc_bytes name = records[first].name;
        const uint8_t *size_at = name.data - sizeof(uint64_t);
        size_t size = (size_t)pfc_load_u64(size_at);
        bool may_grow = false;
        for (; end < profile->record_count && records[end].name.data == name.data; end++)
            may_grow |= records[end].values != NULL;
        if (may_grow && !add_gap(self, GAP_ITEM_SIZE, size_at, size)) return false;
        for (uint32_t i = first; i < end; i++)
            if (!add_record(self, &records[i], i)) return false;
        item_end = name.data + name.size + size;
    }
    return add_gap(self, GAP_END, item_end, 0);
}

const pfc_skeleton *pfc_skeleton_learn(pfc_bytes file, const pfc_instr_profile *profile,
                                       pfc_arena *arena)
{
    pfc_error err = {0};
    pfc_instr_index index;
    if (pfc_instr_open(&index, file, &err) != PFC_OK || (uint64_t)file.size >> 32 ||
        index.container.offsets[PFC_SECTION_MEMPROF] || profile->flags & PFC_FLAG_TEMPORAL)
        return NULL;
    for (int section = PFC_SECTION_FUNCTIONS + 1; section < PFC_SECTION_COUNT; section++) {
        size_t offset = index.container.offsets[section];
        if (offset && offset < trailer_at(&index)) return NULL;
    }
    pfc_skeleton *skeleton = PFC_NEW_RAW(arena, pfc_skeleton, 1);
    uint8_t *shared = pfc_alloc_raw(arena, file.size, 1);
    if (!skeleton || !shared) return NULL;
    *skeleton = (pfc_skeleton){index, PFC_ARRAY_OF(gap), PFC_ARRAY_OF(record_sites), shared,
                               pfc_bytes_from(file, trailer_at(&index))};
    learner self = {skeleton, arena, file.data + index.table.payload_at, shared};
    return add_items(&self, profile) && pfc_keep(arena, &skeleton->trailer) ? skeleton : NULL;
}

static bool has_same_frame(const pfc_skeleton *skeleton, const pfc_instr_index *index)
{
    const pfc_indexed *ours = &skeleton->index.container, *theirs = &index->container;
    size_t our_end = trailer_at(&skeleton->index), their_end = trailer_at(index);
    for (int section = PFC_SECTION_FUNCTIONS + 1; section < PFC_SECTION_COUNT; section++) {
        size_t offset = ours->offsets[section];
        if (theirs->offsets[section] != (offset ? offset - our_end + their_end : 0)) return false;
    }
    return ours->version == theirs->version && ours->flags == theirs->flags &&
           skeleton->index.table.count == index->table.count &&
           pfc_bytes_equal(skeleton->trailer, pfc_bytes_from(theirs->file, their_end));
}

/* Returns the block's size, or 0 if it is not what the record should have. */
static size_t read_values(pfc_cursor *in, const record_sites *known, pfc_array *found,
                          pfc_arena *arena)
{
    if (known->blank.size && pfc_starts_with(pfc_bytes_from(in->file, in->at), known->blank))
        return pfc_read_bytes(in, known->blank.size, NULL).size;
    pfc_value_block block;
    if (!pfc_read_value_block(in, &block)) return 0;
    for (int kind = 0; kind < PFC_VALUE_KINDS; kind++)
        if (block.sites[kind].count != known->sites[kind]) return 0;
    if (!pfc_block_has_pairs(&block)) return block.bytes.size;
    pfc_found_values *kept = pfc_array_push(found, arena);
    if (!kept || !pfc_keep(arena, &block.bytes)) return 0;
    *kept = (pfc_found_values){known->record, block.bytes.data};
    return block.bytes.size;
}

bool pfc_skeleton_read(const pfc_skeleton *skeleton, pfc_bytes file, uint8_t *counters,
                       pfc_array *found, pfc_arena *arena)
{
    pfc_error err = {0};
    pfc_instr_index index;
    if (pfc_instr_open(&index, file, &err) != PFC_OK || !has_same_frame(skeleton, &index))
        return false;
    pfc_cursor in = pfc_cursor_over(file, NULL, &err);
    in.at = index.table.payload_at;
    const uint8_t *shared = skeleton->shared;
    const record_sites *sites = skeleton->sites.items;
    uint64_t growth = 0; /* That an item's size claims, less what its blocks have shown. */
    for (const gap *next = skeleton->gaps.items;; next++) {
        const uint8_t *bytes = pfc_take(&in, next->before, NULL);
        if (!pfc_ok(&in) || memcmp(bytes, shared, next->before) != 0) return false;
        shared += next->before;
        if (next->kind == GAP_COUNTERS) {
            bytes = pfc_take(&in, next->size, NULL);
            if (!pfc_ok(&in)) return false;
            memcpy(counters, bytes, next->size);
            counters += next->size;
        } else if (next->kind == GAP_VALUES) {
            size_t size = read_values(&in, sites++, found, arena);
            if (size == 0) return false;
            growth -= (uint64_t)size - next->size;
        } else if (growth != 0) {
            return false;
        } else if (next->kind == GAP_ITEM_SIZE) {
            growth = pfc_read_u64(&in, NULL) - next->size;
        } else {
            return in.at + pfc_padding(in.at) == index.container.offsets[PFC_SECTION_FUNCTIONS];
        }
    }
}
