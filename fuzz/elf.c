/* Reads every table of an ELF file, and looks for calls in its code. */
#include "binary/elf.h"
#include "binary/operator_new.h"
#include "harness.h"

static void require_inside(pfc_bytes part, pfc_bytes file)
{
    REQUIRE(part.size == 0 ||
            (part.data >= file.data && part.size <= (size_t)(file.data + file.size - part.data)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_elf elf;
    pfc_new_finder finder;
    if (pfc_elf_open(&elf, (pfc_bytes){data, size}, &err) != PFC_OK) {
        require_explained(&err, size);
        return 0;
    }
    require_inside(elf.build_id, elf.file);
    for (uint32_t i = 0; i < elf.section_count; i++) {
        pfc_elf_section section = pfc_elf_section_at(&elf, i), found;
        require_inside(section.name, elf.file);
        require_inside(section.contents, elf.file);
        if (pfc_elf_find_section(&elf, section.name, &found))
            REQUIRE(pfc_bytes_equal(section.name, found.name));
    }
    for (uint32_t i = 0; i < elf.symbol_count; i++)
        require_inside(pfc_elf_symbol_at(&elf, i).name, elf.file);
    REQUIRE(pfc_new_finder_init(&finder, &elf, fresh_arena(0)));
    for (uint32_t i = 0; i < elf.segment_count && i < 16; i++) {
        pfc_elf_segment segment = pfc_elf_segment_at(&elf, i);
        require_inside(segment.contents, elf.file);
        require_inside(pfc_elf_bytes_at(&elf, segment.address + 1), elf.file);
        pfc_callee_between(&finder, segment.address, segment.address + segment.memory_size);
    }
    return 0;
}
