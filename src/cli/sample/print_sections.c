#include "cli/sample/print.h"
#include "format/sample/binary.h"

#include <inttypes.h>

static const char *name_of(uint64_t type)
{
    switch (type) {
    case 0: return "InvalidSection";
    case PFC_SAMPLE_SUMMARY: return "ProfileSummarySection";
    case PFC_SAMPLE_NAMES: return "NameTableSection";
    case PFC_SAMPLE_SYMBOLS: return "ProfileSymbolListSection";
    case PFC_SAMPLE_OFFSETS: return "FuncOffsetTableSection";
    case PFC_SAMPLE_METADATA: return "FunctionMetadata";
    case PFC_SAMPLE_CONTEXTS: return "CSNameTableSection";
    case PFC_SAMPLE_FUNCTIONS: return "LBRProfileSection";
    default: return "UnknownSection";
    }
}

static void put_flags(pfc_sink *out, const pfc_sample_section *section)
{
    enum { ANY_TYPE = 0 };
    /* A flag is named if, of the bits `mask`, exactly `bits` are set. */
    static const struct {
        uint32_t type, mask, bits;
        const char *name;
    } flags[] = {
        {ANY_TYPE, PFC_SECTION_COMPRESSED, PFC_SECTION_COMPRESSED, "compressed"},
        {ANY_TYPE, PFC_SECTION_FLAT, PFC_SECTION_FLAT, "flat"},
        {PFC_SAMPLE_NAMES, PFC_NAMES_FIXED_MD5, PFC_NAMES_FIXED_MD5, "fixlenmd5"},
        {PFC_SAMPLE_NAMES, PFC_NAMES_FIXED_MD5 | PFC_NAMES_MD5, PFC_NAMES_MD5, "md5"},
        {PFC_SAMPLE_NAMES, PFC_NAMES_UNIQUE_SUFFIX, PFC_NAMES_UNIQUE_SUFFIX, "uniq"},
        {PFC_SAMPLE_SUMMARY, PFC_SUMMARY_PARTIAL, PFC_SUMMARY_PARTIAL, "partial"},
        {PFC_SAMPLE_SUMMARY, PFC_SUMMARY_CONTEXTS, PFC_SUMMARY_CONTEXTS, "context"},
        {PFC_SAMPLE_SUMMARY, PFC_SUMMARY_PREINLINED, PFC_SUMMARY_PREINLINED, "preInlined"},
        {PFC_SAMPLE_SUMMARY, PFC_SUMMARY_FLOW, PFC_SUMMARY_FLOW, "fs-discriminator"},
        {PFC_SAMPLE_OFFSETS, PFC_OFFSETS_ORDERED, PFC_OFFSETS_ORDERED, "ordered"},
        {PFC_SAMPLE_METADATA, PFC_METADATA_CHECKSUMS, PFC_METADATA_CHECKSUMS, "probe"},
        {PFC_SAMPLE_METADATA, PFC_METADATA_ATTRIBUTES, PFC_METADATA_ATTRIBUTES, "attr"},
    };
    const char *separator = "";
    for (size_t at = 0; at < PFC_COUNT(flags); at++) {
        bool is_general = flags[at].type == ANY_TYPE;
        if (!is_general && flags[at].type != section->type) continue;
        if (((is_general ? section->flags : section->own_flags) & flags[at].mask) != flags[at].bits)
            continue;
        cli_print(out, "%s%s", separator, flags[at].name);
        separator = ",";
    }
}

void cli_put_sample_sections(pfc_sink *out, cli_input *input)
{
    pfc_error err = {0};
    pfc_bytes file = input->file.bytes;
    pfc_cursor table = pfc_sample_open_sections(pfc_cursor_over(file, NULL, &err));
    pfc_sample_section section;
    /* LLVM takes the header to end where the first section in the table starts. */
    uint64_t total = 0, header = 0;
    for (pfc_cursor trial = table; pfc_sample_next_section(&trial, file, &section);) {
        if (header == 0) header = section.offset;
        total += section.size;
    }
    if (err.status != PFC_OK) cli_input_fail(input, &err);
    while (pfc_sample_next_section(&table, file, &section)) {
        cli_print(out, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: {",
                  name_of(section.type), section.offset, section.size);
        put_flags(out, &section);
        PFC_PUT(out, "}\n");
    }
    cli_print(out, "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %zu\n",
              header, total, file.size);
}
