#include "profcodec/instr.h"

#include "base/cursor.h"
#include "support/sweep.h"

static void put_record(pfc_sink *out, const pfc_instr_record *record)
{
    pfc_put_bytes(out, record->name);
    pfc_put(out, record->counters, record->counter_count * sizeof(uint64_t));
}

static pfc_status look_up(const sweep_run *run, bool hashes_names)
{
    pfc_instr_index index;
    pfc_instr_walk walk = {0};
    pfc_instr_record record, found;
    if (pfc_instr_open(&index, run->input, run->err) != PFC_OK ||
        (hashes_names && pfc_instr_hash_names(&index, run->arena, run->err) != PFC_OK))
        return run->err->status;
    while (pfc_instr_next(&index, &walk, &record, run->err) &&
           pfc_instr_find(&index, record.name, record.hash, &found, run->err) == PFC_OK)
        put_record(run->out, &found);
    return run->err->status;
}

static pfc_status look_up_by_md5(const sweep_run *run)
{
    return look_up(run, false);
}

static pfc_status look_up_hashed(const sweep_run *run)
{
    return look_up(run, true);
}

/* Merges the input with itself, and drops what never ran. */
static pfc_status merge(const sweep_run *run, pfc_instr_profile *merged)
{
    /* An empty file is an empty profile. No other cut of a binary one may pass. */
    if (run->input.size == 0) return pfc_error_set(run->err, PFC_TRUNCATED, "file");
    pfc_instr_profile profile;
    pfc_instr_merger *merger = pfc_instr_merger_new(run->arena, (pfc_instr_limits){3, 100});
    if (!merger) return PFC_NO_SPACE;
    if (pfc_instr_load(&profile, run->input, NULL, run->scratch, run->err) != PFC_OK ||
        pfc_instr_merge(merger, &profile, 1, 0, run->err) != PFC_OK ||
        pfc_instr_merge(merger, &profile, 2, 1, run->err) != PFC_OK)
        return run->err->status;
    pfc_status status = pfc_instr_merger_finish(merger, merged, run->scratch);
    return status == PFC_OK ? pfc_instr_drop_unused(merged, run->scratch) : status;
}

static pfc_status merge_to_text(const sweep_run *run)
{
    pfc_instr_profile merged;
    pfc_status status = merge(run, &merged);
    return status == PFC_OK ? pfc_instr_write_text(&merged, run->scratch, run->out, run->err)
                            : status;
}

static pfc_status merge_to_indexed(const sweep_run *run)
{
    pfc_instr_profile merged;
    pfc_status status = merge(run, &merged);
    return status == PFC_OK ? pfc_instr_write(&merged, PFC_INDEXED_NEWEST, run->scratch, run->out)
                            : status;
}

/* A correlated seed is the size of its raw profile as a u16, that, and the program. */
static pfc_bytes correlated;

static pfc_status correlate(const sweep_run *run)
{
    pfc_instr_program program;
    pfc_instr_profile profile;
    if (pfc_instr_program_open(&program, run->input, run->err) != PFC_OK ||
        (!program.records.size &&
         pfc_instr_program_find_probes(&program, run->input, run->scratch, run->err) != PFC_OK) ||
        pfc_instr_load(&profile, correlated, &program, run->arena, run->err) != PFC_OK)
        return run->err->status;
    for (uint32_t i = 0; i < profile.record_count; i++) put_record(run->out, &profile.records[i]);
    return PFC_OK;
}

TEST look_ups(void)
{
    ASSERT(
        sweep_files(look_up_by_md5, "instr_read/{indexed-{8,22,23},by-hand-[45]}", SWEEP_STRICT));
    ASSERT(sweep_files(look_up_hashed, "instr_read/indexed-22", SWEEP_STRICT));
    PASS();
}

TEST raw_and_indexed_files(void)
{
    ASSERT(sweep_files(merge_to_text, "instr_read/{*.1,temporal,by-hand-*,indexed-{8,18,23,ids}}",
                       SWEEP_STRICT));
    PASS();
}

TEST writers(void)
{
    ASSERT(sweep_files(merge_to_text, "instr_read/*.proftext", SWEEP_CUTS_MAY_PASS));
    /* Vtable names are compressed only if there is room to. */
    ASSERT(sweep_files(merge_to_indexed, "instr_read/indexed-22", SWEEP_OUTPUT_FOLLOWS_ARENA));
    ASSERT(sweep_files(merge_to_indexed, "instr_read/{temporal,parts}", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST programs(const char *path)
{
    pfc_bytes seed = sweep_read(path);
    correlated = (pfc_bytes){seed.data + 2, pfc_load_u16(seed.data)};
    ASSERT(sweep(correlate, pfc_bytes_from(seed, 2 + correlated.size), SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(look_ups);
    RUN_TEST(raw_and_indexed_files);
    RUN_TEST(writers);
    RUN_TEST1(programs, "instr_correlate/seed-32");
    RUN_TEST1(programs, "instr_correlate/seed-dwarf");
    GREATEST_MAIN_END();
}
