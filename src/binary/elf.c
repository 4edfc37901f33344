#include "binary/elf.h"

#include "base/arithmetic.h"

enum { CLASS_32 = 1, CLASS_64 = 2, DATA_LITTLE = 1, DATA_BIG = 2 };
/* A header field with this value is too small, and section 0 holds the real one. */
enum { EXTENDED = 0xffff };
enum { NT_GNU_BUILD_ID = 3 };
/* Searches go through the segments and the names again and again. Names may share their bytes. */
enum { MOST_SEGMENTS = 1024, MOST_NAME_BYTES_PER_BYTE = 16 };

static bool is_wide(const pfc_elf *elf)
{
    return elf->address_size == 8;
}

static uint32_t section_size(const pfc_elf *elf)
{
    return is_wide(elf) ? 64 : 40;
}

static uint32_t segment_size(const pfc_elf *elf)
{
    return is_wide(elf) ? 56 : 32;
}

static uint32_t symbol_size(const pfc_elf *elf)
{
    return is_wide(elf) ? 24 : 16;
}

pfc_cursor pfc_elf_cursor(const pfc_elf *elf, pfc_bytes part, const char *section, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(elf->file, section, err);
    in.big_endian = elf->big_endian;
    pfc_focus(&in, part);
    return in;
}

/* The table may be another file's, and has been checked, so offsets count from the entry. */
static pfc_cursor entry_of(const pfc_elf *elf, pfc_bytes table, size_t offset, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(pfc_bytes_from(table, offset), "ELF", err);
    in.big_endian = elf->big_endian;
    return in;
}

static uint64_t read_word(const pfc_elf *elf, pfc_cursor *in, const char *what)
{
    return is_wide(elf) ? pfc_read_u64(in, what) : pfc_read_u32(in, what);
}

static pfc_bytes read_table(const pfc_elf *elf, uint64_t offset, uint64_t count, uint32_t item_size,
                            const char *what, pfc_error *err)
{
    pfc_cursor in = pfc_elf_cursor(elf, elf->file, "ELF", err);
    if (count == 0) return (pfc_bytes){0};
    pfc_seek(&in, offset, what);
    return pfc_read_array(&in, count, item_size, what);
}

/* At most `most` bytes of the name of the entry at `offset`, which starts with that. A name outside
 * its table is empty. */
static pfc_bytes name_of(const pfc_elf *elf, pfc_bytes entries, size_t offset, pfc_bytes names,
                         size_t most)
{
    pfc_error unused = {0};
    pfc_cursor in = entry_of(elf, entries, offset, &unused);
    uint32_t start = pfc_read_u32(&in, "name");
    if (start >= names.size) return (pfc_bytes){0};
    pfc_bytes rest = {names.data + start, (size_t)pfc_min(names.size - start, most)};
    return pfc_bytes_head(rest, pfc_find_byte(rest, 0));
}

/* ---- Sections ---- */

static pfc_bytes section_name(const pfc_elf *elf, uint32_t index, size_t most)
{
    return name_of(elf, elf->sections, (size_t)index * section_size(elf), elf->section_names, most);
}

/* All but its name. */
static pfc_elf_section read_section(const pfc_elf *elf, uint32_t index, pfc_error *err)
{
    pfc_cursor in = entry_of(elf, elf->sections, (size_t)index * section_size(elf), err);
    pfc_take(&in, 4, "section header");
    pfc_elf_section section = {.type = pfc_read_u32(&in, "section header")};
    section.flags = read_word(elf, &in, "section header");
    section.address = read_word(elf, &in, "section header");
    uint64_t offset = read_word(elf, &in, "section header");
    section.size = read_word(elf, &in, "section header");
    section.link = pfc_read_u32(&in, "section header");
    pfc_take(&in, 4, "section header");
    section.alignment = read_word(elf, &in, "section header");
    if (section.type != PFC_SHT_NULL && section.type != PFC_SHT_NOBITS)
        section.contents = read_table(elf, offset, section.size, 1, "section", err);
    return section;
}

pfc_elf_section pfc_elf_section_at(const pfc_elf *elf, uint32_t index)
{
    pfc_error unused = {0};
    pfc_elf_section section = read_section(elf, index, &unused);
    section.name = section_name(elf, index, SIZE_MAX);
    return section;
}

bool pfc_elf_find_section(const pfc_elf *elf, pfc_bytes name, pfc_elf_section *section)
{
    for (uint32_t i = 0; i < elf->section_count; i++) {
        if (!pfc_bytes_equal(section_name(elf, i, name.size + 1), name)) continue;
        *section = pfc_elf_section_at(elf, i);
        return true;
    }
    *section = (pfc_elf_section){0};
    return false;
}

/* ---- Segments ---- */

