/* The layout of the plain binary and extbinary formats. Numbers are ULEB128, except in the table of
 * sections. */
#ifndef PFC_FORMAT_SAMPLE_BINARY_H
#define PFC_FORMAT_SAMPLE_BINARY_H

#include "base/cursor.h"
#include "base/sink.h"
#include "format/sample/order.h"

enum { PFC_SAMPLE_VERSION = 103 };

typedef enum pfc_sample_section_type {
    PFC_SAMPLE_SUMMARY = 1,
    PFC_SAMPLE_NAMES = 2,
    PFC_SAMPLE_SYMBOLS = 3,
    PFC_SAMPLE_OFFSETS = 4,
    PFC_SAMPLE_METADATA = 5,
    PFC_SAMPLE_CONTEXTS = 6,
    PFC_SAMPLE_FUNCTIONS = 32
} pfc_sample_section_type;

/* Flags of any section. */
enum { PFC_SECTION_COMPRESSED = 1, PFC_SECTION_FLAT = 2 };

/* Flags of one type of section. */
enum {
    PFC_SUMMARY_PARTIAL = 1,
    PFC_SUMMARY_CONTEXTS = 2,
    PFC_SUMMARY_FLOW = 4,
    PFC_SUMMARY_PREINLINED = 0x10,
    PFC_SUMMARY_VTABLES = 0x20
};
enum { PFC_NAMES_MD5 = 1, PFC_NAMES_FIXED_MD5 = 2, PFC_NAMES_UNIQUE_SUFFIX = 4 };
enum { PFC_OFFSETS_ORDERED = 1 };
enum { PFC_METADATA_CHECKSUMS = 1, PFC_METADATA_ATTRIBUTES = 2 };

/* As in the file, where it takes 32 bytes. */
typedef struct pfc_sample_section {
    uint64_t type;
    uint32_t flags, own_flags;
    uint64_t offset, size;
} pfc_sample_section;

enum { PFC_SAMPLE_SECTION_SIZE = 32 };

/* Reads an extbinary file's header and returns a cursor over its table of sections. */
pfc_cursor pfc_sample_open_sections(pfc_cursor in);

/* Yields the table's next entry, which lies within `file`. */
bool pfc_sample_next_section(pfc_cursor *table, pfc_bytes file, pfc_sample_section *section);

/* Each writes a whole file, or nothing if `err` gets a failure. The encoding has a summary, and
 * its format can hold the profile's features. */
void pfc_sample_put_binary(const pfc_sample_order *order, const pfc_sample_encoding *encoding,
                           pfc_sink *out, pfc_error *err);
void pfc_sample_put_extbinary(const pfc_sample_order *order, const pfc_sample_encoding *encoding,
                              pfc_sink *out, pfc_arena *scratch, pfc_error *err);

#endif
