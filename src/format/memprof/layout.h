/* What the reader and the writers both know of the MemProf section's bytes. */
#ifndef PFC_FORMAT_MEMPROF_LAYOUT_H
#define PFC_FORMAT_MEMPROF_LAYOUT_H

#include "base/bytes.h"
#include "profcodec/memprof.h"

/* How a site names its stack. */
typedef enum pfc_stack_form {
    PFC_STACK_INLINE, /* A count and that many frame ids. */
    PFC_STACK_BY_ID,  /* A key of the call stack table. */
    PFC_STACK_RADIX   /* An index into the radix array. */
} pfc_stack_form;

/* Where the parts start, in one form or the other. The first follows the schema, and the header
 * gives the rest. A table is two parts: its items and its buckets. */
enum {
    PFC_RECORD_ITEMS,
    PFC_RECORD_BUCKETS,
    PFC_FRAME_ITEMS,
    PFC_FRAME_BUCKETS,
    PFC_STACK_ITEMS,
    PFC_STACK_BUCKETS,
    PFC_MOST_PARTS
};
enum {
    PFC_RADIX_FRAMES,
    PFC_RADIX_ARRAY,
    PFC_RADIX_RECORD_ITEMS,
    PFC_RADIX_RECORD_BUCKETS,
    PFC_RADIX_DATA
};

typedef struct pfc_memprof_layout {
    uint8_t offsets, tables;
    uint8_t stack_form;
    bool has_extras; /* A summary, callees and the data-access profile. */
    uint8_t container;
} pfc_memprof_layout;

/* By version. */
extern const pfc_memprof_layout pfc_memprof_layouts[PFC_MEMPROF_NEWEST + 1];

enum { PFC_FRAME_SIZE = 17, PFC_MEMPROF_SUMMARY_FIELDS = 6 };

/* The bytes that a field takes in an info block: 4 or 8. */
static inline size_t pfc_memprof_field_size(uint32_t field)
{
    const pfc_memprof_schema wide =
        PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_ACCESS_COUNT) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_MIN_ACCESS_COUNT) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_MAX_ACCESS_COUNT) | PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_SIZE) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_LIFETIME) | PFC_MEMPROF_BIT(PFC_MEMPROF_DATA_TYPE_ID) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_ACCESS_DENSITY) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY) |
        PFC_MEMPROF_BIT(PFC_MEMPROF_ACCESS_HISTOGRAM);
    return (size_t)4 << (wide >> field & 1);
}

static inline pfc_memprof_frame pfc_memprof_decode_frame(const uint8_t *bytes)
{
    return (pfc_memprof_frame){pfc_load_u64(bytes), pfc_load_u32(bytes + 8),
                               pfc_load_u32(bytes + 12), bytes[16] != 0};
}

/* The first 16 bytes: all but the inline flag, which stack ids ignore. */
static inline void pfc_memprof_encode_frame(const pfc_memprof_frame *frame, uint8_t *bytes)
{
    pfc_store_u64(bytes, frame->function);
    pfc_store_u32(bytes + 8, frame->line_offset);
    pfc_store_u32(bytes + 12, frame->column);
}

#endif
