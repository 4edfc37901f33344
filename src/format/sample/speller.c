#include "format/sample/speller.h"

#include "format/sample/text.h"

/* All that a search needs, so that it does not visit the profile's names as well. */
typedef struct known_name {
    uint64_t hash;
    const uint8_t *text;
    uint32_t size, id;
} known_name;

pfc_speller pfc_speller_for(pfc_sample_profile *profile, pfc_arena *scratch)
{
    return (pfc_speller){profile, scratch, PFC_SET_OF(known_name, sizeof(uint64_t))};
}

static known_name *known_at(const pfc_speller *speller, uint32_t at)
{
    return at == PFC_NONE ? NULL : &PFC_ITEMS(speller->known.array, known_name)[at];
}

static uint32_t id_of(pfc_sample_profile *profile, known_name *known, const pfc_spelling *name)
{
    if (known && known->text && pfc_bytes_equal((pfc_bytes){known->text, known->size}, name->text))
        return known->id;
    uint32_t id = pfc_sample_name_id(profile, name->text);
    if (known && id != PFC_NONE) {
        pfc_bytes kept = name_at(profile, id)->text;
        *known = (known_name){name->hash, kept.data, (uint32_t)kept.size, id};
    }
    return id;
}

/* Until the last loop, `id` is the name's place among the known ones. */
void pfc_find_spellings(pfc_speller *speller, pfc_spelling *names, size_t count)
{
    pfc_spelling *end = names + count;
    for (const pfc_spelling *name = names; name < end; name++)
        pfc_set_fetch_item(&speller->known, &name->hash);
    for (pfc_spelling *name = names; name < end; name++)
        name->id = speller->scratch ? pfc_set_intern(&speller->known, speller->scratch, &name->hash)
                                    : PFC_NONE;
    for (const pfc_spelling *name = names; name < end; name++) {
        const known_name *known = known_at(speller, name->id);
        if (known) fetch_text((pfc_bytes){known->text, known->size});
    }
    for (pfc_spelling *name = names; name < end; name++)
        name->id = id_of(speller->profile, known_at(speller, name->id), name);
}

/* Removes a frame, and the ` @ ` after it, from the front of `frames`. */
static pfc_bytes take_frame(pfc_bytes *frames)
{
    for (size_t at = 1; at + 1 < frames->size; at++) {
        at += pfc_find_byte(pfc_bytes_from(*frames, at), '@');
        if (at + 1 >= frames->size || frames->data[at - 1] != ' ' || frames->data[at + 1] != ' ')
            continue;
        pfc_bytes frame = pfc_bytes_head(*frames, at - 1);
        *frames = pfc_bytes_from(*frames, at + 2);
        return frame;
    }
    pfc_bytes frame = *frames;
    frames->size = 0;
    return frame;
}

uint32_t pfc_spelled_key(pfc_speller *speller, pfc_bytes key)
{
    enum { BATCH = 12 };
    pfc_spelling names[BATCH];
    pfc_sample_site sites[BATCH + 1] = {0}; /* Where each frame is called, and the next batch. */
    uint32_t node = PFC_SAMPLE_ROOT;
    if (!is_context(key)) {
        start_spelling(speller, names, key);
        pfc_find_spellings(speller, names, 1);
        return pfc_sample_callee(speller->profile, node, *sites, names->id);
    }
    pfc_bytes frames = {key.data + 1, key.size - 2};
    do {
        size_t count = 0;
        do {
            pfc_bytes frame = take_frame(&frames);
            if (!pfc_sample_split_frame(&frame, &sites[count + 1]))
                sites[count + 1] = (pfc_sample_site){0};
            start_spelling(speller, &names[count++], frame);
        } while (frames.size && count < BATCH);
        pfc_find_spellings(speller, names, count);
        for (size_t at = 0; at < count; at++)
            node = pfc_sample_callee(speller->profile, node, sites[at], names[at].id);
        sites[0] = sites[count];
    } while (frames.size && node != PFC_NONE);
    return node;
}

uint32_t pfc_sample_key_id(pfc_sample_profile *profile, pfc_bytes key)
{
    pfc_speller speller = pfc_speller_for(profile, NULL);
    return pfc_spelled_key(&speller, key.data ? key : PFC_TEXT(""));
}
