/* The file's table goes by MD5, which takes half of a look-up. The slots are a second table in
 * memory, by a quick hash. A slot is 0, or holds a name's offset under `offset_mask` and the upper
 * bits of its hash above that. */
#include "format/instr/look_up.h"

#include "base/strings.h"
#include "coding/md5.h"
#include "format/table_read.h"

/* A name that finds no place so near its own is left to the file's table, so that chosen names
 * cannot make this slow. */
enum { MOST_PROBES = 16 };

/* An item's head, name and counters would otherwise be waited for one after another. */
static void prefetch_items(pfc_bytes file, uint64_t at)
{
    enum { USUAL_CHAIN = 448, CACHE_LINE = 64 };
    if (!PFC_FOR_SPEED || at > file.size || file.size - at < USUAL_CHAIN) return;
    PFC_UNROLL
    for (size_t i = 0; i < USUAL_CHAIN; i += CACHE_LINE) PFC_PREFETCH(file.data + at + i);
}

static pfc_status find_by_md5(const pfc_table *table, pfc_bytes name, pfc_table_item *item,
                              pfc_error *err)
{
    item->hash = pfc_md5(name);
    prefetch_items(table->file, pfc_table_chain_at(table, item->hash));
    pfc_status status = pfc_table_find(table, item->hash, name, &item->value, err);
    if (status == PFC_OK) item->key = (pfc_bytes){item->value.data - name.size, name.size};
    return status;
}

/* The walk that filled the slots has checked these sizes. */
static pfc_table_item item_named_at(const uint8_t *name)
{
    const uint8_t *head = name - PFC_ITEM_HEAD_SIZE;
    pfc_bytes key = {name, (size_t)pfc_load_u64(head + 8)};
    return (pfc_table_item){
        pfc_load_u64(head), key, {name + key.size, (size_t)pfc_load_u64(head + 16)}};
}

pfc_status pfc_find_name(const pfc_instr_index *index, pfc_bytes name, pfc_table_item *item,
                         pfc_error *err)
{
    const pfc_table *table = &index->table;
    if (!index->slots) return find_by_md5(table, name, item, err);
    size_t hash = (size_t)pfc_hash_bytes(name), tag = hash & ~index->offset_mask;
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        size_t slot = index->slots[(hash + probe) & index->slot_mask], at = slot ^ tag;
        if (slot == 0) return PFC_NOT_FOUND;
        if (at > index->offset_mask) continue;
        prefetch_items(table->file, at);
        *item = item_named_at(table->file.data + at);
        if (pfc_bytes_equal(item->key, name)) return PFC_OK;
    }
    return find_by_md5(table, name, item, err);
}

pfc_status pfc_check_walk_end(const pfc_instr_index *index, size_t at, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(index->table.file, index->table.section, err);
    in.at = at;
    if (at + pfc_padding(at) != index->container.offsets[PFC_SECTION_FUNCTIONS])
        pfc_fail(&in, PFC_MALFORMED, "the functions do not end where the buckets begin");
    return err->status;
}

/* The least power of two, less one, that is at least `value`. */
static size_t mask_for(size_t value)
{
    size_t mask = 0;
    while (mask < value) mask = 2 * mask + 1;
    return mask;
}

pfc_status pfc_instr_hash_names(pfc_instr_index *index, pfc_arena *arena, pfc_error *err)
{
    if (err->status != PFC_OK) return err->status;
    const pfc_table *table = &index->table;
    size_t slot_mask = mask_for(table->count + table->count / 2);
    size_t offset_mask = mask_for(table->file.size);
    size_t *slots = PFC_NEW(arena, size_t, slot_mask + 1);
    if (!slots) return pfc_error_set(err, PFC_NO_SPACE, NULL);
    pfc_table_walk walk = {.at = table->payload_at};
    for (pfc_table_item item; pfc_table_next(table, &walk, &item, err);) {
        pfc_read_ahead(table->file, walk.at);
        size_t hash = (size_t)pfc_hash_bytes(item.key), at = hash;
        while (slots[at & slot_mask] && at - hash < MOST_PROBES) at++;
        if (at - hash < MOST_PROBES)
            slots[at & slot_mask] =
                (hash & ~offset_mask) | (size_t)(item.key.data - table->file.data);
    }
    if (pfc_check_walk_end(index, walk.at, err) != PFC_OK) return err->status;
    index->slots = slots;
    index->slot_mask = slot_mask;
    index->offset_mask = offset_mask;
    return PFC_OK;
}
