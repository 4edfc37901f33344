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

/* A word of the header, and the words after it that are 0: padding, uniform counters, vtables, or
 * the names' address, which nothing reads. */
static void put_word(pfc_sink *out, uintptr_t word, size_t zeros)
{
    uint64_t wide = word;
    do {
        put(out, &wide, sizeof wide);
        wide = 0;
    } while (zeros-- > 0);
}

pfc_status pfc_counters_write_raw(const pfc_records *records, pfc_sink *out)
{
    static const uint64_t magic_and_zero[] = {
        sizeof(uintptr_t) == 8 ? PFC_MAGIC_RAW_64 : PFC_MAGIC_RAW_32, 0};
    const pfc_counters *counters = records->counters;
    const pfc_bytes *id = &counters->build_id;
    if (*counters->serial == 0) return PFC_INVALID;

    put(out, magic_and_zero, sizeof(uint64_t));
    put(out, counters->version, sizeof(uint64_t));
    put_word(out, id->size ? (sizeof(uint64_t) + id->size + 7) & ~(size_t)7 : 0, 0);
    put_word(out, pfc_record_count(records), 1);
    put_word(out, counters->counters.size >> 3 * !pfc_counters_are_bytes(counters), 1);
    put_word(out, counters->bitmap.size, pfc_has_uniform_counters(counters) ? 4 : 1);
    put_word(out, records->names.size, 0);
    put_word(out, (uintptr_t)counters->counters.data - (uintptr_t)records->records.data, 0);
    put_word(out, (uintptr_t)counters->bitmap.data - (uintptr_t)records->records.data, 3);
    put_word(out, PFC_VALUE_KINDS - 1, 0);

    if (id->size) put_word(out, id->size, 0);
    put(out, id->data, id->size);
    put(out, magic_and_zero + 1, pfc_padding(id->size));
    put(out, records->records.data, records->records.size);
    put(out, counters->counters.data, counters->counters.size);
    put(out, counters->bitmap.data, counters->bitmap.size);
    put(out, records->names.data, records->names.size);
    if (counters->values) counters->values->methods->put_raw(records, out);
    return out->status;
}
