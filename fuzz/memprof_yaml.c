/* MemProf YAML: what is read must merge and make a sound indexed file, and must print as YAML that
 * reads, and prints, the same again. */
#include "memprof.h"

static void merge_and_write(const pfc_memprof_builder *builder, uint64_t weight)
{
    pfc_memprof_merger merger;
    pfc_memprof profile;
    pfc_memprof_builder copy;
    pfc_sink out = fresh_sink(2);
    pfc_memprof_merger_init(&merger, fresh_arena(1));
    REQUIRE(pfc_memprof_merge(&merger, builder, 1) == PFC_OK);
    REQUIRE(pfc_memprof_merge(&merger, builder, weight) == PFC_OK);
    REQUIRE(pfc_memprof_write(&merger.total, &pfc_memprof_v4_exact, PFC_MEMPROF_FULL_SCHEMA,
                              &out) == PFC_OK);
    reload(&out, 2, &profile, &copy);
    REQUIRE(copy.sites.count == builder->sites.count);
}

static bool reprint(pfc_bytes text, pfc_memprof_builder *builder, pfc_sink *out, pfc_error *err)
{
    pfc_memprof_init(builder, fresh_arena(0));
    if (pfc_memprof_load_yaml(builder, text, fresh_arena(1), err) != PFC_OK) return false;
    REQUIRE(pfc_memprof_write_yaml(builder, NULL, out) == PFC_OK);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_memprof_builder builder;
    pfc_sink first = fresh_sink(0), second = fresh_sink(1);
    if (reprint((pfc_bytes){data, size}, &builder, &first, &err)) {
        merge_and_write(&builder, UINT64_C(1) << size % 64);
        REQUIRE(reprint(contents_of(&first), &builder, &second, &err));
        REQUIRE(pfc_bytes_equal(contents_of(&first), contents_of(&second)));
    }
    require_explained(&err, size);
    return 0;
}
