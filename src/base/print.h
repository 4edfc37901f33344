/* Text output without printf. */
#ifndef PFC_BASE_PRINT_H
#define PFC_BASE_PRINT_H

#include "base/sink.h"

/* Puts a string literal. */
#define PFC_PUT(out, literal) pfc_put(out, "" literal, sizeof(literal) - 1)

void pfc_put_text(pfc_sink *out, const char *text);
void pfc_put_spaces(pfc_sink *out, size_t count);
void pfc_put_decimal(pfc_sink *out, uint64_t value);

/* For people: with a comma between each three digits. */
void pfc_put_grouped(pfc_sink *out, uint64_t value);

/* Lower case, with no prefix, and with leading zeros up to `min_digits` (1 to 16). */
void pfc_put_hex(pfc_sink *out, uint64_t value, size_t min_digits);

/* Two hex digits for each byte, as build ids are shown. */
void pfc_put_hex_bytes(pfc_sink *out, pfc_bytes bytes);

/* A name for a terminal: control characters and invalid UTF-8 become `\xNN`. */
void pfc_put_printable(pfc_sink *out, pfc_bytes text);

/* A JSON string with its quotes. Invalid UTF-8 becomes U+FFFD. */
void pfc_put_json_string(pfc_sink *out, pfc_bytes text);

#endif
