/* The heap recorder, read back through its captures. Expected numbers follow docs/capture-format.md
 * and LLVM's definitions of the fields. */
#include "format/capture/heap.h"

#include "profcodec/capture.h"
#include "profcodec/heap.h"
#include "support/unit.h"

static pfc_heap_recorder recorder;
static uint32_t now, mask_depth, faults;
static uint8_t memory[PFC_HEAP_ARENA_SIZE(32, 8, 64) + 8], text[2560], decoded[1536];
static pfc_error err;
static pfc_cursor numbers;
static pfc_heap_head head;
static pfc_captured_context context;

static uint32_t mask(void)
{
    return mask_depth++;
}

static void restore(uint32_t depth)
{
    faults += --mask_depth != depth;
}

static uint32_t read_clock(void)
{
    faults += mask_depth == 0;
    return now;
}

static pfc_heap_options options_for(uint32_t contexts, uint32_t depth, uint32_t blocks)
{
    return (pfc_heap_options){mask, restore, read_clock, 1000, contexts, depth, blocks, NULL, NULL};
}

static pfc_status start_with(pfc_heap_options options)
{
    pfc_arena arena = ARENA_IN(memory);
    now = 0;
    return pfc_heap_start(&recorder, &options, &arena);
}

static pfc_status start_counting_accesses(uint32_t blocks)
{
    pfc_heap_options options = options_for(8, 4, blocks);
    options.accesses = &pfc_heap_count_accesses;
    return start_with(options);
}

