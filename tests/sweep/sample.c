#include "profcodec/sample.h"
#include "base/cursor.h"
#include "base/print.h"
#include "support/sweep.h"

static pfc_sample_encoding encoding;

static pfc_status encode(const sweep_run *run, pfc_sample_profile *profile)
{
    pfc_status status = pfc_sample_write(profile, &encoding, run->scratch, run->out, run->err);
    bool is_clean = run->scratch->used == 0 && (status != PFC_NO_SPACE || run->out->position == 0);
    return is_clean ? status : PFC_INVALID;
}

static pfc_status convert(const sweep_run *run)
{
    pfc_sample_profile profile;
    pfc_sample_init(&profile, run->arena);
    pfc_status status = pfc_sample_read(&profile, run->input, NULL, run->scratch, run->err);
    return status == PFC_OK ? encode(run, &profile) : status;
}

/* An empty file is an empty profile, and the one cut of a binary file that passes. */
static pfc_status convert_binary(const sweep_run *run)
{
    return run->input.size ? convert(run) : pfc_error_set(run->err, PFC_TRUNCATED, "magic");
}

TEST text_is_read(void)
{
    encoding = (pfc_sample_encoding){.format = PFC_FORMAT_SAMPLE_TEXT, .split = true};
    ASSERT(sweep_files(convert, "sample_text/*", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST binary_is_read(void)
{
    encoding = (pfc_sample_encoding){.format = PFC_FORMAT_SAMPLE_EXTBINARY};
    ASSERT(sweep_files(convert_binary, "sample_binary/*", SWEEP_STRICT));
    PASS();
}

TEST is_written(pfc_sample_encoding as)
{
    encoding = as;
    ASSERT(sweep_files(convert_binary, "sample_binary/split", SWEEP_STRICT));
    PASS();
}

static pfc_status look_up(const sweep_run *run)
{
    pfc_sample_profile profile;
    uint32_t node;
    pfc_sample_init(&profile, run->arena);
    pfc_status status = pfc_sample_look_up(&profile, run->input, TEXT("[run:3 @ choose]"), &node,
                                           run->scratch, run->err);
    if (status == PFC_NOT_FOUND) return pfc_error_set(run->err, PFC_TRUNCATED, "magic");
    if (status != PFC_OK) return status;
    pfc_sample_put_key(run->out, &profile, node);
    return pfc_sample_write_text(&profile, run->scratch, run->out, run->err);
}

TEST one_function_is_looked_up(void)
{
    ASSERT(sweep_files(look_up, "sample_binary/program-contexts*", SWEEP_STRICT));
    PASS();
}

static pfc_status build(const sweep_run *run)
{
    pfc_sample_profile profile;
    pfc_sample_init(&profile, run->arena);
    uint32_t top = pfc_sample_key_id(&profile, TEXT("[f:1 @ g]"));
    uint32_t name = pfc_sample_name_id(&profile, TEXT("h"));
    for (uint32_t line = 80; line > 0; line--) {
        pfc_sample_site site = {line, 0};
        pfc_sample_add_line(&profile, top, site, line);
        pfc_sample_add_call(&profile, top, site, pfc_sample_md5_id(&profile, line % 8), 1);
        if (line > 8) continue;
        pfc_sample_add_vtable(&profile, pfc_sample_inlinee(&profile, top, site, name), site, name,
                              1);
        pfc_sample_add_totals(&profile, pfc_sample_callee(&profile, top, site, name), line, 1);
    }
    pfc_sample_add_symbol(&profile, TEXT("unsampled"));
    return encode(run, &profile);
}

TEST a_profile_is_built(void)
{
    encoding = (pfc_sample_encoding){.format = PFC_FORMAT_SAMPLE_EXTBINARY};
    ASSERT(sweep(build, (pfc_bytes){0}, SWEEP_STRICT));
    PASS();
}

typedef enum operation {
    MERGE,
    FOLD_COLD,
    NEST,
    FLATTEN,
    KEEP_HOTTEST,
    RENAME,
    MASK,
    SUMMARIZE,
    COMPARE,
    OPERATIONS
} operation;

static operation chosen;
static pfc_bytes subject;

static const pfc_bytes *rename_some(void *text, const pfc_sample_name *name)
{
    return name->md5 & 1 ? text : NULL;
}

/* So that the operation runs out of scratch, and not the reader before it. */
static pfc_status read_subject(const sweep_run *run, pfc_sample_profile *profile)
{
    static uint64_t memory[1 << 12];
    pfc_arena scratch = ARENA_IN(memory);
    pfc_sample_init(profile, run->arena);
    return pfc_sample_read(profile, subject, NULL, &scratch, run->err);
}

static pfc_status operate(const sweep_run *run)
{
    pfc_sample_profile profile, other;
    pfc_sample_summary summary = {0};
    pfc_sample_overlap overlap = {0};
    pfc_bytes name = TEXT("renamed");
    pfc_arena *scratch = run->scratch;
    if (read_subject(run, &profile) || read_subject(run, &other)) return run->err->status;
    pfc_sample_add_symbol(&other, name);
    pfc_status status = PFC_INVALID;
    switch (chosen) {
    case MERGE: status = pfc_sample_merge(&profile, &other, 2, scratch); break;
    case FOLD_COLD:
        status = pfc_sample_fold_cold(&profile, &(pfc_sample_cold){9000, true, true, 1}, scratch);
        break;
    case NEST: status = pfc_sample_nest(&profile, true, scratch); break;
    case FLATTEN: status = pfc_sample_flatten(&profile, scratch); break;
    case KEEP_HOTTEST: status = pfc_sample_keep_hottest(&profile, 2, scratch); break;
    case RENAME: status = pfc_sample_rename(&profile, rename_some, &name, scratch); break;
    case MASK: status = pfc_sample_mask(&profile, 0, scratch); break;
    case SUMMARIZE: status = pfc_sample_summarize(&profile, true, &summary, scratch); break;
    case COMPARE: status = pfc_sample_compare(&profile, &other, &overlap, scratch); break;
    case OPERATIONS: break;
    }
    if (status == PFC_OK) status = pfc_sample_write_text(&profile, scratch, run->out, run->err);
    pfc_put_decimal(run->out, summary.cutoffs[8].counts + overlap.program.samples.both);
    return status;
}

TEST every_operation_runs(const char *path)
{
    subject = sweep_read(path);
    for (chosen = MERGE; chosen < OPERATIONS; chosen++)
        ASSERT(sweep(operate, (pfc_bytes){0}, SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    static const pfc_sample_encoding others[] = {
        {.format = PFC_FORMAT_SAMPLE_BINARY},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .split = true, .use_md5 = true},
        {.format = PFC_FORMAT_SAMPLE_EXTBINARY, .compress = true},
    };
    GREATEST_MAIN_BEGIN();
    RUN_TEST(text_is_read);
    RUN_TEST(binary_is_read);
    for (size_t at = 0; at < PFC_COUNT(others); at++) RUN_TEST1(is_written, others[at]);
    RUN_TEST(one_function_is_looked_up);
    RUN_TEST(a_profile_is_built);
    RUN_TEST1(every_operation_runs, "sample_text/program-contexts.txt");
    RUN_TEST1(every_operation_runs, "sample_text/contexts.txt");
    RUN_TEST1(every_operation_runs, "sample_text/inlinees.txt");
    GREATEST_MAIN_END();
}
