#include "base/cursor.h"
#include "format/container.h"
#include "format/magic.h"

pfc_status pfc_indexed_open(pfc_indexed *indexed, pfc_bytes file, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(file, "header", err);
    *indexed = (pfc_indexed){.file = file};
    if (pfc_read_u64(&in, "magic") != PFC_MAGIC_INDEXED)
        return pfc_fail(&in, PFC_MALFORMED, "not an indexed profile");
    uint32_t version = indexed->version = pfc_read_u32(&in, "version");
    indexed->flags = pfc_read_u32(&in, "version");
    if (version < 1 || version > PFC_INDEXED_NEWEST)
        pfc_fail_with(&in, PFC_UNSUPPORTED, "version {} is not one of 1 to {}", version,
                      PFC_INDEXED_NEWEST);
    pfc_take(&in, 8, "hash type");
    if (pfc_read_u64(&in, "hash type") != 0) pfc_fail(&in, PFC_UNSUPPORTED, "hash type");
    for (int section = 0; section < PFC_SECTION_COUNT; section++)
        if (version >= pfc_section_since[section])
            indexed->offsets[section] = pfc_read_size(&in, "section");
    indexed->header_size = in.at;
    /* Every section has at least a word. */
    for (int section = 0; section < PFC_SECTION_COUNT; section++) {
        in.at = indexed->offsets[section];
        pfc_take(&in, 8, "section");
    }
    return err->status;
}
