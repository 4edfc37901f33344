#include "binary/instruction.h"

/* What follows each opcode, in rows of 16:
 *   .  nothing               m  ModRM                 B  ModRM, 1 byte      Z  ModRM, 2 or 4 bytes
 *   b  1 byte                w  2 bytes               e  3 bytes            d  4 bytes
 *   z  2 or 4 bytes          v  2, 4 or 8 bytes       o  an address         D  ModRM, 4 bytes
 *   t  ModRM, and an operand if it is `test`          c  ModRM that always names registers
 *   p  it is a prefix        *  it starts a longer opcode                   x  it is undefined */
/* clang-format off */
static const char one_byte_forms[] =
    "mmmmbzxxmmmmbzx*" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
    "pppppppppppppppp" "................" "xx*mppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZxBmmmmmmmmmmmm" "..........x....." "oooo....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.**BZe.w..bx." "mmmmx*x.mmmmmmmm" "bbbbbbbbddxb...." "p.pp..tt......mm";
static const char two_byte_forms[] =
    "mmmmx.....x.xm.B" "mmmmmmmmmmmmmmmm" "ccccxxxxmmmmmmmm" "......x.*x*xxxxx"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
    "dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBmmm...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

enum { LONGEST = 15, LOCK = 0xf0, REPNE = 0xf2, REP = 0xf3 };
enum { ONE_BYTE_MAP, TWO_BYTE_MAP, OTHER_MAP };

typedef struct decoder {
    /* A copy, padded so that no read needs a check: a cut instruction comes out too long. */
    uint8_t bytes[2 * LONGEST + 2];
    size_t at;
    bool short_operand, wide_operand, short_address, repne;
    unsigned map;
    uint8_t opcode, modrm;
} decoder;

static bool is_lone_prefix(uint8_t first, uint8_t next)
{
    if (first == LOCK) return true;
    if (first != REPNE && first != REP) return false;
    if (next == LOCK || (next & 0xfe) == 0x86) return true;
    if ((next & 0xf8) == 0x90) return first == REPNE || next != 0x90;
    return first == REP && ((next & 0xfe) == 0x88 || (next & 0xfe) == 0xc6);
}

static void read_prefixes(decoder *x)
{
    for (; x->at < LONGEST && one_byte_forms[x->bytes[x->at]] == 'p'; x->at++) {
        uint8_t prefix = x->bytes[x->at];
        x->wide_operand = (prefix & 0xf8) == 0x48; /* REX counts only if it comes last. */
        x->short_operand |= prefix == 0x66;
        x->short_address |= prefix == 0x67;
        x->repne |= prefix == REPNE;
    }
}

/* For VEX, EVEX and XOP: steps over `payload` bytes and reads an opcode of the numbered `map`. */
static char read_vector_opcode(decoder *x, size_t payload, unsigned map)
{
    x->at += payload;
    x->map = OTHER_MAP;
    uint8_t opcode = x->bytes[x->at++];
    switch (map) {
    case 1:
        if (opcode == 0x77) return '.';
        return opcode >= 0x70 && two_byte_forms[opcode] == 'B' ? 'B' : 'm';
    case 2:
    case 5:
    case 6:
    case 9: return 'm';
    case 3:
    case 8: return 'B';
    case 7:
    case 10: return 'D';
    case 4: /* APX's forms of the integer instructions. */
        x->opcode = opcode;
        x->short_operand = (x->bytes[x->at - 3] & 0x83) == 1;
        if (opcode == 0x24 || opcode == 0x2c) return 'B';
        char form = one_byte_forms[opcode];
        return form == 'B' || form == 'Z' || form == 't' ? form : (char)'m';
    default: return 'x';
    }
}

static char read_two_byte_opcode(decoder *x)
{
    x->map = TWO_BYTE_MAP;
    x->opcode = x->bytes[x->at++];
    if (two_byte_forms[x->opcode] != '*') return two_byte_forms[x->opcode];
    x->at++;
    return x->opcode == 0x38 ? 'm' : 'B';
}

