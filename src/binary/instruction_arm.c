#include "binary/instruction.h"

static pfc_instruction of(uint8_t size, pfc_flow flow)
{
    return (pfc_instruction){.size = size, .flow = flow};
}

pfc_instruction pfc_decode_aarch64(pfc_bytes code, uint64_t address)
{
    if (code.size < 4) return of(0, PFC_FLOW_ON);
    uint32_t word = pfc_load_u32(code.data), offset = word >> 5 << 2;
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        return pfc_aimed(of(4, word >> 31 ? PFC_FLOW_CALL : PFC_FLOW_JUMP), address, word << 2, 28);
    if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
        return pfc_aimed(of(4, PFC_FLOW_BRANCH), address, offset, 21);
    if ((word & 0x7e000000) == 0x36000000) /* tbz */
        return pfc_aimed(of(4, PFC_FLOW_BRANCH), address, offset, 16);
    if ((word & 0x7e000000) == 0x74000000) /* cb<cc> */
        return pfc_aimed(of(4, PFC_FLOW_BRANCH), address, offset, 11);
    if ((word & 0xff800000) == 0x55000000) /* retaasppc */
        return of(4, PFC_FLOW_RETURN);
    if ((word & 0xfe1f0000) != 0xd61f0000) return of(4, PFC_FLOW_ON);
    switch (word >> 21 & 7) { /* Through a register, with or without pointer authentication. */
    case 0: return of(4, PFC_FLOW_BRANCH);
    case 1: return of(4, PFC_FLOW_CALL);
    default: return of(4, PFC_FLOW_RETURN);
    }
}

static pfc_instruction decode_narrow(uint32_t half, uint64_t pc)
{
    if (half == 0x4770 || half == 0x4774 || half == 0x46f7 || (half & 0xff00) == 0xbd00)
        return of(2, PFC_FLOW_RETURN); /* bx lr; bxns lr; mov pc, lr; pop {..., pc} */
    if ((half & 0xff00) == 0x4700)     /* blx, bx */
        return of(2, half & 0x80 ? PFC_FLOW_CALL : PFC_FLOW_BRANCH);
    if ((half & 0xfd87) == 0x4487) /* add or mov to pc */
        return of(2, PFC_FLOW_BRANCH);
    if ((half & 0xf800) == 0xe000) return pfc_aimed(of(2, PFC_FLOW_JUMP), pc, half << 1, 12);
    if (half >= 0xd000 && half < 0xde00) return pfc_aimed(of(2, PFC_FLOW_BRANCH), pc, half << 1, 9);
    if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
        return pfc_aimed(of(2, PFC_FLOW_BRANCH), pc, (half >> 3 & 0x40) | (half >> 2 & 0x3e), 8);
    pfc_instruction plain = of(2, PFC_FLOW_ON);
    if ((half & 0xff00) == 0xbf00) /* it, whose mask ends with its lowest set bit */
        for (uint32_t mask = half; mask & 15; mask <<= 1) plain.predicates++;
    return plain;
}

static pfc_instruction decode_wide_branch(uint32_t first, uint32_t second, uint64_t pc)
{
    uint32_t sign = first >> 10 & 1, j1 = second >> 13 & 1, j2 = second >> 11 & 1;
    uint32_t low = (second & 0x7ff) << 1;
    uint32_t far =
        sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 | (first & 0x3ff) << 12 | low;
    switch (second & 0x5000) {
    case 0x5000: return pfc_aimed(of(4, PFC_FLOW_CALL), pc, far, 25);
    case 0x1000: return pfc_aimed(of(4, PFC_FLOW_JUMP), pc, far, 25);
    case 0x4000: /* blx to Arm code, or with bit 0 set a loop instruction of Armv8.1-M. */
        if (!(second & 1)) return pfc_aimed(of(4, PFC_FLOW_CALL), pc & ~UINT64_C(3), far, 25);
        return of(4, !(first & 0x780) && !j1 ? PFC_FLOW_BRANCH : PFC_FLOW_ON);
    default:
        if ((first & 0x380) == 0x380) return of(4, PFC_FLOW_ON); /* Hints and system control. */
        return pfc_aimed(of(4, PFC_FLOW_BRANCH), pc,
                         sign << 20 | j2 << 19 | j1 << 18 | (first & 0x3f) << 12 | low, 21);
    }
}

static pfc_instruction decode_wide(uint32_t first, uint32_t second, uint64_t pc)
{
    if ((first & 0xf800) == 0xf000 && second & 0x8000) return decode_wide_branch(first, second, pc);
    if ((first == 0xe8bd && second & 0x8000) || (first == 0xf85d && (second & 0xff00) == 0xfb00))
        return of(4, PFC_FLOW_RETURN); /* pop.w {..., pc}; ldr pc, [sp], #n */
    bool table = (first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000;
    bool load = (first & 0xff70) == 0xf850 && second >> 12 == 15;
    bool load_many = ((first & 0xffd0) == 0xe890 || (first & 0xffd0) == 0xe910) &&
                     second & 0x8000 && (first & 15) != 15;
    return of(4, table || load || load_many ? PFC_FLOW_BRANCH : PFC_FLOW_ON);
}

pfc_instruction pfc_decode_thumb(pfc_bytes code, uint64_t address)
{
    if (code.size < 2) return of(0, PFC_FLOW_ON);
    uint32_t first = pfc_load_u16(code.data);
    uint64_t pc = (address & ~UINT64_C(1)) + 4;
    if (first < 0xe800) return decode_narrow(first, pc);
    return code.size < 4 ? of(0, PFC_FLOW_ON) : decode_wide(first, pfc_load_u16(code.data + 2), pc);
}
