#include "cli/device/firmware.h"

#include "format/magic.h"

/* No device has more, and a damaged ELF file may claim any size for a section with no contents. */
#define LARGEST_SECTION (UINT64_C(1) << 26)

static void put_word(const cli_firmware *firmware, pfc_sink *out, uint64_t word)
{
    pfc_put_u64(out, firmware->elf->big_endian ? pfc_swap_u64(word) : word);
}

static void put_zeros(pfc_sink *out, uint64_t size)
{
    for (; size >= 8; size -= 8) pfc_put_u64(out, 0);
    pfc_put_uint(out, (size_t)size, 0);
}

static void put_padded(pfc_sink *out, pfc_bytes bytes)
{
    pfc_put_bytes(out, bytes);
    pfc_put_padding(out, bytes.size);
}

static uint64_t delta_of(const cli_firmware *firmware, const pfc_elf_section *section)
{
    uint64_t delta = firmware->is_correlated ? 0 : section->address - firmware->records.address;
    return firmware->elf->address_size == 8 ? delta : (uint32_t)delta;
}

static void put_blank(const cli_firmware *firmware, uint64_t version, size_t record_count,
                      pfc_sink *out)
{
    pfc_bytes id = firmware->elf->build_id;
    bool are_bytes = version >> 32 & PFC_FLAG_BYTE_COVERAGE;
    size_t counters = (size_t)firmware->counters.size, bitmap = (size_t)firmware->bitmap.size;
    put_word(firmware, out, firmware->elf->address_size == 8 ? PFC_MAGIC_RAW_64 : PFC_MAGIC_RAW_32);
    put_word(firmware, out, version);
    put_word(firmware, out, id.size ? 8 + id.size + pfc_padding(id.size) : 0);
    put_word(firmware, out, record_count);
    put_zeros(out, 8);
    put_word(firmware, out, are_bytes ? counters : (counters + 7) / 8);
    put_word(firmware, out, are_bytes ? pfc_padding(counters) : 0);
    put_word(firmware, out, bitmap);
    put_word(firmware, out, pfc_padding(bitmap));
    if ((uint32_t)version >= 11) put_zeros(out, 3 * 8); /* Uniform counters. */
    put_word(firmware, out, firmware->names.contents.size);
    put_word(firmware, out, delta_of(firmware, &firmware->counters));
    put_word(firmware, out, delta_of(firmware, &firmware->bitmap));
    put_zeros(out, 3 * 8); /* The names' address, and vtables. */
    put_word(firmware, out, PFC_VALUE_KINDS - 1);
    if (id.size) put_word(firmware, out, id.size);
    put_padded(out, id);
    pfc_put_bytes(out, firmware->records.contents);
    put_zeros(out, counters + pfc_padding(counters) + bitmap + pfc_padding(bitmap));
    put_padded(out, firmware->names.contents);
}

static bool lies_within(uint64_t offset, uint64_t size, pfc_bytes section)
{
    return size == 0 || (offset < section.size && size <= section.size - offset);
}

static bool records_are_sound(const pfc_raw_part *part)
{
    uint64_t counter_size = part->flags & PFC_FLAG_BYTE_COVERAGE ? 1 : 8;
    for (uint32_t i = 0; i < part->record_count; i++) {
        const uint8_t *record = pfc_raw_record(part, i);
        uint64_t counters = pfc_raw_u32(part, record + part->fields.counter_count);
        if (counters == 0 ||
            !lies_within(pfc_raw_offset(part, i, PFC_RAW_COUNTERS_FIELD, part->counters_delta),
                         counters * counter_size, part->counters) ||
            !lies_within(pfc_raw_offset(part, i, part->fields.bitmap, part->bitmap_delta),
                         pfc_raw_u32(part, record + part->fields.bitmap_size), part->bitmap))
            return false;
    }
    return true;
}

/* One object with one-byte counters sets the flag for all, and wider counters then leave gaps. */
static bool mixes_widths(const pfc_raw_part *part)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < part->record_count; i++)
        bytes += pfc_raw_u32(part, pfc_raw_record(part, i) + part->fields.counter_count);
    return part->flags & PFC_FLAG_BYTE_COVERAGE && bytes > 0 && bytes + 8 <= part->counters.size;
}

/* Makes the blank profile, and tells whether the records are of that version. */
static bool try_version(cli_firmware *firmware, uint64_t version, pfc_arena *arena)
{
    size_t record_size =
        (firmware->elf->address_size == 8 ? 64 : 48) + ((uint32_t)version - 10) * 8;
    size_t count = firmware->records.contents.size / record_size;
    if (count * record_size != firmware->records.size) return false;
    pfc_sink out = {0};
    put_blank(firmware, version, count, &out);
    pfc_sink_init(&out, cli_need(PFC_NEW_RAW(arena, uint8_t, out.position)), out.position, NULL,
                  NULL);
    put_blank(firmware, version, count, &out);
    firmware->blank = (pfc_bytes){out.buffer, out.used};
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(firmware->blank, NULL, &err);
    return pfc_raw_next_part(&in, &firmware->part) && records_are_sound(&firmware->part);
}

/* The compiler describes counters in DWARF under this name. */
static bool has_counters_in_debug_info(const pfc_elf *elf)
{
    pfc_elf_section strings;
    return pfc_elf_find_section(elf, PFC_TEXT(".debug_str"), &strings) &&
           pfc_find(strings.contents, PFC_TEXT("CFG Hash")) < strings.contents.size;
}

const char *cli_firmware_open(cli_firmware *firmware, const pfc_elf *elf, uint64_t version,
                              pfc_arena *arena)
{
    pfc_elf_section correlated;
    *firmware = (cli_firmware){.elf = elf};
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_data"), &firmware->records);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_names"), &firmware->names);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_cnts"), &firmware->counters);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_bits"), &firmware->bitmap);
    firmware->is_correlated = version >> 32 & PFC_FLAG_DEBUG_CORRELATED ||
                              pfc_elf_find_section(elf, PFC_TEXT("__llvm_covdata"), &correlated);
    if (firmware->counters.size == 0)
        return "it has no counters in __llvm_prf_cnts: either nothing was compiled with "
               "-fprofile-instr-generate or -fprofile-generate, or the linker script folds them "
               "into another section, where only profcodec.ld should place them";
    bool lacks_records = !firmware->is_correlated &&
                         !(firmware->records.contents.size && firmware->names.contents.size);
    if (lacks_records && has_counters_in_debug_info(elf))
        return "llvm-cov cannot use -profile-correlate=debug-info: drop that flag";
    if (lacks_records)
        return "__llvm_prf_data or __llvm_prf_names is missing: either the file was stripped, or "
               "the linker script folds them into another section, where only profcodec.ld should "
               "place them";
    if (firmware->counters.size > LARGEST_SECTION || firmware->bitmap.size > LARGEST_SECTION)
        return "its counters take more than 64 MiB";
    /* Without flags to add, the compiler leaves the version to port/clang-abi, which another
     * compiler may have built. */
    uint32_t number = (uint32_t)version;
    if ((number != 10 && number != 11) ||
        !(try_version(firmware, version, arena) || try_version(firmware, version ^ 1, arena)))
        return "its function records do not match its counters: either it was not built by one "
               "clang from 19 to 23, or the linker script folds some counters or bitmaps into "
               "another section";
    if (mixes_widths(&firmware->part))
        return "only some of its objects have one-byte counters: compile all with the same flags";
    return NULL;
}
