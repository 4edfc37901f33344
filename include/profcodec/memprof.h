/* MemProf heap profiles in an indexed file, versions 0 to 4: what they hold, and a reader that
 * works in place. memprof_build.h makes them. */
#ifndef PROFCODEC_MEMPROF_H
#define PROFCODEC_MEMPROF_H

#include "profcodec/indexed.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PFC_MEMPROF_NEWEST 4
/* The most frames in one call stack. */
#define PFC_MEMPROF_MAX_DEPTH 65535

/* ---- What a profile holds ----
 * A record for each function, and in it the allocation sites and call sites. Each site has a call
 * stack, leaf first. An allocation site also has an info block, and a call site may name callees.
 */

typedef struct pfc_memprof_frame {
    uint64_t function;    /* A GUID. */
    uint32_t line_offset; /* From the function's first line. */
    uint32_t column;
    bool is_inline; /* The function was inlined into the next frame's. */
} pfc_memprof_frame;

/* The GUID of a linkage name, which ignores a final ".llvm.X" and ".part.X". */
uint64_t pfc_memprof_guid(pfc_bytes name);

/* The fields of an info block, with LLVM's ids. Lifetimes are in milliseconds. Access density is in
 * hundredths of an access per byte, and lifetime access density is that per second. */
typedef enum pfc_memprof_field {
    PFC_MEMPROF_ALLOC_COUNT = 1,
    PFC_MEMPROF_TOTAL_ACCESS_COUNT,
    PFC_MEMPROF_MIN_ACCESS_COUNT,
    PFC_MEMPROF_MAX_ACCESS_COUNT,
    PFC_MEMPROF_TOTAL_SIZE,
    PFC_MEMPROF_MIN_SIZE,
    PFC_MEMPROF_MAX_SIZE,
    PFC_MEMPROF_ALLOC_TIMESTAMP,
    PFC_MEMPROF_DEALLOC_TIMESTAMP,
    PFC_MEMPROF_TOTAL_LIFETIME,
    PFC_MEMPROF_MIN_LIFETIME,
    PFC_MEMPROF_MAX_LIFETIME,
    PFC_MEMPROF_ALLOC_CPU_ID,
    PFC_MEMPROF_DEALLOC_CPU_ID,
    PFC_MEMPROF_NUM_MIGRATED_CPU,
    PFC_MEMPROF_NUM_LIFETIME_OVERLAPS,
    PFC_MEMPROF_NUM_SAME_ALLOC_CPU,
    PFC_MEMPROF_NUM_SAME_DEALLOC_CPU,
    PFC_MEMPROF_DATA_TYPE_ID,
    PFC_MEMPROF_TOTAL_ACCESS_DENSITY,
    PFC_MEMPROF_MIN_ACCESS_DENSITY,
    PFC_MEMPROF_MAX_ACCESS_DENSITY,
    PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY,
    PFC_MEMPROF_MIN_LIFETIME_ACCESS_DENSITY,
    PFC_MEMPROF_MAX_LIFETIME_ACCESS_DENSITY,
    PFC_MEMPROF_ACCESS_HISTOGRAM_SIZE,
    PFC_MEMPROF_ACCESS_HISTOGRAM,
    PFC_MEMPROF_FIELD_END
} pfc_memprof_field;

/* A set of fields. */
typedef uint32_t pfc_memprof_schema;
#define PFC_MEMPROF_BIT(field) (UINT32_C(1) << (field))
#define PFC_MEMPROF_FULL_SCHEMA (PFC_MEMPROF_BIT(PFC_MEMPROF_FIELD_END) - 2)
/* The four that compilers use, and that LLVM writes unless asked for all. */
#define PFC_MEMPROF_DEFAULT_SCHEMA                                                        \
    (PFC_MEMPROF_BIT(PFC_MEMPROF_ALLOC_COUNT) | PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_SIZE) | \
     PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_LIFETIME) |                                        \
     PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY))

/* What was measured of one allocation context. Values outside the schema are 0. */
typedef struct pfc_memprof_info {
    pfc_memprof_schema schema;
    uint64_t values[PFC_MEMPROF_FIELD_END]; /* By field. */
} pfc_memprof_info;

/* LLVM's name for a field, such as "AllocCount". */
const char *pfc_memprof_field_name(pfc_memprof_field field);

/* ---- Classes ---- */

typedef enum pfc_memprof_class {
    PFC_MEMPROF_NOT_COLD,
    PFC_MEMPROF_COLD,
    PFC_MEMPROF_HOT
} pfc_memprof_class;

/* Limits on the means over a context's allocations. Densities are accesses per byte and second. */
typedef struct pfc_memprof_thresholds {
    uint32_t cold_density_millionths; /* Cold is below this density... */
    uint32_t cold_lifetime_seconds;   /* ...and lives at least this long. */
    uint32_t hot_density;             /* Hot is above this, and only with `use_hot`. */
    bool use_hot;
} pfc_memprof_thresholds;

