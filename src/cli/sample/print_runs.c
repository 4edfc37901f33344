/* Workers print runs of functions into slots, which are passed on in order. */
#include "base/arithmetic.h"
#include "cli/sample/print.h"
#include "cli/workers.h"

/* A run of so many records and bodies nearly always fits a slot. */
enum { RUN_ITEMS = 2048, SLOT_SIZE = 1 << 20, MOST_WORKERS = 4, SLOTS_EACH = 2 };

typedef struct slot {
    pfc_sample_order order; /* With a `spare` of its own. */
    uint8_t *buffer;
    size_t size; /* Of the run's text, which is there only if it fits. */
} slot;

typedef struct printer {
    pfc_sink *out;
    cli_sample_run_fn *put;
    size_t run_length, slot_count;
    slot slots[MOST_WORKERS * SLOTS_EACH];
} printer;

static void put_run(const printer *self, pfc_sink *out, const pfc_sample_order *order, size_t run)
{
    size_t first = run * self->run_length;
    self->put(out, order, (uint32_t)first,
              (uint32_t)pfc_min(first + self->run_length, order->function_count));
}

static bool fill_slot(void *context, size_t worker, size_t run)
{
    printer *self = context;
    slot *mine = &self->slots[run % self->slot_count];
    pfc_sink sink;
    (void)worker;
    pfc_sink_init(&sink, mine->buffer, SLOT_SIZE, NULL, NULL);
    put_run(self, &sink, &mine->order, run);
    mine->size = sink.position;
    return false;
}

static bool empty_slot(void *context, size_t run)
{
    printer *self = context;
    const slot *mine = &self->slots[run % self->slot_count];
    if (mine->size <= SLOT_SIZE)
        pfc_put(self->out, mine->buffer, mine->size);
    else
        put_run(self, self->out, &mine->order, run);
    return self->out->status == PFC_OK;
}

void cli_put_sample_runs(pfc_sink *out, const pfc_sample_order *order, cli_sample_run_fn *put)
{
    const pfc_sample_profile *profile = order->profile;
    uint64_t items = 1;
    for (uint32_t at = 0; at < profile->bodies.count; at++)
        items += 1 + PFC_ITEMS(profile->bodies, pfc_sample_body)[at].record_count;
    size_t length = (size_t)pfc_max(1, (uint64_t)order->function_count * RUN_ITEMS / items);
    size_t runs = (order->function_count + length - 1) / length;
    size_t workers = (size_t)pfc_min(cli_worker_count(0, runs / 4), MOST_WORKERS);
    if (workers == 1) {
        put(out, order, 0, order->function_count);
        return;
    }
    pfc_arena *arena = cli_arena_open();
    printer self = {out, put, length, .slot_count = workers * SLOTS_EACH};
    for (size_t at = 0; at < self.slot_count; at++) {
        self.slots[at] = (slot){*order, cli_need(PFC_NEW_RAW(arena, uint8_t, SLOT_SIZE)), 0};
        self.slots[at].order.spare =
            cli_need(PFC_NEW_RAW(arena, uint32_t, 2 * (size_t)order->longest));
    }
    cli_job_run(&(cli_job){&self, workers, self.slot_count, fill_slot, empty_slot, NULL}, 0, runs);
    cli_arena_close(arena);
}
