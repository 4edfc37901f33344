#include "profcodec/capture.h"
#include "record/heap.h"

/* What follows a context's stack. The last two are there only if accesses were counted. */
enum { GAPS, BLOCKS, BYTES, LIVE_BLOCKS, LIVE_BYTES, LIFETIME, ACCESSES, DENSITY, SUM_COUNT };

/* Reads a context and its live blocks at one moment. Their ages are as of the capture's start, so
 * that a slow console adds nothing to them. */
PFC_APART static void take_sums(const pfc_heap_recorder *self, pfc_heap_context *context,
                                pfc_heap_total *sums)
{
    uint32_t mask = self->options.mask_interrupts();
    sums[GAPS].low = context->gaps;
    sums[BLOCKS] = context->total.blocks;
    sums[BYTES] = context->total.bytes;
    sums[LIFETIME] = context->lifetime;
    if (self->options.accesses) self->options.accesses->peek(self, context, &sums[ACCESSES]);
    for (uint32_t bucket = pfc_heap_bucket_count(self); bucket-- > 0;) {
        for (const pfc_heap_block *block = self->block_buckets[bucket]; block;
             block = block->next) {
            if (block->context != context) continue;
            sums[LIVE_BLOCKS].low++;
            sums[LIVE_BYTES].low += block->size;
        }
    }
    self->options.restore_interrupts(mask);
}

PFC_APART static void put_totals(pfc_capture_writer *writer, const pfc_heap_total *totals,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++) pfc_capture_put(writer, pfc_heap_value_of(totals[i]));
}

pfc_status pfc_heap_write_capture(pfc_heap_recorder *recorder, const pfc_bytes *build_id,
                                  pfc_sink *out)
{
    if (!recorder->options.mask_interrupts) return PFC_INVALID;
    uint32_t mask = recorder->options.mask_interrupts();
    pfc_heap_keep_time(recorder);
    pfc_heap_total sums[SUM_COUNT];
    memcpy(sums, recorder->folded, sizeof recorder->folded);
    const uint8_t *end = recorder->pool_next;
    /* Until an access is seen, nothing shows that the program was built to report them. */
    bool has_accesses = recorder->saw_access;
    recorder->options.restore_interrupts(mask);

    pfc_capture_writer writer;
    pfc_capture_begin(&writer, out, PFC_CAPTURE_HEAP, build_id);
    pfc_capture_put(&writer, has_accesses ? PFC_HEAP_HAS_ACCESSES : 0);
    pfc_capture_put(&writer, ++recorder->serial);
    pfc_capture_put(&writer, recorder->options.ticks_per_second);
    put_totals(&writer, sums, 2 * PFC_COUNT(recorder->folded));
    for (uint8_t *at = recorder->pool; at < end;) {
        pfc_heap_context *context = pfc_heap_context_at(recorder, at);
        at += pfc_heap_context_size(recorder, context->depth);
        memset(sums, 0, sizeof sums);
        take_sums(recorder, context, sums);
        if (pfc_heap_value_of(sums[BLOCKS]) == 0) continue;
        pfc_capture_put(&writer, context->depth);
        for (size_t i = 0; i < context->depth; i++) pfc_capture_put(&writer, context->stack[i]);
        put_totals(&writer, sums, has_accesses ? SUM_COUNT : ACCESSES);
    }
    return pfc_capture_end(&writer);
}
