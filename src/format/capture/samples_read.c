#include "format/capture/samples.h"

static uint32_t read_word(pfc_cursor *in, const char *what)
{
    uint64_t number = pfc_read_uleb(in, what);
    if (number > UINT32_MAX) pfc_fail_with(in, PFC_MALFORMED, "{} takes over 32 bits", number, 0);
    return (uint32_t)number;
}

void pfc_samples_begin(pfc_samples *samples, pfc_cursor *in)
{
    uint32_t *header = samples->header;
    for (size_t i = 0; i < PFC_SAMPLES_HEADER; i++) header[i] = read_word(in, "sampler's header");
    samples->count = 0;
    if (header[PFC_SAMPLES_PERIOD] == 0) pfc_fail(in, PFC_MALFORMED, "the period is 0");
    if (header[PFC_SAMPLES_MAX_CALLERS] > PFC_MAX_SAMPLED_CALLERS)
        pfc_fail_with(in, PFC_MALFORMED, "a sample may have {} callers, not {}",
                      PFC_MAX_SAMPLED_CALLERS, header[PFC_SAMPLES_MAX_CALLERS]);
}

bool pfc_samples_next(pfc_samples *samples, pfc_cursor *in)
{
    if (!pfc_left(in)) return false;
    uint32_t count = read_word(in, "sample's size");
    uint32_t most = samples->header[PFC_SAMPLES_MAX_CALLERS] + 2;
    if (count < 2 || count > most)
        pfc_fail_with(in, PFC_MALFORMED, "a sample has {} entries, not 2 to {}", count, most);
    if (!pfc_ok(in)) return false;
    for (uint32_t at = 0, base = 0; at < count; at++) {
        if (at < samples->count) base = samples->entries[at];
        samples->entries[at] = read_word(in, "address") ^ base;
    }
    samples->count = count;
    return pfc_ok(in);
}
