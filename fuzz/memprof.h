/* What the MemProf harnesses share. */
#ifndef FUZZ_MEMPROF_H
#define FUZZ_MEMPROF_H

#include "base/arithmetic.h"
#include "base/strings.h"
#include "harness.h"
#include "profile/heap/audit.h"

/* What a profile holds, summed so that the order of records does not matter. */
typedef struct digest {
    uint64_t sites, callees;
} digest;

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* Walks a profile in place. Stacks may share a long tail, so it gives up on too many frames. */
static inline bool digest_of(const pfc_memprof *profile, digest *sum, pfc_error *err)
{
    uint32_t frames_left = 1 << 16;
    pfc_memprof_record record;
    *sum = (digest){0};
    for (pfc_table_walk walk = {0}; pfc_memprof_next_record(profile, &walk, &record, err);) {
        uint64_t hash = record.function;
        for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, err);) {
            pfc_memprof_info info = {0};
            if (!site.is_call) pfc_memprof_site_info(&site, &info);
            hash = mix(hash, site.is_call);
            /* Loading derives this one for LLVM 15's files. */
            info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] = 0;
            for (size_t i = 0; i < PFC_MEMPROF_FIELD_END; i++) hash = mix(hash, info.values[i]);
            for (size_t i = 0; i < site.callee_count; i++)
                sum->callees += mix(hash + i, pfc_memprof_site_callee(&site, i));
            for (pfc_memprof_frame frame; pfc_memprof_next_frame(&site, &frame, err);) {
                if (frames_left-- == 0) return false;
                hash = mix(mix(hash, frame.function), frame.line_offset);
                hash = mix(mix(hash, frame.column), frame.is_inline);
            }
        }
        sum->sites += mix(hash, 1);
    }
    return err->status == PFC_OK;
}

/* The largest hash of a data-access entry or location, since loading unites equal ones. */
static inline uint64_t digest_data(const pfc_memprof *profile)
{
    pfc_error err = {0};
    const pfc_memprof_datum *data;
    size_t count;
    uint64_t most = 0;
    REQUIRE(pfc_memprof_read_data(profile, &data, &count, fresh_arena(3), &err) == PFC_OK);
    for (size_t i = 0; i < count; i++) {
        uint64_t name = mix(pfc_hash_bytes(data[i].symbol), data[i].hash + data[i].is_known_cold);
        most = pfc_max(most, name);
        for (size_t k = 0; k < data[i].location_count; k++)
            most = pfc_max(most, mix(name + data[i].locations[k].line,
                                     pfc_hash_bytes(data[i].locations[k].file)));
    }
    return most;
}

/* Loads into arena `index`, with arena 3 as scratch. */
static inline bool load_indexed(pfc_bytes file, int index, pfc_memprof *profile,
                                pfc_memprof_builder *builder, pfc_error *err)
{
    pfc_memprof_init(builder, fresh_arena(index));
    return pfc_memprof_open(profile, file, err) == PFC_OK &&
           pfc_memprof_load(builder, profile, fresh_arena(3), err) == PFC_OK;
}

/* Reads back a file of our own writing. */
static inline void reload(const pfc_sink *out, int index, pfc_memprof *profile,
                          pfc_memprof_builder *builder)
{
    pfc_error err = {0};
    REQUIRE(load_indexed(contents_of(out), index, profile, builder, &err));
    REQUIRE(pfc_heap_audit_summary(profile, builder, &err));
}

#endif