pfc_elf_segment pfc_elf_segment_at(const pfc_elf *elf, uint32_t index)
{
    pfc_error unused = {0};
    pfc_cursor in = entry_of(elf, elf->segments, (size_t)index * segment_size(elf), &unused);
    pfc_elf_segment segment = {.type = pfc_read_u32(&in, "segment")};
    if (is_wide(elf)) segment.flags = pfc_read_u32(&in, "segment");
    segment.offset = read_word(elf, &in, "segment");
    segment.address = read_word(elf, &in, "segment");
    read_word(elf, &in, "segment"); /* The load address. */
    uint64_t file_size = read_word(elf, &in, "segment");
    segment.memory_size = read_word(elf, &in, "segment");
    if (!is_wide(elf)) segment.flags = pfc_read_u32(&in, "segment");
    segment.alignment = read_word(elf, &in, "segment");
    segment.contents = read_table(elf, segment.offset, file_size, 1, "segment", &unused);
    return segment;
}

pfc_bytes pfc_elf_bytes_at(const pfc_elf *elf, uint64_t address)
{
    for (uint32_t i = 0; i < elf->segment_count; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        if (segment.type == PFC_PT_LOAD && address - segment.address < segment.contents.size)
            return pfc_bytes_from(segment.contents, (size_t)(address - segment.address));
    }
    return (pfc_bytes){0};
}

/* ---- Symbols ---- */

pfc_bytes pfc_elf_symbol_name(const pfc_elf *elf, uint32_t index, size_t most)
{
    return name_of(elf, elf->symbols, (size_t)index * symbol_size(elf), elf->symbol_names, most);
}

pfc_elf_symbol pfc_elf_symbol_at(const pfc_elf *elf, uint32_t index)
{
    pfc_error unused = {0};
    pfc_cursor in = entry_of(elf, elf->symbols, (size_t)index * symbol_size(elf), &unused);
    pfc_elf_symbol symbol = {.name = pfc_elf_symbol_name(elf, index, SIZE_MAX)};
    pfc_take(&in, 4, "symbol");
    if (!is_wide(elf)) {
        symbol.address = pfc_read_u32(&in, "symbol");
        symbol.size = pfc_read_u32(&in, "symbol");
    }
    uint8_t info = pfc_read_u8(&in, "symbol");
    pfc_take(&in, 1, "symbol");
    symbol.section = pfc_read_u16(&in, "symbol");
    if (is_wide(elf)) {
        symbol.address = pfc_read_u64(&in, "symbol");
        symbol.size = pfc_read_u64(&in, "symbol");
    }
    symbol.type = info & 0xf;
    symbol.is_thumb =
        elf->machine == PFC_EM_ARM && symbol.type == PFC_STT_FUNC && (symbol.address & 1);
    symbol.address -= symbol.is_thumb;
    return symbol;
}

bool pfc_elf_find_symbol(const pfc_elf *elf, pfc_bytes name, pfc_elf_symbol *symbol)
{
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        if (!pfc_bytes_equal(pfc_elf_symbol_name(elf, i, name.size + 1), name)) continue;
        *symbol = pfc_elf_symbol_at(elf, i);
        if (symbol->section) return true;
    }
    *symbol = (pfc_elf_symbol){0};
    return false;
}

pfc_elf pfc_elf_with_symbols(const pfc_elf *elf, uint32_t index)
{
    pfc_error unused = {0};
    pfc_elf other = *elf;
    pfc_elf_section table = {0};
    if (index < elf->section_count) table = read_section(elf, index, &unused);
    other.symbols = table.contents;
    other.symbol_count = (uint32_t)(table.contents.size / symbol_size(elf));
    other.symbol_names = table.link < elf->section_count
                             ? read_section(elf, table.link, &unused).contents
                             : (pfc_bytes){0};
    return other;
}

/* ---- Opening ---- */

/* The build id among `notes`. Damage there only hides it. */
static pfc_bytes find_build_id(const pfc_elf *elf, pfc_bytes notes, uint64_t alignment)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_elf_cursor(elf, notes, "notes", &err);
    size_t start = in.at, mask = alignment == 8 ? 7 : 3;
    while (pfc_left(&in) && pfc_ok(&in)) {
        uint32_t owner_size = pfc_read_u32(&in, "note");
        uint32_t value_size = pfc_read_u32(&in, "note");
        uint32_t type = pfc_read_u32(&in, "note");
        pfc_bytes owner = pfc_read_bytes(&in, owner_size, "note");
        pfc_take(&in, (start - in.at) & mask, "note");
        pfc_bytes value = pfc_read_bytes(&in, value_size, "note");
        if (type == NT_GNU_BUILD_ID && pfc_bytes_equal(owner, PFC_TEXT("GNU\0"))) return value;
        pfc_take(&in, (start - in.at) & mask, "note");
    }
    return (pfc_bytes){0};
}

static pfc_bytes string_table(const pfc_elf *elf, uint32_t index, const pfc_cursor *in)
{
    if (index < elf->section_count) return read_section(elf, index, in->err).contents;
    pfc_fail_with(in, PFC_MALFORMED, "the names are in section {}, but there are only {}", index,
                  elf->section_count);
    return (pfc_bytes){0};
}

