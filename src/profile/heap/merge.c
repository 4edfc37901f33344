#include "base/arithmetic.h"
#include "format/memprof/data.h"
#include "format/memprof/fields.h"

/* One input may hold equal sites, where addresses that differ have the same frames. They stay
 * apart, and the nth of them joins the nth of every other input. */
typedef struct slot {
    struct {
        uint32_t record, kind, stack, nth;
    } key;
    uint32_t link;
    uint32_t input, taken; /* In the first of equals: how many the latest input has had. */
} slot;

typedef struct callee_key {
    uint64_t site, callee;
} callee_key;

/* The true sum of a site whose count has outgrown the builder. */
typedef struct uncapped {
    uint32_t slot;
    pfc_memprof_info sum;
} uncapped;

void pfc_memprof_merger_init(pfc_memprof_merger *merger, pfc_arena *arena)
{
    *merger = (pfc_memprof_merger){.sites = PFC_SET_OF(slot, offsetof(slot, link)),
                                   .callees = PFC_SET_OF(callee_key, sizeof(callee_key)),
                                   .uncapped = PFC_SET_OF(uncapped, sizeof(uint32_t))};
    pfc_memprof_init(&merger->total, arena);
}

static slot *intern_slot(pfc_memprof_merger *merger, const slot *wanted)
{
    uint32_t id = pfc_set_intern(&merger->sites, merger->total.growth, &wanted->key);
    return id == PFC_NONE ? NULL : pfc_array_at(&merger->sites.array, id);
}

static slot *take_slot(pfc_memprof_merger *merger, slot wanted)
{
    slot *first = intern_slot(merger, &wanted);
    if (!first) return NULL;
    if (first->input != merger->inputs) first->taken = 0;
    first->input = merger->inputs;
    wanted.key.nth = first->taken++;
    return wanted.key.nth ? intern_slot(merger, &wanted) : first;
}

static bool add_callee(pfc_memprof_merger *merger, uint32_t link, uint64_t callee)
{
    pfc_memprof_builder *total = &merger->total;
    pfc_built_site *site = pfc_builder_follow(total, link);
    uint32_t known = merger->callees.array.count, count = site->callee_count;
    uint32_t id = pfc_set_intern(&merger->callees, total->growth, &(callee_key){link, callee});
    if (id != known) return id != PFC_NONE;
    /* A list has room up to the next power of two, and then moves to the end. */
    if ((count & (count - 1)) == 0) {
        uint32_t end = total->values.count;
        uint64_t *moved = pfc_array_extend(&total->values, total->growth, count ? 2 * count : 1);
        if (!moved) return false;
        memcpy(moved, pfc_builder_values(total, site), count * sizeof *moved);
        site->values_at = end;
    }
    pfc_builder_values(total, site)[site->callee_count++] = callee;
    return true;
}

static bool add_info(pfc_memprof_merger *merger, slot *place, const pfc_memprof_info *added,
                     uint64_t weight)
{
    pfc_memprof_builder *total = &merger->total;
    pfc_built_site *known = pfc_builder_follow(total, place->link);
    pfc_array *sums = &merger->uncapped.array;
    uint32_t key = (uint32_t)(place - PFC_ITEMS(merger->sites.array, slot));
    uint32_t id = pfc_set_find(&merger->uncapped, &key);
    pfc_memprof_info sum =
        id == PFC_NONE ? (pfc_memprof_info){0} : PFC_ITEMS(*sums, uncapped)[id].sum;
    if (known && id == PFC_NONE) pfc_builder_get_info(total, known, &sum);
    pfc_memprof_combine(&sum, added, weight);
    if (sum.values[PFC_MEMPROF_ALLOC_COUNT] > UINT32_MAX) {
        id = pfc_set_intern(&merger->uncapped, total->growth, &key);
        if (id == PFC_NONE) return false;
        PFC_ITEMS(*sums, uncapped)[id].sum = sum;
        pfc_memprof_cap_count(&sum);
    }
    if (known) return pfc_builder_set_info(total, known, &sum);
    uint64_t function = pfc_builder_record_at(total, place->key.record)->function;
    place->link = pfc_builder_add_allocation(total, function, place->key.stack, &sum) + 1;
    return place->link;
}

static bool merge_site(pfc_memprof_merger *merger, const pfc_memprof_builder *input,
                       const pfc_built_site *site, uint32_t stack, uint64_t weight)
{
    pfc_memprof_builder *total = &merger->total;
    uint64_t function = pfc_builder_record_at(input, site->record)->function;
    slot *place = take_slot(
        merger, (slot){.key = {pfc_set_find(&total->records, &function), site->kind, stack, 0}});
    if (!place) return false;
    if (site->kind == PFC_CALL) {
        if (!place->link) place->link = pfc_builder_add_call(total, function, stack, NULL, 0) + 1;
        for (uint32_t i = 0; place->link && i < site->callee_count; i++)
            if (!add_callee(merger, place->link, pfc_builder_values(input, site)[i])) return false;
        return place->link;
    }
    pfc_memprof_info added;
    pfc_builder_get_info(input, site, &added);
    pfc_memprof_forget_padding(&added);
    return add_info(merger, place, &added, weight);
}

/* Fills `stacks` with the total's id for each of the input's paths, by way of `frames`. */
static bool merge_names(pfc_memprof_builder *total, const pfc_memprof_builder *input,
                        uint32_t *frames, uint32_t *stacks)
{
    for (uint32_t id = 0; id < input->records.array.count; id++)
        if (pfc_builder_add_record(total, pfc_builder_record_at(input, id)->function) == PFC_NONE)
            return false;
    for (uint32_t id = 0; id < input->frames.array.count; id++)
        frames[id] = pfc_set_intern(&total->frames, total->growth, pfc_builder_frame_at(input, id));
    stacks[PFC_ROOT] = PFC_ROOT;
    for (uint32_t id = 1; id <= input->stacks.array.count; id++) {
        const pfc_path *path = pfc_path_at(&input->stacks, id);
        stacks[id] = pfc_builder_add_stack(total, stacks[path->parent], &frames[path->label], 1);
        if (stacks[id] == PFC_NONE) return false;
    }
    return true;
}

pfc_status pfc_memprof_merge(pfc_memprof_merger *merger, const pfc_memprof_builder *input,
                             uint64_t weight)
{
    pfc_memprof_builder *total = &merger->total;
    pfc_mark mark = pfc_arena_mark(input->scratch);
    uint32_t *frames = PFC_NEW_RAW(input->scratch, uint32_t, input->frames.array.count);
    uint32_t *stacks = PFC_NEW_RAW(input->scratch, uint32_t, (size_t)input->stacks.array.count + 1);
    merger->inputs++;
    bool fits = frames && stacks && merge_names(total, input, frames, stacks);
    for (uint32_t link = 1; fits && link <= input->sites.count; link++) {
        const pfc_built_site *site = pfc_builder_follow(input, link);
        fits = merge_site(merger, input, site, stacks[site->stack], weight);
    }
    for (uint32_t id = 0; fits && id < pfc_data_count(input); id++) {
        pfc_memprof_datum datum = pfc_data_at(input, id)->datum;
        datum.access_count = pfc_saturating_mul(datum.access_count, weight);
        fits = pfc_memprof_add_datum(total, &datum) == PFC_OK;
    }
    total->schema |= input->schema;
    /* In a shared arena the total has grown past the mark. */
    if (input->scratch != total->growth) pfc_arena_rewind(input->scratch, mark);
    return fits ? PFC_OK : PFC_NO_SPACE;
}
