/* Every instruction that llvm-objdump finds in real programs, decoded again from its bytes. */
#include "base/scan.h"
#include "binary/instruction.h"
#include "support/shell.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct machine {
    pfc_decode_fn *decode;
    const char *flows[PFC_FLOW_BRANCH + 1]; /* The first pattern to match the assembly decides. */
} machine;

#define CONDITION "(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"

static const machine x86_64 = {
    pfc_decode_x86_64,
    {"^$", "^([a-z0-9]+\t+)?l?call[lq]?\t", "^(rep[a-z]*\t+)?[li]?ret[lqw]?\\b",
     "^(repne\t+)?jmp\t0x", "^([a-z]+\t+)?(l?j[a-z]+|loop[a-z]*)\t"},
};
static const machine aarch64 = {
    pfc_decode_aarch64,
    {"^$", "^(bl|blr[a-z]*)\t", "^e?ret", "^b\t", "^(bc?\\.|br(a[ab]z?)?\t|[ct]bn?z\t)"},
};
/* An `it` block is not the decoder's business, but gives mnemonics a condition. */
static const machine thumb = {
    pfc_decode_thumb,
    {"^$", "^blx?" CONDITION "?\t",
     "^(bx" CONDITION "?\tlr|mov\tpc, lr|pop[a-z.]*\t.*pc\\}|ldr[a-z.]*\tpc, \\[sp\\], #)",
     "^b(\\.w)?\t",
     "^((b" CONDITION "(\\.w)?|bx" CONDITION
     "?|cbn?z|tb[bh])\t|(ldr|mov|add)[a-z.]*\tpc,|ldm.*pc\\})"},
};

/* Reads "  4005d0: 48 89 e5  \t": units of 1, 2 or 4 bytes. Leaves the assembly in `line`. */
static size_t read_encoding(pfc_bytes *line, uint64_t *address, uint8_t *bytes)
{
    pfc_bytes head = pfc_trim(pfc_split(line, '\t'));
    size_t size = 0;
    if (!pfc_consume_number(&head, 16, address) || !pfc_consume(&head, PFC_TEXT(": "))) return 0;
    while (head.size) {
        pfc_bytes unit = pfc_split(&head, ' ');
        uint64_t value;
        if (!pfc_parse_number(unit, 16, &value)) return 0;
        pfc_store_u32(bytes + size, (uint32_t)value);
        size += unit.size / 2;
    }
    return size;
}

static pfc_flow flow_in(const regex_t *patterns, const char *assembly)
{
    for (pfc_flow flow = PFC_FLOW_CALL; flow <= PFC_FLOW_BRANCH; flow++)
        if (regexec(&patterns[flow], assembly, 0, NULL, 0) == 0) return flow;
    return PFC_FLOW_ON;
}

/* objdump shows a direct target as "0x4005d0 <symbol>", before any comment. */
static bool has_target(const char *assembly, pfc_instruction found)
{
    const char *comment = strstr(assembly, "  "), *symbol = strstr(assembly, " <");
    if (!symbol || (comment && comment < symbol)) return !found.is_direct;
    while (*--symbol != 'x') continue;
    return found.is_direct && found.target == strtoull(symbol + 1, NULL, 16);
}

TEST agrees_with_objdump(const machine *target, const char *program, size_t at_least)
{
    ASSERT_SHELL("llvm-objdump-22 -d %s >listing", program);
    regex_t patterns[PFC_FLOW_BRANCH + 1];
    for (size_t i = 0; i < PFC_COUNT(patterns); i++)
        ASSERT_EQ(0, regcomp(&patterns[i], target->flows[i], REG_EXTENDED | REG_NOSUB));
    FILE *listing = fopen("listing", "r");
    ASSERT(listing);
    char *text = NULL;
    size_t capacity, checked = 0, wrong = 0, predicated = 0;
    while (getline(&text, &capacity, listing) > 0) {
        text[strcspn(text, "\n")] = 0;
        pfc_bytes line = pfc_bytes_of(text);
        uint8_t bytes[64];
        uint64_t address;
        size_t size = read_encoding(&line, &address, bytes);
        if (!size || !line.size || line.data[0] == '.' || line.data[0] == '<') continue;
        const char *assembly = (const char *)line.data;
        pfc_instruction found = target->decode((pfc_bytes){bytes, size}, address);
        if (predicated && found.flow == PFC_FLOW_JUMP) found.flow = PFC_FLOW_BRANCH;
        predicated = predicated ? predicated - 1 : found.predicates;
        bool is_right = found.size == size && found.flow == flow_in(patterns, assembly) &&
                        (found.flow == PFC_FLOW_ON || has_target(assembly, found)) &&
                        !target->decode((pfc_bytes){bytes, size - 1}, address).size;
        if (!is_right && wrong++ < 10)
            printf("size %d, flow %d for %s\n", found.size, found.flow, text);
        checked++;
    }
    free(text);
    fclose(listing);
    for (size_t i = 0; i < PFC_COUNT(patterns); i++) regfree(&patterns[i]);
    ASSERT_EQ(0, wrong);
    ASSERT(checked >= at_least);
    PASS();
}

TEST x86_64_libc_with_its_vector_code(void)
{
    /* Given a build id, objdump would turn to an installed debug file, which has no code. */
    ASSERT_SHELL(
        "for name in libc libm; do\n"
        "llvm-objcopy-22 -R .note.gnu.build-id /lib/x86_64-linux-gnu/$name.so.6 $name; done");
    CHECK_CALL(agrees_with_objdump(&x86_64, "libc libm", 300000));
    PASS();
}

TEST aarch64_libc(void)
{
    CHECK_CALL(agrees_with_objdump(&aarch64, "/usr/aarch64-linux-gnu/lib/libc.so.6", 200000));
    PASS();
}

TEST thumb_newlib_for_m0_and_m4f(void)
{
    CHECK_CALL(agrees_with_objdump(
        &thumb, "/usr/lib/arm-none-eabi/newlib/thumb/{v6-m/nofp,v7e-m+fp/hard}/libc.a", 100000));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(x86_64_libc_with_its_vector_code);
    RUN_TEST(aarch64_libc);
    RUN_TEST(thumb_newlib_for_m0_and_m4f);
    GREATEST_MAIN_END();
}
