/* A builder as the YAML that LLVM 22 prints. */
#include "base/print.h"
#include "base/sort.h"
#include "format/memprof/data.h"
#include "format/memprof/text.h"
#include "format/yaml.h"

/* Values line up this far after the start of their keys, and flow collections wrap past this
 * column. */
enum { KEY_WIDTH = 17, WRAP_COLUMN = 80 };

typedef struct frame_line {
    uint8_t text[128];
    size_t size;
} frame_line;

typedef struct writer {
    const pfc_memprof_builder *builder;
    pfc_sink *out;
    frame_line *frame_lines; /* By frame, since each is printed many times. */
    uint32_t *data_order;
} writer;

/* `key` comes with its indent, of `indent` columns, and its colon. */
static void put_key(pfc_sink *out, size_t indent, const char *key)
{
    pfc_bytes text = pfc_bytes_of(key);
    pfc_put_bytes(out, text);
    pfc_put_spaces(out, text.size < indent + KEY_WIDTH ? indent + KEY_WIDTH - text.size : 1);
}

static void put_guid(pfc_sink *out, uint64_t guid)
{
    PFC_PUT(out, "0x");
    pfc_put_hex(out, guid, 1);
}

typedef struct flow_list {
    size_t line_at, bracket_column, count;
} flow_list;

static flow_list begin_flow(pfc_sink *out, size_t indent, const char *key)
{
    size_t line_at = out->position;
    put_key(out, indent, key);
    flow_list list = {line_at, out->position - line_at, 0};
    PFC_PUT(out, "[ ");
    return list;
}

static void next_in_flow(pfc_sink *out, flow_list *list)
{
    if (list->count++) PFC_PUT(out, ", ");
    if (out->position - list->line_at <= WRAP_COLUMN) return;
    PFC_PUT(out, "\n");
    list->line_at = out->position;
    pfc_put_spaces(out, list->bracket_column + 2);
}

/* ---- Records ---- */

static bool make_frame_lines(writer *self)
{
    const pfc_memprof_builder *builder = self->builder;
    self->frame_lines = PFC_NEW_RAW(builder->scratch, frame_line, builder->frames.array.count);
    if (!self->frame_lines) return false;
    for (uint32_t id = 0; id < builder->frames.array.count; id++) {
        pfc_memprof_frame frame = pfc_memprof_decode_frame(pfc_builder_frame_at(builder, id));
        frame_line *kept = &self->frame_lines[id];
        pfc_sink line;
        pfc_sink_init(&line, kept->text, sizeof kept->text, NULL, NULL);
        PFC_PUT(&line, "          - { Function: ");
        put_guid(&line, frame.function);
        PFC_PUT(&line, ", LineOffset: ");
        pfc_put_decimal(&line, frame.line_offset);
        PFC_PUT(&line, ", Column: ");
        pfc_put_decimal(&line, frame.column);
        PFC_PUT(&line, ", ");
        if (line.used > WRAP_COLUMN) PFC_PUT(&line, "\n              ");
        PFC_PUT(&line, "IsInlineFrame: ");
        pfc_put_text(&line, frame.is_inline ? "true }\n" : "false }\n");
        kept->size = line.used;
    }
    return true;
}

static void put_stack(const writer *self, const char *key, uint32_t stack)
{
    enum { LOOK_AHEAD = 6 };
    if (stack == PFC_ROOT) {
        put_key(self->out, 8, key);
        PFC_PUT(self->out, "[]");
    } else {
        pfc_put_text(self->out, key);
    }
    PFC_PUT(self->out, "\n");
    while (stack != PFC_ROOT) {
        const pfc_path *path = pfc_path_at(&self->builder->stacks, stack);
        /* A path's callers tend to lie just before it. */
        if (stack > LOOK_AHEAD) {
            const frame_line *later = &self->frame_lines[path[-LOOK_AHEAD].label];
            PFC_PREFETCH(later->text);
            PFC_PREFETCH(&later->size);
        }
        pfc_put(self->out, self->frame_lines[path->label].text,
                self->frame_lines[path->label].size);
        stack = path->parent;
    }
}

static void put_allocation(const writer *self, const pfc_built_site *site)
{
    pfc_sink *out = self->out;
    pfc_memprof_info info;
    pfc_builder_get_info(self->builder, site, &info);
    put_stack(self, "      - Callstack:", site->stack);
    pfc_put_text(out, self->builder->schema ? "        MemInfoBlock:\n"
                                            : "        MemInfoBlock:    {}\n");
    for (uint32_t field = 1; field < PFC_MEMPROF_FIELD_END; field++) {
        if (!((self->builder->schema & info.schema) >> field & 1)) continue;
        pfc_bytes name = pfc_bytes_of(pfc_memprof_field_name((pfc_memprof_field)field));
        pfc_put_spaces(out, 10);
        pfc_put_bytes(out, name);
        PFC_PUT(out, ":");
        pfc_put_spaces(out, name.size + 1 < KEY_WIDTH ? KEY_WIDTH - 1 - name.size : 1);
        put_number_line(out, "", info.values[field]);
    }
}

