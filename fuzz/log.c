/* Reads the input as a console log. Then, since no mutation gets past a CRC, prints its bytes as a
 * capture's numbers, and reads those back. */
#include "base/cursor.h"
#include "harness.h"
#include "profcodec/capture.h"

static void read_log(pfc_bytes file)
{
    for (pfc_log log = {.file = file};;) {
        size_t before = log.at;
        pfc_capture capture;
        pfc_error err = {0};
        pfc_status status = pfc_log_next(&log, &capture, fresh_arena(0), &err);
        if (status == PFC_NOT_FOUND) return;
        REQUIRE(log.at > before && log.at <= file.size);
        require_explained(&err, file.size);
    }
}

static void round_trip(pfc_bytes input)
{
    pfc_bytes build_id = pfc_bytes_head(input, input.size % 64);
    pfc_sink text = fresh_sink(0), numbers = fresh_sink(1);
    pfc_capture_writer writer;
    pfc_error err = {0};
    pfc_capture_begin(&writer, &text, PFC_CAPTURE_COUNTERS, &build_id);
    for (pfc_cursor in = pfc_cursor_over(input, NULL, &err); pfc_ok(&in);) {
        uint64_t number = pfc_read_uleb(&in, "number");
        pfc_capture_put(&writer, number);
        pfc_put_uleb(&numbers, number);
    }
    REQUIRE(pfc_capture_end(&writer) == PFC_OK);

    pfc_log log = {.file = contents_of(&text)};
    pfc_capture capture;
    err = (pfc_error){0};
    REQUIRE(pfc_log_next(&log, &capture, fresh_arena(0), &err) == PFC_OK);
    REQUIRE(pfc_bytes_equal(capture.build_id, build_id));
    REQUIRE(pfc_bytes_equal(capture.numbers, contents_of(&numbers)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_log((pfc_bytes){data, size});
    round_trip((pfc_bytes){data, size});
    return 0;
}
