#include "binary/firmware.h"

#include "base/arithmetic.h"
#include "base/sink.h"
#include "format/instr/versions.h"
#include "format/magic.h"

static void put_word(const pfc_firmware *firmware, pfc_sink *out, uint64_t word)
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

static uint64_t delta_of(const pfc_firmware *firmware, const pfc_elf_section *section)
{
    uint64_t delta = firmware->is_correlated ? 0 : section->address - firmware->records.address;
    return firmware->elf->address_size == 8 ? delta : (uint32_t)delta;
}

static void put_blank(const pfc_firmware *firmware, uint64_t version, size_t record_count,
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
    if ((uint32_t)version >= PFC_RAW_UNIFORM_COUNTERS_SINCE) put_zeros(out, 3 * 8);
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

static bool records_are_sound(const pfc_raw_part *part)
{
    uint64_t counter_size = part->flags & PFC_FLAG_BYTE_COVERAGE ? 1 : 8;
    for (uint32_t i = 0; i < part->record_count; i++) {
        const uint8_t *record = pfc_raw_record(part, i);
        uint64_t counters = pfc_raw_u32(part, record + part->fields.counter_count);
        uint32_t bitmap = pfc_raw_u32(part, record + part->fields.bitmap_size);
        uint64_t counters_at =
            pfc_raw_offset(part, i, PFC_RAW_COUNTERS_FIELD, part->counters_delta);
        uint64_t bitmap_at = pfc_raw_offset(part, i, part->fields.bitmap, part->bitmap_delta);
        if (counters == 0 ||
            !pfc_raw_lies_within(part->counters, counters_at, counters * counter_size) ||
            !pfc_raw_lies_within(part->bitmap, bitmap_at, bitmap))
            return false;
    }
    return true;
}

uint32_t pfc_firmware_site_count(const pfc_firmware *firmware, uint32_t record)
{
    uint32_t count = 0;
    for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++)
        count += pfc_raw_sites(&firmware->part, pfc_raw_record(&firmware->part, record), kind);
    return count;
}

static pfc_status check_limit(uint64_t counters, uint64_t bitmap, uint64_t sites, pfc_error *err)
{
    uint64_t most = pfc_max(counters, pfc_max(bitmap, sites));
    if (most <= PFC_FIRMWARE_MAX_CELLS) return PFC_OK;
    pfc_cursor nowhere = pfc_cursor_over((pfc_bytes){0}, NULL, err);
    return pfc_fail_with(&nowhere, PFC_LIMIT,
                         "it has {} counters, bitmap bytes or value sites, and the limit is {}",
                         most, PFC_FIRMWARE_MAX_CELLS);
}

static pfc_status check_totals(const pfc_firmware *firmware, pfc_error *err)
{
    const pfc_raw_part *part = &firmware->part;
    uint64_t counters = 0, bitmap = 0, sites = 0;
    for (uint32_t i = 0; i < part->record_count; i++) {
        counters += pfc_raw_u32(part, pfc_raw_record(part, i) + part->fields.counter_count);
        bitmap += pfc_raw_u32(part, pfc_raw_record(part, i) + part->fields.bitmap_size);
        sites += pfc_firmware_site_count(firmware, i);
    }
    /* One object with one-byte counters sets the flag for all, and wider ones then leave gaps. */
    if (part->flags & PFC_FLAG_BYTE_COVERAGE && counters > 0 && counters + 8 <= part->counters.size)
        return pfc_error_set(
            err, PFC_UNSUPPORTED,
            "only some of its objects have one-byte counters: compile all with the same flags");
    return check_limit(counters, bitmap, sites, err);
}

/* Makes the blank profile, and tells whether the records are of that version. */
static bool try_version(pfc_firmware *firmware, uint64_t version, pfc_arena *arena, pfc_error *err)
{
    size_t record_size =
        (firmware->elf->address_size == 8 ? 64 : 48) + ((uint32_t)version - 10) * 8;
    size_t count = firmware->records.contents.size / record_size;
    if (count * record_size != firmware->records.size) return false;
    pfc_mark mark = pfc_arena_mark(arena);
    pfc_sink out = {0};
    put_blank(firmware, version, count, &out);
    pfc_sink_init(&out, PFC_NEW_RAW(arena, uint8_t, out.position), out.position, NULL, NULL);
    if (!out.buffer) {
        pfc_error_set(err, PFC_NO_SPACE, "no room for the counters");
        return false;
    }
    put_blank(firmware, version, count, &out);
    firmware->blank = (pfc_bytes){out.buffer, out.used};
    pfc_error ignored = {0};
    pfc_cursor in = pfc_cursor_over(firmware->blank, NULL, &ignored);
    if (pfc_raw_next_part(&in, &firmware->part) && records_are_sound(&firmware->part)) return true;
    pfc_arena_rewind(arena, mark);
    return false;
}

/* The compiler describes counters in DWARF under this name. */
static bool has_counters_in_debug_info(const pfc_elf *elf)
{
    pfc_elf_section strings;
    return pfc_elf_find_section(elf, PFC_TEXT(".debug_str"), &strings) &&
           pfc_find(strings.contents, PFC_TEXT("CFG Hash")) < strings.contents.size;
}

static const char *missing_section(const pfc_firmware *firmware)
{
    if (firmware->counters.size == 0)
        return "it has no counters in __llvm_prf_cnts: either nothing was compiled with "
               "-fprofile-instr-generate or -fprofile-generate, or the linker script folds them "
               "into another section, where only profcodec.ld should place them";
    bool lacks_records = !firmware->is_correlated &&
                         !(firmware->records.contents.size && firmware->names.contents.size);
    if (lacks_records && has_counters_in_debug_info(firmware->elf))
        return "llvm-cov cannot use -profile-correlate=debug-info: drop that flag";
    if (lacks_records)
        return "__llvm_prf_data or __llvm_prf_names is missing: either the file was stripped, or "
               "the linker script folds them into another section, where only profcodec.ld should "
               "place them";
    return NULL;
}

pfc_status pfc_firmware_open(pfc_firmware *firmware, const pfc_elf *elf, uint64_t version,
                             pfc_arena *arena, pfc_error *err)
{
    pfc_elf_section correlated;
    *firmware = (pfc_firmware){.elf = elf};
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_data"), &firmware->records);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_names"), &firmware->names);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_cnts"), &firmware->counters);
    pfc_elf_find_section(elf, PFC_TEXT("__llvm_prf_bits"), &firmware->bitmap);
    firmware->is_correlated = version >> 32 & PFC_FLAG_DEBUG_CORRELATED ||
                              pfc_elf_find_section(elf, PFC_TEXT("__llvm_covdata"), &correlated);
    const char *mistake = missing_section(firmware);
    if (mistake) return pfc_error_set(err, PFC_UNSUPPORTED, mistake);
    bool are_bytes = version >> 32 & PFC_FLAG_BYTE_COVERAGE;
    if (check_limit(firmware->counters.size >> (are_bytes ? 0 : 3), firmware->bitmap.size, 0, err))
        return err->status;
    /* Without flags to add, the compiler leaves the version to port/clang-abi, which another
     * compiler may have built. */
    uint32_t number = (uint32_t)version;
    if ((number != 10 && number != 11) || !(try_version(firmware, version, arena, err) ||
                                            try_version(firmware, version ^ 1, arena, err)))
        return pfc_error_set(
            err, PFC_UNSUPPORTED,
            "its function records do not match its counters: either it was not built by one "
            "clang from 19 to 23, or the linker script folds some counters or bitmaps into "
            "another section");
    return err->status ? err->status : check_totals(firmware, err);
}
