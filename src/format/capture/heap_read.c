#include "base/arithmetic.h"
#include "format/capture/heap.h"

static uint64_t read_flags(pfc_cursor *in, uint64_t known)
{
    uint64_t flags = pfc_read_uleb(in, "flags");
    if (flags & ~known)
        pfc_fail_with(in, PFC_UNSUPPORTED, "the flags {x} need a later profcodec", flags, 0);
    return flags;
}

static pfc_captured_amount read_amount(pfc_cursor *in)
{
    pfc_captured_amount amount;
    amount.blocks = pfc_read_uleb(in, "count of blocks");
    amount.bytes = pfc_read_uleb(in, "count of bytes");
    return amount;
}

void pfc_add_amount(pfc_captured_amount *sum, pfc_captured_amount amount)
{
    sum->blocks = pfc_saturating_add(sum->blocks, amount.blocks);
    sum->bytes = pfc_saturating_add(sum->bytes, amount.bytes);
}

pfc_heap_head pfc_read_heap_head(pfc_cursor *in)
{
    pfc_heap_head head;
    head.flags = read_flags(in, PFC_HEAP_HAS_ACCESSES);
    head.serial = pfc_read_uleb(in, "serial number");
    head.ticks_per_second = pfc_read_uleb(in, "clock rate");
    if (head.ticks_per_second == 0 || head.ticks_per_second > UINT32_MAX)
        pfc_fail_with(in, PFC_MALFORMED, "a clock cannot have {} ticks a second",
                      head.ticks_per_second, 0);
    head.shortened = read_amount(in);
    head.untracked = read_amount(in);
    return head;
}

bool pfc_read_heap_context(pfc_cursor *in, const pfc_heap_head *head, pfc_captured_context *context)
{
    if (!pfc_left(in)) return false;
    uint64_t depth = pfc_read_uleb(in, "depth");
    if (depth > PFC_CAPTURED_MAX_DEPTH)
        pfc_fail_with(in, PFC_MALFORMED, "a stack has {} frames, and the most is {}", depth,
                      PFC_CAPTURED_MAX_DEPTH);
    context->depth = pfc_ok(in) ? (size_t)depth : 0;
    for (size_t i = 0; i < context->depth; i++)
        context->stack[i] = pfc_read_uleb(in, "return address");
    context->gaps = read_flags(in, PFC_HEAP_UNTRACKED | PFC_HEAP_SUBDIVIDED);
    context->total = read_amount(in);
    context->live = read_amount(in);
    context->lifetime = pfc_read_uleb(in, "lifetime");
    bool has_accesses = head->flags & PFC_HEAP_HAS_ACCESSES;
    context->accesses = has_accesses ? pfc_read_uleb(in, "count of accesses") : 0;
    context->density = has_accesses ? pfc_read_uleb(in, "density") : 0;
    if (context->total.blocks == 0) pfc_fail(in, PFC_MALFORMED, "a context has no blocks");
    if (context->live.blocks > context->total.blocks || context->live.bytes > context->total.bytes)
        pfc_fail(in, PFC_MALFORMED, "more is live than was allocated");
    return pfc_ok(in);
}

/* In hundredths of an access per byte and second. */
static uint64_t measured_density(const pfc_heap_head *head, const pfc_captured_context *context,
                                 uint64_t time_scale, uint64_t milliseconds)
{
    /* The device rounds each block's density down, which must not take it below a threshold. */
    uint64_t density =
        pfc_saturating_add(context->density, pfc_min(context->total.blocks, context->accesses));
    density =
        pfc_mul_div(density, 100 * head->ticks_per_second, UINT64_C(1) << PFC_HEAP_DENSITY_BITS);
    density = pfc_mul_div(density, 1, time_scale);
    if (milliseconds >= context->total.blocks) return density;
    /* LLVM takes a block to live for at least a millisecond. */
    uint64_t per_byte =
        pfc_mul_div(context->accesses, UINT64_C(100) * 1000, pfc_max(context->total.bytes, 1));
    return pfc_min(density, pfc_saturating_mul(per_byte, context->total.blocks));
}

pfc_memprof_info pfc_captured_info(const pfc_heap_head *head, const pfc_captured_context *context,
                                   uint64_t time_scale)
{
    pfc_memprof_info info = {.schema = PFC_MEMPROF_DEFAULT_SCHEMA};
    uint64_t milliseconds = pfc_mul_div(context->lifetime, pfc_saturating_mul(time_scale, 1000),
                                        head->ticks_per_second);
    uint64_t density = measured_density(head, context, time_scale, milliseconds);
    bool has_accesses = head->flags & PFC_HEAP_HAS_ACCESSES;
    if (!has_accesses || context->gaps)
        density =
            pfc_max(density, pfc_saturating_mul(context->total.blocks, PFC_UNMEASURED_DENSITY));
    if (has_accesses) info.schema |= PFC_MEMPROF_BIT(PFC_MEMPROF_TOTAL_ACCESS_COUNT);
    info.values[PFC_MEMPROF_ALLOC_COUNT] = context->total.blocks;
    info.values[PFC_MEMPROF_TOTAL_ACCESS_COUNT] = context->accesses;
    info.values[PFC_MEMPROF_TOTAL_SIZE] = context->total.bytes;
    info.values[PFC_MEMPROF_TOTAL_LIFETIME] = milliseconds;
    info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] = density;
    return info;
}
