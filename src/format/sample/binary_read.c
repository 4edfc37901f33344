/* The headers and sections of the two binary formats. */
#include "base/arithmetic.h"
#include "coding/inflate.h"
#include "format/sample/payload.h"

/* NULL for a type that we do not know. */
static const char *name_of_section(uint64_t type)
{
    switch (type) {
    case PFC_SAMPLE_SUMMARY: return "summary";
    case PFC_SAMPLE_NAMES: return "name table";
    case PFC_SAMPLE_CONTEXTS: return "context table";
    case PFC_SAMPLE_OFFSETS: return "offset table";
    case PFC_SAMPLE_FUNCTIONS: return "functions";
    case PFC_SAMPLE_METADATA: return "metadata";
    case PFC_SAMPLE_SYMBOLS: return "symbol list";
    default: return NULL;
    }
}

static pfc_cursor payload_of(pfc_cursor in, const pfc_sample_section *section)
{
    in.section = name_of_section(section->type);
    pfc_focus(&in, (pfc_bytes){in.file.data + section->offset, (size_t)section->size});
    return in;
}

static void read_payload(pfc_sample_decoder *self, pfc_cursor *in,
                         const pfc_sample_section *section)
{
    pfc_sample_read_payload(self, in, section->type, section->own_flags);
    if (is_well(self->reading, in) && pfc_left(in))
        pfc_fail_with(in, PFC_MALFORMED, "{} bytes are left over", pfc_left(in), 0);
}

static void read_section(pfc_sample_decoder *self, pfc_cursor in, const pfc_sample_section *section)
{
    if (!in.section || section->size == 0) return;
    if (!(section->flags & PFC_SECTION_COMPRESSED)) {
        read_payload(self, &in, section);
        return;
    }
    self->reading->features |= feature_if(true, PFC_USES_COMPRESSION);
    uint64_t size = pfc_read_uleb(&in, "plain size");
    pfc_bytes stream = pfc_read_bytes(&in, pfc_read_uleb(&in, "packed size"), "zlib stream");
    pfc_bytes plain = pfc_inflate_new(&in, stream, size, self->reading->scratch);
    if (!pfc_ok(&in)) return;
    in = pfc_cursor_over(plain, in.section, in.err);
    read_payload(self, &in, section);
    if (!pfc_ok(&in)) in.err->offset = (size_t)section->offset;
}

static void read_version(pfc_cursor *in)
{
    in->section = "header";
    pfc_read_uleb(in, "magic");
    uint64_t version = pfc_read_uleb(in, "version");
    if (version != PFC_SAMPLE_VERSION)
        pfc_fail_with(in, PFC_UNSUPPORTED, "version {} is not {}", version, PFC_SAMPLE_VERSION);
}

pfc_cursor pfc_sample_open_sections(pfc_cursor in)
{
    read_version(&in);
    uint64_t count = pfc_read_u64(&in, "number of sections");
    pfc_focus(&in, pfc_read_array(&in, count, PFC_SAMPLE_SECTION_SIZE, "table of sections"));
    return in;
}

bool pfc_sample_next_section(pfc_cursor *table, pfc_bytes file, pfc_sample_section *section)
{
    if (!pfc_left(table)) return false;
    section->type = pfc_read_u64(table, "type");
    section->flags = pfc_read_u32(table, "flags");
    section->own_flags = pfc_read_u32(table, "flags");
    section->offset = pfc_read_u64(table, "offset");
    section->size = pfc_read_u64(table, "size");
    pfc_cursor in = pfc_cursor_over(file, name_of_section(section->type), table->err);
    pfc_seek(&in, section->offset, "section");
    pfc_read_bytes(&in, section->size, "section");
    return pfc_ok(table);
}

/* A small file must not have one payload decoded over and over, nor many inflated to the limit. No
 * layout has a type more than twice. */
static void check_table(pfc_cursor table, pfc_cursor in)
{
    uint8_t times[PFC_SAMPLE_FUNCTIONS + 1] = {0};
    uint64_t stored = 0, inflated = 0;
    for (pfc_sample_section section; pfc_sample_next_section(&table, in.file, &section);) {
        pfc_cursor payload = payload_of(in, &section);
        stored += section.size;
        if (stored > in.file.size) pfc_fail(&table, PFC_MALFORMED, "the sections overlap");
        if (!payload.section) continue;
        if (++times[section.type] > 2)
            pfc_fail_about(&table, PFC_MALFORMED, "more than two sections are of one type: {s}",
                           pfc_bytes_of(payload.section));
        if (section.flags & PFC_SECTION_COMPRESSED && section.size)
            inflated = pfc_saturating_add(inflated, pfc_read_uleb(&payload, "plain size"));
    }
    if (pfc_grows_too_far(in.file.size, inflated))
        pfc_fail_with(&table, PFC_LIMIT, "the sections would grow over 256 times, to {} bytes",
                      inflated, 0);
}

void pfc_sample_read_extbinary(pfc_sample_reading *reading, pfc_cursor *in)
{
    pfc_sample_decoder self = pfc_sample_start_decoding(reading);
    pfc_cursor table = pfc_sample_open_sections(*in);
    uint64_t end = table.file.size;
    check_table(table, *in);
    for (pfc_sample_section section; pfc_sample_next_section(&table, in->file, &section);) {
        end = pfc_max(end, section.offset + section.size);
        reading->features |= feature_if(section.flags & PFC_SECTION_FLAT, PFC_USES_SPLIT);
        read_section(&self, payload_of(*in, &section), &section);
        release(reading, (pfc_bytes){in->file.data + section.offset, (size_t)section.size});
        if (section.type == PFC_SAMPLE_FUNCTIONS) self.offsets = (pfc_bytes){0};
    }
    /* Unknown sections are skipped, so a damaged table could hide the functions. */
    uint64_t promised = reading->facts->summary.functions;
    if (promised && reading->wanted == PFC_NONE && is_well(reading, in) &&
        self.profile->bodies.count == 0)
        pfc_fail_with(&table, PFC_MALFORMED, "no section holds the summary's {} functions",
                      promised, 0);
    pfc_seek(in, end, "section");
    if (pfc_left(in))
        pfc_fail_with(
            in, PFC_MALFORMED,
            "{} bytes follow the last section; combine profiles by merging, not by joining files",
            pfc_left(in), 0);
}

void pfc_sample_read_binary(pfc_sample_reading *reading, pfc_cursor *in)
{
    pfc_sample_decoder self = pfc_sample_start_decoding(reading);
    read_version(in);
    for (size_t at = 0; at < PFC_COUNT(pfc_plain_sections); at++) {
        in->section = name_of_section(pfc_plain_sections[at]);
        pfc_sample_read_payload(&self, in, pfc_plain_sections[at], 0);
    }
    uint64_t count = self.function_count, promised = reading->facts->summary.functions;
    /* Nothing else shows that a file was cut between two functions. */
    if (count < promised)
        pfc_fail_with(in, PFC_MALFORMED, "the file ends after {} of {} functions", count, promised);
}
