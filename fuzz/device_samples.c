/* The input is a program, if it is an ELF file, and else the numbers of a capture of samples. For a
 * program, it repairs stacks that are made of places in its code. */
#include "binary/repair.h"
#include "coding/xorshift.h"
#include "harness.h"

static void read_numbers(pfc_bytes numbers, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(numbers, "capture", err);
    pfc_samples samples;
    for (pfc_samples_begin(&samples, &in); pfc_samples_next(&samples, &in);)
        REQUIRE(samples.count >= 2 && samples.count - 2 <= samples.header[PFC_SAMPLES_MAX_CALLERS]);
}

/* The first return address from a random place, if one is near; else some instruction. */
static uint32_t random_entry(const pfc_code *code, uint32_t random)
{
    pfc_site site = pfc_site_from(code, code->sections[0].address + random % code->end);
    for (uint32_t left = random >> 26; left > 0 && site < code->end && !pfc_call_before(code, site);
         left--)
        site = pfc_site_after(code, site);
    return site < code->end ? (uint32_t)pfc_site_address(code, site) | (random >> 24 & 1) : random;
}

static void repair_stacks(pfc_bytes program, pfc_error *err)
{
    pfc_elf elf;
    pfc_repairer repairer;
    if (pfc_elf_open(&elf, program, err) || pfc_repairer_open(&repairer, &elf, fresh_arena(0), err))
        return;
    pfc_samples samples = {.header[PFC_SAMPLES_MAX_CALLERS] = 6};
    for (uint32_t round = 0, random = 1; round < 100; round++) {
        samples.count = 2 + round % 7;
        for (uint32_t i = 0; i < samples.count; i++)
            samples.entries[i] = random_entry(&repairer.code, random = pfc_xorshift32(random));
        pfc_repaired_stack stack;
        if (!pfc_repair_stack(&repairer, &samples, &stack)) return;
        REQUIRE(stack.count >= 1 && stack.count <= samples.count && stack.count <= 7);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes input = {data, size};
    pfc_error err = {0};
    (pfc_starts_with(input, PFC_TEXT("\177ELF")) ? repair_stacks : read_numbers)(input, &err);
    require_explained(&err, size);
    return 0;
}
