#include "format/memprof/data.h"

#include "base/arithmetic.h"

typedef struct location_key {
    uint32_t entry, file, line;
} location_key;

static bool is_storable(pfc_bytes name)
{
    return pfc_find_byte(name, 1) == name.size;
}

static pfc_memprof_data *data_of(pfc_memprof_builder *builder)
{
    if (builder->data) return builder->data;
    pfc_memprof_data *data = builder->data = PFC_NEW(builder->growth, pfc_memprof_data, 1);
    if (data)
        *data = (pfc_memprof_data){pfc_data_encode, PFC_STRINGS_OF(pfc_string),
                                   PFC_SET_OF(pfc_data_entry, offsetof(pfc_data_entry, datum)),
                                   PFC_SET_OF(location_key, sizeof(location_key))};
    return data;
}

static bool add_location(pfc_memprof_data *data, pfc_arena *arena, uint32_t id,
                         const pfc_memprof_location *location)
{
    pfc_data_entry *entry = pfc_array_at(&data->entries.array, id);
    location_key key = {id, pfc_string_intern(&data->names, arena, location->file), location->line};
    if (key.file == PFC_NONE) return false;
    if (pfc_set_find(&data->locations, &key) != PFC_NONE) return true;
    pfc_memprof_location *copy = pfc_array_push(&entry->locations, arena);
    if (!copy) return false;
    *copy = (pfc_memprof_location){pfc_string_at(&data->names, key.file), key.line};
    entry->datum.locations = entry->locations.items;
    entry->datum.location_count = entry->locations.count;
    return pfc_set_intern(&data->locations, arena, &key) != PFC_NONE;
}

pfc_status pfc_memprof_add_datum(pfc_memprof_builder *builder, const pfc_memprof_datum *datum)
{
    size_t locations = datum->is_known_cold ? 0 : datum->location_count;
    if (!is_storable(datum->symbol)) return PFC_INVALID;
    for (size_t i = 0; i < locations; i++)
        if (!is_storable(datum->locations[i].file)) return PFC_INVALID;
    pfc_arena *arena = builder->growth;
    pfc_memprof_data *data = data_of(builder);
    if (!data) return PFC_NO_SPACE;

    pfc_data_entry fresh = {{datum->hash, true, PFC_COLD_LITERALS},
                            {.hash = datum->hash, .is_known_cold = datum->is_known_cold},
                            PFC_ARRAY_OF(pfc_memprof_location)};
    if (datum->symbol.size) {
        uint32_t name = pfc_string_intern(&data->names, arena, datum->symbol);
        if (name == PFC_NONE) return PFC_NO_SPACE;
        fresh.key.id = name;
        fresh.key.is_literal = false;
        fresh.key.list = PFC_COLD_SYMBOLS;
        fresh.datum.symbol = pfc_string_at(&data->names, name);
        fresh.datum.hash = 0;
    }
    if (!datum->is_known_cold) fresh.key.list = PFC_SAMPLED;

    uint32_t known = data->entries.array.count, id = pfc_set_intern(&data->entries, arena, &fresh);
    if (id == PFC_NONE) return PFC_NO_SPACE;
    pfc_data_entry *entry = pfc_array_at(&data->entries.array, id);
    if (id == known) *entry = fresh;
    for (size_t i = 0; i < locations; i++)
        if (!add_location(data, arena, id, &datum->locations[i])) return PFC_NO_SPACE;
    if (!datum->is_known_cold)
        entry->datum.access_count =
            pfc_saturating_add(entry->datum.access_count, datum->access_count);
    return PFC_OK;
}

uint32_t pfc_data_count_in(const pfc_memprof_builder *builder, pfc_data_list list)
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < pfc_data_count(builder); id++)
        count += pfc_data_at(builder, id)->key.list == list;
    return count;
}
