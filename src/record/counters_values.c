/* The pool is a hash table with linear probing. Only the place is hashed, not the value, so all of
 * a place's values lie in one short window. */
#include "format/instr/record_write.h"
#include "record/counters.h"

enum { WINDOW = 32, SITE_SHIFT = 48, LARGEST_SITE = UINT16_MAX };
#define COUNT_MASK ((UINT64_C(1) << SITE_SHIFT) - 1)

/* A walk over the values of one place. */
typedef struct place_walk {
    const pfc_value_pool *pool;
    uintptr_t record;
    uint32_t site;
    uint32_t at, left;
    pfc_value_slot *free; /* The slot that ended the walk, if one did. */
} place_walk;

static uint64_t count_of(const pfc_value_slot *slot)
{
    return slot->tally & COUNT_MASK;
}

static uint32_t site_of(const pfc_value_slot *slot)
{
    return (uint32_t)(slot->tally >> SITE_SHIFT);
}

static inline place_walk walk_of(const pfc_value_pool *pool, const void *record, uint32_t site)
{
    uint32_t hash = ((uint32_t)(uintptr_t)record + site) * UINT32_C(0x9e3779b1);
    uint32_t home = (hash >> 16) * pool->capacity >> 16;
    uint32_t window = pool->capacity < WINDOW ? pool->capacity : WINDOW;
    return (place_walk){pool, (uintptr_t)record, site, home, window, NULL};
}

static inline pfc_value_slot *next_value(place_walk *walk)
{
    while (walk->left > 0) {
        pfc_value_slot *slot = &walk->pool->slots[walk->at];
        walk->left--;
        if (++walk->at == walk->pool->capacity) walk->at = 0;
        if (slot->tally == 0) {
            walk->free = slot;
            return NULL;
        }
        if (slot->record == walk->record && site_of(slot) == walk->site) return slot;
    }
    return NULL;
}

void pfc_value_pool_count(const pfc_value_pool *pool, const void *record, uint32_t site,
                          uintptr_t value)
{
    place_walk walk = walk_of(pool, record, site);
    pfc_value_slot *slot, *rarest = NULL;
    while ((slot = next_value(&walk))) {
        if (slot->value == value) {
            slot->tally++;
            return;
        }
        if (!rarest || slot->tally < rarest->tally) rarest = slot;
    }
    bool may_change = !pool->state->is_being_written && site <= LARGEST_SITE;
    if (may_change && walk.free) {
        *walk.free = (pfc_value_slot){(uint64_t)site << SITE_SHIFT | 1, walk.record, value};
        return;
    }
    pool->state->dropped++;
    if (!may_change || !rarest) return;
    /* Newcomers wear the rarest value down, so a frequent one wins a slot however late it comes. */
    if (count_of(rarest) == 1) {
        rarest->value = value;
    } else {
        rarest->tally--;
        pool->state->dropped++;
    }
}

/* LLVM's classes of size: 0 to 8, each power of two up to 512, and the range after each of those.
 */
void pfc_value_pool_count_size(const pfc_value_pool *pool, const void *record, uint32_t site,
                               uint64_t size)
{
    uint32_t least = size > 512 ? 513 : (uint32_t)size, power = 8;
    while (2 * power <= least) power *= 2;
    pfc_value_pool_count(pool, record, site, least > power ? power + 1 : least);
}

uint64_t pfc_value_pool_dropped(const pfc_value_pool *pool)
{
    return pool->state->dropped;
}

static void clear(const pfc_value_pool *pool)
{
    pool->state->is_being_written = true;
    for (uint32_t i = 0; i < pool->capacity; i++)
        ((volatile pfc_value_slot *)pool->slots)[i].tally = 0;
    pool->state->is_being_written = false;
    pool->state->dropped = 0;
}