/* LLVM's: 0.05, 200 seconds and 1000, with no hot class. */
extern const pfc_memprof_thresholds pfc_memprof_default_thresholds;

/* The class that LLVM gives, its 32-bit rounding included. Uses no floating point. */
pfc_memprof_class pfc_memprof_classify(const pfc_memprof_info *info,
                                       const pfc_memprof_thresholds *thresholds);

/* ---- Reading ----
 * Nothing here but pfc_memprof_read_data needs an arena. Each call checks only the bytes that it
 * reads; pfc_memprof_load checks a whole profile. Members after a "Private" line are just that. */

/* It borrows its file and never changes once open, so threads may share it. */
typedef struct pfc_memprof {
    uint32_t version;
    pfc_memprof_schema schema;
    /* Private. */
    uint8_t stack_form;
    bool has_extras;
    size_t info_size, field_count, summary_count;
    const uint8_t *field_ids, *summary;
    size_t parts[6];
    pfc_table tables[3];
} pfc_memprof;

/* One function's sites. It borrows its profile. */
typedef struct pfc_memprof_record {
    uint64_t function;
    /* Private. */
    const pfc_memprof *profile;
    size_t sites_left, lists_begun;
    pfc_bytes rest;
} pfc_memprof_record;

typedef struct pfc_memprof_site {
    bool is_call; /* Otherwise it is an allocation site. */
    size_t depth; /* The frames that are still to be read. */
    size_t callee_count;
    /* Private. */
    const pfc_memprof *profile;
    const uint8_t *values;
    const uint8_t *at;
} pfc_memprof_site;

/* Opens the MemProf section of a whole indexed file.
 * PFC_NOT_FOUND    The file has none; `err` is untouched.
 * PFC_UNSUPPORTED  A version or a field is newer than we are; `err` has its number. */
PFC_MUST_USE pfc_status pfc_memprof_open(pfc_memprof *profile, pfc_bytes file, pfc_error *err);

/* Finds a function's record by GUID, or returns PFC_NOT_FOUND and leaves `err` untouched. */
PFC_MUST_USE pfc_status pfc_memprof_find(const pfc_memprof *profile, uint64_t function,
                                         pfc_memprof_record *record, pfc_error *err);

/* Each yields the next item, and returns false at the end or on a failure: check `err`.
 * Records come in file order, allocation sites before call sites, and frames leaf first. */
bool pfc_memprof_next_record(const pfc_memprof *profile, pfc_table_walk *walk,
                             pfc_memprof_record *record, pfc_error *err);
bool pfc_memprof_next_site(pfc_memprof_record *record, pfc_memprof_site *site, pfc_error *err);
bool pfc_memprof_next_frame(pfc_memprof_site *site, pfc_memprof_frame *frame, pfc_error *err);

/* The same for up to `capacity` frames at once, which is faster. Returns how many it stored. */
size_t pfc_memprof_next_frames(pfc_memprof_site *site, pfc_memprof_frame *frames, size_t capacity,
                               pfc_error *err);

/* The info block of a site that is not a call. */
void pfc_memprof_site_info(const pfc_memprof_site *site, pfc_memprof_info *info);

/* The GUID of a call site's callee. `index` is below its `callee_count`. */
uint64_t pfc_memprof_site_callee(const pfc_memprof_site *site, size_t index);

/* ---- Version 4 ---- */

typedef struct pfc_memprof_summary {
    uint64_t contexts[3];     /* By class. */
    uint64_t largest_size[3]; /* The largest TotalSize of a context, by class. */
} pfc_memprof_summary;

/* The stored summary. Returns false for versions that have none. */
bool pfc_memprof_read_summary(const pfc_memprof *profile, pfc_memprof_summary *summary);

typedef struct pfc_memprof_location {
    pfc_bytes file;
    uint32_t line;
} pfc_memprof_location;

/* An entry of the data-access profile: a global variable or a string literal. */
typedef struct pfc_memprof_datum {
    pfc_bytes symbol; /* Empty for a literal, which is known by its `hash`. */
    uint64_t hash;
    bool is_known_cold; /* Then it has no count and no locations. */
    uint64_t access_count;
    const pfc_memprof_location *locations;
    size_t location_count;
} pfc_memprof_datum;

/* Decodes the data-access profile, which may be empty, into an array in `arena`. Its names are
 * compressed in the file, so this cannot work in place.
 * PFC_LIMIT  Names longer than 4096 bytes are used over and over. */
PFC_MUST_USE pfc_status pfc_memprof_read_data(const pfc_memprof *profile,
                                              const pfc_memprof_datum **data, size_t *count,
                                              pfc_arena *arena, pfc_error *err);

#ifdef __cplusplus
}
#endif
#endif
