#include "coding/md5.h"
#include "format/canonical_name.h"
#include "profcodec/memprof.h"

uint64_t pfc_memprof_guid(pfc_bytes name)
{
    return pfc_md5(pfc_canonical_name(name));
}
