#include "base/sink.h"
#include "format/container.h"
#include "format/magic.h"

PFC_APART static void put_zero_words(pfc_sink *out, int count)
{
    while (count-- > 0) pfc_put_size(out, 0);
}

/* The summary of no counters, and a table with one empty bucket. */
static size_t put_no_functions(const pfc_indexed_parts *parts, pfc_sink *out)
{
    if (parts->version >= PFC_SUMMARY_SINCE) {
        pfc_put_size(out, PFC_SUMMARY_FIELDS);
        pfc_put_size(out, PFC_SUMMARY_CUTOFFS);
        put_zero_words(out, PFC_SUMMARY_FIELDS);
        for (int i = 0; i < PFC_SUMMARY_CUTOFFS; i++) {
            pfc_put_size(out, pfc_summary_cutoffs[i]);
            put_zero_words(out, 2);
        }
    }
    size_t table_at = out->position;
    pfc_put_size(out, 1);
    put_zero_words(out, 2);
    return table_at;
}

static size_t put_section(const pfc_indexed_parts *parts, pfc_section section, pfc_sink *out)
{
    const pfc_emitter *emitter = &parts->sections[section];
    if (parts->version < pfc_section_since[section]) {
        if (emitter->emit) pfc_sink_fail(out, PFC_INVALID);
        return 0;
    }
    if (emitter->emit) return emitter->emit(emitter->context, out);
    if (section == PFC_SECTION_FUNCTIONS) return put_no_functions(parts, out);
    if (section == PFC_SECTION_MEMPROF || section == PFC_SECTION_TRACES) return 0;
    size_t start = out->position;
    put_zero_words(out, 1);
    return start;
}

static void put_container(const pfc_indexed_parts *parts, size_t *offsets, pfc_sink *out)
{
    static const uint8_t file_order[] = {PFC_SECTION_FUNCTIONS, PFC_SECTION_MEMPROF,
                                         PFC_SECTION_BINARY_IDS, PFC_SECTION_VTABLE_NAMES,
                                         PFC_SECTION_TRACES};
    uint32_t flags = parts->flags & ~(PFC_FLAG_MEMPROF | PFC_FLAG_TEMPORAL);
    if (offsets[PFC_SECTION_MEMPROF]) flags |= PFC_FLAG_MEMPROF;
    if (offsets[PFC_SECTION_TRACES]) flags |= PFC_FLAG_TEMPORAL;

    out->position = 0;
    pfc_put_u64(out, PFC_MAGIC_INDEXED);
    pfc_put_u32(out, parts->version);
    pfc_put_u32(out, flags);
    put_zero_words(out, 2); /* An unused word, and MD5 as the hash type. */
    for (int section = 0; section < PFC_SECTION_COUNT; section++)
        if (parts->version >= pfc_section_since[section]) pfc_put_size(out, offsets[section]);
    for (int i = 0; i < PFC_SECTION_COUNT; i++)
        offsets[file_order[i]] = put_section(parts, (pfc_section)file_order[i], out);
}

pfc_status pfc_indexed_write(const pfc_indexed_parts *parts, pfc_sink *out)
{
    size_t offsets[PFC_SECTION_COUNT] = {0};
    pfc_sink counter = {0};
    if (parts->version < 1 || parts->version > PFC_INDEXED_NEWEST) return PFC_INVALID;
    put_container(parts, offsets, &counter);
    if (counter.status != PFC_OK) return counter.status;
    put_container(parts, offsets, out);
    return pfc_sink_flush(out);
}
