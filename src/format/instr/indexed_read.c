#include "format/instr/draft.h"
#include "format/instr/look_up.h"

static void read_records(pfc_instr_draft *draft, const pfc_instr_index *index)
{
    const pfc_table *table = &index->table;
    pfc_cursor in = pfc_cursor_over(table->file, table->section, draft->err);
    if (table->count <= table->file.size / PFC_SMALLEST_ITEM &&
        !pfc_array_reserve(&draft->records, draft->arena, table->count + table->count / 16 + 1))
        pfc_draft_need(draft, NULL);
    pfc_instr_walk walk = {.table.at = table->payload_at};
    for (;;) {
        pfc_instr_record *record = pfc_array_push(&draft->records, draft->arena);
        if (!pfc_draft_need(draft, record)) return;
        if (!pfc_instr_next(index, &walk, record, draft->err)) break;
        in.at = walk.table.at;
        pfc_draft_claim(draft, &in, record->name.size);
    }
    draft->records.count--;
    pfc_check_walk_end(index, walk.table.at, draft->err);
}

static void read_traces(pfc_instr_draft *draft, pfc_cursor in)
{
    uint64_t count = pfc_read_u64(&in, "number of traces");
    draft->profile.traces_seen = pfc_read_u64(&in, "stream size");
    while (count-- && pfc_ok(&in)) {
        pfc_instr_trace trace = {.weight = pfc_read_u64(&in, "trace")};
        pfc_bytes words =
            pfc_read_array(&in, pfc_read_u64(&in, "trace"), sizeof(uint64_t), "trace");
        size_t length = words.size / sizeof(uint64_t);
        uint64_t *hashes = pfc_draft_need(draft, PFC_NEW_RAW(draft->arena, uint64_t, length));
        for (; hashes && trace.length < length; trace.length++)
            hashes[trace.length] = pfc_load_u64(words.data + trace.length * sizeof(uint64_t));
        trace.name_hashes = hashes;
        pfc_draft_push(draft, &draft->traces, &trace);
    }
}

static bool find_section(const pfc_indexed *container, pfc_section section, const char *name,
                         pfc_cursor *in)
{
    in->section = name;
    in->at = container->offsets[section];
    return in->at != 0;
}

void pfc_draft_indexed(pfc_instr_draft *draft, pfc_bytes file)
{
    pfc_instr_index index;
    if (pfc_instr_open(&index, file, draft->err) != PFC_OK) return;
    const pfc_indexed *container = &index.container;
    draft->profile.version = container->version;
    draft->profile.flags = container->flags & PFC_KIND_FLAGS;
    draft->held = file.size;
    read_records(draft, &index);

    pfc_cursor in = pfc_cursor_over(file, NULL, draft->err);
    if (find_section(container, PFC_SECTION_BINARY_IDS, "binary ids", &in)) {
        pfc_bytes ids = pfc_read_bytes(&in, pfc_read_u64(&in, "size"), "ids");
        pfc_draft_binary_ids(draft, in, ids);
    }
    if (find_section(container, PFC_SECTION_VTABLE_NAMES, "vtable names", &in)) {
        pfc_bytes names = pfc_read_bytes(&in, pfc_read_u64(&in, "size"), "names");
        pfc_read_bytes(&in, pfc_padding(names.size), "padding");
        pfc_draft_vtable_names(draft, in, names);
    }
    if (container->flags & PFC_FLAG_TEMPORAL &&
        find_section(container, PFC_SECTION_TRACES, "temporal traces", &in))
        read_traces(draft, in);
}
