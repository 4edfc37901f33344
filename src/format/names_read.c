#include "format/names.h"

#include "base/scan.h"
#include "coding/inflate.h"

pfc_bytes pfc_read_name_block(pfc_cursor *in, pfc_arena *arena)
{
    uint64_t plain_size = pfc_read_uleb(in, "size of the names");
    uint64_t compressed_size = pfc_read_uleb(in, "compressed size of the names");
    pfc_bytes text = pfc_read_bytes(in, compressed_size ? compressed_size : plain_size, "names");
    if (compressed_size) text = pfc_inflate_new(in, text, plain_size, arena);
    while (pfc_left(in) && in->file.data[in->at] == 0) in->at++;
    return text;
}

bool pfc_names_next(pfc_names *names, pfc_bytes *name)
{
    while (pfc_ok(&names->in)) {
        if (names->text.size) {
            *name = pfc_split(&names->text, PFC_NAME_SEPARATOR);
            if (name->size) return true;
        } else if (pfc_left(&names->in)) {
            names->text = pfc_read_name_block(&names->in, names->arena);
        } else {
            break;
        }
    }
    return false;
}
