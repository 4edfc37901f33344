/* Instrumentation profiles: the counters of coverage and PGO builds, as raw (.profraw), indexed
 * (.profdata) and text files. */
#ifndef PROFCODEC_INSTR_H
#define PROFCODEC_INSTR_H

#include "profcodec/detect.h"
#include "profcodec/indexed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Functions ---- */

/* Set in the hash of a record from the second, context-sensitive round of IR instrumentation. */
#define PFC_HASH_CONTEXT_SENSITIVE (UINT64_C(1) << 60)

/* As a first counter, these say that a function is hot or warm, and that it has no counts. */
#define PFC_COUNT_HOT UINT64_MAX
#define PFC_COUNT_WARM (UINT64_MAX - 1)
/* Where sums of counters stop. */
#define PFC_COUNT_MAX (UINT64_MAX - 2)

/* One function's data. It borrows all that it points to, and none of that need be aligned. */
typedef struct pfc_instr_record {
    uint64_t name_hash; /* pfc_instr_name_hash of the name. */
    uint64_t hash;      /* Of the function's structure. One name may come with several. */
    pfc_bytes name;
    const uint8_t *counters; /* Little-endian u64. */
    const uint8_t *bitmap;   /* MC/DC. */
    const uint8_t *values;   /* NULL, or a block of value data as a reader found or made it. */
    uint32_t counter_count, bitmap_size;
    bool bitmap_is_wide; /* Each byte of the bitmap is the first of 8. */
} pfc_instr_record;

/* The first 8 bytes of the name's MD5, by which profiles refer to functions and vtables. */
uint64_t pfc_instr_name_hash(pfc_bytes name);

/* `index` is below `counter_count`, or `bitmap_size`. */
uint64_t pfc_instr_counter(const pfc_instr_record *record, uint32_t index);
uint8_t pfc_instr_bitmap_byte(const pfc_instr_record *record, uint32_t index);

typedef enum pfc_value_kind {
    PFC_VALUE_CALL_TARGET, /* A function's name hash, or 0 for one that is not instrumented. */
    PFC_VALUE_MEMORY_SIZE, /* The size of a memcpy or the like. */
    PFC_VALUE_VTABLE,      /* A vtable's name hash, or 0. */
    PFC_VALUE_KINDS
} pfc_value_kind;

typedef struct pfc_value {
    uint64_t value, count;
} pfc_value;

/* The places in a function where values of one kind were recorded. Only `count` is public. */
typedef struct pfc_value_sites {
    uint32_t count; /* Those not yet taken. */
    const uint8_t *sizes, *pairs;
} pfc_value_sites;

/* The values seen at one place. Only `count`, at most 255, is public. */
typedef struct pfc_value_site {
    uint32_t count;
    const uint8_t *pairs;
} pfc_value_site;

pfc_value_sites pfc_instr_sites(const pfc_instr_record *record, pfc_value_kind kind);
/* Takes the first of `sites`, whose `count` is not 0. */
pfc_value_site pfc_instr_take_site(pfc_value_sites *sites);
pfc_value pfc_instr_value(pfc_value_site site, uint32_t index);

/* ---- Summaries ---- */

/* The `counts` largest counts, of which the least is `min_count`, make up `share` millionths of the
 * sum of all. */
typedef struct pfc_cutoff {
    uint64_t share, min_count, counts;
} pfc_cutoff;

typedef struct pfc_instr_summary {
    uint64_t functions, counters;
    uint64_t max_first, max, max_later; /* Among first counters, all, and all but the first. */
    uint64_t total;                     /* In files that we write it stops at UINT64_MAX. */
} pfc_instr_summary;

/* ---- An indexed profile, read in place ---- */

/* It borrows its file. Look-ups and walks do not change it, so threads may share it. */
typedef struct pfc_instr_index {
    pfc_indexed container;
    pfc_table table;           /* One item a name. */
    pfc_instr_summary summary; /* Without context-sensitive records. Zeros before version 4. */
    const size_t *slots;       /* Private, like the masks. */
    size_t slot_mask, offset_mask;
} pfc_instr_index;

/* A place among the records. Start with all zeros. */
typedef struct pfc_instr_walk {
    pfc_table_walk table;
    pfc_table_item item;
} pfc_instr_walk;

