#include "binary/repair.h"
#include "profcodec/capture.h"
#include "profcodec/heap.h"
#include "profcodec/sampler.h"
#include "profile/device/counter_runs.h"
#include "profile/device/heap_runs.h"
#include "record/counters.h"

#include "coding/md5.h"
#include "support/sweep.h"

/* ---- The host ---- */

static pfc_elf elf;

/* The ELF file ends the seed. */
static bool open_program(const char *seed)
{
    pfc_bytes file = sweep_read(seed);
    pfc_error err = {0};
    return !pfc_elf_open(&elf, pfc_bytes_from(file, pfc_find(file, TEXT("\177ELF"))), &err);
}

static pfc_status list_numbers(const sweep_run *run)
{
    pfc_log log = {.file = run->input};
    for (pfc_capture capture; !pfc_log_next(&log, &capture, run->arena, run->err);)
        pfc_put_bytes(run->out, capture.numbers);
    return run->err->status;
}

/* It is an error if the log has none, so that no cut passes. */
static pfc_status read_capture(const sweep_run *run, pfc_capture *capture)
{
    pfc_status status =
        pfc_log_next(&(pfc_log){.file = run->input}, capture, run->scratch, run->err);
    return status == PFC_NOT_FOUND ? pfc_error_set(run->err, PFC_TRUNCATED, "capture") : status;
}

static pfc_status convert_counters(const sweep_run *run)
{
    pfc_capture capture;
    if (read_capture(run, &capture)) return run->err->status;
    pfc_counter_runs runs;
    pfc_counter_runs_init(&runs, &elf, run->arena);
    for (int boot = 0; boot < 3; boot++)
        pfc_counter_runs_add(&runs, capture.numbers, false, run->err);
    for (unsigned left = pfc_counter_runs_finish(&runs); left > 0; left--)
        pfc_counter_runs_put(&runs, left - 1, run->out);
    return run->err->status ? run->err->status : runs.err.status;
}

static pfc_status convert_heap(const sweep_run *run)
{
    pfc_capture capture;
    pfc_symbolizer *symbolizer;
    if (read_capture(run, &capture) ||
        pfc_symbolizer_open(&symbolizer, elf.file, run->scratch, run->err))
        return run->err->status;
    pfc_heap_runs runs;
    pfc_heap_runs_init(&runs, &elf, symbolizer, 1, run->arena);
    if (pfc_heap_runs_add(&runs, capture.numbers, run->err)) return run->err->status;
    if (!pfc_heap_runs_finish(&runs) || !pfc_heap_runs_keep_live(&runs)) return runs.err.status;
    return pfc_memprof_write(&runs.builder, &pfc_memprof_v3, PFC_MEMPROF_DEFAULT_SCHEMA, run->out);
}

static pfc_status repair_stacks(const sweep_run *run)
{
    pfc_capture capture;
    pfc_repairer repairer;
    if (read_capture(run, &capture) || pfc_repairer_open(&repairer, &elf, run->arena, run->err))
        return run->err->status;
    pfc_cursor in = pfc_cursor_over(capture.numbers, NULL, run->err);
    pfc_samples samples;
    for (pfc_samples_begin(&samples, &in); pfc_samples_next(&samples, &in);) {
        pfc_repaired_stack stack;
        if (!pfc_repair_stack(&repairer, &samples, &stack)) return PFC_NO_SPACE;
        pfc_put(run->out, stack.addresses, stack.count * sizeof *stack.addresses);
    }
    return run->err->status;
}

