/* The mistakes in setting up a recorder that a link lets through. */
#include "binary/firmware.h"

static bool has_symbol(const pfc_elf *elf, const char *name)
{
    pfc_elf_symbol symbol;
    return pfc_elf_find_symbol(elf, pfc_bytes_of(name), &symbol);
}

static bool has_section(const pfc_elf *elf, const char *name)
{
    pfc_elf_section section;
    return pfc_elf_find_section(elf, pfc_bytes_of(name), &section) && section.size > 0;
}

static bool is_instrumented(const pfc_elf *elf)
{
    return has_section(elf, "__llvm_prf_cnts") || has_section(elf, "__llvm_prf_names") ||
           has_section(elf, "__llvm_covmap") || has_symbol(elf, "__llvm_profile_raw_version") ||
           has_symbol(elf, "__llvm_profile_runtime");
}

/* An operating system loads its sections wherever they lie, and compiler-rt finds them. */
static bool is_hosted(const pfc_elf *elf)
{
    return has_section(elf, ".dynamic") || has_symbol(elf, "__libc_start_main");
}

/* The compiler's version word, or else that of clang 19 to 22 with no flags. */
static uint64_t declared_version(const pfc_elf *elf)
{
    pfc_elf_symbol symbol;
    pfc_error err = {0};
    if (!pfc_elf_find_symbol(elf, PFC_TEXT("__llvm_profile_raw_version"), &symbol)) return 10;
    pfc_cursor in = pfc_elf_cursor(elf, pfc_elf_bytes_at(elf, symbol.address), NULL, &err);
    uint64_t version = pfc_read_u64(&in, "version");
    return pfc_ok(&in) ? version : 10;
}

/* newlib's heap grows up from one of these symbols. */
static bool heap_runs_over(const pfc_elf *elf, const pfc_elf_section *counters)
{
    static const char *const names[] = {"end", "_end", "__end__"};
    enum { SAME_REGION = 1 << 24 };
    for (size_t i = 0; i < PFC_COUNT(names); i++) {
        pfc_elf_symbol heap;
        if (pfc_elf_find_symbol(elf, pfc_bytes_of(names[i]), &heap) &&
            counters->address - heap.address < SAME_REGION)
            return has_symbol(elf, "_sbrk");
    }
    return false;
}

static const char *layout_mistake(const pfc_firmware *firmware)
{
    const pfc_elf *elf = firmware->elf;
    if (firmware->counters.type != PFC_SHT_NOBITS && !has_symbol(elf, "pfc_counters_start"))
        return "the linker script leaves __llvm_prf_cnts an orphan, which start-up code neither "
               "copies nor clears: INCLUDE profcodec.ld in its SECTIONS";
    if (heap_runs_over(elf, &firmware->counters))
        return "the heap starts below the counters and will grow over them: INCLUDE profcodec.ld "
               "before the linker script defines `end`";
    return NULL;
}

static const char *flag_mistake(const pfc_firmware *firmware)
{
    const pfc_elf *elf = firmware->elf;
    uint32_t flags = firmware->part.flags;
    if (has_section(elf, "__llvm_prf_vtab"))
        return "vtables cannot be profiled on a device: drop -enable-vtable-value-profiling";
    if (!firmware->is_correlated) return NULL;
    if (firmware->bitmap.size)
        return "with -profile-correlate, LLVM reports 0% MC/DC: drop that flag, since a capture "
               "keeps names and records off the device without it";
    if (has_symbol(elf, "__llvm_profile_instrument_target") ||
        has_symbol(elf, "__llvm_profile_instrument_memop"))
        return "-profile-correlate does not work with value profiling: drop that flag, or add "
               "-mllvm -disable-vp";
    if (flags & PFC_FLAG_DEBUG_CORRELATED && !(flags & PFC_FLAG_IR))
        return "llvm-cov cannot use -profile-correlate=debug-info: drop that flag";
    return NULL;
}

static bool has_compressed_names(const pfc_firmware *firmware)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(firmware->names.contents, NULL, &err);
    while (pfc_left(&in) && pfc_ok(&in)) {
        uint64_t size = pfc_read_uleb(&in, "names");
        if (size && pfc_read_uleb(&in, "names")) return true;
        pfc_read_bytes(&in, size, "names");
    }
    return false;
}

static const char *writer_mistake(const pfc_firmware *firmware, uint64_t version)
{
    bool writes_indexed = has_symbol(firmware->elf, "pfc_counters_write_indexed");
    if ((writes_indexed || has_symbol(firmware->elf, "pfc_counters_write_raw")) &&
        firmware->part.version != (uint32_t)version)
        return "port/clang-abi/counters.c was built for another raw version than the program: "
               "compile both with one clang, or define PFC_RAW_VERSION";
    if (writes_indexed && has_compressed_names(firmware))
        return "pfc_counters_write_indexed cannot read compressed names: compile with "
               "-mllvm -enable-name-compression=false";
    return NULL;
}

static const char *counter_mistake(const pfc_firmware *firmware, uint64_t version)
{
    const char *mistake = layout_mistake(firmware);
    if (!mistake) mistake = flag_mistake(firmware);
    return mistake ? mistake : writer_mistake(firmware, version);
}

pfc_instrumentation pfc_instrumentation_of(const pfc_elf *elf)
{
    if (!is_instrumented(elf)) return PFC_INSTRUMENTED_NOT;
    return is_hosted(elf) ? PFC_INSTRUMENTED_FOR_SYSTEM : PFC_INSTRUMENTED_FOR_DEVICE;
}

pfc_status pfc_firmware_check(pfc_firmware *firmware, const pfc_elf *elf, pfc_arena *arena,
                              pfc_error *err)
{
    const char *mistake = NULL;
    if (elf->type == PFC_ET_REL) {
        mistake = "this is an object file: check the linked program";
    } else if (pfc_instrumentation_of(elf) == PFC_INSTRUMENTED_FOR_DEVICE) {
        uint64_t version = declared_version(elf);
        if (pfc_firmware_open(firmware, elf, version, arena, err)) return err->status;
        mistake = counter_mistake(firmware, version);
    }
    if (!mistake && elf->build_id.size == 0 && !is_hosted(elf))
        mistake = "it has no build id, so no capture can be tied to it: link with -Wl,--build-id";
    return mistake ? pfc_error_set(err, PFC_UNSUPPORTED, mistake) : err->status;
}
