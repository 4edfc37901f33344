/* From addresses to source: functions, lines and inlined calls, read from the DWARF (2 to 5) in a
 * linked ELF file of any target. */
#ifndef PROFCODEC_SYMBOLIZE_H
#define PROFCODEC_SYMBOLIZE_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For one thread at a time. It parses a unit only when an address needs it, so any call may find
 * damage or fill the arena; every later call then reports the same failure. */
typedef struct pfc_symbolizer pfc_symbolizer;

/* A place in one function. Its text lasts as long as the file and the arena do. */
typedef struct pfc_source_frame {
    pfc_bytes name;         /* The linkage name, or else the plain one. Empty if DWARF has none. */
    uint64_t guid;          /* As MemProf derives it from the name; 0 without one. */
    pfc_bytes file;         /* The whole path. Empty if it is unknown. */
    uint32_t line, column;  /* 0 where they are unknown. */
    uint32_t line_offset;   /* `line` less the function's first line, modulo 2^32. */
    uint32_t discriminator; /* As DWARF holds it, with its fields still packed. */
} pfc_source_frame;

/* An address's frames, innermost first. All but the last are inlined. Code that has lines but
 * belongs to no function, as assembly may, has one frame without a name. */
typedef struct pfc_inline_chain {
    const pfc_source_frame *frames; /* Valid until the next pfc_symbolize. */
    size_t count;
    uint64_t end; /* Every address from the one asked for up to here has the same answer. */
} pfc_inline_chain;

/* One unbroken run of a function's code. A function with a cold part has several. */
typedef struct pfc_code_range {
    uint64_t start, end;
    uint64_t entry; /* Where the function's first range starts. */
    pfc_bytes name;
    uint64_t guid;
} pfc_code_range;

/* Borrows `elf`, and keeps using `arena`, which must not be rewound meanwhile.
 * PFC_UNSUPPORTED  No debug info, an unlinked object, or zstd sections. `err` says what to do. */
PFC_MUST_USE pfc_status pfc_symbolizer_open(pfc_symbolizer **symbolizer, pfc_bytes elf,
                                            pfc_arena *arena, pfc_error *err);

/* Finds the chain of any byte of an instruction. `address` is as linked, so take a PIE's load bias
 * off first; the Thumb bit may stay. For a call, pass its return address less 2 on Arm and less 1
 * elsewhere. Code that the linker discarded is never an answer.
 * PFC_NOT_FOUND    Nothing is known there. The chain is empty, with its `end` set.
 * PFC_UNSUPPORTED  The address lies in a unit with split DWARF.
 *
 * Ascending addresses take the least memory. To walk a whole program, start at 0 and go on at each
 * `end`, until that is UINT64_MAX. */
PFC_MUST_USE pfc_status pfc_symbolize(pfc_symbolizer *symbolizer, uint64_t address,
                                      pfc_inline_chain *chain, pfc_error *err);

/* Finds the range of a function, not an inlined one, that holds `address`, or else the next one
 * above it. PFC_NOT_FOUND means that there are no more. */
PFC_MUST_USE pfc_status pfc_next_code_range(pfc_symbolizer *symbolizer, uint64_t address,
                                            pfc_code_range *range, pfc_error *err);

#ifdef __cplusplus
}
#endif
#endif