/* Reads the header and the summaries, and no function. */
PFC_MUST_USE pfc_status pfc_instr_open(pfc_instr_index *index, pfc_bytes file, pfc_error *err);

/* Finds a function by its name and the hash of its structure. `*record` points into the file.
 * PFC_NOT_FOUND  An answer, not a failure: `err` is untouched. */
PFC_MUST_USE pfc_status pfc_instr_find(const pfc_instr_index *index, pfc_bytes name, uint64_t hash,
                                       pfc_instr_record *record, pfc_error *err);

/* Optional, and worth it before looking up a fifth of the functions or more. Reads every name once
 * and keeps at most 24 bytes for each in `arena`. After that pfc_instr_find computes no MD5, and is
 * up to three times as fast. It then sees what pfc_instr_next does, even where the file's buckets
 * or hashes are damaged. On a failure the index is unchanged. */
PFC_MUST_USE pfc_status pfc_instr_hash_names(pfc_instr_index *index, pfc_arena *arena,
                                             pfc_error *err);

/* Yields the next record in file order. Returns false at the end or on a failure: check `err`. */
bool pfc_instr_next(const pfc_instr_index *index, pfc_instr_walk *walk, pfc_instr_record *record,
                    pfc_error *err);

/* ---- A whole profile of any format ---- */

typedef struct pfc_instr_name {
    uint64_t hash;
    pfc_bytes text;
} pfc_instr_name;

/* The functions of one run, in the order in which they were first called. */
typedef struct pfc_instr_trace {
    uint64_t weight;
    const uint64_t *name_hashes;
    uint32_t length;
} pfc_instr_trace;

/* A reader or a merger fills one in. So may a caller, starting from all zeros. */
typedef struct pfc_instr_profile {
    pfc_format format; /* That it was read from. */
    uint32_t version;  /* Raw or indexed; 0 for text. */
    uint32_t flags;    /* PFC_FLAG_*, less those that only describe a file's layout. */
    bool any_level;    /* Text that does not say how its counters were placed. */

    pfc_instr_record *records;
    pfc_bytes *binary_ids;
    pfc_instr_name *vtables;
    pfc_instr_name *targets; /* The call targets that text names, with or without a record. */
    pfc_instr_trace *traces;
    uint32_t record_count, binary_id_count, vtable_count, target_count, trace_count;
    uint64_t traces_seen; /* Those that `traces` is a sample of. */
} pfc_instr_profile;

/* Where a function's counters are in a program. Addresses are those of link time. */
typedef struct pfc_instr_probe {
    pfc_bytes name;
    uint64_t hash;
    uint64_t counters_address, bitmap_address;
    uint32_t counter_count, bitmap_size;
} pfc_instr_probe;

/* What a correlated raw profile leaves in its program. The functions are given by `records` and
 * `names`, or by `probes`. */
typedef struct pfc_instr_program {
    pfc_bytes build_id; /* Empty if there is none. */
    uint64_t counters_address, counters_size, bitmap_address;
    pfc_bytes records, names; /* The sections of -profile-correlate=binary. */
    const pfc_instr_probe *probes;
    size_t probe_count;
} pfc_instr_program;

/* Reads an ELF file, which it borrows. Sections that the file lacks are left empty. */
PFC_MUST_USE pfc_status pfc_instr_program_open(pfc_instr_program *program, pfc_bytes file,
                                               pfc_error *err);

/* For -profile-correlate=debug-info: fills in `probes` from the DWARF of the same file. They borrow
 * from it and from `arena`.
 * PFC_UNSUPPORTED  The debug info is absent, split or in zstd; `err` says what to do. */
PFC_MUST_USE pfc_status pfc_instr_program_find_probes(pfc_instr_program *program, pfc_bytes file,
                                                      pfc_arena *arena, pfc_error *err);

/* Reads all of a raw, indexed or text file, with its records in file order. The profile borrows
 * from the file, the arena and `program`, which only a correlated profile needs; else pass NULL.
 * It takes 72 bytes a function; a raw file takes its names and about 60 bytes a function more.
 * PFC_MISMATCH  The profile is correlated, and `program` is absent or another one.
 * PFC_LIMIT     Names and counters, counted at each use, pass 32 times the file plus 16 MiB. */
