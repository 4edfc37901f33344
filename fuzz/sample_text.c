/* Reads the input as a text sample profile. */
#include "sample_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    examine((pfc_bytes){data, size});
    return 0;
}
