#include "format/names.h"

void pfc_put_name_block(pfc_sink *out, pfc_bytes text, pfc_bytes compressed)
{
    pfc_put_uleb(out, text.size);
    pfc_put_uleb(out, compressed.size);
    pfc_put_bytes(out, compressed.size ? compressed : text);
}