PFC_MUST_USE pfc_status pfc_instr_load(pfc_instr_profile *profile, pfc_bytes file,
                                       const pfc_instr_program *program, pfc_arena *arena,
                                       pfc_error *err);

/* ---- Merging ---- */

typedef struct pfc_instr_merger pfc_instr_merger;

typedef struct pfc_instr_limits {
    uint64_t traces, trace_length; /* LLVM keeps 100 of up to 10000 functions. */
} pfc_instr_limits;

/* A merger that lives and grows in `arena`, or NULL if that is full. */
PFC_MUST_USE pfc_instr_merger *pfc_instr_merger_new(pfc_arena *arena, pfc_instr_limits limits);

/* Adds a profile with its counts times `weight`, copying what it keeps. Records meet if both their
 * hashes are equal. `origin` is the caller's number for this profile, and comes back in conflicts.
 * PFC_MISMATCH   It is of another kind than an earlier one, whose origin is in `err->numbers[0]`.
 *                Nothing was added.
 * PFC_MALFORMED  A raw counter is above 2^56, which no run reaches. Nothing was added.
 * PFC_NO_SPACE   The merger is no longer usable. */
PFC_MUST_USE pfc_status pfc_instr_merge(pfc_instr_merger *merger, const pfc_instr_profile *profile,
                                        uint64_t weight, uint32_t origin, pfc_error *err);

/* Ends the merge. The result lives in the merger's arena, with its records in order of first
 * appearance and each value site cut to its 255 largest counts.
 * PFC_NO_SPACE  An arena is full. */
PFC_MUST_USE pfc_status pfc_instr_merger_finish(pfc_instr_merger *merger, pfc_instr_profile *result,
                                                pfc_arena *scratch);

typedef enum pfc_conflict_kind {
    PFC_CONFLICT_COUNTERS, /* The later record is left out. */
    PFC_CONFLICT_MARKER,   /* Likewise. A size is 1 for the record that is marked hot or warm. */
    PFC_CONFLICT_BITMAP,   /* Its bitmap and values are left out. */
    PFC_CONFLICT_SITES,    /* Its values of one kind are left out. */
    PFC_CONFLICT_OVERFLOW  /* A sum stopped at its limit. There are no origins or sizes. */
} pfc_conflict_kind;

/* The first record of a function, and a later one that did not fit it. */
typedef struct pfc_instr_conflict {
    pfc_conflict_kind kind;
    pfc_bytes name;
    uint32_t origins[2], sizes[2];
} pfc_instr_conflict;

/* The conflicts so far: at most one of each kind for a function. */
const pfc_instr_conflict *pfc_instr_conflicts(const pfc_instr_merger *merger, size_t *count);

/* Drops the names whose every counter and bitmap is zero, as --sparse does.
 * PFC_NO_SPACE  `scratch` is too small, and nothing has changed. */
PFC_MUST_USE pfc_status pfc_instr_drop_unused(pfc_instr_profile *profile, pfc_arena *scratch);

/* ---- Writing ---- */

/* The oldest indexed version with a place for all that the profile holds, binary ids aside. */
uint32_t pfc_instr_version_needed(const pfc_instr_profile *profile);

/* Writes an indexed profile with the bytes that llvm-profdata 22 gives it, and flushes. What
 * `version` has no place for is left out. No two records may have the same name and hash. */
PFC_MUST_USE pfc_status pfc_instr_write(const pfc_instr_profile *profile, uint32_t version,
                                        pfc_arena *scratch, pfc_sink *out);

/* The first half of that, for a container that will hold MemProf data too: gives `parts`, whose
 * version is set, its flags and sections. They borrow the profile and the arena. */
PFC_MUST_USE pfc_status pfc_instr_prepare(const pfc_instr_profile *profile, pfc_arena *arena,
                                          pfc_indexed_parts *parts);

/* Writes the text format, sorted by name and hash, and flushes. It has no place for binary ids.
 * PFC_UNSUPPORTED  A name, which `err` gives, would not read back. Nothing was written. */
PFC_MUST_USE pfc_status pfc_instr_write_text(const pfc_instr_profile *profile, pfc_arena *scratch,
                                             pfc_sink *out, pfc_error *err);

#ifdef __cplusplus
}
#endif
#endif
