#include "fixtures/memprof/small.h"
#include "profcodec/match.h"
#include "profcodec/memprof_dump.h"
#include "support/sweep.h"

#define TRY(call)                          \
    do {                                   \
        pfc_status tried = (call);         \
        if (tried != PFC_OK) return tried; \
    } while (0)

/* ---- In place ---- */

static void put_site(pfc_memprof_site *site, const sweep_run *run)
{
    pfc_memprof_info info = {0};
    pfc_memprof_frame frames[2];
    if (!site->is_call) pfc_memprof_site_info(site, &info);
    pfc_put(run->out, info.values, sizeof info.values);
    for (size_t i = 0; i < site->callee_count; i++)
        pfc_put_u64(run->out, pfc_memprof_site_callee(site, i));
    if (pfc_memprof_next_frame(site, frames, run->err)) pfc_put_u64(run->out, frames[0].function);
    for (size_t count; (count = pfc_memprof_next_frames(site, frames, 2, run->err)) > 0;)
        pfc_put_u64(run->out, frames[count - 1].function);
}

static pfc_status read_in_place(const sweep_run *run)
{
    pfc_memprof profile;
    pfc_memprof_record record;
    pfc_memprof_summary summary;
    TRY(pfc_memprof_open(&profile, run->input, run->err));
    if (pfc_memprof_read_summary(&profile, &summary)) pfc_put(run->out, &summary, sizeof summary);
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(&profile, &walk, &record, run->err);) {
        pfc_matcher matcher;
        TRY(pfc_matcher_open(&matcher, &profile, record.function, &pfc_memprof_default_thresholds,
                             run->arena, run->err));
        for (size_t i = 0; i < matcher.context_count; i++)
            pfc_put_u64(run->out, matcher.contexts[i].full_id);
        pfc_put_size(run->out, matcher.slice_count);
        TRY(pfc_memprof_find(&profile, record.function, &record, run->err));
        for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, run->err);)
            put_site(&site, run);
    }
    const pfc_memprof_datum *data;
    size_t count;
    TRY(pfc_memprof_read_data(&profile, &data, &count, run->scratch, run->err));
    for (size_t i = 0; i < count; i++) pfc_put_bytes(run->out, data[i].symbol);
    return PFC_OK;
}

static pfc_status read_table(const sweep_run *run)
{
    enum { ITEMS_AT = 8, BUCKETS_AT = 40 };
    pfc_table table;
    pfc_table_item item;
    TRY(pfc_table_open(&table, run->input, ITEMS_AT, BUCKETS_AT, "table", run->err));
    TRY(pfc_table_check(&table, run->err));
    for (pfc_table_walk walk = {0}; pfc_table_next(&table, &walk, &item, run->err);) {
        TRY(pfc_table_find(&table, item.hash, item.key, &item.value, run->err));
        pfc_put_bytes(run->out, item.value);
    }
    return run->err->status;
}

/* ---- Through a builder ---- */

static pfc_status load(const sweep_run *run, pfc_bytes file, pfc_memprof_builder *builder)
{
    pfc_memprof profile;
    pfc_memprof_init(builder, run->arena);
    TRY(pfc_memprof_open(&profile, file, run->err));
    return pfc_memprof_load(builder, &profile, run->scratch, run->err);
}

/* The weight takes the counts past 32 bits. */
static pfc_status merge_and_show(const sweep_run *run, const pfc_memprof_builder *builder)
{
    pfc_memprof_merger merger;
    pfc_memprof_merger_init(&merger, run->scratch);
    TRY(pfc_memprof_merge(&merger, builder, 1));
    TRY(pfc_memprof_merge(&merger, builder, UINT32_MAX));
    return pfc_memprof_write_yaml(&merger.total, NULL, run->out);
}

static pfc_status show_indexed(const sweep_run *run)
{
    pfc_memprof_builder builder;
    TRY(load(run, run->input, &builder));
    return merge_and_show(run, &builder);
}

/* Names are compressed only if there is room, so it is what they read back as that must hold. */
static pfc_status convert_yaml(const sweep_run *run)
{
    static uint8_t buffer[1 << 14];
    pfc_sink file = SINK_IN(buffer);
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, run->arena);
    TRY(pfc_memprof_load_yaml(&builder, run->input, run->scratch, run->err));
    TRY(pfc_memprof_write(&builder, &pfc_memprof_v4_exact, builder.schema, &file));
    TRY(load(run, contents_of(&file), &builder));
    return pfc_memprof_write_yaml(&builder, NULL, run->out);
}

static pfc_bytes program;

static pfc_status convert_dump(const sweep_run *run)
{
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, run->arena);
    TRY(pfc_memprof_load_dump(&builder, run->input, program, run->scratch, run->err));
    uint8_t buffer[1 << 14];
    pfc_sink file = SINK_IN(buffer);
    TRY(pfc_memprof_write(&builder, &pfc_memprof_v2_exact, builder.schema, &file));
    pfc_put_bytes(run->out, contents_of(&file));
    return PFC_OK;
}

static size_t writer;

/* Odd writers get a builder that grows, and a container of the caller's own. */
static pfc_status build_and_write(const sweep_run *run)
{
    static const pfc_memprof_capacity capacity = {3, 3, 8, 10, 32};
    pfc_memprof_builder builder;
    pfc_indexed_parts parts = {.version = PFC_INDEXED_NEWEST};
    uint64_t seed = 1;
    pfc_memprof_init(&builder, run->arena);
    if (writer % 2 == 0) TRY(pfc_memprof_reserve(&builder, &capacity));
    TRY(add_small(&builder));
    for (int i = 0; i < 2; i++) TRY(pfc_memprof_add_context(&builder, long_stack, 3, &warm_info));
    TRY(pfc_memprof_randomize_hotness(&builder, &seed, NULL));
    if (writer % 2 == 0)
        return pfc_memprof_write(&builder, writers[writer], builder.schema, run->out);
    TRY(pfc_memprof_emitter(&builder, writers[writer], builder.schema,
                            &parts.sections[PFC_SECTION_MEMPROF]));
    return pfc_indexed_write(&parts, run->out);
}

TEST reading_in_place(void)
{
    ASSERT(sweep_files(read_in_place, "memprof_read/{small-*,data}", SWEEP_STRICT));
    ASSERT(sweep_files(read_table, "table/one", SWEEP_STRICT));
    PASS();
}

TEST loading_and_merging(void)
{
    ASSERT(sweep_files(show_indexed, "memprof_read/{small-*,data}", SWEEP_STRICT));
    PASS();
}

TEST yaml(void)
{
    ASSERT(sweep_files(convert_yaml, "memprof_yaml/{small,odd}.yaml", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST dumps(void)
{
    pfc_bytes seed = sweep_read("memprof_dump/version-5");
    size_t split = pfc_find(seed, TEXT("\177ELF"));
    program = pfc_bytes_from(seed, split);
    ASSERT(sweep(convert_dump, pfc_bytes_head(seed, split), SWEEP_STRICT));
    PASS();
}

TEST building_and_writing(void)
{
    for (writer = 0; writer < WRITERS; writer++)
        ASSERT(sweep(build_and_write, (pfc_bytes){0}, SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(reading_in_place);
    RUN_TEST(loading_and_merging);
    RUN_TEST(yaml);
    RUN_TEST(dumps);
    RUN_TEST(building_and_writing);
    GREATEST_MAIN_END();
}
