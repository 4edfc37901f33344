/* Reads a MemProf profile, merges it, writes it with one of the writers, and reads that. */
#include "fixtures/memprof/small.h"
#include "memprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_memprof profile, copy;
    pfc_memprof_builder builder;
    digest before, after;
    if (!load_indexed((pfc_bytes){data, size}, 0, &profile, &builder, &err) ||
        !digest_of(&profile, &before, &err))
        return 0;

    /* The header's unused word picks the way. Merging drops repeated callees, and nothing else. */
    bool merges = data[16] & 0x80;
    pfc_memprof_merger merger;
    pfc_memprof_merger_init(&merger, fresh_arena(1));
    REQUIRE(!merges || pfc_memprof_merge(&merger, &builder, 1) == PFC_OK);
    pfc_sink out = fresh_sink(0);
    REQUIRE(pfc_memprof_write(merges ? &merger.total : &builder, writers[data[16] % WRITERS],
                              builder.schema, &out) == PFC_OK);

    reload(&out, 2, &copy, &builder);
    REQUIRE(digest_of(&copy, &after, &err) && after.sites == before.sites);
    REQUIRE(copy.version < 4 || merges || after.callees == before.callees);
    REQUIRE(copy.version < 4 || digest_data(&copy) == digest_data(&profile));
    return 0;
}
