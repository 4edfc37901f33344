/* Reads the captures and repairs their stacks, and then stacks made of places in the code. */
#include "binary/repair.h"
#include "captures.h"
#include "coding/xorshift.h"

static void repair(pfc_repairer *repairer, const pfc_samples *samples)
{
    pfc_repaired_stack stack;
    if (pfc_repair_stack(repairer, samples, &stack))
        REQUIRE(stack.count >= 1 && stack.count <= samples->count &&
                stack.count <= samples->header[PFC_SAMPLES_MAX_CALLERS] + 1);
}

/* `repairer` may be NULL. */
static void read_numbers(pfc_bytes numbers, pfc_repairer *repairer)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over(numbers, "capture", &err);
    pfc_samples samples;
    for (pfc_samples_begin(&samples, &in); pfc_samples_next(&samples, &in);) {
        REQUIRE(samples.count >= 2 && samples.count - 2 <= samples.header[PFC_SAMPLES_MAX_CALLERS]);
        if (repairer) repair(repairer, &samples);
    }
    require_explained(&err, numbers.size);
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

static void repair_random_stacks(pfc_repairer *repairer)
{
    pfc_samples samples = {.header[PFC_SAMPLES_MAX_CALLERS] = 6};
    for (uint32_t round = 0, random = 1; round < 40; round++) {
        samples.count = 2 + round % 7;
        for (uint32_t i = 0; i < samples.count; i++)
            samples.entries[i] = random_entry(&repairer->code, random = pfc_xorshift32(random));
        repair(repairer, &samples);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes captures = {data, size};
    pfc_error err = {0};
    pfc_elf elf;
    pfc_repairer repairer;
    bool has_program =
        open_program(&captures, &elf) && !pfc_repairer_open(&repairer, &elf, fresh_arena(0), &err);
    require_explained(&err, size);
    for (pfc_bytes numbers; next_capture(&captures, &numbers);)
        read_numbers(numbers, has_program ? &repairer : NULL);
    if (has_program) repair_random_stacks(&repairer);
    return 0;
}