/* Blocks are never read, so any address will do. */
static const void *at(uintptr_t address)
{
    return (const void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

#define ALLOCATE(address, size, ...)                                                           \
    pfc_heap_record_allocation(&recorder, at(address), size, (const uintptr_t[]){__VA_ARGS__}, \
                               PFC_COUNT(((const uintptr_t[]){__VA_ARGS__})))
#define FREE(address) pfc_heap_record_free(&recorder, at(address))
#define ACCESS(address, count) pfc_heap_record_access(&recorder, at(address), count)

static bool open_capture(const pfc_sink *written)
{
    pfc_log log = {.file = contents_of(written)};
    pfc_arena arena = ARENA_IN(decoded);
    pfc_capture capture;
    err = (pfc_error){0};
    if (pfc_log_next(&log, &capture, &arena, &err) != PFC_OK) return false;
    numbers = pfc_cursor_over(capture.numbers, "capture", &err);
    return capture.kind == PFC_CAPTURE_HEAP && mask_depth == 0 && faults == 0;
}

static bool dump(void)
{
    pfc_sink out = SINK_IN(text);
    return pfc_heap_write_capture(&recorder, &TEXT("id"), &out) == PFC_OK && open_capture(&out);
}

static bool numbers_are(const uint64_t *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pfc_read_uleb(&numbers, "number") != expected[i]) return false;
    return pfc_ok(&numbers) && pfc_left(&numbers) == 0;
}

#define ASSERT_DUMP(...)                                    \
    do {                                                    \
        static const uint64_t expected[] = {__VA_ARGS__};   \
        ASSERT(dump());                                     \
        ASSERT(numbers_are(expected, PFC_COUNT(expected))); \
    } while (0)

static bool dump_head(void)
{
    if (!dump()) return false;
    head = pfc_read_heap_head(&numbers);
    return pfc_ok(&numbers);
}

static bool next_context(void)
{
    return pfc_read_heap_context(&numbers, &head, &context);
}

static pfc_memprof_class class_at_scale(uint64_t time_scale)
{
    pfc_memprof_info info = pfc_captured_info(&head, &context, time_scale);
    pfc_memprof_thresholds thresholds = pfc_memprof_default_thresholds;
    thresholds.use_hot = true;
    return pfc_memprof_classify(&info, &thresholds);
}

/* Flags, serial number and clock rate, with nothing folded. */
#define HEAD(flags, serial) flags, serial, 1000, 0, 0, 0, 0
/* So many accesses for each byte and tick. */
#define DENSITY(accesses, bytes, ticks) (((uint64_t)(accesses) << 40) / (bytes) / (ticks))

/* ---- Recording ---- */

TEST a_capture_follows_the_specification(void)
{
    ASSERT_STATUS(PFC_OK, start_with(options_for(8, 4, 8)));
    ASSERT_DUMP(HEAD(0, 1));
    ALLOCATE(0x100, 10, 5, 7);
    now = 3;
    ALLOCATE(0x200, 30, 5, 7);
    ALLOCATE(0x300, 0, 5, 9, 11, 13, 15);
    ALLOCATE(0, 99, 5, 7);
    now = 10;
    FREE(0x100);
    FREE(0x100);
    FREE(0x104);
    FREE(0);
    now = 20;
    ASSERT_DUMP(HEAD(0, 2),                        /* Then gaps, total, live and lifetime: */
                2, 5, 7, 0, 2, 40, 1, 30, 10 + 17, /* */
                4, 5, 9, 11, 13, 0, 1, 0, 1, 0, 17);
    PASS();
}

TEST sums_pass_32_bits_and_the_clock_may_wrap(void)
{
    ASSERT_STATUS(PFC_OK, start_with(options_for(1, 4, 1)));
    for (int i = 0; i < 3; i++) {
        ALLOCATE(8, 0x70000000, 5);
        now += 0xf0000000;
        FREE(8);
    }
    ASSERT_DUMP(HEAD(0, 1), 1, 5, 0, 3, UINT64_C(0x150000000), 0, 0, UINT64_C(0x2d0000000));
    PASS();
}

TEST lifetimes_span_many_wraps_of_the_clock(void)
{
    ASSERT_STATUS(PFC_OK, start_counting_accesses(4));
    now = 0x7ffffff0;
    pfc_heap_keep_time(&recorder);
    ALLOCATE(0x100, 1, 5), ALLOCATE(0x200, 1, 7);
    ACCESS(0x100, 3), ACCESS(0x200, 5);
    for (int i = 0; i < 16; i++) {
        now += 0x80000000;
        if (i < 8)
            ALLOCATE(0x300, 1, 9), FREE(0x300);
        else
            pfc_heap_keep_time(&recorder);
        if (i == 3) FREE(0x100);
    }
    ASSERT_DUMP(HEAD(PFC_HEAP_HAS_ACCESSES, 1),                    /* */
                1, 5, 0, 1, 1, 0, 0, UINT64_C(1) << 33, 3, 3 << 7, /* */
                1, 7, 0, 1, 1, 1, 1, UINT64_C(1) << 35, 5, 5 << 5, /* */
                1, 9, 0, 8, 8, 0, 0, 0, 0, 0);
    PASS();
}

TEST full_tables_fold_and_say_how_much(void)
{
    ASSERT_STATUS(PFC_OK, start_with(options_for(8, 4, 9)));
    for (uintptr_t i = 1; i <= 8; i++) ALLOCATE(8 * i, 1, 5, 7, 9, i);
    ALLOCATE(100, 10, 5, 7, 9, 99);   /* Folds into its call site, */
    ALLOCATE(200, 200, 5, 99);        /* as does this, which also finds no room among the blocks. */
    ALLOCATE(300, 3000, 6, 7, 9, 99); /* No room is left for another call site. */
    ASSERT(dump_head());
    ASSERT(head.shortened.blocks == 2 && head.shortened.bytes == 210);
    ASSERT(head.untracked.blocks == 2 && head.untracked.bytes == 3200);
    ASSERT(next_context() && context.depth == 0 && context.total.bytes == 3000);
    for (uint64_t i = 1; i <= 8; i++)
        ASSERT(next_context() && context.stack[3] == i && context.total.bytes == 1 &&
               !context.gaps);
    ASSERT(next_context() && context.depth == 1 && context.stack[0] == 5);
    ASSERT(context.total.bytes == 210 && context.live.bytes == 10);
    ASSERT_EQ(PFC_HEAP_UNTRACKED, context.gaps);
    ASSERT(!next_context() && pfc_ok(&numbers));
    PASS();
}

TEST the_stated_arena_holds_32_contexts_and_64_blocks_at_any_alignment(void)
{
    const pfc_heap_options options = options_for(32, 8, 64);
    for (size_t skip = 0; skip < 8; skip++) {
        pfc_arena arena = arena_over(memory + skip, PFC_HEAP_ARENA_SIZE(32, 8, 64));
        ASSERT_STATUS(PFC_OK, pfc_heap_start(&recorder, &options, &arena));
        for (uintptr_t i = 0; i < 64; i++) ALLOCATE(8 + 8 * i, 8, 1, 2, 3, 4, 5, 6, 7, i % 32);
        ASSERT(dump_head());
        for (uint64_t i = 0; i < 32; i++)
            ASSERT(next_context() && context.stack[7] == i && context.live.blocks == 2);
        ASSERT(!next_context());
    }
    PASS();
}

enum { KINDS = 24, SLOTS = 20 };

/* What a simple count says of one kind of stack. */
typedef struct model {
    uint32_t blocks, bytes, live, lifetime, accesses;
} model;

static model models[KINDS];

/* Kind N has the stack {N % 5, N, N, N}. Every block ends up freed or live at `now`. */
static void run_randomly(uint32_t *seed)
{
    static struct {
        model *owner;
        uint32_t birth, size;
    } slots[SLOTS];
    memset(slots, 0, sizeof slots);
    memset(models, 0, sizeof models);
    for (int step = 0; step < 400; step++, now += random_below(seed, 50)) {
        uint32_t slot = random_below(seed, SLOTS), kind = random_below(seed, KINDS);
        uintptr_t address = 64 * (slot + 1);
        model *owner = slots[slot].owner;
        if (!owner) {
            owner = slots[slot].owner = &models[kind];
            slots[slot].birth = now;
            slots[slot].size = random_below(seed, 65);
            owner->blocks++, owner->live++, owner->bytes += slots[slot].size;
            ALLOCATE(address, slots[slot].size, kind % 5, kind, kind, kind);
        } else if (kind % 2) {
            uint32_t offset = random_below(seed, 64);
            owner->accesses += offset < slots[slot].size;
            ACCESS(address + offset, 1);
        } else {
            owner->live--, owner->lifetime += now - slots[slot].birth;
            slots[slot].owner = NULL;
            FREE(address);
        }
    }
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (slots[slot].owner) slots[slot].owner->lifetime += now - slots[slot].birth;
}

TEST totals_and_unfolded_contexts_are_exact_whatever_the_tables(void)
{
    uint32_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        pfc_heap_options options =
            options_for(1 + random_below(&seed, KINDS), 4, 1 + random_below(&seed, SLOTS + 10));
        options.accesses = trial % 2 ? &pfc_heap_count_accesses : NULL;
        ASSERT_STATUS(PFC_OK, start_with(options));
        run_randomly(&seed);
        ASSERT(dump_head());
        uint64_t blocks = 0, bytes = 0, shortened = 0;
        for (size_t kind = 0; kind < KINDS; kind++)
            blocks += models[kind].blocks, bytes += models[kind].bytes;
        while (next_context()) {
            blocks -= context.total.blocks, bytes -= context.total.bytes;
            if (context.depth == 1) shortened += context.total.bytes;
            if (context.depth < 4) continue;
            const model *known = &models[context.stack[1]];
            ASSERT(context.total.blocks == known->blocks && context.total.bytes == known->bytes);
            if (options.blocks >= SLOTS) ASSERT_EQ(0, context.gaps);
            if (context.gaps) continue;
            ASSERT(context.live.blocks == known->live && context.lifetime == known->lifetime);
            ASSERT_EQ(options.accesses ? known->accesses : 0, context.accesses);
        }
        ASSERT(pfc_ok(&numbers) && blocks == 0 && bytes == 0 && shortened == head.shortened.bytes);
    }
    PASS();
}

