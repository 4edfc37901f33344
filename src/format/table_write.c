#include "format/table_write.h"

enum { FIRST_BUCKETS = 64 };

/* Chains of item + 1, ending in 0. Once a chain is written, its head holds its offset. */
typedef struct chains {
    const pfc_table_source *source;
    size_t *heads;
    uint32_t *next;
    size_t buckets;
} chains;

PFC_APART static void push_front(chains *table, size_t link)
{
    uint64_t hash = table->source->hash(table->source->context, (uint32_t)link - 1);
    size_t *head = &table->heads[(size_t)hash & (table->buckets - 1)];
    table->next[link - 1] = (uint32_t)*head;
    *head = link;
}

/* In place: an item moves only to its own bucket, to a new one, or to one already visited. */
static void resize(chains *table, size_t buckets)
{
    size_t old_buckets = table->buckets;
    table->buckets = buckets;
    for (size_t bucket = 0; bucket < old_buckets; bucket++) {
        size_t link = table->heads[bucket];
        table->heads[bucket] = 0;
        while (link) {
            size_t next = table->next[link - 1];
            push_front(table, link);
            link = next;
        }
    }
}

static bool is_crowded(size_t items, size_t buckets)
{
    return 4 * items >= 3 * buckets;
}

/* Order within a chain means nothing to a reader. It is LLVM's only if the table grows as LLVM's
 * does, since each resize reverses the chains. */
static bool build_chains(chains *table, pfc_arena *scratch)
{
    size_t count = table->source->count, buckets = table->source->buckets, first = buckets;
    if (buckets == 0) {
        first = FIRST_BUCKETS;
        for (buckets = 1; count > 2 && is_crowded(count, buckets);) buckets *= 2;
    }
    table->heads = PFC_NEW(scratch, size_t, buckets < first ? first : buckets);
    table->next = PFC_NEW_RAW(scratch, uint32_t, count);
    if (!table->heads || !table->next) return false;
    table->buckets = first;
    for (size_t link = 1; link <= count; link++) {
        if (table->buckets < buckets && is_crowded(link, table->buckets))
            resize(table, 2 * table->buckets);
        push_front(table, link);
    }
    if (buckets != table->buckets) resize(table, buckets);
    return true;
}

static void put_size_of(void (*put)(const void *, uint32_t, pfc_sink *), const void *context,
                        uint32_t item, pfc_sink *out)
{
    pfc_sink counter = {0};
    if (!pfc_sink_only_counts(out)) put(context, item, &counter);
    pfc_put_size(out, counter.position);
}

static void put_item(const pfc_table_source *source, uint32_t item, pfc_sink *out)
{
    uint64_t hash = source->hash(source->context, item);
    pfc_put_u64(out, hash);
    if (source->put_key)
        put_size_of(source->put_key, source->context, item, out);
    else if (!source->omits_key_size)
        pfc_put_size(out, sizeof hash);
    put_size_of(source->put_value, source->context, item, out);
    if (source->put_key)
        source->put_key(source->context, item, out);
    else
        pfc_put_u64(out, hash);
    source->put_value(source->context, item, out);
}

static void put_chain(const chains *table, size_t *head, pfc_sink *out)
{
    size_t first = *head, length = 0;
    *head = out->position;
    for (size_t link = first; link; link = table->next[link - 1]) length++;
    if (length > UINT16_MAX) pfc_sink_fail(out, PFC_LIMIT);
    pfc_put_uint(out, sizeof(uint16_t), length);
    for (size_t link = first; link; link = table->next[link - 1])
        put_item(table->source, (uint32_t)link - 1, out);
}

size_t pfc_table_write(const pfc_table_source *source, pfc_arena *scratch, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    chains table = {.source = source};
    if (!build_chains(&table, scratch)) pfc_sink_fail(out, PFC_NO_SPACE);
    for (size_t bucket = 0; bucket < table.buckets; bucket++)
        if (table.heads[bucket]) put_chain(&table, &table.heads[bucket], out);
    pfc_put_padding(out, out->position);

    size_t table_at = out->position;
    pfc_put_size(out, table.buckets);
    pfc_put_size(out, source->count);
    for (size_t bucket = 0; bucket < table.buckets; bucket++)
        pfc_put_size(out, table.heads[bucket]);
    pfc_arena_rewind(scratch, mark);
    return table_at;
}
