/* The public functions that the other sweeps reach only through larger ones. */
#include "base/print.h"
#include "profcodec/capture.h"
#include "profcodec/detect.h"
#include "profcodec/instr.h"
#include "profcodec/sample.h"
#include "support/sweep.h"

static pfc_status identify(const sweep_run *run)
{
    pfc_format format = pfc_detect(run->input);
    pfc_put_text(run->out, pfc_format_name(format));
    pfc_put_u64(run->out, pfc_instr_name_hash(run->input));
    pfc_indexed indexed;
    return format == PFC_FORMAT_INDEXED ? pfc_indexed_open(&indexed, run->input, run->err) : PFC_OK;
}

static pfc_status write_in_parts(const sweep_run *run)
{
    pfc_instr_profile profile;
    pfc_indexed_parts parts = {.version = PFC_INDEXED_NEWEST};
    if (pfc_instr_load(&profile, run->input, NULL, run->arena, run->err)) return run->err->status;
    pfc_status status = pfc_instr_prepare(&profile, run->scratch, &parts);
    return status ? status : pfc_indexed_write(&parts, run->out);
}

static pfc_status write_small_things(const sweep_run *run)
{
    pfc_error err = {PFC_MALFORMED, 0, "section", "{s} is not {} or {x}", {1, 2}, run->input};
    pfc_error_describe(&err, run->out);

    pfc_sample_profile profile;
    pfc_sample_init(&profile, run->arena);
    uint32_t name = pfc_sample_name_id(&profile, run->input);
    if (profile.status) return profile.status;
    pfc_sample_put_name(run->out, &profile, name);

    pfc_capture_writer writer;
    pfc_capture_begin(&writer, run->out, PFC_CAPTURE_COUNTERS, &run->input);
    for (uint64_t number = UINT64_MAX; number; number >>= 3) pfc_capture_put(&writer, number);
    return pfc_capture_end(&writer);
}

TEST detection(void)
{
    ASSERT(sweep_files(identify, "detect/*", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST a_container_from_its_parts(void)
{
    ASSERT(sweep_files(write_in_parts, "instr_read/temporal", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST messages_names_and_captures(void)
{
    ASSERT(sweep(write_small_things, TEXT("a name\n"), SWEEP_CUTS_MAY_PASS));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(detection);
    RUN_TEST(a_container_from_its_parts);
    RUN_TEST(messages_names_and_captures);
    GREATEST_MAIN_END();
}
