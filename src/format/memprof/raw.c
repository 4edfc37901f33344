#include "format/memprof/raw.h"

#include "base/arithmetic.h"
#include "format/magic.h"
#include "format/memprof/fields.h"
#include "format/memprof/layout.h"

enum { HEADER_SIZE = 48, BUILD_ID_ROOM = 32 };
enum { SEGMENTS, BLOCKS, STACKS, PART_COUNT };

static const pfc_dump_layout layouts[PFC_DUMP_NEWEST] = {
    {PFC_MEMPROF_DATA_TYPE_ID, 0, false, 14, 15},
    {PFC_MEMPROF_MAX_LIFETIME_ACCESS_DENSITY, 0, false, 16, 16},
    {PFC_MEMPROF_MAX_LIFETIME_ACCESS_DENSITY, 0, true, 17, PFC_LLVM_NEWEST},
    {PFC_MEMPROF_ACCESS_HISTOGRAM, 8, true, 19, PFC_LLVM_NEWEST},
    {PFC_MEMPROF_ACCESS_HISTOGRAM, 2, true, 22, PFC_LLVM_NEWEST},
};

typedef struct block {
    const uint8_t *fields;
    uint32_t bucket_count; /* The histogram follows the fields. */
    uint32_t next;         /* A link, as index + 1, to the context's next block. */
} block;

typedef struct reader {
    pfc_dump *dump;
    pfc_arena *arena;
    pfc_cursor in;
} reader;

static block *follow(const pfc_dump *dump, uint32_t link)
{
    return link ? pfc_array_at(&dump->blocks, link - 1) : NULL;
}

static bool fits(reader *self, bool did_fit)
{
    if (!did_fit) pfc_fail(&self->in, PFC_NO_SPACE, "no room for the dump");
    return pfc_ok(&self->in);
}

static bool is_same_segment(const pfc_dump_segment *a, const pfc_dump_segment *b)
{
    return a->start == b->start && a->end == b->end && pfc_bytes_equal(a->build_id, b->build_id);
}

static void read_segments(reader *self)
{
    static const char what[] = "segment";
    pfc_cursor *in = &self->in;
    pfc_array *known = &self->dump->segments;
    size_t count = pfc_read_size(in, "segment count");
    for (size_t i = 0; i < count && pfc_ok(in); i++) {
        pfc_dump_segment segment = {0};
        segment.start = pfc_read_u64(in, what);
        segment.end = pfc_read_u64(in, what);
        segment.offset = pfc_read_u64(in, what);
        uint64_t id_size = self->dump->layout->has_build_ids ? pfc_read_u64(in, what) : 0;
        if (id_size > BUILD_ID_ROOM)
            pfc_fail_with(in, PFC_MALFORMED, "a build id cannot have {} bytes", id_size, 0);
        segment.build_id = pfc_read_bytes(in, BUILD_ID_ROOM, what);
        if (!pfc_ok(in)) return;
        segment.build_id.size = (size_t)id_size;

        /* The program comes first. Libraries may be loaded and unloaded between dumps. */
        if (self->dump->dump_count == 0) {
            pfc_dump_segment *slot = pfc_array_push(known, self->arena);
            if (fits(self, slot)) *slot = segment;
        } else if (i == 0 && (known->count == 0 || !is_same_segment(&segment, known->items))) {
            pfc_fail(in, PFC_MISMATCH,
                     "the dumps in this file come from different processes; pass each as a file "
                     "of its own");
        }
    }
}

/* Reads a stack id, and returns its context or NULL. */
static pfc_dump_context *read_context(reader *self)
{
    uint64_t id = pfc_read_u64(&self->in, "stack id");
    pfc_set *contexts = &self->dump->contexts;
    uint32_t index = pfc_set_intern(contexts, self->arena, &id);
    return fits(self, index != PFC_NONE) ? pfc_array_at(&contexts->array, index) : NULL;
}

static size_t size_of_fields(uint32_t last)
{
    size_t size = 0;
    for (uint32_t field = 1; field <= last; field++) size += pfc_memprof_field_size(field);
    return size;
}

/* A dump has one block and one stack for each context. */
static void reserve(reader *self, size_t count)
{
    pfc_dump *dump = self->dump;
    fits(self, pfc_set_reserve(&dump->contexts, self->arena, count) &&
                   pfc_array_reserve(&dump->blocks, self->arena, count) &&
                   pfc_array_reserve(&dump->listed, self->arena, count + 1));
}

