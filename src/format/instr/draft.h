/* A profile that a reader is still adding to, and the readers of the three formats. */
#ifndef PFC_FORMAT_INSTR_DRAFT_H
#define PFC_FORMAT_INSTR_DRAFT_H

#include "base/array.h"
#include "format/names.h"
#include "profcodec/instr.h"

/* The flags that tell how counters were placed, and so outlive a file. */
#define PFC_KIND_FLAGS                                                                         \
    (PFC_FLAG_LOOP_ENTRIES | PFC_FLAG_IR | PFC_FLAG_CONTEXT_SENSITIVE | PFC_FLAG_ENTRY_FIRST | \
     PFC_FLAG_BYTE_COVERAGE | PFC_FLAG_ENTRY_ONLY | PFC_FLAG_TEMPORAL)

/* Those that a profile of any level leaves open. */
#define PFC_LEVEL_FLAGS (PFC_FLAG_IR | PFC_FLAG_ENTRY_FIRST | PFC_FLAG_LOOP_ENTRIES)

typedef struct pfc_instr_draft {
    pfc_instr_profile profile; /* Less its arrays. */
    pfc_array records, binary_ids, vtables, targets, traces;
    pfc_name_sizes names;
    uint64_t claimed, held; /* Bytes that records use, and that the input has. */
    pfc_arena *arena;
    pfc_error *err;
} pfc_instr_draft;

pfc_instr_draft pfc_draft_begin(pfc_format format, pfc_arena *arena, pfc_error *err);
/* On a failure the profile is empty. */
pfc_status pfc_draft_end(const pfc_instr_draft *draft, pfc_instr_profile *profile);

/* Returns `memory`. If that is NULL it records that the arena is full. */
static inline void *pfc_draft_need(pfc_instr_draft *draft, void *memory)
{
    if (!memory) pfc_error_set(draft->err, PFC_NO_SPACE, NULL);
    return memory;
}

/* Appends a copy of `item`, or records that the arena is full. */
void pfc_draft_push(pfc_instr_draft *draft, pfc_array *array, const void *item);

/* Records can share a name or counters, and each gets its own copy in a merge, so a small file
 * could ask for gigabytes. Counts a record's `size` bytes, and fails at `place` if they are too
 * many. The allowance grows with the file: with context-sensitive PGO every name is shared. */
static inline void pfc_draft_claim(pfc_instr_draft *draft, const pfc_cursor *place, uint64_t size)
{
    enum { ALWAYS_ALLOWED = 16 << 20, MOST_USES = 32 };
    draft->claimed += size;
    if (draft->claimed > ALWAYS_ALLOWED + MOST_USES * draft->held + draft->names.plain)
        pfc_fail(place, PFC_LIMIT,
                 "functions share names or counters that add up to over 32 times the file");
}

/* The sections that raw and indexed files share. Each is a view into the cursor's file. */
void pfc_draft_binary_ids(pfc_instr_draft *draft, pfc_cursor in, pfc_bytes section);
void pfc_draft_vtable_names(pfc_instr_draft *draft, pfc_cursor in, pfc_bytes section);

/* Why counters with these two sets of flags cannot be added up, or NULL. */
const char *pfc_kind_conflict(uint32_t flags, uint32_t earlier_flags);

void pfc_draft_indexed(pfc_instr_draft *draft, pfc_bytes file);
void pfc_draft_text(pfc_instr_draft *draft, pfc_bytes file);

/* How text spells a value of 0 where it gives names. */
#define PFC_EXTERNAL_SYMBOL "** External Symbol **"

#endif
