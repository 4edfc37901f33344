/* Reads the input as a text sample profile. */
#include "sample_profile.h"

/* The reader's short cut takes no line that ends in CRLF, so this holds it to the plain path. */
static void require_same_with_crlf(pfc_bytes input)
{
    static const pfc_sample_encoding text = {.format = PFC_FORMAT_SAMPLE_TEXT};
    pfc_sink crlf = fresh_sink(2);
    for (size_t at = 0; at < input.size; at++) {
        if (input.data[at] == '\n') pfc_put_u8(&crlf, '\r');
        pfc_put_u8(&crlf, input.data[at]);
    }
    if (pfc_detect(input) != PFC_FORMAT_SAMPLE_TEXT ||
        pfc_detect(contents_of(&crlf)) != PFC_FORMAT_SAMPLE_TEXT)
        return;
    pfc_sample_profile first, second;
    pfc_error first_err = {0}, second_err = {0};
    bool is_sound = read_into(&first, 0, input, &first_err);
    REQUIRE(is_sound == read_into(&second, 1, contents_of(&crlf), &second_err));
    REQUIRE(first_err.what == second_err.what);
    if (is_sound) REQUIRE(pfc_bytes_equal(encode(&first, &text, 0), encode(&second, &text, 1)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    examine((pfc_bytes){data, size});
    require_same_with_crlf((pfc_bytes){data, size});
    return 0;
}
