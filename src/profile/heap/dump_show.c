/* The YAML that LLVM prints for a raw dump. Nothing reads it back. */
#include "base/print.h"
#include "format/canonical_name.h"
#include "format/memprof/text.h"
#include "format/yaml.h"
#include "profile/heap/dump.h"

typedef struct printer {
    const pfc_dump *dump;
    const pfc_heap_resolver *resolver;
    const pfc_dump_outcome *outcome;
    const pfc_memprof_builder *builder;
    pfc_sink *out;
    pfc_bytes *frame_texts; /* By frame, since each is printed many times. */
    uint64_t *buckets;      /* Room for the longest histogram. */
} printer;

static void put_address(pfc_sink *out, const char *start, uint64_t value)
{
    pfc_put_text(out, start);
    int shift = 60;
    while (shift > 0 && value >> shift == 0) shift -= 4;
    for (; shift >= 0; shift -= 4)
        pfc_put_u8(out, (uint8_t)"0123456789ABCDEF"[value >> shift & 15]);
    PFC_PUT(out, "\n");
}

/* LLVM quotes no name. We quote those that might not read back as they are. */
static void put_name(pfc_sink *out, pfc_bytes name)
{
    bool is_mangled = pfc_starts_with(name, PFC_TEXT("_Z"));
    for (size_t i = 0; i < name.size; i++)
        is_mangled &= name.data[i] > ' ' && name.data[i] <= '~' && name.data[i] != ':';
    if (is_mangled)
        pfc_put_bytes(out, name);
    else
        pfc_yaml_put_string(out, name);
}

static void put_frame(pfc_sink *out, const pfc_heap_resolver *resolver, uint32_t id)
{
    pfc_memprof_frame frame = pfc_memprof_decode_frame(pfc_builder_frame_at(resolver->builder, id));
    put_number_line(out, "      -\n        Function: ", frame.function);
    PFC_PUT(out, "        SymbolName: ");
    put_name(out, pfc_canonical_name(pfc_resolved_name(resolver, frame.function)));
    put_number_line(out, "\n        LineOffset: ", frame.line_offset);
    put_number_line(out, "        Column: ", frame.column);
    put_number_line(out, "        Inline: ", frame.is_inline);
}

static bool make_frame_texts(printer *self)
{
    const pfc_heap_resolver *resolver = self->resolver;
    uint32_t count = self->builder->frames.array.count;
    self->frame_texts = PFC_NEW_RAW(resolver->scratch, pfc_bytes, count);
    for (uint32_t id = 0; self->frame_texts && id < count; id++) {
        pfc_sink text = {0};
        put_frame(&text, resolver, id);
        uint8_t *memory = PFC_NEW_RAW(resolver->scratch, uint8_t, text.position);
        if (!memory) return false;
        pfc_sink_init(&text, memory, text.position, NULL, NULL);
        put_frame(&text, resolver, id);
        self->frame_texts[id] = (pfc_bytes){memory, text.used};
    }
    return self->frame_texts;
}

static bool make_buckets(printer *self)
{
    size_t longest = 0;
    for (uint32_t link = 1; link <= self->resolver->allocation_count; link++) {
        pfc_memprof_info info;
        pfc_builder_get_info(self->builder, pfc_builder_follow(self->builder, link), &info);
        size_t size = (size_t)info.values[PFC_MEMPROF_ACCESS_HISTOGRAM_SIZE];
        if (longest < size) longest = size;
    }
    return (self->buckets = PFC_NEW(self->resolver->scratch, uint64_t, longest));
}

static void put_stack(const printer *self, uint32_t stack, const char *before_each)
{
    while (stack != PFC_ROOT) {
        const pfc_path *path = pfc_path_at(&self->builder->stacks, stack);
        pfc_put_text(self->out, before_each);
        pfc_put_bytes(self->out, self->frame_texts[path->label]);
        stack = path->parent;
    }
}

