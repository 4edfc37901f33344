#include "format/magic.h"
#include "record/counters.h"

/* As pfc_put, in a third of the code: the file is a few large pieces, so a sink with a callback has
 * no use for its buffer. */
static void put(pfc_sink *out, const void *data, size_t size)
{
    out->position += size;
    if (size == 0 || out->status != PFC_OK) return;
    if (out->write) {
        if (!out->write(out->context, data, size)) out->status = PFC_SINK_FAILED;
    } else if (size <= out->capacity - out->used) {
        out->used += size;
        memcpy(out->buffer + out->used - size, data, size);
    } else if (out->buffer) {
        out->status = PFC_NO_SPACE;
    }
}

/* The header's words after the version, from the lowest bit up, with a 0 for each word that is 0:
 * padding, uniform counters, vtables, and the names' address, which nothing reads. The last word is
 * the size of the build id, if there is one. */
enum { HEADER_10 = 0x63ab, HEADER_11 = 0x31c2b };

pfc_status pfc_counters_write_raw(const pfc_records *records, pfc_sink *out)
{
    static const uint64_t magic = sizeof(uintptr_t) == 8 ? PFC_MAGIC_RAW_64 : PFC_MAGIC_RAW_32;
    const pfc_counters *counters = records->counters;
    const pfc_bytes *id = &counters->build_id;
    if (*counters->serial == 0) return PFC_INVALID;

    const uintptr_t fields[] = {
        id->size ? (sizeof(uint64_t) + id->size + 7) & ~(size_t)7 : 0,
        pfc_record_count(records),
        pfc_counters_are_bytes(counters) ? counters->counters.size : counters->counters.size / 8,
        counters->bitmap.size,
        records->names.size,
        (uintptr_t)counters->counters.data - (uintptr_t)records->records.data,
        (uintptr_t)counters->bitmap.data - (uintptr_t)records->records.data,
        PFC_VALUE_KINDS - 1,
        id->size};
    const uintptr_t *field = fields;
    uint32_t shape = pfc_has_uniform_counters(counters) ? HEADER_11 : HEADER_10;
    put(out, &magic, sizeof magic);
    put(out, counters->version, sizeof *counters->version);
    uint64_t word;
    for (;; shape >>= 1) {
        word = shape & 1 ? *field++ : 0;
        if (shape <= 1 && word == 0) break;
        put(out, &word, sizeof word);
    }
    put(out, id->data, id->size);
    put(out, &word, pfc_padding(id->size));
    put(out, records->records.data, records->records.size);
    put(out, counters->counters.data, counters->counters.size);
    put(out, counters->bitmap.data, counters->bitmap.size);
    put(out, records->names.data, records->names.size);
    if (counters->values) counters->values->methods->put_raw(records, out);
    return out->status;
}
