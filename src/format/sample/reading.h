/* What the readers of the three formats share. */
#ifndef PFC_FORMAT_SAMPLE_READING_H
#define PFC_FORMAT_SAMPLE_READING_H

#include "base/cursor.h"
#include "format/sample/features.h"
#include "format/sample/model.h"

typedef struct pfc_sample_reading {
    pfc_sample_profile *profile;
    pfc_sample_facts *facts;
    pfc_arena *scratch;
    pfc_bytes file;
    uint32_t wanted;   /* The only function that need be read, or PFC_NONE. */
    uint32_t features; /* Beyond those that the profile's flags imply. */
    bool is_untidy;    /* LLVM would stumble over the text. */
    pfc_array records; /* Gathered for one body, so that its array can fit exactly. */
} pfc_sample_reading;

static inline void gather(pfc_sample_reading *reading, pfc_sample_record record)
{
    pfc_sample_record *slot = pfc_array_push(&reading->records, reading->scratch);
    if (slot)
        *slot = record;
    else
        pfc_sample_fail(reading->profile, PFC_NO_SPACE);
}

static inline void release(const pfc_sample_reading *reading, pfc_bytes part)
{
    const pfc_sample_profile *profile = reading->profile;
    if (profile->release) profile->release(profile->release_context, part);
}

/* The way through one large part of the input. */
typedef struct pfc_sample_progress {
    const pfc_sample_reading *reading;
    size_t start, released;
    uint32_t nodes, bodies; /* At the start. */
    bool has_forecast;
} pfc_sample_progress;

static inline pfc_sample_progress start_progress(const pfc_sample_reading *reading,
                                                 const pfc_cursor *in)
{
    const pfc_sample_profile *profile = reading->profile;
    return (pfc_sample_progress){
        reading, in->at, in->at, node_count(profile), profile->bodies.count, false};
}

/* Releases what has been read, and makes room for what is to come. */
void pfc_sample_take_stock(pfc_sample_progress *progress, const pfc_cursor *in);

static inline bool is_time_for_stock(const pfc_sample_progress *progress, const pfc_cursor *in)
{
    enum { STEP = 256 << 10 };
    return in->at - progress->released >= STEP;
}

static inline void note_progress(pfc_sample_progress *progress, const pfc_cursor *in)
{
    if (is_time_for_stock(progress, in)) pfc_sample_take_stock(progress, in);
}

/* Passes the profile's failure, or an overflow, on to the cursor. Returns whether all is well. */
bool pfc_sample_going_well(const pfc_sample_reading *reading, const pfc_cursor *in);

/* The same, for a loop. */
static inline bool is_well(const pfc_sample_reading *reading, const pfc_cursor *in)
{
    const pfc_sample_profile *profile = reading->profile;
    if (profile->status == PFC_OK && profile->saturations == 0) return pfc_ok(in);
    return pfc_sample_going_well(reading, in);
}

void pfc_sample_read_text(pfc_sample_reading *reading, pfc_cursor *in);
void pfc_sample_read_binary(pfc_sample_reading *reading, pfc_cursor *in);
void pfc_sample_read_extbinary(pfc_sample_reading *reading, pfc_cursor *in);

#endif
