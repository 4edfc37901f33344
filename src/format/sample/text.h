/* The text format, and the pieces of it that other output shares. */
#ifndef PFC_FORMAT_SAMPLE_TEXT_H
#define PFC_FORMAT_SAMPLE_TEXT_H

#include "format/sample/order.h"

/* `offset` or `offset.discriminator`. */
void pfc_sample_put_site(pfc_sink *out, pfc_sample_site site);

/* ` name:count` for each record. */
void pfc_sample_put_run(pfc_sink *out, const pfc_sample_order *order, pfc_sample_run run);

/* Whether the text is a hash in decimal, as text written from an MD5 profile has for names. */
bool pfc_sample_parse_md5(pfc_bytes text, uint64_t *md5);

/* Removes a site from the front of `text`. */
bool pfc_sample_consume_site(pfc_bytes *text, pfc_sample_site *site);

/* Removes `:site` from the end of a context's frame, if it is there. */
bool pfc_sample_split_frame(pfc_bytes *frame, pfc_sample_site *site);

/* The length of the name that starts a list of `name:count`: it ends at the first colon that a
 * whole number follows. `*rest` gets what is after the number. Returns 0 if there is no name. */
size_t pfc_sample_split_target(pfc_bytes list, uint64_t *count, pfc_bytes *rest);

/* Writes nothing if `err` gets a failure. */
void pfc_sample_put_text(const pfc_sample_order *order, bool split, pfc_sink *out, pfc_error *err);

#endif
