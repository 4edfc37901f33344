/* Finds the names and keys that text spells. Text repeats its names many times, so they are
 * remembered by a hash that is far quicker than MD5. */
#ifndef PFC_FORMAT_SAMPLE_SPELLER_H
#define PFC_FORMAT_SAMPLE_SPELLER_H

#include "base/strings.h"
#include "format/sample/model.h"

typedef struct pfc_speller {
    pfc_sample_profile *profile;
    pfc_arena *scratch; /* NULL to remember nothing. */
    pfc_set known;
} pfc_speller;

pfc_speller pfc_speller_for(pfc_sample_profile *profile, pfc_arena *scratch);

typedef struct pfc_spelling {
    pfc_bytes text;
    uint64_t hash;
    uint32_t id;
} pfc_spelling;

/* Finding a name is mostly waiting on memory. So it starts here, and ends for a batch at once. */
static inline void start_spelling(const pfc_speller *speller, pfc_spelling *name, pfc_bytes text)
{
    name->text = text;
    name->hash = pfc_hash_bytes(text);
    pfc_set_fetch(&speller->known, &name->hash);
}

/* Fills in each `id`, which is PFC_NONE if the profile has failed. */
void pfc_find_spellings(pfc_speller *speller, pfc_spelling *names, size_t count);

static inline bool is_context(pfc_bytes key)
{
    return key.size >= 2 && key.data[0] == '[' && key.data[key.size - 1] == ']';
}

/* As pfc_sample_key_id. */
uint32_t pfc_spelled_key(pfc_speller *speller, pfc_bytes key);

#endif
