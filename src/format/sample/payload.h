/* The contents of each type of section. Plain binary is three of them in a row. */
#ifndef PFC_FORMAT_SAMPLE_PAYLOAD_H
#define PFC_FORMAT_SAMPLE_PAYLOAD_H

#include "format/sample/binary.h"
#include "format/sample/reading.h"

static const uint8_t pfc_plain_sections[] = {PFC_SAMPLE_SUMMARY, PFC_SAMPLE_NAMES,
                                             PFC_SAMPLE_FUNCTIONS};

/* A file's indices as the profile's ids. */
typedef struct pfc_id_table {
    uint32_t *ids;
    uint32_t count;
} pfc_id_table;

/* What earlier sections have said. */
typedef struct pfc_sample_decoder {
    pfc_sample_reading *reading;
    pfc_sample_profile *profile;
    pfc_id_table names, contexts;
    pfc_bytes *deferred; /* If not NULL, the text of each name whose id is still PFC_NONE. */
    bool keys_are_contexts, has_vtables;
    pfc_array levels;
    pfc_bytes offsets; /* The offset table of the next section of functions, if it has one. */
    uint64_t function_count;
} pfc_sample_decoder;

pfc_sample_decoder pfc_sample_start_decoding(pfc_sample_reading *reading);

/* `type` is a known one, and `flags` are its own. */
void pfc_sample_read_payload(pfc_sample_decoder *self, pfc_cursor *in, uint64_t type,
                             uint32_t flags);

typedef struct pfc_sample_encoder {
    const pfc_sample_order *order;
    const pfc_sample_profile *profile;
    const pfc_sample_summary *summary;
    bool use_md5, split;
    uint32_t metadata_flags;
    /* Extbinary only. The first two are indexed by body. */
    uint32_t *context_indices;
    size_t *offsets;
    uint32_t *symbols;
    uint32_t *path;
} pfc_sample_encoder;

/* An offset table must come after its functions. `is_flat` picks a half of a split layout. */
void pfc_sample_put_payload(pfc_sink *out, const pfc_sample_encoder *self, uint64_t type,
                            bool is_flat);

#endif