/* ---- The frame chain ---- */

static struct {
    uintptr_t below[2];
    pfc_heap_call call;
    uintptr_t records[12][2];
    uintptr_t beyond[2];
} stack;

/* Allocates twice from a chain whose fourth link is `link`, and returns the context's depth. */
static size_t depth_with_link(uintptr_t link, const void *stack_end)
{
    pfc_heap_options options = options_for(8, 8, 8);
    options.stack_end = stack_end;
    if (start_with(options) != PFC_OK) return 0;
    stack.call = (pfc_heap_call){at(8), 1, (uintptr_t)stack.records[0], 100};
    for (uintptr_t i = 0; i < PFC_COUNT(stack.records); i++) {
        stack.records[i][0] = i == 2 ? link : (uintptr_t)&stack.records[i + 1];
        stack.records[i][1] = 101 + i;
    }
    pfc_heap_record_call(&recorder, &stack.call);
    pfc_heap_record_call(&recorder, &stack.call);
    bool is_one = dump_head() && next_context() && context.total.blocks == 2;
    return is_one && context.stack[0] == 100 ? context.depth : 0;
}

TEST the_chain_is_followed_only_upwards_and_inside_the_stack(void)
{
    const uintptr_t next = (uintptr_t)stack.records[3];
    ASSERT_EQ(8, depth_with_link(next, stack.beyond));
    ASSERT_EQ(107, context.stack[7]);
    ASSERT_EQ(5, depth_with_link((uintptr_t)stack.records[11], stack.beyond));
    ASSERT_EQ(112, context.stack[4]);
    const uintptr_t bad_links[] = {0,
                                   UINTPTR_MAX,
                                   next + 1,
                                   next + 2,
                                   (uintptr_t)stack.records[2],
                                   (uintptr_t)stack.records[0],
                                   (uintptr_t)stack.below,
                                   (uintptr_t)&stack.records[11][1],
                                   (uintptr_t)stack.beyond};
    for (size_t i = 0; i < PFC_COUNT(bad_links); i++)
        ASSERT_EQ(4, depth_with_link(bad_links[i], stack.beyond));
    for (size_t records = 0; records < 8; records++)
        ASSERT_EQ(records + 1, depth_with_link(next, stack.records[records]));
    ASSERT_EQ(1, depth_with_link(next, stack.below));
    ASSERT_EQ(1, depth_with_link(next, NULL));
    PASS();
}

