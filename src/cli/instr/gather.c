/* A worker takes an input one of two ways. If it is a file of a known layout, its counters go
 * straight into the worker's own sums. Otherwise it is loaded, and merged when its turn comes; a
 * layout is learned from the first raw and the first indexed input, and from any other that is
 * seen so twice. */
#include "cli/instr/gather.h"

#include "cli/instr/load.h"
#include "cli/renaming.h"
#include "cli/workers.h"
#include "profile/instr/layout.h"
#include "profile/instr/merger.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLOTS_PER_WORKER = 8,
    MOST_LAYOUTS = 256,
    REMEMBERED_FINGERPRINTS = 4096,
    /* Layouts, and each cache of names, may take this much and then so much a distinct function. */
    BASE_BUDGET = 4 << 20,
    BUDGET_PER_FUNCTION = 512
};

typedef struct worker {
    pfc_arena *scratch, *sums_arena;
    pfc_name_cache names;
    size_t last_layout;
    pfc_layout_sums sums[MOST_LAYOUTS];
} worker;

typedef enum route { ROUTE_NONE, ROUTE_LAYOUT, ROUTE_PLAIN, ROUTE_HEAP } route;

/* An input that is prepared and not yet committed. */
typedef struct slot {
    route route;
    pfc_layout_values values;
    pfc_loaded_file file; /* It is in a worker's scratch. */
} slot;

typedef struct gatherer {
    const cli_options *common;
    cli_batch *batch;
    cli_gathering *into;
    const pfc_instr_program *program;
    const cli_renaming *renaming;
    cli_job job;
    worker *workers;
    slot *slots;

    /* Commits append layouts while workers read them. They are dropped only in a pause. */
    const pfc_layout *layouts[MOST_LAYOUTS];
    atomic_size_t layout_count, budget;
    pfc_arena *layout_arena;
    size_t layouts_size;
    uint64_t seen[REMEMBERED_FINGERPRINTS], learned[MOST_LAYOUTS], last_seen;
    uint64_t unlearned; /* The last that turned out to have no layout. */
    bool has_seen[2];   /* An indexed input, and a raw one. */
} gatherer;

static void empty(pfc_arena *arena)
{
    pfc_arena_rewind(arena, (pfc_mark){NULL, 0});
}

/* ---- On any thread ---- */

static bool add_by_layout(const gatherer *self, worker *own, const cli_input *input, slot *result)
{
    size_t count = self->layout_count;
    for (size_t tried = 0; tried < count; tried++) {
        size_t i = (own->last_layout + tried) % count;
        empty(result->values.arena);
        own->sums[i].arena = own->sums_arena;
        if (!pfc_layout_add(self->layouts[i], input->file.bytes, input->weight, &own->sums[i],
                            &result->values, own->scratch))
            continue;
        own->last_layout = i;
        return true;
    }
    return false;
}

static uint64_t rename_target(const void *renaming, pfc_value_kind kind, uint64_t value)
{
    const pfc_bytes *name = kind == PFC_VALUE_CALL_TARGET ? cli_new_name(renaming, value) : NULL;
    return name ? pfc_instr_name_hash(*name) : value;
}

/* Call targets and traces follow their functions. */
static void rename_functions(const cli_renaming *renaming, pfc_instr_profile *profile,
                             pfc_arena *arena)
{
    for (uint32_t i = 0; i < profile->record_count; i++) {
        pfc_instr_record *record = &profile->records[i];
        const pfc_bytes *name = cli_new_name(renaming, record->name_hash);
        if (name) {
            record->name = *name;
            record->name_hash = pfc_instr_name_hash(*name);
        }
        if (!record->values) continue;
        pfc_value_block block = pfc_value_block_at(record->values);
        record->values =
            cli_need((void *)pfc_copy_value_block(&block, false, rename_target, renaming, arena));
    }
    for (uint32_t i = 0; i < profile->trace_count; i++) {
        uint64_t *hashes = (uint64_t *)profile->traces[i].name_hashes; /* They are in the arena. */
        for (uint32_t at = 0; at < profile->traces[i].length; at++)
            hashes[at] = rename_target(renaming, PFC_VALUE_CALL_TARGET, hashes[at]);
    }
}

