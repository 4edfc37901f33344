#include "binary/elf.h"
#include "profcodec/instr.h"

static pfc_elf_section section_named(const pfc_elf *elf, const char *name, pfc_error *err)
{
    pfc_elf_section section;
    pfc_elf_find_section(elf, pfc_bytes_of(name), &section);
    if (section.flags & PFC_SHF_COMPRESSED) {
        pfc_cursor in = pfc_elf_cursor(elf, section.contents, name, err);
        pfc_fail(&in, PFC_UNSUPPORTED, "the section is compressed");
    }
    return section;
}

pfc_status pfc_instr_program_open(pfc_instr_program *program, pfc_bytes file, pfc_error *err)
{
    pfc_elf elf;
    *program = (pfc_instr_program){0};
    if (pfc_elf_open(&elf, file, err) != PFC_OK) return err->status;
    pfc_elf_section counters = section_named(&elf, "__llvm_prf_cnts", err);
    program->build_id = elf.build_id;
    program->counters_address = counters.address;
    program->counters_size = counters.size;
    program->bitmap_address = section_named(&elf, "__llvm_prf_bits", err).address;
    program->records = section_named(&elf, "__llvm_covdata", err).contents;
    program->names = section_named(&elf, "__llvm_covnames", err).contents;
    return err->status;
}
