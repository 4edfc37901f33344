#include "profcodec/capture.h"
#include "record/sampler.h"

bool pfc_sampler_should_drain(const pfc_sampler *sampler)
{
    ptrdiff_t used = sampler->head - sampler->tail, room = sampler->last - sampler->first;
    return 2 * (used < 0 ? used + room : used) >= room;
}

/* Outermost first, each entry against that of the sample before, so that shared callers are zeros.
 */
static void put_sample(pfc_capture_writer *writer, const uint32_t *sample, const uint32_t *before)
{
    const uint32_t *other = before ? before + *before : NULL;
    uint32_t base = 0;
    pfc_capture_put(writer, *sample);
    for (const uint32_t *entry = sample + *sample; entry != sample; entry--) {
        if (other != before) base = *other--;
        pfc_capture_put(writer, *entry ^ base);
    }
}

pfc_status pfc_sampler_drain(pfc_sampler *sampler, const pfc_bytes *build_id, pfc_sink *out)
{
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_SAMPLES, build_id);
    for (size_t i = 0; i < PFC_SAMPLES_HEADER; i++) pfc_capture_put(&writer, sampler->header[i]);

    uint32_t *sample = sampler->tail, *head = sampler->head;
    const uint32_t *before = NULL;
    pfc_ring_fence();
    for (; sample != head; sample = pfc_sample_after(sampler, sample + 1 + *sample)) {
        put_sample(&writer, sample, before);
        before = sample;
    }
    pfc_status status = pfc_capture_end(&writer);
    pfc_ring_fence();
    if (status == PFC_OK) {
        sampler->tail = sample;
        sampler->header[PFC_SAMPLES_SEQUENCE]++;
    }
    return status;
}
