/* Reads a correlated raw profile and its program. The input is the profile's size as a u16, the
 * profile, and the ELF file. */
#include "instr.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    if (size < 2 || pfc_load_u16(data) > size - 2) return 0;
    pfc_bytes file = {data + 2, pfc_load_u16(data)};
    pfc_bytes elf = pfc_bytes_from((pfc_bytes){data, size}, 2 + file.size);
    pfc_instr_program program;
    pfc_instr_profile profile, merged;
    pfc_instr_merger *merger = fresh_merger(1);
    if (pfc_instr_program_open(&program, elf, &err) == PFC_OK &&
        pfc_instr_load(&profile, file, &program, fresh_arena(0), &err) == PFC_OK &&
        pfc_instr_merge(merger, &profile, 1, 0, &err) == PFC_OK)
        write_merged(merger, &merged, 0);
    require_explained(&err, size);
    return 0;
}
