#include "format/canonical_name.h"

/* Removes `suffix`, which starts and ends with a dot, and what follows, if that has no dot. */
static pfc_bytes without_suffix(pfc_bytes name, pfc_bytes suffix)
{
    size_t end = pfc_find_last_byte(name, '.') + 1;
    if (end > name.size || end < suffix.size) return name;
    size_t start = end - suffix.size;
    return pfc_starts_with(pfc_bytes_from(name, start), suffix) ? pfc_bytes_head(name, start)
                                                                : name;
}

pfc_bytes pfc_canonical_name(pfc_bytes name)
{
    return without_suffix(without_suffix(name, PFC_TEXT(".llvm.")), PFC_TEXT(".part."));
}
