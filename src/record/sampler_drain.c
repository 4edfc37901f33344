#include "profcodec/capture.h"
#include "record/sampler.h"

bool pfc_sampler_should_drain(const pfc_sampler *sampler)
{
    size_t room = pfc_bytes_between(sampler->first, sampler->last);
    ptrdiff_t used = (ptrdiff_t)pfc_bytes_between(sampler->tail, sampler->head);
    return 2 * ((size_t)used + (used < 0 ? room : 0)) >= room;
}

/* Outermost first, each entry against that of the sample before, so that shared callers are zeros.
 */
static void put_sample(pfc_capture_writer *writer, uint32_t *sample, uint32_t *before)
{
    uint32_t base = 0;
    size_t other = before ? *before : 0;
    pfc_capture_put(writer, *sample / sizeof *sample - 1);
    for (size_t at = *sample; (at -= sizeof *sample) != 0;) {
        if (other > sizeof *sample) base = *pfc_bytes_past(before, other -= sizeof *sample);
        pfc_capture_put(writer, *pfc_bytes_past(sample, at) ^ base);
    }
}

pfc_status pfc_sampler_drain(pfc_sampler *sampler, const pfc_bytes *build_id, pfc_sink *out)
{
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_SAMPLES, build_id);
    for (size_t i = 0; i < PFC_SAMPLES_HEADER; i++) pfc_capture_put(&writer, sampler->header[i]);

    uint32_t *sample = sampler->tail, *head = sampler->head;
    pfc_ring_fence();
    for (uint32_t *before = NULL; sample != head;) {
        put_sample(&writer, sample, before);
        before = sample;
        sample = pfc_bytes_past(sample, *sample);
        if (sample > sampler->last) sample = sampler->first;
    }
    pfc_status status = pfc_capture_end(&writer);
    pfc_ring_fence();
    if (status == PFC_OK) {
        sampler->tail = sample;
        sampler->header[PFC_SAMPLES_SEQUENCE]++;
    }
    return status;
}
