/* The pseudo probes that -fpseudo-probe-for-profiling leaves in `.pseudo_probe`, and the functions
 * that `.pseudo_probe_desc` describes. */
#ifndef PFC_BINARY_PROBES_H
#define PFC_BINARY_PROBES_H

#include "base/set.h"
#include "binary/elf.h"

enum { PFC_ENTRY_PROBE = 1, PFC_MAX_PROBE_NESTING = 1024 };

typedef struct pfc_probe_function {
    uint64_t guid, checksum;
    pfc_bytes name; /* Borrowed from the file. */
} pfc_probe_function;

/* One copy of a function's body: out of line, or inlined at a probe of another copy. */
typedef struct pfc_probe_body {
    uint32_t function;
    uint32_t caller, call_index; /* `caller` is a lower id, or PFC_NONE. */
    uint32_t first_probe, probe_count;
} pfc_probe_body;

typedef struct pfc_probe {
    uint64_t address;
    uint32_t body, index, discriminator;
    bool is_call;
} pfc_probe;

typedef struct pfc_probes {
    pfc_set functions;
    pfc_array bodies, probes;
    uint32_t *by_address; /* The ids of all probes. */
    bool lacks_calls;     /* See call_probes.h. */
} pfc_probes;

bool pfc_has_probes(const pfc_elf *elf);

/* Reads both sections. Probes of functions that the linker discarded are left out. */
PFC_MUST_USE pfc_status pfc_probes_read(pfc_probes *probes, const pfc_elf *elf, pfc_arena *arena,
                                        pfc_error *err);

/* Makes `by_address` anew, or returns false for lack of room. */
PFC_MUST_USE bool pfc_probes_sort(pfc_probes *probes, pfc_arena *arena);

/* In a build with probes, the DWARF discriminator of a call holds its probe's index, and perhaps a
 * base discriminator of 3 bits. The index is 0 for any other discriminator. */
enum { PFC_PROBE_HAS_BASE = 1 << 28 };

static inline uint32_t pfc_probe_index_in(uint32_t packed)
{
    return (packed & 7) != 7 ? 0 : packed >> 3 & (packed & PFC_PROBE_HAS_BASE ? 0x1fff : 0xffff);
}

/* The first position in `by_address` whose probe is at or above `address`, or else the count. */
uint32_t pfc_probes_from(const pfc_probes *probes, uint64_t address);

static inline const pfc_probe *pfc_probe_at(const pfc_probes *probes, uint32_t position)
{
    return &PFC_ITEMS(probes->probes, pfc_probe)[probes->by_address[position]];
}

#endif