static void put_call(const writer *self, const pfc_built_site *site)
{
    put_stack(self, "      - Frames:", site->stack);
    if (site->callee_count == 0) return;
    flow_list list = begin_flow(self->out, 8, "        CalleeGuids:");
    for (uint32_t i = 0; i < site->callee_count; i++) {
        next_in_flow(self->out, &list);
        put_guid(self->out, pfc_builder_values(self->builder, site)[i]);
    }
    PFC_PUT(self->out, " ]\n");
}

static void put_record(const writer *self, const pfc_built_record *record)
{
    put_key(self->out, 4, "  - GUID:");
    put_guid(self->out, record->function);
    PFC_PUT(self->out, "\n");
    if (record->first[PFC_ALLOCATION]) PFC_PUT(self->out, "    AllocSites:\n");
    PFC_EACH_SITE (site, self->builder, record, PFC_ALLOCATION) put_allocation(self, site);
    if (record->first[PFC_CALL]) PFC_PUT(self->out, "    CallSites:\n");
    PFC_EACH_SITE (site, self->builder, record, PFC_CALL) put_call(self, site);
}

/* ---- The data-access profile ---- */

/* Sampled entries go by falling count, cold literals by hash and cold symbols by name. */
static bool datum_before(const void *context, uint32_t a, uint32_t b)
{
    const pfc_memprof_datum *first = &pfc_data_at(context, a)->datum;
    const pfc_memprof_datum *second = &pfc_data_at(context, b)->datum;
    if (first->is_known_cold != second->is_known_cold) return second->is_known_cold;
    if (!first->is_known_cold) return first->access_count > second->access_count;
    int order = pfc_bytes_compare(first->symbol, second->symbol);
    return order ? order < 0 : first->hash < second->hash;
}

static void put_identity(pfc_sink *out, const pfc_memprof_datum *datum)
{
    if (datum->symbol.size)
        pfc_yaml_put_string(out, datum->symbol);
    else
        pfc_put_decimal(out, datum->hash);
}

static void put_sampled(pfc_sink *out, const pfc_memprof_datum *datum)
{
    put_key(out, 6, datum->symbol.size ? "    - Symbol:" : "    - Hash:");
    put_identity(out, datum);
    put_number_line(out, "\n      AccessCount:     ", datum->access_count);
    if (datum->location_count) PFC_PUT(out, "      Locations:\n");
    for (size_t i = 0; i < datum->location_count; i++) {
        put_key(out, 10, "        - FileName:");
        pfc_yaml_put_string(out, datum->locations[i].file);
        put_number_line(out, "\n          Line:            ", datum->locations[i].line);
    }
}

static void put_data_list(const writer *self, pfc_data_list list, const char *key)
{
    flow_list flow = {0};
    if (pfc_data_count_in(self->builder, list) == 0) return;
    if (list == PFC_COLD_LITERALS)
        flow = begin_flow(self->out, 2, key);
    else
        pfc_put_text(self->out, key);
    for (uint32_t i = 0; i < pfc_data_count(self->builder); i++) {
        const pfc_data_entry *entry = pfc_data_at(self->builder, self->data_order[i]);
        if (entry->key.list != list) continue;
        if (list == PFC_SAMPLED) {
            put_sampled(self->out, &entry->datum);
        } else if (list == PFC_COLD_SYMBOLS) {
            PFC_PUT(self->out, "    - ");
            put_identity(self->out, &entry->datum);
            PFC_PUT(self->out, "\n");
        } else {
            next_in_flow(self->out, &flow);
            put_identity(self->out, &entry->datum);
        }
    }
    if (list == PFC_COLD_LITERALS) PFC_PUT(self->out, " ]\n");
}

/* ---- The document ---- */

/* Whether some frame occurs both inlined and not. */
static bool has_twins(const pfc_memprof_builder *builder)
{
    for (uint32_t id = 0; id < builder->frames.array.count; id++) {
        pfc_built_frame twin = PFC_ITEMS(builder->frames.array, pfc_built_frame)[id];
        if (!twin.bytes[PFC_FRAME_SIZE - 1]) continue;
        twin.bytes[PFC_FRAME_SIZE - 1] = false;
        if (pfc_set_find(&builder->frames, &twin) != PFC_NONE) return true;
    }
    return false;
}

