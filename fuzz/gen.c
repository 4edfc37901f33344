/* The whole generator. An input is a byte of options, a program's size in two bytes, the program,
 * and a script or an unsymbolized profile. The profile must survive being written and read, and a
 * budget may fold contexts, but must lose no count. */
#include "profcodec/gen.h"
#include "base/bytes.h"
#include "harness.h"

enum { UNSYMBOLIZED = 1, FLAT = 2, BY_LINE = 4, CAPPED = 8, UNCOMPRESSED = 16, TIGHT = 32 };

static void require_round_trip(pfc_sample_profile *profile)
{
    const pfc_sample_encoding encoding = {.format = PFC_FORMAT_SAMPLE_EXTBINARY};
    pfc_error err = {0};
    pfc_sink out = fresh_sink(0);
    pfc_status status = pfc_sample_write(profile, &encoding, fresh_arena(2), &out, &err);
    REQUIRE(status == PFC_OK || status == PFC_NO_SPACE || status == PFC_UNSUPPORTED);
    if (status) return;
    pfc_sample_profile copy;
    pfc_sample_overlap overlap = {0};
    pfc_sample_init(&copy, fresh_arena(3));
    REQUIRE(pfc_sample_read(&copy, contents_of(&out), NULL, fresh_arena(2), &err) == PFC_OK);
    if (pfc_sample_compare(profile, &copy, &overlap, fresh_arena(2))) return;
    REQUIRE(overlap.functions.both == overlap.functions.either);
    REQUIRE(overlap.program.samples.both == overlap.program.samples.either);
}

static void require_outputs(pfc_gen *gen, size_t input_size)
{
    pfc_error err = {0};
    pfc_sample_profile profile;
    pfc_sample_init(&profile, fresh_arena(1));
    if (!pfc_gen_profile(gen, &profile, fresh_arena(2), &err) &&
        !pfc_gen_list_functions(gen, &profile, &err)) {
        require_round_trip(&profile);
        pfc_sink out = fresh_sink(0);
        pfc_status status =
            pfc_gen_write_unsymbolized(gen, PFC_GEN_FROM_CODE, fresh_arena(2), &out);
        REQUIRE(status == PFC_NO_SPACE || (status == PFC_OK && contents_of(&out).size));
        uint64_t counts = pfc_gen_report_of(gen).counts;
        if (pfc_gen_fold(gen)) REQUIRE(pfc_gen_report_of(gen).counts == counts);
    }
    require_explained(&err, input_size);
}

/* NULL if the input is refused. It lasts until the next call. */
static pfc_gen *read_samples(unsigned flags, pfc_bytes elf, pfc_bytes text, size_t budget)
{
    static pfc_arena arena;
    pfc_arena_init(&arena, pfc_alloc_raw(fresh_arena(0), budget, 1), budget);
    pfc_gen_options options = pfc_gen_defaults();
    options.ignore_stacks = flags & FLAT;
    options.by_line = flags & BY_LINE;
    if (flags & CAPPED) options.max_callers = 1;
    if (flags & UNCOMPRESSED) options.longest_recursion = 0;
    options.keep_all_branches = true;
    options.file_name = PFC_TEXT("program");
    pfc_gen *gen;
    pfc_error err = {0};
    pfc_status status = pfc_gen_open(&gen, elf, &options, &arena, &err);
    if (status == PFC_OK)
        status = flags & UNSYMBOLIZED ? pfc_gen_add_unsymbolized(gen, text, PFC_GEN_FROM_CODE, &err)
                                      : pfc_gen_add_script(gen, text, &err);
    if (status == PFC_OK && pfc_gen_finish(gen, &err) == PFC_OK) return gen;
    require_explained(&err, elf.size + text.size);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { HEADER = 3, AMPLE = 512 * 1024, BUDGET = 160 * 1024 };
    if (size < HEADER || pfc_load_u16(data + 1) > size - HEADER) return 0;
    pfc_bytes elf = {data + HEADER, pfc_load_u16(data + 1)};
    pfc_bytes text = pfc_bytes_from((pfc_bytes){data, size}, HEADER + elf.size);
    pfc_gen *gen = read_samples(data[0], elf, text, AMPLE);
    if (gen && data[0] & TIGHT) {
        pfc_gen_report ample = pfc_gen_report_of(gen);
        gen = read_samples(data[0], elf, text, BUDGET);
        pfc_gen_report tight = pfc_gen_report_of(gen);
        REQUIRE(!gen || (tight.has_contexts == ample.has_contexts && tight.counts == ample.counts));
    }
    if (gen) require_outputs(gen, size);
    return 0;
}
