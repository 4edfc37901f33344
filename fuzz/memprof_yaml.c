/* MemProf YAML: what is read must print as YAML that reads, and prints, the same again. */
#include "memprof.h"

static bool reprint(pfc_bytes text, pfc_sink *out, pfc_error *err)
{
    pfc_memprof_builder builder;
    pfc_memprof_init(&builder, fresh_arena(0));
    if (pfc_memprof_load_yaml(&builder, text, fresh_arena(1), err) != PFC_OK) return false;
    pfc_memprof profile;
    pfc_memprof_builder copy;
    pfc_sink indexed = fresh_sink(2);
    REQUIRE(pfc_memprof_write(&builder, &pfc_memprof_v4_exact, builder.schema, &indexed) == PFC_OK);
    REQUIRE(load_indexed(contents_of(&indexed), 2, &profile, &copy, err));
    REQUIRE(pfc_memprof_write_yaml(&builder, NULL, out) == PFC_OK);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_sink first = fresh_sink(0), second = fresh_sink(1);
    if (reprint((pfc_bytes){data, size}, &first, &err)) {
        REQUIRE(reprint(contents_of(&first), &second, &err));
        REQUIRE(pfc_bytes_equal(contents_of(&first), contents_of(&second)));
    }
    require_explained(&err, size);
    return 0;
}