static void read_blocks(reader *self)
{
    pfc_cursor *in = &self->in;
    const pfc_dump_layout *layout = self->dump->layout;
    size_t size = size_of_fields(layout->field_count);
    size_t buckets_at = size_of_fields(PFC_MEMPROF_ACCESS_HISTOGRAM_SIZE - 1);
    size_t count = pfc_read_size(in, "block count");
    if (self->dump->dump_count == 0) reserve(self, (size_t)pfc_min(count, pfc_left(in) / size));
    for (; count > 0; count--) {
        pfc_dump_context *context = read_context(self);
        const uint8_t *fields = pfc_read_bytes(in, size, "info block").data;
        block *slot = pfc_array_push(&self->dump->blocks, self->arena);
        if (!fits(self, slot)) return;
        uint32_t buckets = layout->bucket_size ? pfc_load_u32(fields + buckets_at) : 0;
        pfc_read_array(in, buckets, layout->bucket_size, "histogram");
        *slot = (block){fields, buckets, 0};
        block *last = follow(self->dump, context->last_block);
        *(last ? &last->next : &context->first_block) = self->dump->blocks.count;
        context->last_block = self->dump->blocks.count;
    }
}

static void list(reader *self, uint32_t index)
{
    uint32_t *slot = pfc_array_push(&self->dump->listed, self->arena);
    if (fits(self, slot)) *slot = index;
}

static void read_stacks(reader *self)
{
    pfc_cursor *in = &self->in;
    for (size_t count = pfc_read_size(in, "stack count"); count > 0; count--) {
        pfc_dump_context *context = read_context(self);
        uint64_t depth = pfc_read_u64(in, "stack depth");
        pfc_bytes addresses = pfc_read_array(in, depth, sizeof(uint64_t), "stack");
        if (!pfc_ok(in)) return;
        if (context->addresses.data && !pfc_bytes_equal(context->addresses, addresses))
            pfc_fail_with(in, PFC_MALFORMED, "id {} stands for two different stacks", context->id,
                          0);
        context->addresses = addresses;
        list(self, (uint32_t)(context - PFC_ITEMS(self->dump->contexts.array, pfc_dump_context)));
    }
    list(self, PFC_NONE);
}

/* Reads a header, confines the cursor to its dump, and finds the parts. */
static void read_header(reader *self, size_t parts[PART_COUNT])
{
    pfc_cursor *in = &self->in;
    pfc_dump *dump = self->dump;
    size_t start = in->at;
    in->section = "header";
    if (pfc_read_u64(in, "magic") != PFC_MAGIC_MEMPROF_RAW)
        pfc_fail(in, PFC_MALFORMED,
                 start ? "what follows a dump is not another; was the program's output mixed in?"
                       : "not a raw MemProf dump");
    uint64_t version = pfc_read_u64(in, "version");
    if (version < 1 || version > PFC_DUMP_NEWEST)
        pfc_fail_with(in, PFC_UNSUPPORTED, "version {} is not one of 1 to {}", version,
                      PFC_DUMP_NEWEST);
    if (start && version != dump->version)
        pfc_fail_with(in, PFC_MISMATCH, "a dump of version {} follows one of version {}", version,
                      dump->version);
    uint64_t size = pfc_read_u64(in, "size");
    for (int part = 0; part < PART_COUNT; part++) {
        uint64_t offset = pfc_read_u64(in, "offset");
        if (offset < HEADER_SIZE || offset > size)
            pfc_fail_with(in, PFC_MALFORMED, "offset {} lies outside the dump's {} bytes", offset,
                          size);
        parts[part] = start + (size_t)offset;
    }
    pfc_read_bytes(in, size - HEADER_SIZE, "dump");
    if (!pfc_ok(in)) return;
    in->file.size = in->at;
    dump->version = (uint32_t)version;
    dump->layout = &layouts[version - 1];
}

static void enter(reader *self, const char *section, size_t offset)
{
    self->in.section = section;
    self->in.at = offset;
}

