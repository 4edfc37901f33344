/* The compiler's profile sections in a firmware image. */
#ifndef PFC_BINARY_FIRMWARE_H
#define PFC_BINARY_FIRMWARE_H

#include "binary/elf.h"
#include "format/instr/raw.h"

/* The most counters, bitmap bytes and value sites, each. That is 32 MiB of a device's RAM, and a
 * small ELF file can claim any number. */
enum { PFC_FIRMWARE_MAX_CELLS = 1 << 22 };

typedef struct pfc_firmware {
    const pfc_elf *elf;
    pfc_elf_section records, names, counters, bitmap; /* All zeros if absent. */
    bool is_correlated; /* Built with -profile-correlate, so its records are elsewhere. */
    /* The raw profile that the firmware would write, up to its value data, with every byte of its
     * counters and bitmaps 0. Its version is the one that the records really have. */
    pfc_bytes blank;
    pfc_raw_part part; /* Of `blank`. */
} pfc_firmware;

/* Finds the sections, given the program's __llvm_profile_raw_version. Borrows `elf`.
 * PFC_UNSUPPORTED  They are of no use as the program was built. `err` says what to change.
 * PFC_LIMIT        They exceed PFC_FIRMWARE_MAX_CELLS. */
PFC_MUST_USE pfc_status pfc_firmware_open(pfc_firmware *firmware, const pfc_elf *elf,
                                          uint64_t version, pfc_arena *arena, pfc_error *err);

/* A record's value sites, of all kinds. */
uint32_t pfc_firmware_site_count(const pfc_firmware *firmware, uint32_t record);

typedef enum pfc_instrumentation {
    PFC_INSTRUMENTED_NOT,
    PFC_INSTRUMENTED_FOR_SYSTEM, /* For an operating system, and compiler-rt. */
    PFC_INSTRUMENTED_FOR_DEVICE
} pfc_instrumentation;

pfc_instrumentation pfc_instrumentation_of(const pfc_elf *elf);

/* Looks for the mistakes in setting up a recorder that a link lets through, and reports the first
 * as pfc_firmware_open does. It opens `firmware` if that is instrumented for a device. */
PFC_MUST_USE pfc_status pfc_firmware_check(pfc_firmware *firmware, const pfc_elf *elf,
                                           pfc_arena *arena, pfc_error *err);

#endif
