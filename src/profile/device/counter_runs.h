/* A log's captures of counters, as the raw profiles that the device would have written.
 *
 * A run lasts from one reset to the next, and its last capture holds all of its counts. The runs
 * are summed. A capture takes time by its own size, however large the program. */
#ifndef PFC_PROFILE_DEVICE_COUNTER_RUNS_H
#define PFC_PROFILE_DEVICE_COUNTER_RUNS_H

#include "base/sink.h"
#include "binary/firmware.h"
#include "format/capture/counters.h"

/* It must not move. */
typedef struct pfc_counter_runs {
    /* About the program, or the arena. After a failure here nothing more is done. */
    pfc_error err;
    uint64_t dropped;      /* Events that the value pool had no room for. */
    uint64_t lost_updates; /* Counters that fell within a run. */
    /* Private. */
    const pfc_elf *elf;
    pfc_arena *arena;
    pfc_firmware firmware;
    pfc_captured_counters last; /* Its serial number is 0 before the first. */
    bool loses_starts;          /* Some run's first capture is known to be missing. */
    uint64_t *counts;
    uint8_t *bitmap;
    pfc_set values;        /* Of pfc_captured_value, with indexes for records. */
    const uint32_t *order; /* Of the values: by place, and there the most frequent first. */
} pfc_counter_runs;

/* Borrows `elf`, and keeps using `arena`. */
void pfc_counter_runs_init(pfc_counter_runs *runs, const pfc_elf *elf, pfc_arena *arena);

/* Takes the numbers of the log's next capture, which must last. `follows_damage` says that some
 * capture before it may have been lost. A failure in `err` is the capture's, and leaves it out. */
pfc_status pfc_counter_runs_add(pfc_counter_runs *runs, pfc_bytes numbers, bool follows_damage,
                                pfc_error *err);

/* Ends the log, and returns how many raw profiles make up its sum: 0 if there was no capture, and
 * more than 1 only for one-byte counters. Those cannot hold a sum, so profile N has bit N of each,
 * and is to be merged with a weight of 2^N. */
unsigned pfc_counter_runs_finish(pfc_counter_runs *runs);

void pfc_counter_runs_put(const pfc_counter_runs *runs, unsigned profile, pfc_sink *out);

#endif
