#include "format/names.h"

#include "coding/inflate.h"

void pfc_put_name_block(pfc_sink *out, pfc_bytes text, pfc_bytes compressed)
{
    if (pfc_grows_too_far(compressed.size, text.size)) compressed.size = 0;
    pfc_put_uleb(out, text.size);
    pfc_put_uleb(out, compressed.size);
    pfc_put_bytes(out, compressed.size ? compressed : text);
}
