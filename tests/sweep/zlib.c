#include "coding/deflate.h"
#include "format/names.h"
#include "support/sweep.h"

static pfc_status list_names(const sweep_run *run)
{
    pfc_names names = pfc_names_in(pfc_cursor_over(run->input, "names", run->err), run->arena);
    for (pfc_bytes name; pfc_names_next(&names, &name);) pfc_put_bytes(run->out, name);
    return run->err->status;
}

static pfc_status compress(const sweep_run *run)
{
    pfc_deflate(run->out, sweep_read("zlib/sort"), PFC_EFFORT_BEST, run->scratch);
    return PFC_OK;
}

/* A section of no bytes holds no names, and that is the one cut that passes. */
TEST compressed_names(void)
{
    ASSERT(sweep_files(list_names, "zlib/*", SWEEP_CUTS_MAY_PASS));
    PASS();
}

TEST deflate(void)
{
    ASSERT(sweep(compress, (pfc_bytes){0}, SWEEP_STRICT));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(compressed_names);
    RUN_TEST(deflate);
    GREATEST_MAIN_END();
}
