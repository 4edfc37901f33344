#include "base/sink.h"

extern inline bool pfc_sink_only_counts(const pfc_sink *out);
extern inline void pfc_put(pfc_sink *out, const void *data, size_t size);
extern inline void pfc_put_bytes(pfc_sink *out, pfc_bytes bytes);
extern inline void pfc_put_u8(pfc_sink *out, uint8_t value);
extern inline void pfc_put_uint(pfc_sink *out, size_t size, uint64_t value);
extern inline void pfc_put_u32(pfc_sink *out, uint32_t value);
extern inline void pfc_put_u64(pfc_sink *out, uint64_t value);
extern inline void pfc_put_size(pfc_sink *out, size_t value);

void pfc_sink_init(pfc_sink *sink, void *buffer, size_t capacity, pfc_write_fn *write,
                   void *context)
{
    *sink = (pfc_sink){buffer, buffer ? capacity : 0, write, context, 0, 0, PFC_OK};
}

void pfc_sink_fail(pfc_sink *out, pfc_status status)
{
    if (out->status == PFC_OK) out->status = status;
}

PFC_APART static void pass_on(pfc_sink *out, const uint8_t *data, size_t size)
{
    if (size && out->status == PFC_OK && !out->write(out->context, data, size))
        out->status = PFC_SINK_FAILED;
}

PFC_APART pfc_status pfc_sink_flush(pfc_sink *sink)
{
    if (sink->write) {
        pass_on(sink, sink->buffer, sink->used);
        sink->used = 0;
    }
    return sink->status;
}

void pfc_sink_spill(pfc_sink *out, const uint8_t *data, size_t size)
{
    if (out->write) {
        pfc_sink_flush(out);
        if (size < out->capacity)
            memcpy(out->buffer, data, out->used = size);
        else
            pass_on(out, data, size);
    } else {
        pfc_sink_fail(out, PFC_NO_SPACE);
        out->capacity = out->used; /* So that no later, smaller piece follows the gap. */
    }
}

void pfc_put_padding(pfc_sink *out, size_t size)
{
    pfc_put_uint(out, pfc_padding(size), 0);
}

void pfc_put_uleb(pfc_sink *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) pfc_put_u8(out, (uint8_t)(value | 0x80));
    pfc_put_u8(out, (uint8_t)value);
}
