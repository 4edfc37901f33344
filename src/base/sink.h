/* Binary output, little-endian. Nothing here returns a status: the sink keeps the first failure. */
#ifndef PFC_BASE_SINK_H
#define PFC_BASE_SINK_H

#include "base/bytes.h"

inline bool pfc_sink_only_counts(const pfc_sink *out)
{
    return !out->buffer && !out->write;
}

/* pfc_put's way out when the buffer is full or absent. */
void pfc_sink_spill(pfc_sink *out, const uint8_t *data, size_t size);

PFC_APART inline void pfc_put(pfc_sink *out, const void *data, size_t size)
{
    size_t used = out->used;
    out->position += size;
    if (size == 0) return;
    if (size <= out->capacity - used) {
        out->used = used + size;
        memcpy(out->buffer + used, data, size);
    } else if (!pfc_sink_only_counts(out)) {
        pfc_sink_spill(out, data, size);
    }
}

inline void pfc_put_bytes(pfc_sink *out, pfc_bytes bytes)
{
    pfc_put(out, bytes.data, bytes.size);
}

PFC_APART inline void pfc_put_u8(pfc_sink *out, uint8_t value)
{
    pfc_put(out, &value, 1);
}

/* The low `size` bytes of `value`. */
PFC_APART inline void pfc_put_uint(pfc_sink *out, size_t size, uint64_t value)
{
    uint8_t bytes[8];
    pfc_store_u64(bytes, value);
    pfc_put(out, bytes, size);
}

PFC_APART inline void pfc_put_u32(pfc_sink *out, uint32_t value)
{
    pfc_put_uint(out, 4, value);
}

PFC_APART inline void pfc_put_u64(pfc_sink *out, uint64_t value)
{
    pfc_put_uint(out, 8, value);
}

/* An offset or a count, as a u64. */
PFC_APART inline void pfc_put_size(pfc_sink *out, size_t value)
{
    pfc_put_uint(out, 8, value);
}

/* The zeros that bring `size` up to a multiple of 8. */
void pfc_put_padding(pfc_sink *out, size_t size);

void pfc_put_uleb(pfc_sink *out, uint64_t value);

/* Fails the sink for a writer's own reason, unless it has failed already. */
void pfc_sink_fail(pfc_sink *out, pfc_status status);

#endif