/* ---- Accesses ---- */

TEST accesses_go_to_the_block_that_holds_them(void)
{
    ASSERT_STATUS(PFC_OK, start_counting_accesses(4));
    ALLOCATE(0x200, 16, 5);
    ALLOCATE(0x100, 8, 5);
    ALLOCATE(0x210, 4, 7);
    ACCESS(0xff, 100), ACCESS(0x108, 100), ACCESS(0x214, 100);
    ACCESS(0x100, 1), ACCESS(0x107, 2), ACCESS(0x20f, 8);
    ACCESS(0x210, UINT32_MAX), ACCESS(0x213, 2);
    now = 4;
    FREE(0x100);
    ACCESS(0x100, 100);
    now = 1024;
    ASSERT_DUMP(HEAD(PFC_HEAP_HAS_ACCESSES, 1),                                           /* */
                1, 5, 0, 2, 24, 1, 16, 1028, 11, DENSITY(3, 8, 4) + DENSITY(8, 16, 1024), /* */
                1, 7, 0, 1, 4, 1, 4, 1024, UINT32_MAX, (uint64_t)UINT32_MAX << 28);
    PASS();
}

/* LLVM sums (accesses * 100 / size) * 1000 / max(milliseconds, 1) over the blocks. */
TEST the_info_block_has_llvms_units(void)
{
    pfc_heap_options options = options_for(8, 4, 4);
    options.accesses = &pfc_heap_count_accesses;
    options.ticks_per_second = 32768;
    ASSERT_STATUS(PFC_OK, start_with(options));
    ALLOCATE(0x100, 16, 5), ALLOCATE(0x200, 64, 5), ALLOCATE(0x300, 4, 7);
    ACCESS(0x100, 32), ACCESS(0x200, 16), ACCESS(0x300, 8);
    now = 1, FREE(0x300);
    now = 16384, FREE(0x100);
    now = 32768;
    ASSERT(dump_head() && next_context());
    pfc_memprof_info info = pfc_captured_info(&head, &context, 1);
    ASSERT_EQ(2, info.values[PFC_MEMPROF_ALLOC_COUNT]);
    ASSERT_EQ(80, info.values[PFC_MEMPROF_TOTAL_SIZE]);
    ASSERT_EQ(48, info.values[PFC_MEMPROF_TOTAL_ACCESS_COUNT]);
    ASSERT_EQ(500 + 1000, info.values[PFC_MEMPROF_TOTAL_LIFETIME]);
    ASSERT_EQ(400 + 25, info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY]);
    info = pfc_captured_info(&head, &context, 25);
    ASSERT_EQ(37500, info.values[PFC_MEMPROF_TOTAL_LIFETIME]);
    ASSERT_EQ(16 + 1, info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY]);
    ASSERT(next_context());
    info = pfc_captured_info(&head, &context, 1);
    ASSERT_EQ(200000, info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY]);
    PASS();
}

