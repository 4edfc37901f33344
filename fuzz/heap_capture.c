/* Reads the input as the numbers of a heap capture. */
#include "format/capture/heap.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfc_error err = {0};
    pfc_cursor in = pfc_cursor_over((pfc_bytes){data, size}, "capture", &err);
    pfc_heap_head head = pfc_read_heap_head(&in);
    for (pfc_captured_context context; pfc_read_heap_context(&in, &head, &context);) {
        REQUIRE(context.depth <= PFC_CAPTURED_MAX_DEPTH);
        pfc_memprof_info info = pfc_captured_info(&head, &context, UINT64_C(1) << size % 64);
        REQUIRE(info.values[PFC_MEMPROF_ALLOC_COUNT] == context.total.blocks &&
                info.values[PFC_MEMPROF_TOTAL_SIZE] == context.total.bytes);
        if (!(head.flags & PFC_HEAP_HAS_ACCESSES) || context.gaps)
            REQUIRE(pfc_memprof_classify(&info, &pfc_memprof_default_thresholds) !=
                    PFC_MEMPROF_COLD);
    }
    REQUIRE(!pfc_ok(&in) || pfc_left(&in) == 0);
    require_explained(&err, size);
    return 0;
}
