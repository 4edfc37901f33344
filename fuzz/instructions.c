/* Decodes at every offset, for each machine. An answer must depend only on the bytes it covers. */
#include "binary/instruction.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pfc_decode_fn *const decoders[] = {pfc_decode_x86_64, pfc_decode_aarch64,
                                              pfc_decode_thumb};
    for (size_t machine = 0; machine < PFC_COUNT(decoders); machine++) {
        for (size_t at = 0; at <= size && at < 64; at++) {
            pfc_bytes code = pfc_bytes_from((pfc_bytes){data, size}, at);
            pfc_instruction found = decoders[machine](code, at);
            REQUIRE(found.size <= code.size && found.size <= 15);
            REQUIRE(!found.is_direct ||
                    (found.flow != PFC_FLOW_ON && found.flow != PFC_FLOW_RETURN));
            /* Whether a prefix stands alone depends on what follows it. */
            if (found.size <= 1) continue;
            pfc_instruction again = decoders[machine](pfc_bytes_head(code, found.size), at);
            REQUIRE(again.size == found.size && again.flow == found.flow &&
                    again.target == found.target);
        }
    }
    return 0;
}