TEST only_measured_contexts_come_out_cold(void)
{
    ASSERT_STATUS(PFC_OK, start_counting_accesses(4));
    ALLOCATE(0x100, 64, 1);                         /* Idle. */
    ALLOCATE(0x200, 64, 2), ALLOCATE(0x200, 8, 3);  /* A pool, and a block from it. */
    ALLOCATE(0x300, 64, 4), ALLOCATE(0x400, 64, 4); /* The second is not followed. */
    now = 1000;
    /* Counting is on, but the program may not have been built for it. */
    ASSERT(dump_head());
    while (next_context()) ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_at_scale(UINT64_MAX));
    ACCESS(0x200, 1);
    ASSERT(dump_head() && next_context());
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_at_scale(199));
    ASSERT_EQ(PFC_MEMPROF_COLD, class_at_scale(200));
    ASSERT(next_context() && context.gaps == PFC_HEAP_SUBDIVIDED);
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_at_scale(1000));
    ASSERT(next_context() && context.accesses == 1);
    ASSERT(next_context() && context.gaps == PFC_HEAP_UNTRACKED);
    ASSERT_EQ(PFC_MEMPROF_NOT_COLD, class_at_scale(1000));
    PASS();
}

/* ---- Hard conditions ---- */

/* A console that takes time, and allocates. */
static bool write_slowly(void *sink, const uint8_t *data, size_t size)
{
    faults += mask_depth != 0;
    now += 1000;
    if (((pfc_sink *)sink)->used == 0) ALLOCATE(0x200, 2, 5), ALLOCATE(0x300, 4, 7);
    pfc_put(sink, data, size);
    return true;
}

TEST the_program_may_run_on_during_a_capture(void)
{
    ASSERT_STATUS(PFC_OK, start_with(options_for(8, 4, 8)));
    ALLOCATE(0x100, 1, 5);
    now = 9;
    pfc_sink written = SINK_IN(text), out = {.write = write_slowly, .context = &written};
    ASSERT_STATUS(PFC_OK, pfc_heap_write_capture(&recorder, &TEXT("id"), &out));
    static const uint64_t expected[] = {HEAD(0, 1), 1, 5, 0, 2, 3, 2, 3, 9};
    ASSERT(open_capture(&written) && numbers_are(expected, PFC_COUNT(expected)));
    PASS();
}

static bool records_nothing(void)
{
    pfc_sink out = {0};
    ALLOCATE(8, 8, 5), ACCESS(8, 1), FREE(8);
    pfc_heap_keep_time(&recorder);
    PFC_HEAP_RECORD_ALLOCATION(&recorder, at(8), 8);
    return pfc_heap_write_capture(&recorder, &TEXT("id"), &out) == PFC_INVALID && !out.position;
}

TEST bad_options_are_refused(void)
{
    recorder = (pfc_heap_recorder){0};
    ASSERT(records_nothing());
    for (int mistake = 0; mistake < 11; mistake++) {
        pfc_heap_options options = options_for(8, 4, 8);
        switch (mistake) {
        case 0: options.mask_interrupts = NULL; break;
        case 1: options.restore_interrupts = NULL; break;
        case 2: options.clock = NULL; break;
        case 3: options.ticks_per_second = 0; break;
        case 4: options.contexts = 0; break;
        case 5: options.contexts = PFC_HEAP_MAX_CAPACITY + 1; break;
        case 6: options.blocks = 0; break;
        case 7: options.blocks = PFC_HEAP_MAX_CAPACITY + 1; break;
        case 8: options.depth = 0; break;
        case 9: options.depth = 6; break;
        default: options.depth = PFC_HEAP_MAX_DEPTH + PFC_HEAP_DEPTH_STEP; break;
        }
        ASSERT_STATUS(PFC_INVALID, start_with(options));
        ASSERT(records_nothing());
    }
    PASS();
}

