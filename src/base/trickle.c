#include "base/trickle.h"

void pfc_trickle(pfc_sink *out, uint8_t byte)
{
    out->position++;
    if (out->used == out->capacity && pfc_sink_flush(out) != PFC_OK) return;
    if (out->capacity != out->used) {
        out->buffer[out->used++] = byte;
    } else if (out->write) {
        uint8_t copy = byte;
        if (!out->write(out->context, &copy, 1)) out->status = PFC_SINK_FAILED;
    } else if (out->buffer) {
        out->status = PFC_NO_SPACE;
    }
}
