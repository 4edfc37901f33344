/* The compiler's profile sections in a firmware image. */
#ifndef CLI_DEVICE_FIRMWARE_H
#define CLI_DEVICE_FIRMWARE_H

#include "binary/elf.h"
#include "cli/findings.h"
#include "format/instr/raw.h"

typedef struct cli_firmware {
    const pfc_elf *elf;
    pfc_elf_section records, names, counters, bitmap; /* All zeros if absent. */
    bool is_correlated; /* Built with -profile-correlate, so its records are elsewhere. */
    /* The raw profile that the firmware would write, up to its value data, with every byte of its
     * counters and bitmaps 0. Its version is the one that the records really have. */
    pfc_bytes blank;
    pfc_raw_part part; /* Of `blank`. */
} cli_firmware;

/* Finds the sections, given the program's __llvm_profile_raw_version. Returns NULL, or else static
 * text that says why they are of no use. */
const char *cli_firmware_open(cli_firmware *firmware, const pfc_elf *elf, uint64_t version,
                              pfc_arena *arena);

cli_checker cli_check_firmware;

#endif