static void put_captured(const pfc_value_pool *pool, pfc_capture_writer *writer)
{
    pool->state->is_being_written = true;
    pfc_capture_put(writer, pool->state->dropped);
    for (const pfc_value_slot *slot = pool->slots; slot < pool->slots + pool->capacity; slot++) {
        if (slot->tally == 0) continue;
        pfc_capture_put(writer, slot->record);
        pfc_capture_put(writer, site_of(slot));
        pfc_capture_put(writer, slot->value);
        pfc_capture_put(writer, count_of(slot));
    }
    pool->state->is_being_written = false;
}

typedef struct function_values {
    const pfc_records *records;
    const pfc_record_head *record;
} function_values;

static place_walk walk_of_site(const function_values *function, uint32_t site)
{
    return walk_of(function->records->counters->values, function->record, site);
}

static uint8_t site_size(const void *context, uint32_t site)
{
    place_walk walk = walk_of_site(context, site);
    uint8_t size = 0;
    while (next_value(&walk)) size++;
    return size;
}

static void put_raw_site(const void *context, uint32_t site, pfc_value_kind kind, pfc_sink *out)
{
    place_walk walk = walk_of_site(context, site);
    (void)kind;
    for (const pfc_value_slot *slot; (slot = next_value(&walk));) {
        const uint64_t pair[] = {slot->value, count_of(slot)};
        pfc_put(out, pair, sizeof pair);
    }
}

static uint64_t name_hash_at(const pfc_records *records, uintptr_t address)
{
    for (size_t i = 0, count = pfc_record_count(records); address && i < count; i++) {
        const pfc_record_head *record = pfc_record_at(records, i);
        if (pfc_tail_of(records, record)->function == address) return record->name_hash;
    }
    return 0;
}

static void put_indexed_site(const void *context, uint32_t site, pfc_value_kind kind, pfc_sink *out)
{
    const function_values *function = context;
    /* A selection sort, which needs no memory but a bit for each value. */
    for (uint32_t left = site_size(context, site), taken = 0; left > 0; left--) {
        place_walk walk = walk_of_site(function, site);
        const pfc_value_slot *slot, *top = NULL;
        uint32_t top_bit = 0;
        for (uint32_t bit = 1; (slot = next_value(&walk)); bit <<= 1)
            if (!(taken & bit) && (!top || slot->tally > top->tally)) top = slot, top_bit = bit;
        if (!top) break;
        taken |= top_bit;
        uint64_t value = kind == PFC_VALUE_MEMORY_SIZE ? top->value : 0;
        if (kind == PFC_VALUE_CALL_TARGET && !pfc_sink_only_counts(out))
            value = name_hash_at(function->records, top->value);
        pfc_put_u64(out, value);
        pfc_put_u64(out, count_of(top));
    }
}

static pfc_value_source source_of(const function_values *function)
{
    const uint16_t *sites = pfc_tail_of(function->records, function->record)->sites;
    return (pfc_value_source){
        .context = function, .sites = {sites[0], sites[1], sites[2]}, .size = site_size};
}

static void put_raw(const pfc_records *records, pfc_sink *out)
{
    const uint16_t one = 1;
    records->counters->values->state->is_being_written = true;
    for (size_t i = 0, count = pfc_record_count(records); i < count; i++) {
        function_values function = {records, pfc_record_at(records, i)};
        pfc_value_source source = source_of(&function);
        source.put = put_raw_site;
        source.big_endian = *(const uint8_t *)&one == 0;
        if (source.sites[0] || source.sites[1] || source.sites[2]) pfc_put_values(out, &source);
    }
    records->counters->values->state->is_being_written = false;
    pfc_sink_flush(out);
}

static void put_indexed(const pfc_records *records, const pfc_record_head *record, pfc_sink *out)
{
    function_values function = {records, record};
    pfc_value_source source = source_of(&function);
    source.put = put_indexed_site;
    pfc_put_values(out, &source);
}

const pfc_value_methods pfc_value_pool_methods = {clear, put_captured, put_raw, put_indexed};
