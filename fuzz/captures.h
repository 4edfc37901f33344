/* What the harnesses for captures share. No mutation gets past a line's CRC, so their input is the
 * numbers of some captures, each after its size as a u16, and then the firmware's ELF file. */
#ifndef FUZZ_CAPTURES_H
#define FUZZ_CAPTURES_H

#include "base/arithmetic.h"
#include "binary/elf.h"
#include "harness.h"

/* Leaves the captures in `input`. */
static inline bool open_program(pfc_bytes *input, pfc_elf *elf)
{
    pfc_error err = {0};
    pfc_bytes file = pfc_bytes_from(*input, pfc_find(*input, PFC_TEXT("\177ELF")));
    input->size -= file.size;
    return pfc_elf_open(elf, file, &err) == PFC_OK;
}

static inline bool next_capture(pfc_bytes *captures, pfc_bytes *numbers)
{
    if (captures->size < 2) return false;
    size_t size = (size_t)pfc_min(pfc_load_u16(captures->data), captures->size - 2);
    *numbers = (pfc_bytes){captures->data + 2, size};
    *captures = pfc_bytes_from(*captures, 2 + size);
    return true;
}

#endif