/* A log that is cut between captures is a shorter log. */
TEST logs(void)
{
    ASSERT(sweep_files(list_numbers, "log/all", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST captures_with_their_firmware(void)
{
    static const struct {
        sweep_job *job;
        const char *log, *program;
    } cases[] = {
        {convert_counters, "log/bytes.log", "counter_capture/bytes"},
        {convert_counters, "log/mcdc.log", "counter_capture/mcdc"},
        {convert_counters, "log/values.log", "counter_capture/values"},
        {convert_heap, "log/heap.log", "heap_capture/pool"},
        {repair_stacks, "log/samples.log", "device_samples/shares"},
    };
    for (size_t i = 0; i < PFC_COUNT(cases); i++)
        ASSERT(open_program(cases[i].program) &&
               sweep_files(cases[i].job, cases[i].log, SWEEP_STRICT));
    PASS();
}

/* ---- The device ---- */

static const uint8_t id_bytes[] = {1, 2, 3};
static const pfc_bytes build_id = {id_bytes, sizeof id_bytes};

/* One function, `f`, with two counters and a call site. */
static const pfc_records *counted_program(void)
{
    static const uint64_t version = (uint64_t)PFC_FLAG_IR << 32 | 10;
    static const uint8_t names[8] = {1, 0, 'f'};
    static uint64_t counts[2], record[PFC_RECORD_SIZE_10 / 8];
    static uint32_t serial;
    static pfc_value_slot slots[4];
    static pfc_value_state state;
    static const pfc_value_pool pool = {slots, &state, &pfc_value_pool_methods, PFC_COUNT(slots)};
    static const pfc_counters counters = {&version,
                                          &serial,
                                          &pool,
                                          {id_bytes, sizeof id_bytes},
                                          {(uint8_t *)counts, sizeof counts},
                                          {(uint8_t *)counts, 0}};
    static const pfc_records records = {
        &counters, {(uint8_t *)record, sizeof record}, {names, sizeof names}};
    pfc_record_head *head = (pfc_record_head *)pfc_record_at(&records, 0);
    head->name_hash = pfc_md5(TEXT("f"));
    head->counters = (uintptr_t)counts - (uintptr_t)record;
    *(pfc_record_tail *)pfc_tail_of(&records, head) =
        (pfc_record_tail){.function = 0x100, .counter_count = 2, .sites = {1}};
    pfc_counters_reset(&counters);
    counts[1] = 7;
    pfc_value_pool_count(&pool, record, 0, 0x100);
    return &records;
}

static pfc_status write_counters(const sweep_run *run)
{
    const pfc_records *records = counted_program();
    pfc_status status = pfc_counters_write_capture(records->counters, run->out);
    if (!status) status = pfc_counters_write_raw(records, run->out);
    return status ? status : pfc_counters_write_indexed(records, run->scratch, run->out);
}

static uint32_t nothing(void)
{
    return 0;
}

static void restore(uint32_t mask)
{
    (void)mask;
}

static pfc_status record_heap(const sweep_run *run)
{
    static const uintptr_t stack[] = {0x101, 0x201};
    const pfc_heap_options options = {
        nothing, restore, nothing, 1000, 8, 4, 4, NULL, &pfc_heap_count_accesses};
    pfc_heap_recorder recorder;
    pfc_status status = pfc_heap_start(&recorder, &options, run->arena);
    pfc_heap_record_allocation(&recorder, stack, sizeof stack, stack, PFC_COUNT(stack));
    pfc_heap_record_access(&recorder, stack, 1);
    return status ? status : pfc_heap_write_capture(&recorder, &build_id, run->out);
}

static pfc_status drain_samples(const sweep_run *run)
{
    uint32_t buffer[64];
    pfc_sampler sampler;
    pfc_status status =
        pfc_sampler_init(&sampler, &(pfc_sampler_options){.period = 100}, buffer, sizeof buffer);
    if (status) return status;
    pfc_sampler_record(&sampler, &(pfc_interrupted){.lr = 0x101, .pc = 0x200});
    return pfc_sampler_drain(&sampler, &build_id, run->out);
}

TEST recorder(sweep_job *job)
{
    ASSERT(sweep(job, (pfc_bytes){0}, SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(logs);
    RUN_TEST(captures_with_their_firmware);
    RUN_TEST1(recorder, write_counters);
    RUN_TEST1(recorder, record_heap);
    RUN_TEST1(recorder, drain_samples);
    GREATEST_MAIN_END();
}
