/* Reads the input as name blocks, which reach inflate, and compresses it and reads that back. */
#include "coding/deflate.h"
#include "coding/inflate.h"
#include "format/names.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes input = {data, size}, name;
    pfc_error err = {0};
    pfc_names names = pfc_names_in(pfc_cursor_over(input, "names", &err), fresh_arena(0));
    while (pfc_names_next(&names, &name))
        REQUIRE(name.size && pfc_find_byte(name, PFC_NAME_SEPARATOR) == name.size);
    require_explained(&err, size);

    pfc_arena *arena = fresh_arena(0);
    pfc_bytes stream = pfc_deflate_new(input, (pfc_effort)(size % 3), arena);
    err = (pfc_error){0};
    pfc_cursor in = pfc_cursor_over(stream, "stream", &err);
    REQUIRE(pfc_bytes_equal(input, pfc_inflate_new(&in, stream, size, arena)) && pfc_ok(&in));
    return 0;
}