/* Returns the opcode's form. */
static char read_opcode(decoder *x)
{
    x->opcode = x->bytes[x->at++];
    uint8_t next = x->bytes[x->at];
    switch (x->opcode) {
    case 0x0f: return read_two_byte_opcode(x);
    case 0xc5: return read_vector_opcode(x, 1, 1);
    case 0xc4: return read_vector_opcode(x, 2, next & 31);
    case 0x62: return read_vector_opcode(x, 3, next & 7);
    case 0x8f: return (next & 31) < 8 ? (char)'m' : read_vector_opcode(x, 2, next & 31);
    case 0xd5: /* REX2 */
        x->at++;
        x->wide_operand = next & 8;
        if (next & 0x80) return read_two_byte_opcode(x);
        x->opcode = x->bytes[x->at++];
        return one_byte_forms[x->opcode];
    default: return one_byte_forms[x->opcode];
    }
}

static void read_modrm(decoder *x)
{
    x->modrm = x->bytes[x->at++];
    unsigned mode = x->modrm >> 6, base = x->modrm & 7;
    if (mode == 3) return;
    if (base == 4) base = x->bytes[x->at++] & 7;
    if (mode == 1)
        x->at += 1;
    else if (mode == 2 || base == 5)
        x->at += 4;
}

static bool read_operands(decoder *x, char form)
{
    size_t full = x->short_operand && !x->wide_operand ? 2 : 4, immediate = 0;
    if (form == 'm' || form == 'B' || form == 'Z' || form == 'D' || form == 't') read_modrm(x);
    switch (form) {
    case '.': break;
    case 'm': /* extrq and insertq alone have two bytes. */
        if (x->map == TWO_BYTE_MAP && x->opcode == 0x78 && (x->short_operand || x->repne))
            immediate = 2;
        break;
    case 'b':
    case 'B':
    case 'c': immediate = 1; break;
    case 'w': immediate = 2; break;
    case 'e': immediate = 3; break;
    case 'd':
    case 'D': immediate = 4; break;
    case 'z':
    case 'Z': immediate = full; break;
    case 'v': immediate = x->wide_operand ? 8 : full; break;
    case 'o': immediate = x->short_address ? 4 : 8; break;
    case 't':
        if (!(x->modrm & 0x30)) immediate = x->opcode & 1 ? full : 1;
        break;
    default: return false;
    }
    x->at += immediate;
    return true;
}

static pfc_flow flow_of(const decoder *x)
{
    if (x->map == OTHER_MAP) return PFC_FLOW_ON;
    if (x->map == TWO_BYTE_MAP) return x->opcode >> 4 == 8 ? PFC_FLOW_BRANCH : PFC_FLOW_ON;
    switch (x->opcode) {
    case 0xe8: return PFC_FLOW_CALL;
    case 0xe9:
    case 0xeb: return PFC_FLOW_JUMP;
    case 0xc2:
    case 0xc3:
    case 0xca:
    case 0xcb:
    case 0xcf: return PFC_FLOW_RETURN;
    case 0xff:
        if ((x->modrm & 0x30) == 0x10) return PFC_FLOW_CALL;
        return (x->modrm & 0x30) == 0x20 ? PFC_FLOW_BRANCH : PFC_FLOW_ON;
    default: return x->opcode >> 4 == 7 || x->opcode >> 2 == 0x38 ? PFC_FLOW_BRANCH : PFC_FLOW_ON;
    }
}

pfc_instruction pfc_decode_x86_64(pfc_bytes code, uint64_t address)
{
    decoder x = {0};
    if (code.size > LONGEST)
        memcpy(x.bytes, code.data, LONGEST + 1);
    else if (code.size)
        memcpy(x.bytes, code.data, code.size);
    if (is_lone_prefix(x.bytes[0], x.bytes[1])) return (pfc_instruction){.size = 1};
    read_prefixes(&x);
    char form = read_opcode(&x);
    if (!read_operands(&x, form) || x.at > LONGEST || x.at > code.size) return (pfc_instruction){0};

    pfc_instruction found = {.size = (uint8_t)x.at, .flow = flow_of(&x)};
    if (found.flow == PFC_FLOW_ON) return found;
    if (form == 'b') return pfc_aimed(found, address + x.at, x.bytes[x.at - 1], 8);
    if (form == 'd') return pfc_aimed(found, address + x.at, pfc_load_u32(x.bytes + x.at - 4), 32);
    return found;
}
