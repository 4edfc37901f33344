/* The counter recorder: coverage and PGO profiles from firmware, in place of compiler-rt's profile
 * runtime. docs/device.md tells how to build with it.
 *
 *     pfc_sink out = {.write = my_uart_write};
 *     pfc_counters_write_capture(&pfc_program_counters, &out);
 *
 * The program may run on while a profile is written, but only one call here may be under way. */
#ifndef PROFCODEC_COUNTERS_H
#define PROFCODEC_COUNTERS_H

#include "profcodec/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pfc_counters pfc_counters;
typedef struct pfc_records pfc_records;
typedef struct pfc_value_pool pfc_value_pool;

/* The running program's counters, from port/clang-abi. */
extern const pfc_counters pfc_program_counters;

/* Its counters with their functions' names and records. This links only with the fragment in
 * port/linker/standalone, which keeps those in flash. */
extern const pfc_records pfc_program_records;

/* Clears the counters, the MC/DC bitmaps and the values. port/clang-abi does so in a constructor;
 * start-up code that runs no constructors must call this instead. */
void pfc_counters_reset(const pfc_counters *counters);

/* ---- The three outputs. Each holds all counts since the last reset, and flushes the sink. ---- */

/* Lines of text for a console, which `profcodec merge` joins with the ELF file. Of several captures
 * with no reset between them, it counts only the last. */
pfc_status pfc_counters_write_capture(const pfc_counters *counters, pfc_sink *out);

/* A .profraw file, of the version that the compiler's own runtime writes.
 * PFC_INVALID  The counters were never reset. */
pfc_status pfc_counters_write_raw(const pfc_records *records, pfc_sink *out);

/* Enough for an indexed profile of so many instrumented functions. */
#define PFC_COUNTERS_ARENA_SIZE(functions) (14 * (size_t)(functions) + 24)

/* A .profdata file that LLVM 19 and later read. It borrows from `scratch` and gives all back.
 * Functions that share both name and hash are summed, and the first one's values stand for all.
 * PFC_NO_SPACE     `scratch` is too small. Nothing was written.
 * PFC_UNSUPPORTED  The names are compressed: compile with -mllvm -enable-name-compression=false.
 * PFC_LIMIT        There are more than 65535 functions.
 * PFC_MALFORMED    A function has no name, or its counters lie outside their section.
 * PFC_INVALID      The counters were never reset. */
pfc_status pfc_counters_write_indexed(const pfc_records *records, pfc_arena *scratch,
                                      pfc_sink *out);

/* ---- Value profiling ---- */

/* A program built with -fprofile-generate says this once, at file scope. Each slot, of 16 bytes on
 * a 32-bit target, counts one call target or memcpy size at one place in the code. There may be 1
 * to 65535; allow twice as many as get used. One place keeps at most 32 values. */
#define PFC_DEFINE_VALUE_POOL(slots)                                                   \
    static pfc_value_slot pfc_value_slots[slots];                                      \
    static pfc_value_state pfc_value_pool_state;                                       \
    const pfc_value_pool pfc_program_values = {pfc_value_slots, &pfc_value_pool_state, \
                                               &pfc_value_pool_methods, slots}

extern const pfc_value_pool pfc_program_values;

/* The events since the last reset that no slot counts. A capture reports them itself. */
uint64_t pfc_value_pool_dropped(const pfc_value_pool *pool);

/* What the compiler's hooks call, with interrupts masked. `record` is never read. Each looks at 32
 * slots at most. */
void pfc_value_pool_count(const pfc_value_pool *pool, const void *record, uint32_t site,
                          uintptr_t value);
void pfc_value_pool_count_size(const pfc_value_pool *pool, const void *record, uint32_t site,
                               uint64_t size);

/* ---- For ports: where the linker put things. Each section is aligned and padded to 8. ---- */

struct pfc_counters {
    const uint64_t *version; /* __llvm_profile_raw_version: 10 or 11, with the flags. */
    /* 0 until the first reset, and then 1 more than the captures since the last. */
    uint32_t *serial;
    const pfc_value_pool *values; /* May be NULL. */
    pfc_bytes build_id;           /* Not aligned or padded. */
    pfc_bytes counters, bitmap;
};

struct pfc_records {
    const pfc_counters *counters;
    pfc_bytes records, names;
};

/* ---- Private ---- */

typedef struct pfc_value_slot {
    uint64_t tally; /* The count below 16 bits of site; 0 in a free slot. */
    uintptr_t record, value;
} pfc_value_slot;

typedef struct pfc_value_state {
    uint64_t dropped;
    volatile bool is_being_written;
} pfc_value_state;

typedef struct pfc_value_methods pfc_value_methods;

/* Constant, so that the hooks are safe before start-up code has set up RAM. */
struct pfc_value_pool {
    pfc_value_slot *slots;
    pfc_value_state *state;
    const pfc_value_methods *methods;
    uint16_t capacity;
};

extern const pfc_value_methods pfc_value_pool_methods;

#ifdef __cplusplus
}
#endif
#endif
