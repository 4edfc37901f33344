/* The generator's arena can grow here. Budgets, which fold, are in tests/interop/gen_library.c. */
#include "profcodec/gen.h"
#include "base/scan.h"
#include "support/sweep.h"

static pfc_bytes program, text;

/* Splits a seed of fuzz/gen.c. */
static void take_seed(const char *path)
{
    enum { HEADER = 3 };
    pfc_bytes seed = sweep_read(path);
    program = (pfc_bytes){seed.data + HEADER, pfc_load_u16(seed.data + 1)};
    text = pfc_bytes_from(seed, HEADER + program.size);
}

static pfc_status open_over(pfc_gen **gen, pfc_bytes elf, const sweep_run *run)
{
    pfc_gen_options options = pfc_gen_defaults();
    options.keep_all_branches = true;
    options.file_name = TEXT("program");
    return pfc_gen_open(gen, elf, &options, run->arena, run->err);
}

static pfc_status write_profile(pfc_gen *gen, const sweep_run *run)
{
    pfc_sample_profile profile;
    pfc_sample_init(&profile, run->arena);
    if (pfc_gen_finish(gen, run->err) || pfc_gen_profile(gen, &profile, run->scratch, run->err) ||
        pfc_gen_list_functions(gen, &profile, run->err))
        return run->err->status;
    return pfc_sample_write_text(&profile, run->scratch, run->out, run->err);
}

static pfc_status script_to_profile(const sweep_run *run)
{
    pfc_gen *gen;
    if (open_over(&gen, program, run) || pfc_gen_add_script(gen, run->input, run->err))
        return run->err->status;
    return write_profile(gen, run);
}

static pfc_status listing_to_listing(const sweep_run *run)
{
    pfc_gen *gen;
    if (open_over(&gen, program, run) ||
        pfc_gen_add_unsymbolized(gen, run->input, PFC_GEN_FROM_CODE, run->err) ||
        pfc_gen_finish(gen, run->err))
        return run->err->status;
    return pfc_gen_write_unsymbolized(gen, PFC_GEN_FROM_CODE, run->scratch, run->out);
}

/* The input is the program, and the addresses in the text are one stack. */
static pfc_status stack_to_profile(const sweep_run *run)
{
    uint64_t addresses[32];
    size_t count = 0;
    for (pfc_bytes rest = text; rest.size && count < PFC_COUNT(addresses);)
        count += pfc_parse_number(pfc_trim(pfc_split(&rest, '\n')), 16, &addresses[count]);
    pfc_gen *gen;
    if (open_over(&gen, run->input, run) ||
        pfc_gen_add_stack(gen, addresses, count, PFC_GEN_PERIOD, run->err))
        return run->err->status;
    return write_profile(gen, run);
}

/* Text may end after any sample or context. */
TEST scripts(const char *seed)
{
    take_seed(seed);
    ASSERT(sweep(script_to_profile, text, SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST listings(const char *seed)
{
    take_seed(seed);
    ASSERT(sweep(listing_to_listing, text, SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST programs(const char *seed)
{
    take_seed(seed);
    ASSERT(sweep(stack_to_profile, program, SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(scripts, "gen/x86_64-line-trace");
    RUN_TEST1(scripts, "gen/arm-probe-stacks");
    RUN_TEST1(listings, "gen/arm-line-listing");
    RUN_TEST1(listings, "gen/x86_64-probe-listing");
    RUN_TEST1(programs, "gen/aarch64-probe-stacks");
    RUN_TEST1(programs, "gen/arm-line-stacks");
    GREATEST_MAIN_END();
}
