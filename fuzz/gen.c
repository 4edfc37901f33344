/* The whole generator. An input is a byte of options, a program's size in two bytes, the program,
 * and a script or an unsymbolized profile. A budget may fold contexts, but must lose no count. */
#include "profcodec/gen.h"
#include "base/bytes.h"
#include "harness.h"

enum { UNSYMBOLIZED = 1, FLAT = 2, BY_LINE = 4, CAPPED = 8, UNCOMPRESSED = 16 };

static bool generate(unsigned flags, pfc_bytes elf, pfc_bytes text, pfc_arena *arena,
                     uint64_t *counts)
{
    pfc_gen_options options = pfc_gen_defaults();
    options.ignore_stacks = flags & FLAT;
    options.by_line = flags & BY_LINE;
    if (flags & CAPPED) options.max_callers = 1;
    if (flags & UNCOMPRESSED) options.longest_recursion = 0;
    options.keep_all_branches = true;
    options.file_name = PFC_TEXT("program");
    pfc_gen *gen;
    pfc_error err = {0};
    pfc_sample_profile profile;
    pfc_sample_init(&profile, fresh_arena(1));
    pfc_status status = pfc_gen_open(&gen, elf, &options, arena, &err);
    if (status == PFC_OK)
        status = flags & UNSYMBOLIZED ? pfc_gen_add_unsymbolized(gen, text, PFC_GEN_FROM_CODE, &err)
                                      : pfc_gen_add_script(gen, text, &err);
    if (status || pfc_gen_finish(gen, &err) ||
        pfc_gen_profile(gen, &profile, fresh_arena(2), &err)) {
        require_explained(&err, elf.size + text.size);
        return false;
    }
    pfc_sink counter = {0};
    REQUIRE(pfc_gen_write_unsymbolized(gen, PFC_GEN_FROM_CODE, fresh_arena(2), &counter) == PFC_OK);
    *counts = pfc_gen_report_of(gen).counts;
    if (pfc_gen_fold(gen)) REQUIRE(pfc_gen_report_of(gen).counts == *counts);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { HEADER = 3, BUDGET = 160 * 1024 };
    if (size < HEADER || pfc_load_u16(data + 1) > size - HEADER) return 0;
    pfc_bytes elf = {data + HEADER, pfc_load_u16(data + 1)};
    pfc_bytes text = pfc_bytes_from((pfc_bytes){data, size}, HEADER + elf.size);
    pfc_arena tight;
    pfc_arena_init(&tight, pfc_alloc_raw(fresh_arena(3), BUDGET, 1), BUDGET);
    uint64_t counts, bounded;
    if (generate(data[0], elf, text, fresh_arena(0), &counts) &&
        generate(data[0], elf, text, &tight, &bounded))
        REQUIRE(counts == bounded);
    return 0;
}
