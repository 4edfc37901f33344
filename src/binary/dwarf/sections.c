#include "base/arithmetic.h"
#include "binary/dwarf/dwarf.h"
#include "coding/inflate.h"

enum { ELFCOMPRESS_ZLIB = 1, ELFCOMPRESS_ZSTD = 2 };
enum { WORK_PER_BYTE = 32, WORK_PER_BYTE_OF_FILE = 512, WORK_FOR_FREE = 1 << 16 };

static const char section_names[PFC_DEBUG_SECTION_COUNT][20] = {
    [PFC_DEBUG_INFO] = ".debug_info",         [PFC_DEBUG_ABBREV] = ".debug_abbrev",
    [PFC_DEBUG_LINE] = ".debug_line",         [PFC_DEBUG_STR] = ".debug_str",
    [PFC_DEBUG_LINE_STR] = ".debug_line_str", [PFC_DEBUG_STR_OFFSETS] = ".debug_str_offsets",
    [PFC_DEBUG_ADDR] = ".debug_addr",         [PFC_DEBUG_RANGES] = ".debug_ranges",
    [PFC_DEBUG_RNGLISTS] = ".debug_rnglists",
};

extern inline bool pfc_dwarf_ok(const pfc_dwarf *dwarf);
extern inline bool pfc_dwarf_append_sized(pfc_dwarf *dwarf, pfc_array *array, const void *item,
                                          size_t size);
extern inline bool pfc_dwarf_charge(pfc_dwarf *dwarf, const pfc_cursor *in, uint64_t work);

/* `earlier` is the size of those before it, with which it shares the limit on inflation. */
static pfc_bytes load_section(pfc_dwarf *dwarf, const char *name, uint64_t earlier, pfc_error *err)
{
    pfc_elf_section section;
    pfc_elf_find_section(&dwarf->elf, pfc_bytes_of(name), &section);
    if (!(section.flags & PFC_SHF_COMPRESSED)) return section.contents;

    uint8_t word = dwarf->elf.address_size;
    pfc_cursor in = pfc_elf_cursor(&dwarf->elf, section.contents, name, err);
    uint32_t method = pfc_read_u32(&in, "compression header");
    pfc_take(&in, word - 4U, "compression header");
    uint64_t size = pfc_read_uint(&in, word, "compression header");
    pfc_take(&in, word, "compression header");
    if (method == ELFCOMPRESS_ZSTD)
        pfc_fail(&in, PFC_UNSUPPORTED,
                 "compressed with zstd; link with -gz=zlib, or run "
                 "'llvm-objcopy --decompress-debug-sections' on the file");
    if (method != ELFCOMPRESS_ZLIB)
        pfc_fail_with(&in, PFC_UNSUPPORTED, "compression method {} is unknown", method, 0);
    uint64_t total = pfc_saturating_add(earlier, size);
    if (pfc_grows_too_far(dwarf->elf.file.size, total))
        pfc_fail_with(&in, PFC_LIMIT, "the file would grow over 256 times, to {} bytes", total, 0);
    pfc_bytes stream = pfc_read_bytes(&in, pfc_left(&in), "compressed data");
    return pfc_inflate_new(&in, stream, size, dwarf->arena);
}

static const char *explain_absence(const pfc_elf *elf)
{
    pfc_elf_section section;
    if (pfc_elf_find_section(elf, PFC_TEXT(".zdebug_info"), &section))
        return "the debug info is in the obsolete .zdebug sections; link with -gz=zlib, or run "
               "'objcopy --decompress-debug-sections' on the file";
    if (pfc_elf_find_section(elf, PFC_TEXT(".gnu_debuglink"), &section))
        return "the debug info was moved to a separate file; pass that file instead";
    return "there is no debug info; compile with -g, and pass the file as it was before stripping";
}

pfc_status pfc_dwarf_open(pfc_dwarf *dwarf, pfc_bytes file, pfc_arena *arena, pfc_error *err)
{
    *dwarf = (pfc_dwarf){.arena = arena,
                         .units = PFC_ARRAY_OF(pfc_dwarf_unit),
                         .fields = PFC_ARRAY_OF(pfc_dwarf_field)};
    if (pfc_elf_open(&dwarf->elf, file, err)) return err->status;
    if (dwarf->elf.type == PFC_ET_REL)
        return pfc_error_set(err, PFC_UNSUPPORTED,
                             "an object file has no addresses yet; pass the linked program");
    uint64_t total = 0;
    for (int i = 0; i < PFC_DEBUG_SECTION_COUNT; i++) {
        dwarf->sections[i] = load_section(dwarf, section_names[i], total, err);
        total += dwarf->sections[i].size;
    }
    dwarf->work_left =
        WORK_FOR_FREE + pfc_min(total * WORK_PER_BYTE, (uint64_t)file.size * WORK_PER_BYTE_OF_FILE);
    if (dwarf->sections[PFC_DEBUG_INFO].size == 0)
        pfc_error_set(err, PFC_UNSUPPORTED, explain_absence(&dwarf->elf));
    return err->status;
}

pfc_status pfc_dwarf_report(const pfc_dwarf *dwarf, pfc_error *err)
{
    if (err->status != PFC_OK || pfc_dwarf_ok(dwarf)) return err->status;
    *err = dwarf->err;
    pfc_elf_section section = {0};
    if (err->section) pfc_elf_find_section(&dwarf->elf, pfc_bytes_of(err->section), &section);
    /* Inflated bytes have no place in the file, so those failures go to the section's start. */
    if (section.flags & PFC_SHF_COMPRESSED) err->offset = 0;
    if (section.contents.data)
        err->offset += (size_t)(section.contents.data - dwarf->elf.file.data);
    return err->status;
}

pfc_cursor pfc_dwarf_cursor(pfc_dwarf *dwarf, pfc_debug_section section, uint64_t offset)
{
    pfc_cursor in = pfc_cursor_over(dwarf->sections[section], section_names[section], &dwarf->err);
    in.big_endian = dwarf->elf.big_endian;
    if (offset <= in.file.size)
        in.at = (size_t)offset;
    else
        pfc_fail_with(&in, PFC_MALFORMED, "offset {} is wanted, but the section has {} bytes",
                      offset, in.file.size);
    return in;
}

bool pfc_dwarf_fits(pfc_dwarf *dwarf, bool fits)
{
    if (!fits) pfc_error_set(&dwarf->err, PFC_NO_SPACE, "no room for the debug info");
    return fits;
}

void *pfc_dwarf_grow(pfc_dwarf *dwarf, pfc_array *array)
{
    pfc_cursor in = pfc_dwarf_cursor(dwarf, PFC_DEBUG_INFO, 0);
    if (!pfc_dwarf_charge(dwarf, &in, (uint64_t)array->count * array->item_size)) return NULL;
    void *item = pfc_array_extend(array, dwarf->arena, 1);
    pfc_dwarf_fits(dwarf, item);
    return item;
}

void pfc_dwarf_refuse_work(const pfc_cursor *in)
{
    pfc_fail(in, PFC_LIMIT, "the debug info describes far more than its size accounts for");
}
