#include "base/cursor.h"
#include "format/container.h"
#include "format/magic.h"

const char pfc_unknown_version[] = "version {} is not 1 to {}";

pfc_status pfc_indexed_open(pfc_indexed *indexed, pfc_bytes file, pfc_error *err)
{
    const char *what = "section";
    pfc_cursor in = pfc_cursor_over(file, "header", err);
    indexed->file = file;
    uint64_t magic = pfc_read_u64(&in, what), word = pfc_read_u64(&in, what);
    uint32_t version = indexed->version = (uint32_t)word;
    indexed->flags = (uint32_t)(word >> 32);
    pfc_read_u64(&in, what); /* Unused. */
    /* The only hash type is MD5, which is 0. */
    if (pfc_read_u64(&in, what) != 0 || magic != PFC_MAGIC_INDEXED)
        pfc_fail(&in, PFC_MALFORMED, "not an indexed profile");
    if (version < 1 || version > PFC_INDEXED_NEWEST)
        pfc_fail_with(&in, PFC_UNSUPPORTED, pfc_unknown_version, version, PFC_INDEXED_NEWEST);
    for (int section = 0; section < PFC_SECTION_COUNT; section++) {
        size_t at = version >= pfc_section_since[section] ? pfc_read_size(&in, what) : 0;
        indexed->header_size = in.at;
        in.at = indexed->offsets[section] = at;
        pfc_read_u64(&in, what); /* Every section has at least a word. */
        in.at = indexed->header_size;
    }
    return err->status;
}
