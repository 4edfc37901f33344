/* The chained hash table. An input is a table behind its offset, and also keys to write as one. */
#include "format/table_write.h"
#include "harness.h"
#include "profcodec/indexed.h"

enum { ITEMS_AT = 8 };

/* Returns whether the table is sound. Then a look-up must find whatever a walk does. */
static bool read_table(pfc_bytes file, size_t table_at)
{
    pfc_error err = {0}, verdict = {0};
    pfc_table table;
    pfc_table_item item;
    pfc_bytes value;
    if (pfc_table_open(&table, file, ITEMS_AT, table_at, "table", &err) != PFC_OK) return false;
    bool is_sound = pfc_table_check(&table, &verdict) == PFC_OK;
    for (pfc_table_walk walk = {0}; pfc_table_next(&table, &walk, &item, &err);)
        REQUIRE(pfc_table_find(&table, item.hash, item.key, &value, &err) == PFC_OK || !is_sound);
    REQUIRE(err.status == PFC_OK || !is_sound);
    require_explained(&err, file.size);
    require_explained(&verdict, file.size);
    return is_sound;
}

static uint64_t hash_of(const void *data, uint32_t item)
{
    return ((const uint8_t *)data)[item];
}

static void put_place(const void *data, uint32_t item, pfc_sink *out)
{
    (void)data;
    pfc_put_uleb(out, item);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < ITEMS_AT) return 0;
    read_table((pfc_bytes){data, size}, pfc_load_u32(data));

    pfc_table_source source = {data, (uint32_t)size % 64, false, hash_of, put_place, put_place, 0};
    pfc_sink out = fresh_sink(0);
    pfc_put_u64(&out, 0);
    size_t table_at = pfc_table_write(&source, fresh_arena(0), &out);
    REQUIRE(read_table(contents_of(&out), table_at));
    return 0;
}
