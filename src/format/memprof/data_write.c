/* The data-access block of version 4. */
#include "coding/deflate.h"
#include "format/memprof/data.h"
#include "format/names.h"

typedef struct encoder {
    const pfc_memprof_builder *builder;
    pfc_set names; /* In LLVM's order: each record's symbol and files, then the cold symbols. */
    pfc_bytes text, compressed;
} encoder;

static bool index_names(encoder *self, pfc_data_list list)
{
    pfc_arena *scratch = self->builder->scratch;
    for (uint32_t id = 0; id < pfc_data_count(self->builder); id++) {
        const pfc_data_entry *entry = pfc_data_at(self->builder, id);
        const pfc_memprof_datum *datum = &entry->datum;
        if (entry->key.list != list) continue;
        if (datum->symbol.size &&
            pfc_string_intern(&self->names, scratch, datum->symbol) == PFC_NONE)
            return false;
        for (size_t i = 0; i < datum->location_count; i++)
            if (pfc_string_intern(&self->names, scratch, datum->locations[i].file) == PFC_NONE)
                return false;
    }
    return true;
}

static void put_joined_names(const encoder *self, pfc_sink *out)
{
    for (uint32_t id = 0; id < self->names.array.count; id++) {
        if (id > 0) pfc_put_u8(out, PFC_NAME_SEPARATOR);
        pfc_put_bytes(out, pfc_string_at(&self->names, id));
    }
    for (uint32_t id = 0; id < pfc_data_count(self->builder); id++) {
        if (pfc_data_at(self->builder, id)->key.list != PFC_COLD_SYMBOLS) continue;
        pfc_put_u8(out, PFC_NAME_SEPARATOR);
        pfc_put_bytes(out, pfc_data_at(self->builder, id)->datum.symbol);
    }
}

static void put_sampled(const encoder *self, const pfc_memprof_datum *datum, pfc_sink *out)
{
    bool is_literal = datum->symbol.size == 0;
    pfc_put_u64(out, is_literal ? datum->hash : pfc_string_find(&self->names, datum->symbol));
    pfc_put_u8(out, is_literal);
    pfc_put_u64(out, datum->access_count);
    pfc_put_size(out, datum->location_count);
    for (size_t i = 0; i < datum->location_count; i++) {
        pfc_put_u64(out, pfc_string_find(&self->names, datum->locations[i].file));
        pfc_put_u32(out, datum->locations[i].line);
    }
}

static void put_block(const encoder *self, pfc_sink *out)
{
    pfc_sink names = {0};
    if (self->names.array.count) pfc_put_name_block(&names, self->text, self->compressed);
    pfc_put_size(out, self->names.array.count);
    pfc_put_size(out, pfc_data_count_in(self->builder, PFC_COLD_SYMBOLS));
    pfc_put_size(out, names.position);
    if (names.position) pfc_put_name_block(out, self->text, self->compressed);
    pfc_put_padding(out, names.position);

    for (uint32_t list = PFC_COLD_LITERALS; list <= PFC_SAMPLED; list++) {
        pfc_put_size(out, pfc_data_count_in(self->builder, (pfc_data_list)list));
        for (uint32_t id = 0; id < pfc_data_count(self->builder); id++) {
            const pfc_data_entry *entry = pfc_data_at(self->builder, id);
            if (entry->key.list != list) continue;
            if (list == PFC_SAMPLED)
                put_sampled(self, &entry->datum, out);
            else
                pfc_put_u64(out, entry->datum.hash);
        }
    }
}

static bool capture(const encoder *self, void (*put)(const encoder *, pfc_sink *), pfc_bytes *bytes)
{
    pfc_sink out = {0};
    put(self, &out);
    size_t size = out.position;
    pfc_sink_init(&out, pfc_alloc_raw(self->builder->scratch, size, 1), size, NULL, NULL);
    put(self, &out);
    *bytes = (pfc_bytes){out.buffer, size};
    return out.buffer;
}

bool pfc_data_encode(const pfc_memprof_builder *builder, pfc_bytes *block)
{
    encoder self = {.builder = builder, .names = PFC_STRINGS_OF(pfc_string)};
    if (pfc_data_count(builder) == 0) return true;
    if (!index_names(&self, PFC_SAMPLED) || !index_names(&self, PFC_COLD_SYMBOLS) ||
        !capture(&self, put_joined_names, &self.text))
        return false;
    /* With no room to compress, as on a small device, the names go in plain. */
    self.compressed = pfc_deflate_new(self.text, PFC_EFFORT_BEST, builder->scratch);
    return capture(&self, put_block, block);
}
