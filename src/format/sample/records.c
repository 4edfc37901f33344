/* A body's records are one array: a sorted part, then a tail in order of arrival. A new record is
 * inserted where that moves few others and otherwise joins the tail, so that no order of additions
 * takes more than O(n log n). */
#include "format/sample/model.h"

enum { MOST_MOVED = 64, MOST_RECORDS = 1 << 30 };

static inline uint64_t subject_of(const pfc_sample_record *record)
{
    return (uint64_t)record->kind << 32 | record->name;
}

static inline bool is_before(const pfc_sample_record *a, const pfc_sample_record *b)
{
    uint64_t a_place = place_of(a->site), b_place = place_of(b->site);
    return a_place != b_place ? a_place < b_place : subject_of(a) < subject_of(b);
}

uint32_t pfc_sample_seek(const pfc_sample_body *body, const pfc_sample_record *key)
{
    uint32_t low = 0, high = body->sorted;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (is_before(&body->records[middle], key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t pfc_sample_find_record(const pfc_sample_body *body, const pfc_sample_record *key)
{
    uint32_t at = pfc_sample_seek(body, key);
    return at < body->sorted && !is_before(key, &body->records[at]) ? at : PFC_NONE;
}

static void sift_down(pfc_sample_record *heap, uint32_t count, uint32_t at,
                      pfc_sample_record record)
{
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && is_before(&heap[child], &heap[child + 1])) child++;
        if (!is_before(&record, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = record;
}

/* Heapsort, since it needs no memory and so cannot fail. */
static void sort(pfc_sample_record *records, uint32_t count)
{
    for (uint32_t at = count / 2; at-- > 0;) sift_down(records, count, at, records[at]);
    while (count-- > 1) {
        pfc_sample_record last = records[count];
        records[count] = records[0];
        sift_down(records, count, 0, last);
    }
}

void pfc_sample_settle_body(pfc_sample_profile *profile, pfc_sample_body *body)
{
    if (body->sorted == body->record_count) return;
    pfc_sample_record *records = body->records, *last = records;
    sort(records, body->record_count);
    for (uint32_t at = 1; at < body->record_count; at++) {
        if (is_before(last, &records[at]))
            *++last = records[at];
        else
            last->count = add_counts(profile, last->count, records[at].count);
    }
    body->sorted = body->record_count = (uint32_t)(last - records) + 1;
}

void pfc_sample_settle(pfc_sample_profile *profile)
{
    if (!profile->is_unsettled) return;
    for (uint32_t id = 0; id < profile->bodies.count; id++)
        pfc_sample_settle_body(profile, &PFC_ITEMS(profile->bodies, pfc_sample_body)[id]);
    profile->is_unsettled = false;
}

/* The first array fits exactly, since most bodies never get more. */
static bool grow(pfc_sample_profile *profile, pfc_sample_body *body, uint32_t remaining)
{
    uint32_t old = body->capacity, capacity = old ? old + old / 2 + 2 : remaining;
    pfc_sample_record *records =
        capacity > MOST_RECORDS ? NULL : PFC_NEW_RAW(profile->arena, pfc_sample_record, capacity);
    if (!records) {
        pfc_sample_fail(profile, PFC_NO_SPACE);
        return false;
    }
    if (old) {
        memcpy(records, body->records, body->record_count * sizeof *records);
        pfc_discard(profile->arena, body->records, old * sizeof *records);
    }
    body->records = records;
    body->capacity = capacity;
    return true;
}

uint32_t pfc_sample_add_record(pfc_sample_profile *profile, pfc_sample_body *body,
                               const pfc_sample_record *record, uint32_t remaining)
{
    if (body->record_count == body->capacity && body->sorted < body->record_count) {
        pfc_sample_settle_body(profile, body);
        bool is_crowded = body->record_count >= body->capacity - body->capacity / 4;
        if (is_crowded && !grow(profile, body, remaining)) return 0;
    }
    uint32_t at = body->sorted, count = body->record_count;
    if (at && !is_before(&body->records[at - 1], record)) {
        at = pfc_sample_seek(body, record);
        pfc_sample_record *found = &body->records[at];
        if (!is_before(record, found)) {
            found->count = add_counts(profile, found->count, record->count);
            return at + 1;
        }
    }
    if (count == body->capacity && !grow(profile, body, remaining)) return 0;
    uint32_t place = count;
    if (body->sorted == count && count - at <= MOST_MOVED) {
        for (; place > at; place--) body->records[place] = body->records[place - 1];
        body->sorted++;
    } else {
        profile->is_unsettled = true;
    }
    body->records[place] = *record;
    body->record_count++;
    return at + (place == at);
}

void pfc_sample_take_records(pfc_sample_profile *profile, uint32_t node, pfc_array *records)
{
    pfc_sample_body *body = records->count ? pfc_sample_edit(profile, node) : NULL;
    const pfc_sample_record *items = records->items;
    uint32_t at = 0, count = body ? records->count : 0;
    if (count && body->capacity == 0 && grow(profile, body, count)) {
        for (; at < count && (at == 0 || is_before(&items[at - 1], &items[at])); at++)
            body->records[at] = items[at];
        body->sorted = body->record_count = at;
    }
    for (; at < count; at++) pfc_sample_add_record(profile, body, &items[at], count - at);
    records->count = 0;
}

static void add(pfc_sample_profile *profile, uint32_t node, pfc_sample_record record)
{
    if (record.kind != PFC_SAMPLE_LINE && record.name >= name_count(profile))
        pfc_sample_fail(profile, PFC_INVALID);
    pfc_sample_body *body = pfc_sample_edit(profile, node);
    if (body) pfc_sample_add_record(profile, body, &record, 2);
}

void pfc_sample_add_line(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                         uint64_t count)
{
    add(profile, node, (pfc_sample_record){site, PFC_SAMPLE_LINE, 0, count});
}

void pfc_sample_add_call(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                         uint32_t name, uint64_t count)
{
    pfc_sample_add_line(profile, node, site, 0);
    add(profile, node, (pfc_sample_record){site, PFC_SAMPLE_CALL, name, count});
}

void pfc_sample_add_vtable(pfc_sample_profile *profile, uint32_t node, pfc_sample_site site,
                           uint32_t name, uint64_t count)
{
    add(profile, node, (pfc_sample_record){site, PFC_SAMPLE_VTABLE, name, count});
}