pfc_status pfc_dump_read(pfc_dump *dump, pfc_bytes file, pfc_arena *arena, pfc_error *err)
{
    reader self = {dump, arena, pfc_cursor_over(file, NULL, err)};
    *dump = (pfc_dump){.segments = PFC_ARRAY_OF(pfc_dump_segment),
                       .contexts = PFC_SET_OF(pfc_dump_context, sizeof(uint64_t)),
                       .blocks = PFC_ARRAY_OF(block),
                       .listed = PFC_ARRAY_OF(uint32_t)};
    do {
        size_t parts[PART_COUNT];
        read_header(&self, parts);
        if (!pfc_ok(&self.in)) return err->status;
        enter(&self, "segments", parts[SEGMENTS]);
        read_segments(&self);
        enter(&self, "blocks", parts[BLOCKS]);
        read_blocks(&self);
        enter(&self, "stacks", parts[STACKS]);
        read_stacks(&self);
        dump->dump_count++;
        self.in.at = self.in.file.size;
        self.in.file = file;
    } while (pfc_left(&self.in));

    for (uint32_t i = 0; i < dump->contexts.array.count && pfc_ok(&self.in); i++) {
        const pfc_dump_context *context = pfc_array_at(&dump->contexts.array, i);
        if (context->addresses.data) continue;
        const block *orphan = follow(dump, context->first_block);
        enter(&self, "blocks", (size_t)(orphan->fields - file.data));
        pfc_fail_with(&self.in, PFC_MALFORMED, "there is no stack with id {}", context->id, 0);
    }
    return err->status;
}

static void decode(const pfc_dump *dump, const uint8_t *at, pfc_memprof_info *info)
{
    *info = (pfc_memprof_info){.schema = PFC_MEMPROF_BIT(dump->layout->field_count + 1) - 2};
    PFC_UNROLL
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        if (field > dump->layout->field_count) break;
        size_t size = pfc_memprof_field_size(field);
        info->values[field] = size == 8 ? pfc_load_u64(at) : pfc_load_u32(at);
        at += size;
    }
    /* A pointer in the process that wrote it. */
    info->values[PFC_MEMPROF_ACCESS_HISTOGRAM] = 0;
}

/* The runtime's blocks describe their latest allocation, and count how each compared with the one
 * before. LLVM joins two dumps' blocks in the same way. */
static void append_later(pfc_memprof_info *info, const pfc_memprof_info *later)
{
    const pfc_memprof_info before = *info;
    const uint64_t *old = before.values, *added = later->values;
    uint64_t *sum = info->values;
    pfc_memprof_combine(info, later, 1);
    for (uint32_t field = PFC_MEMPROF_NUM_MIGRATED_CPU; field <= PFC_MEMPROF_DATA_TYPE_ID; field++)
        sum[field] = old[field];
    sum[PFC_MEMPROF_NUM_LIFETIME_OVERLAPS] +=
        added[PFC_MEMPROF_ALLOC_TIMESTAMP] < old[PFC_MEMPROF_DEALLOC_TIMESTAMP];
    sum[PFC_MEMPROF_NUM_SAME_ALLOC_CPU] +=
        added[PFC_MEMPROF_ALLOC_CPU_ID] == old[PFC_MEMPROF_ALLOC_CPU_ID];
    sum[PFC_MEMPROF_NUM_SAME_DEALLOC_CPU] +=
        added[PFC_MEMPROF_DEALLOC_CPU_ID] == old[PFC_MEMPROF_DEALLOC_CPU_ID];
    static const uint8_t latest[] = {PFC_MEMPROF_ALLOC_TIMESTAMP, PFC_MEMPROF_DEALLOC_TIMESTAMP,
                                     PFC_MEMPROF_ALLOC_CPU_ID, PFC_MEMPROF_DEALLOC_CPU_ID};
    for (size_t i = 0; i < PFC_COUNT(latest); i++) sum[latest[i]] = added[latest[i]];
}

void pfc_dump_info(const pfc_dump *dump, const pfc_dump_context *context, pfc_memprof_info *info)
{
    const block *each = follow(dump, context->first_block);
    decode(dump, each->fields, info);
    while ((each = follow(dump, each->next))) {
        pfc_memprof_info later;
        decode(dump, each->fields, &later);
        append_later(info, &later);
    }
    pfc_memprof_derive_density(info);
}

/* Version 5 has 12 bits of mantissa under 4 of exponent. */
static uint64_t bucket_value(const uint8_t *at, size_t size)
{
    if (size == sizeof(uint64_t)) return pfc_load_u64(at);
    return (uint64_t)(pfc_load_u16(at) & 0xfff) << (pfc_load_u16(at) >> 12);
}

void pfc_dump_histogram(const pfc_dump *dump, const pfc_dump_context *context, uint64_t *buckets)
{
    size_t size = dump->layout->bucket_size, start = size_of_fields(dump->layout->field_count);
    for (const block *each = follow(dump, context->first_block); each;
         each = follow(dump, each->next))
        for (size_t i = 0; i < each->bucket_count; i++)
            buckets[i] =
                pfc_saturating_add(buckets[i], bucket_value(each->fields + start + i * size, size));
}