static void put_allocation(const printer *self, const pfc_built_site *site)
{
    pfc_sink *out = self->out;
    pfc_memprof_info info;
    pfc_builder_get_info(self->builder, site, &info);
    PFC_PUT(out, "    -\n      Callstack:\n");
    put_stack(self, site->stack, "");
    PFC_PUT(out, "      MemInfoBlock:\n");
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        PFC_PUT(out, "        ");
        pfc_put_text(out, pfc_memprof_field_name((pfc_memprof_field)field));
        put_number_line(out, ": ", info.values[field]);
    }
    size_t count = (size_t)info.values[PFC_MEMPROF_ACCESS_HISTOGRAM_SIZE];
    if (count == 0) return;
    ptrdiff_t index = site - pfc_builder_follow(self->builder, 1);
    uint32_t context = self->outcome->kept_ids[self->resolver->context_of_site[index]];
    pfc_dump_histogram(self->dump, pfc_array_at(&self->dump->contexts.array, context),
                       self->buckets);
    PFC_PUT(out, "        AccessHistogramValues:");
    for (size_t i = 0; i < count; i++) {
        PFC_PUT(out, " ");
        pfc_put_decimal(out, self->buckets[i]);
        self->buckets[i] = 0;
    }
    PFC_PUT(out, "\n");
}

static void put_record(const printer *self, const pfc_built_record *record)
{
    put_number_line(self->out, "  -\n    FunctionGUID: ", record->function);
    if (record->first[PFC_ALLOCATION]) PFC_PUT(self->out, "    AllocSites:\n");
    PFC_EACH_SITE (site, self->builder, record, PFC_ALLOCATION) put_allocation(self, site);
    if (record->first[PFC_CALL]) PFC_PUT(self->out, "    CallSites:\n");
    PFC_EACH_SITE (site, self->builder, record, PFC_CALL) put_stack(self, site->stack, "    -\n");
}

static void put_head(const printer *self)
{
    pfc_sink *out = self->out;
    uint32_t allocating = 0;
    for (uint32_t id = 0; id < self->builder->records.array.count; id++)
        allocating += pfc_builder_record_at(self->builder, id)->first[PFC_ALLOCATION] != 0;
    put_number_line(out, "MemprofProfile:\n  Summary:\n    Version: ", self->dump->version);
    put_number_line(out, "    NumSegments: ", self->dump->segments.count);
    put_number_line(out, "    NumMibInfo: ", self->resolver->allocation_count);
    put_number_line(out, "    NumAllocFunctions: ", allocating);
    put_number_line(out, "    NumStackOffsets: ", self->outcome->kept);
    PFC_PUT(out, "  Segments:\n");
    for (uint32_t i = 0; i < self->dump->segments.count; i++) {
        const pfc_dump_segment *segment = pfc_array_at(&self->dump->segments, i);
        pfc_put_text(out,
                     segment->build_id.size ? "  -\n    BuildId: " : "  -\n    BuildId: <None>");
        pfc_put_hex_bytes(out, segment->build_id);
        put_address(out, "\n    Start: 0x", segment->start);
        put_address(out, "    End: 0x", segment->end);
        put_address(out, "    Offset: 0x", segment->offset);
    }
    PFC_PUT(out, "  Records:\n");
}

pfc_status pfc_dump_show(const pfc_dump *dump, const pfc_heap_resolver *resolver,
                         const pfc_dump_outcome *outcome, pfc_sink *out)
{
    printer self = {dump, resolver, outcome, resolver->builder, out, NULL, NULL};
    if (!make_frame_texts(&self) || !make_buckets(&self) ||
        !pfc_memprof_put_summary(self.builder, out))
        return PFC_NO_SPACE;
    put_head(&self);
    for (uint32_t id = 0; id < self.builder->records.array.count && out->status == PFC_OK; id++)
        put_record(&self, pfc_builder_record_at(self.builder, id));
    return pfc_sink_flush(out);
}
