/* How long an instruction is and how it changes the flow of control: all that profiles need of a
 * disassembler. Decoders read only the bytes that they are given. They check no more than they
 * must, so an undefined encoding may well get a length. */
#ifndef PFC_BINARY_INSTRUCTION_H
#define PFC_BINARY_INSTRUCTION_H

#include "base/bytes.h"

typedef enum pfc_flow {
    PFC_FLOW_ON,     /* To the next instruction. */
    PFC_FLOW_CALL,   /* Direct or indirect. */
    PFC_FLOW_RETURN, /* On Thumb: `bx lr`, `mov pc, lr`, or a pop into pc. */
    PFC_FLOW_JUMP,   /* Direct and unconditional. */
    PFC_FLOW_BRANCH  /* Conditional or indirect. */
} pfc_flow;

typedef struct pfc_instruction {
    uint8_t size; /* 1 to 15, or 0 if the bytes are too few or no instruction. */
    pfc_flow flow;
    bool is_direct;
    uint64_t target;    /* Where a direct one goes, without a Thumb bit. */
    uint8_t predicates; /* For Thumb's `it`: how many of the next instructions are conditional. */
} pfc_instruction;

/* Decodes the start of `code`, which lies at `address`. */
typedef pfc_instruction pfc_decode_fn(pfc_bytes code, uint64_t address);

/* As in LLVM, a leading `lock`, `xacquire` or `xrelease` is an instruction by itself. */
pfc_decode_fn pfc_decode_x86_64;
pfc_decode_fn pfc_decode_aarch64;
/* Thumb and Thumb-2. Instructions are little-endian, also in big-endian (BE8) images. */
pfc_decode_fn pfc_decode_thumb;

/* Makes `instruction` go to `base` plus the two's complement number in the low `bits` of `offset`.
 */
static inline pfc_instruction pfc_aimed(pfc_instruction instruction, uint64_t base, uint32_t offset,
                                        unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    instruction.is_direct = true;
    instruction.target = base + (((offset & (2 * sign - 1)) ^ sign) - sign);
    return instruction;
}

#endif
