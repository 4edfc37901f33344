/* Reads a correlated raw profile and its program, which lists the functions in sections of their
 * own or in DWARF. */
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
        (program.records.size ||
         pfc_instr_program_find_probes(&program, files[1], fresh_arena(2), &err) == PFC_OK) &&
        pfc_instr_load(&profile, files[0], &program, fresh_arena(0), &err) == PFC_OK &&
        pfc_instr_merge(merger, &profile, 1, 0, &err) == PFC_OK) {
        pfc_bytes indexed = write_merged(merger, &merged, 0);
        if (indexed.size) require_found(indexed, &merged);
    }
    require_explained(&err, size);
    return 0;
}