/* Unlike a stored summary, one that LLVM computes ignores which frames are inlined. */
static bool summarize(const pfc_memprof_builder *builder, pfc_memprof_summary *summary)
{
    if (!has_twins(builder)) return pfc_builder_summarize(builder, NULL, summary);
    pfc_set contexts = PFC_SET_OF(uint64_t, sizeof(uint64_t));
    uint64_t *hashes = pfc_builder_hash_contexts(builder, 0);
    uint32_t *context_of =
        PFC_NEW_RAW(builder->scratch, uint32_t, (size_t)builder->stacks.array.count + 1);
    if (!hashes || !context_of) return false;
    for (uint32_t link = 1; link <= builder->sites.count; link++) {
        uint32_t stack = pfc_builder_follow(builder, link)->stack;
        context_of[stack] = pfc_set_intern(&contexts, builder->scratch, &hashes[stack]);
        if (context_of[stack] == PFC_NONE) return false;
    }
    return pfc_builder_summarize(builder, context_of, summary);
}

static void put_summary(const writer *self, const pfc_memprof_summary *summary)
{
    pfc_sink *out = self->out;
    const uint64_t *contexts = summary->contexts, *largest = summary->largest_size;
    PFC_PUT(out, "---\n# MemProfSummary:\n");
    put_number_line(out, "#   Total contexts: ", contexts[0] + contexts[1] + contexts[2]);
    put_number_line(out, "#   Total cold contexts: ", contexts[PFC_MEMPROF_COLD]);
    put_number_line(out, "#   Total hot contexts: ", contexts[PFC_MEMPROF_HOT]);
    put_number_line(out, "#   Maximum cold context total size: ", largest[PFC_MEMPROF_COLD]);
    put_number_line(out, "#   Maximum warm context total size: ", largest[PFC_MEMPROF_NOT_COLD]);
    put_number_line(out, "#   Maximum hot context total size: ", largest[PFC_MEMPROF_HOT]);
    if (pfc_data_count(self->builder) == 0) return;
    put_number_line(out, "#   Num hot symbols and string literals: ",
                    pfc_data_count_in(self->builder, PFC_SAMPLED));
    put_number_line(
        out, "#   Num known cold symbols: ", pfc_data_count_in(self->builder, PFC_COLD_SYMBOLS));
    put_number_line(out, "#   Num known cold string literals: ",
                    pfc_data_count_in(self->builder, PFC_COLD_LITERALS));
}

bool pfc_memprof_put_summary(const pfc_memprof_builder *builder, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(builder->scratch);
    pfc_memprof_summary summary;
    bool fits = summarize(builder, &summary);
    if (fits) put_summary(&(writer){.builder = builder, .out = out}, &summary);
    pfc_arena_rewind(builder->scratch, mark);
    return fits;
}

static void put_document(const writer *self)
{
    const pfc_memprof_builder *builder = self->builder;
    PFC_PUT(self->out, "---\n");
    if (builder->records.array.count) PFC_PUT(self->out, "HeapProfileRecords:\n");
    for (uint32_t id = 0; id < builder->records.array.count && self->out->status == PFC_OK; id++)
        put_record(self, pfc_builder_record_at(builder, id));
    if (pfc_data_count(builder)) {
        PFC_PUT(self->out, "DataAccessProfiles:\n");
        put_data_list(self, PFC_SAMPLED, "  SampledRecords:\n");
        put_data_list(self, PFC_COLD_SYMBOLS, "  KnownColdSymbols:\n");
        put_data_list(self, PFC_COLD_LITERALS, "  KnownColdStrHashes:");
    } else if (builder->records.array.count == 0) {
        PFC_PUT(self->out, "{}\n");
    }
    PFC_PUT(self->out, "...\n");
}

pfc_status pfc_memprof_write_yaml(const pfc_memprof_builder *builder,
                                  const pfc_memprof_summary *summary, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(builder->scratch);
    pfc_memprof_summary computed;
    writer self = {
        builder, out, NULL,
        pfc_sorted_ids(builder->scratch, pfc_data_count(builder), datum_before, builder)};
    pfc_status status = PFC_NO_SPACE;
    if (self.data_order && make_frame_lines(&self) && (summary || summarize(builder, &computed))) {
        put_summary(&self, summary ? summary : &computed);
        put_document(&self);
        status = pfc_sink_flush(out);
    }
    pfc_arena_rewind(builder->scratch, mark);
    return status;
}