TEST every_full_arena_and_sink_is_a_status(void)
{
    pfc_heap_options options = options_for(9, 4, 3);
    options.accesses = &pfc_heap_count_accesses;
    for (size_t size = 0;; size++) {
        ASSERT(size <= PFC_HEAP_ARENA_SIZE(9, 4, 3) + PFC_HEAP_ACCESS_ARENA_SIZE(9, 3));
        pfc_arena arena = arena_over(memory + 1, size);
        pfc_status status = pfc_heap_start(&recorder, &options, &arena);
        if (status == PFC_OK) break;
        ASSERT(status == PFC_NO_SPACE && records_nothing());
    }
    ALLOCATE(8, 8, 5);
    pfc_status status = PFC_SINK_FAILED;
    for (size_t room = 0; status == PFC_SINK_FAILED; room++) {
        size_t budget = room;
        pfc_sink out = sink_failing_after(&budget);
        status = pfc_heap_write_capture(&recorder, &TEXT("id"), &out);
        ASSERT(mask_depth == 0 && (status == PFC_OK) == (out.position <= room));
    }
    ASSERT_STATUS(PFC_OK, status);
    PASS();
}

static pfc_status read_all(pfc_bytes bytes)
{
    err = (pfc_error){0};
    numbers = pfc_cursor_over(bytes, "capture", &err);
    head = pfc_read_heap_head(&numbers);
    while (next_context()) continue;
    return err.status;
}

#define READ(...) read_all(BYTES(((const uint8_t[]){__VA_ARGS__})))

TEST impossible_numbers_are_refused(void)
{
    static const uint8_t whole[] = {1, 1, 1, 0, 0, 0, 0, /* */ 1, 5, 0, 1, 8, 1, 8, 3, 2, 1};
    for (size_t size = 0; size <= sizeof whole; size++)
        ASSERT_STATUS(size == 7 || size == sizeof whole ? PFC_OK : PFC_TRUNCATED,
                      read_all(pfc_bytes_head(BYTES(whole), size)));
    ASSERT_STATUS(PFC_UNSUPPORTED, READ(2, 1, 1, 0, 0, 0, 0));
    ASSERT_STATUS(PFC_MALFORMED, READ(0, 1, 0, 0, 0, 0, 0));
    ASSERT_STATUS(PFC_MALFORMED, READ(0, 1, 1, 0, 0, 0, 0, /* */ 0x80, 2));
    ASSERT_STATUS(PFC_UNSUPPORTED, READ(0, 1, 1, 0, 0, 0, 0, /* */ 0, 4, 1, 8, 0, 0, 0));
    ASSERT_STATUS(PFC_MALFORMED, READ(0, 1, 1, 0, 0, 0, 0, /* */ 0, 0, 0, 0, 0, 0, 0));
    ASSERT_STATUS(PFC_MALFORMED, READ(0, 1, 1, 0, 0, 0, 0, /* */ 0, 0, 1, 8, 2, 8, 0));
    ASSERT_STATUS(PFC_MALFORMED, READ(0, 1, 1, 0, 0, 0, 0, /* */ 0, 0, 1, 8, 1, 9, 0));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_capture_follows_the_specification);
    RUN_TEST(sums_pass_32_bits_and_the_clock_may_wrap);
    RUN_TEST(lifetimes_span_many_wraps_of_the_clock);
    RUN_TEST(full_tables_fold_and_say_how_much);
    RUN_TEST(the_stated_arena_holds_32_contexts_and_64_blocks_at_any_alignment);
    RUN_TEST(totals_and_unfolded_contexts_are_exact_whatever_the_tables);
    RUN_TEST(the_chain_is_followed_only_upwards_and_inside_the_stack);
    RUN_TEST(accesses_go_to_the_block_that_holds_them);
    RUN_TEST(the_info_block_has_llvms_units);
    RUN_TEST(only_measured_contexts_come_out_cold);
    RUN_TEST(the_program_may_run_on_during_a_capture);
    RUN_TEST(bad_options_are_refused);
    RUN_TEST(every_full_arena_and_sink_is_a_status);
    RUN_TEST(impossible_numbers_are_refused);
    GREATEST_MAIN_END();
}
