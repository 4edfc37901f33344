/* Reads the input as a plain binary or extbinary sample profile, whole and through its offsets. */
#include "sample_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes input = {data, size};
    if (pfc_format_is_text(pfc_detect(input))) return -1;
    examine(input);

    /* A look-up may succeed in a file that is damaged elsewhere. */
    pfc_sample_profile profile;
    pfc_error err = {0};
    uint32_t node;
    pfc_sample_init(&profile, fresh_arena(0));
    pfc_bytes key = size & 1 ? PFC_TEXT("run") : PFC_TEXT("[run:3 @ choose]");
    if (pfc_sample_look_up(&profile, input, key, &node, fresh_arena(2), &err) == PFC_OK)
        REQUIRE(pfc_sample_body_of(&profile, node));
    require_explained(&err, size);
    return 0;
}
