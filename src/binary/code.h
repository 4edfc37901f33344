/* Where each instruction of a program starts and what it does to the flow of control, at a cost of
 * one byte for each byte of code. As in llvm-profgen, decoding starts anew at every symbol, and the
 * procedure linkage table is left out. */
#ifndef PFC_BINARY_CODE_H
#define PFC_BINARY_CODE_H

#include "base/array.h"
#include "binary/elf.h"
#include "binary/instruction.h"

/* An instruction, as its offset in all the code laid end to end. Sites are in address order. */
typedef uint32_t pfc_site;

/* Any address that is not the start of one of the program's instructions. It is below all others.
 */
#define PFC_EXTERNAL ((pfc_site)0)

typedef struct pfc_code_section {
    uint64_t address;
    pfc_bytes bytes;
    pfc_site first;
} pfc_code_section;

typedef struct pfc_code {
    pfc_decode_fn *decode;
    pfc_code_section *sections;
    uint32_t section_count;
    pfc_site end;
    uint64_t mode_bit; /* Of an address: 1 for Thumb. */
    uint8_t *marks;    /* By site. */
} pfc_code;

/* PFC_UNSUPPORTED  The machine is not x86-64, AArch64 or Arm, or the file lacks code or symbols.
 * PFC_LIMIT        It has 2 GiB of code or more. */
PFC_MUST_USE pfc_status pfc_code_open(pfc_code *code, const pfc_elf *elf, pfc_arena *arena,
                                      pfc_error *err);

/* `address` is as linked, and may have the Thumb bit. */
pfc_site pfc_site_at(const pfc_code *code, uint64_t address);
/* Whether an instruction covers `address` but does not start there. */
bool pfc_is_inside_instruction(const pfc_code *code, uint64_t address);
/* The first site at or after an address, or else `code->end`. */
pfc_site pfc_site_from(const pfc_code *code, uint64_t address);

/* These take a site that is not PFC_EXTERNAL. */
uint64_t pfc_site_address(const pfc_code *code, pfc_site site);
pfc_instruction pfc_site_decode(const pfc_code *code, pfc_site site);
pfc_site pfc_site_before(const pfc_code *code, pfc_site site); /* Or PFC_EXTERNAL. */
pfc_site pfc_site_after(const pfc_code *code, pfc_site site);  /* Or `code->end`. */

/* A mark: whether a basic block starts there, the flow, and the size. A call or return in a Thumb
 * `it` block has its flow moved up by PFC_FLOW_BRANCH. */
enum { PFC_MARK_SIZE = 15, PFC_MARK_FLOW_SHIFT = 4, PFC_MARK_LEADER = 128 };

static inline unsigned pfc_site_size(const pfc_code *code, pfc_site site)
{
    return code->marks[site] & PFC_MARK_SIZE;
}

static inline pfc_flow pfc_site_flow(const pfc_code *code, pfc_site site)
{
    unsigned flow = code->marks[site] >> PFC_MARK_FLOW_SHIFT & 7;
    return (pfc_flow)(flow > PFC_FLOW_BRANCH ? flow - PFC_FLOW_BRANCH : flow);
}

/* The call that returns to `site`, or else PFC_EXTERNAL. */
pfc_site pfc_call_before(const pfc_code *code, pfc_site site);

/* Whether the processor can get from `first` to `last` with no taken branch. */
bool pfc_falls_through(const pfc_code *code, pfc_site first, pfc_site last);

/* The instructions around `site` that always run together; a call ends them. Returns their number.
 * It is at most 256, so a longer block comes in pieces. */
uint32_t pfc_basic_block(const pfc_code *code, pfc_site site, pfc_site *first, pfc_site *last);

#endif
