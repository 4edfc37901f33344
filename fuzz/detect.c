/* Telling formats and versions apart. */
#include "profcodec/detect.h"

#include "harness.h"
#include "profcodec/memprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_bytes file = {data, size};
    pfc_format format = pfc_detect(file);
    REQUIRE(pfc_format_name(format));

    pfc_error err = {0};
    pfc_indexed indexed;
    pfc_memprof profile;
    if (pfc_indexed_open(&indexed, file, &err) == PFC_OK) {
        REQUIRE(format == PFC_FORMAT_INDEXED && indexed.header_size <= size);
        for (int i = 0; i < PFC_SECTION_COUNT; i++) REQUIRE(indexed.offsets[i] + 8 <= size);
    }
    if (pfc_memprof_open(&profile, file, &err) == PFC_OK) {
        uint64_t word = pfc_load_u64(data + indexed.offsets[PFC_SECTION_MEMPROF]);
        REQUIRE(profile.version == 0 ? word >= 24 : word == profile.version && word <= 4);
    }
    require_explained(&err, size);
    return 0;
}