/* Checks every section, and finds the symbols and the build id. */
static void scan_sections(pfc_elf *elf, const pfc_cursor *in)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < elf->section_count && pfc_ok(in); i++) {
        pfc_elf_section section = read_section(elf, i, in->err);
        total += section.contents.size;
        if (total > elf->file.size) pfc_fail(in, PFC_MALFORMED, "the sections overlap");
        if (section.type == PFC_SHT_NOTE && !elf->build_id.size)
            elf->build_id = find_build_id(elf, section.contents, section.alignment);
        if (section.type != PFC_SHT_SYMTAB) continue;
        string_table(elf, section.link, in);
        *elf = pfc_elf_with_symbols(elf, i);
    }
}

/* A file without sections has its notes here too. They cannot be larger than it is. */
static void scan_segments(pfc_elf *elf)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < elf->segment_count && !elf->build_id.size; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(elf, i);
        if (segment.type != PFC_PT_NOTE) continue;
        total += segment.contents.size;
        if (total <= elf->file.size)
            elf->build_id = find_build_id(elf, segment.contents, segment.alignment);
    }
}

static void check_names(const pfc_elf *elf, const pfc_cursor *in)
{
    uint64_t most = (uint64_t)elf->file.size * MOST_NAME_BYTES_PER_BYTE, total = 0;
    for (uint32_t i = 0; i < elf->section_count && total <= most; i++)
        total += section_name(elf, i, SIZE_MAX).size;
    for (uint32_t i = 0; i < elf->symbol_count && total <= most; i++)
        total += pfc_elf_symbol_name(elf, i, SIZE_MAX).size;
    if (total > most)
        pfc_fail_with(in, PFC_LIMIT, "the names add up to over {} times the file's size",
                      MOST_NAME_BYTES_PER_BYTE, 0);
}

static void read_identity(pfc_elf *elf, pfc_cursor *in)
{
    if (!pfc_starts_with(elf->file, PFC_TEXT("\177ELF")))
        pfc_fail(in, PFC_MALFORMED, "not an ELF file");
    pfc_take(in, 4, "header");
    uint8_t class = pfc_read_u8(in, "header"), data = pfc_read_u8(in, "header");
    if ((class != CLASS_32 && class != CLASS_64) || (data != DATA_LITTLE && data != DATA_BIG))
        pfc_fail_with(in, PFC_MALFORMED, "class {} or byte order {} is unknown", class, data);
    elf->address_size = class == CLASS_64 ? 8 : 4;
    elf->big_endian = in->big_endian = data == DATA_BIG;
    pfc_seek(in, 16, "header");
}

/* Reads the entry size and the count of the table at `offset`, where 0 means that there is none. */
static uint16_t read_count(pfc_cursor *in, uint64_t offset, uint32_t expected)
{
    uint16_t size = pfc_read_u16(in, "header"), count = pfc_read_u16(in, "header");
    if (offset && count && size != expected)
        pfc_fail_with(in, PFC_MALFORMED, "table entries have {} bytes, not {}", size, expected);
    return offset ? count : 0;
}

pfc_status pfc_elf_open(pfc_elf *elf, pfc_bytes file, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(file, "ELF", err);
    *elf = (pfc_elf){.file = file};
    read_identity(elf, &in);
    elf->type = pfc_read_u16(&in, "header");
    elf->machine = pfc_read_u16(&in, "header");
    pfc_take(&in, 4, "header");
    elf->entry = read_word(elf, &in, "header");
    uint64_t segments_at = read_word(elf, &in, "header");
    uint64_t sections_at = read_word(elf, &in, "header");
    elf->flags = pfc_read_u32(&in, "header");
    pfc_take(&in, 2, "header");
    uint32_t segments = read_count(&in, segments_at, segment_size(elf));
    if (segments > MOST_SEGMENTS)
        pfc_fail_with(&in, PFC_LIMIT, "there are more than {} segments", MOST_SEGMENTS, 0);
    uint64_t sections = read_count(&in, sections_at, section_size(elf));
    uint32_t names = pfc_read_u16(&in, "header");

    if (sections_at) {
        elf->sections = read_table(elf, sections_at, 1, section_size(elf), "section table", err);
        pfc_elf_section first = read_section(elf, 0, err);
        if (sections == 0) sections = first.size;
        if (names == EXTENDED) names = first.link;
    }
    elf->sections = read_table(elf, sections_at, sections, section_size(elf), "section table", err);
    elf->segments = read_table(elf, segments_at, segments, segment_size(elf), "segment table", err);
    elf->section_count = (uint32_t)sections;
    elf->segment_count = segments;
    if (sections && names && pfc_ok(&in)) elf->section_names = string_table(elf, names, &in);
    scan_sections(elf, &in);
    if (pfc_ok(&in)) {
        scan_segments(elf);
        check_names(elf, &in);
    }
    if (!pfc_ok(&in)) *elf = (pfc_elf){.file = file};
    return err->status;
}
