/* Reads a correlated raw profile and its program. */
#include "instr.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_bytes files[2];
    if (!split_in_two(data, size, files)) return 0;
    pfc_instr_program program;
    pfc_instr_profile profile, merged;
    pfc_instr_merger *merger = fresh_merger(1);
    if (pfc_instr_program_open(&program, files[1], &err) == PFC_OK &&
        pfc_instr_load(&profile, files[0], &program, fresh_arena(0), &err) == PFC_OK &&
        pfc_instr_merge(merger, &profile, 1, 0, &err) == PFC_OK)
        write_merged(merger, &merged, 0);
    require_explained(&err, size);
    return 0;
}
