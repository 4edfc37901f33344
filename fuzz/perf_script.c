/* A script must give the same events whole as it does a line at a time. */
#include "format/perf_script.h"
#include "base/strings.h"
#include "harness.h"

static void absorb(uint64_t *digest, const void *data, size_t size)
{
    *digest = *digest * 31 + pfc_hash_bytes((pfc_bytes){data, size});
}

static void on_mapping(void *digest, pfc_cursor *in, const pfc_perf_mapping *mapping)
{
    (void)in;
    const uint64_t numbers[] = {mapping->process, mapping->address, mapping->size, mapping->offset};
    absorb(digest, numbers, sizeof numbers);
    absorb(digest, mapping->name.data, mapping->name.size);
    absorb(digest, mapping->build_id.data, mapping->build_id.size);
}

static void on_sample(void *digest, pfc_cursor *in, pfc_perf_sample *sample)
{
    (void)in;
    size_t addresses = sample->frame_count + 2 * (size_t)sample->branch_count;
    REQUIRE(sample->count && addresses && addresses <= PFC_COUNT(sample->addresses));
    absorb(digest, &sample->count, sizeof sample->count);
    absorb(digest, sample->addresses, addresses * sizeof *sample->addresses);
}

static uint64_t digest_of(pfc_bytes text, bool by_line)
{
    static pfc_perf_reader reader;
    uint64_t digest = 0;
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over((pfc_bytes){0}, NULL, &err);
    reader = (pfc_perf_reader){on_mapping, on_sample, &digest, PFC_TEXT("program"), {0}};
    for (size_t size; text.size && pfc_ok(&in); text = pfc_bytes_from(text, size)) {
        size = by_line ? pfc_find_byte(text, '\n') : text.size;
        size += size < text.size;
        in = pfc_cursor_over(pfc_bytes_head(text, size), NULL, &err);
        pfc_perf_read(&reader, &in);
    }
    pfc_perf_finish(&reader, &in);
    require_explained(&err, in.file.size);
    return digest + err.status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(digest_of((pfc_bytes){data, size}, false) == digest_of((pfc_bytes){data, size}, true));
    return 0;
}