static bool load(const gatherer *self, worker *own, cli_input *input, slot *result)
{
    pfc_error err = {0};
    pfc_status status;
    result->file = (pfc_loaded_file){.bytes = input->file.bytes};
    if (input->format == PFC_FORMAT_INSTR_RAW) {
        if (own->names.size > self->budget) {
            empty(own->names.arena);
            own->names = pfc_name_cache_in(own->names.arena);
        }
        pfc_instr_draft draft = pfc_draft_begin(input->format, own->scratch, &err);
        result->file.parts = pfc_draft_raw(&draft, input->file.bytes, self->program, &own->names);
        status = pfc_draft_end(&draft, &result->file.profile);
    } else {
        status = pfc_instr_load(&result->file.profile, input->file.bytes, NULL, own->scratch, &err);
    }
    if (status != PFC_OK) cli_instr_reject(input, self->common->binary, &err);
    if (self->renaming) rename_functions(self->renaming, &result->file.profile, own->scratch);
    return status == PFC_OK;
}

static route find_route(const gatherer *self, worker *own, cli_input *input, slot *result)
{
    if (input->problem || !cli_input_load(input) || input->format == PFC_FORMAT_EMPTY)
        return ROUTE_NONE;
    if (add_by_layout(self, own, input, result)) return ROUTE_LAYOUT;
    if (input->format != PFC_FORMAT_INDEXED && cli_holds_heap(input)) return ROUTE_HEAP;
    return cli_instr_accepts(input) && load(self, own, input, result) ? ROUTE_PLAIN : ROUTE_NONE;
}

static bool prepare(void *context, size_t worker_index, size_t item)
{
    const gatherer *self = context;
    slot *result = &self->slots[item % self->job.window];
    route taken =
        find_route(self, &self->workers[worker_index], &self->batch->inputs[item], result);
    result->route = taken;
    return taken == ROUTE_PLAIN || taken == ROUTE_HEAP;
}

static void release(void *context, size_t worker_index, size_t item)
{
    const gatherer *self = context;
    cli_input_unload(&self->batch->inputs[item]);
    empty(self->workers[worker_index].scratch);
}

/* ---- In input order ---- */

/* Returns false if the layouts should make way for new ones. */
static bool consider_layout(gatherer *self, const slot *result, uint32_t origin)
{
    uint64_t fingerprint = pfc_layout_fingerprint(&result->file);
    uint64_t *seen = &self->seen[fingerprint % REMEMBERED_FINGERPRINTS];
    bool *has_seen_format = &self->has_seen[result->file.parts.count > 0];
    bool is_repeat = *seen == fingerprint || !*has_seen_format;
    *has_seen_format = true;
    bool is_run = self->last_seen == fingerprint;
    *seen = self->last_seen = fingerprint;
    size_t count = self->layout_count, size = pfc_layout_size(&result->file);
    for (size_t i = 0; i < count; i++) is_repeat &= self->learned[i] != fingerprint;
    if (!is_repeat || fingerprint == self->unlearned) return true;
    /* Starting afresh pays where one program's files come together, not where many alternate. */
    if (count == MOST_LAYOUTS || (count && self->layouts_size + size > self->budget))
        return !is_run;

    self->learned[count] = fingerprint;
    pfc_mark mark = pfc_arena_mark(self->layout_arena);
    self->layouts[count] =
        pfc_layout_learn(self->into->merger, &result->file, origin, self->layout_arena);
    if (self->layouts[count]) {
        self->layouts_size += size;
        self->layout_count = count + 1;
    } else {
        pfc_arena_rewind(self->layout_arena, mark);
        self->unlearned = fingerprint;
    }
    return true;
}

