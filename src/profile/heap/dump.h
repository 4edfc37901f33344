/* A raw dump and its program, made into MemProf records. */
#ifndef PFC_PROFILE_HEAP_DUMP_H
#define PFC_PROFILE_HEAP_DUMP_H

#include "binary/elf.h"
#include "format/memprof/raw.h"
#include "profile/heap/resolve.h"

/* Where the program's code lay in the process. */
typedef struct pfc_placement {
    uint64_t start, end, bias;
} pfc_placement;

/* Finds the program among the dump's segments: by its build id, or in versions that have none by
 * the offset and size of its code. Returns false if it is not there. */
bool pfc_dump_place(const pfc_dump *dump, const pfc_elf *program, pfc_placement *placement);

typedef struct pfc_dump_outcome {
    uint32_t kept, dropped; /* Contexts with and without a frame in the program. */
    uint32_t *kept_ids;
} pfc_dump_outcome;

/* The first symbolizes every address with a fresh resolver, which then needs the program no more.
 * The second adds every context, and finishes the resolver. */
PFC_MUST_USE pfc_status pfc_dump_symbolize(const pfc_dump *dump, pfc_placement placement,
                                           pfc_heap_resolver *resolver);
PFC_MUST_USE pfc_status pfc_dump_resolve(const pfc_dump *dump, pfc_placement placement,
                                         pfc_heap_resolver *resolver, pfc_dump_outcome *outcome);

/* Writes what `llvm-profdata show --memory` prints for a dump. The resolver's builder holds nothing
 * else. */
PFC_MUST_USE pfc_status pfc_dump_show(const pfc_dump *dump, const pfc_heap_resolver *resolver,
                                      const pfc_dump_outcome *outcome, pfc_sink *out);

#endif