static bool merge_plain(gatherer *self, cli_input *input, const slot *result, uint32_t origin)
{
    cli_gathering *into = self->into;
    pfc_error err = {0};
    /* The MemProf half goes in only if the counters will. */
    if (cli_holds_heap(input) &&
        pfc_merger_admit(into->merger, &result->file.profile, &err) == PFC_OK &&
        !cli_heap_add(into->heap, input))
        return false;
    if (pfc_instr_merge(into->merger, &result->file.profile, input->weight, origin, &err) !=
        PFC_OK) {
        cli_instr_reject_merge(input, self->batch->inputs, &err);
        return false;
    }
    cli_versions_note(&into->versions, &result->file.profile, input->path);
    self->budget = BASE_BUDGET + (size_t)into->merger->merged.count * BUDGET_PER_FUNCTION;
    return true;
}

static bool commit(void *context, size_t item)
{
    gatherer *self = context;
    cli_input *input = &self->batch->inputs[item];
    const slot *result = &self->slots[item % self->job.window];
    bool goes_on = true;
    switch (result->route) {
    case ROUTE_NONE: break;
    case ROUTE_HEAP: cli_heap_add(self->into->heap, input); break;
    case ROUTE_LAYOUT:
        pfc_layout_merge_values(self->into->merger, &result->values, input->weight);
        break;
    case ROUTE_PLAIN:
        /* A layout would give call targets their old names, and does not pay for one input. */
        if (merge_plain(self, input, result, (uint32_t)item) && !self->renaming &&
            !pfc_format_is_text(input->format) && item + 2 < self->batch->count)
            goes_on = consider_layout(self, result, (uint32_t)item);
        break;
    }
    cli_batch_progress(self->batch, item + 1);
    return goes_on;
}

/* ---- While no worker runs ---- */

static void retire_layouts(gatherer *self)
{
    for (worker *own = self->workers; own < self->workers + self->job.workers; own++) {
        for (size_t i = 0; i < self->layout_count; i++) {
            pfc_layout_merge_sums(self->into->merger, self->layouts[i], &own->sums[i]);
            own->sums[i] = (pfc_layout_sums){0};
        }
        empty(own->sums_arena);
    }
    empty(self->layout_arena);
    self->layout_count = self->layouts_size = 0;
}

static void open_memory(gatherer *self)
{
    self->layout_arena = cli_arena_open();
    self->workers = cli_need(calloc(self->job.workers, sizeof(worker)));
    self->slots = cli_need(calloc(self->job.window, sizeof(slot)));
    for (size_t i = 0; i < self->job.window; i++) self->slots[i].values.arena = cli_arena_open();
    for (worker *own = self->workers; own < self->workers + self->job.workers; own++) {
        own->scratch = cli_arena_open();
        own->sums_arena = cli_arena_open();
        own->names = pfc_name_cache_in(cli_arena_open());
    }
    size_t first_size = cli_batch_first_size(self->batch);
    pfc_posix_arena_expect(self->workers[0].names.arena, first_size);
    pfc_posix_arena_expect(self->workers[0].scratch, first_size);
    pfc_posix_arena_expect(self->layout_arena, first_size);
}

static void close_memory(gatherer *self)
{
    for (worker *own = self->workers; own < self->workers + self->job.workers; own++) {
        cli_arena_close(own->scratch);
        cli_arena_close(own->sums_arena);
        cli_arena_close(own->names.arena);
    }
    for (size_t i = 0; i < self->job.window; i++) cli_arena_close(self->slots[i].values.arena);
    cli_arena_close(self->layout_arena);
    free(self->slots);
    free(self->workers);
}

void cli_gather(const cli_options *common, cli_batch *batch, cli_gathering *into)
{
    size_t workers = cli_worker_count(common->threads, batch->count);
    gatherer self = {.common = common,
                     .batch = batch,
                     .into = into,
                     .program = cli_correlation_open(common->binary),
                     .renaming = cli_renaming_open(common),
                     .job = {&self, workers, workers > 1 ? SLOTS_PER_WORKER * workers : 1, prepare,
                             commit, release},
                     .budget = BASE_BUDGET};
    open_memory(&self);
    cli_batch_progress(batch, 0);
    /* The first input goes alone. If the rest are of its program, no other worker reads names. */
    for (size_t done = cli_job_run(&self.job, 0, batch->count > 0); done < batch->count;) {
        done = cli_job_run(&self.job, done, batch->count);
        if (done < batch->count) retire_layouts(&self);
    }
    retire_layouts(&self);
    close_memory(&self);
}
