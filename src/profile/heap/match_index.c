/* Indexing one function's record for matching. */
#include "base/cursor.h"
#include "base/sort.h"
#include "coding/blake3.h"
#include "format/memprof/read.h"
#include "profile/heap/match.h"

/* A record's stacks repeat a few frames many times, and hashing is the cost of indexing. */
enum { CACHE_BITS = 8 };

typedef struct cached_id {
    uint8_t key[PFC_FRAME_KEY_SIZE];
    uint64_t id; /* 0 while the entry is empty. */
} cached_id;

/* A tail of a call site before equal ones are joined, with what it calls. */
typedef struct tail {
    pfc_id_stack stack;
    const uint64_t *callees;
    size_t callee_count;
} tail;

typedef struct indexer {
    pfc_matcher *matcher;
    uint64_t function;
    pfc_error *err;
    uint64_t *ids;
    pfc_match_context *contexts;
    tail *tails;
    uint64_t *callees;
    size_t id_count, context_count, tail_count, callee_count;
    cached_id *cache;
    unsigned cache_bits;
} indexer;

void pfc_match_charge(uint64_t *work, const pfc_memprof_site *site, pfc_error *err)
{
    /* A site's own bytes pay for the runtime's 255 addresses with 16 frames inlined at each, or for
     * a call site of 80 frames. */
    enum { FREE_FRAMES = 1 << 22, FRAMES_A_BYTE = 128, COMPARISONS_A_FRAME = 16 };
    uint64_t depth = site->depth, file_size = site->profile->tables[PFC_RECORD_TABLE].file.size;
    if (depth > PFC_MEMPROF_MAX_DEPTH)
        pfc_error_set(err, PFC_LIMIT, "a call stack has more than 65535 frames");
    /* Each frame of a call site starts a tail, and sorting compares those whole. */
    *work += site->is_call ? depth + depth * depth / COMPARISONS_A_FRAME : depth;
    if (*work > FREE_FRAMES + FRAMES_A_BYTE * file_size)
        pfc_error_set(err, PFC_LIMIT, "its stacks are too deep to match in a file of this size");
}

/* Sets each count to the most that the record can need. */
static void measure(indexer *self, pfc_memprof_record record)
{
    uint64_t work = 0;
    for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, self->err);) {
        pfc_match_charge(&work, &site, self->err);
        self->id_count += site.depth;
        self->context_count += !site.is_call;
        if (site.is_call) {
            self->tail_count += site.depth;
            self->callee_count += site.depth + site.callee_count;
        }
        if (self->id_count > PFC_MATCH_MAX_FRAMES)
            pfc_error_set(self->err, PFC_LIMIT, "a function's stacks have over 2^26 frames in all");
    }
    while (self->cache_bits < CACHE_BITS && self->id_count >> self->cache_bits > 8)
        self->cache_bits++;
}

static uint64_t id_of(indexer *self, const pfc_memprof_frame *frame, uint8_t bytes[PFC_FRAME_SIZE])
{
    uint32_t hash = (uint32_t)frame->function + frame->line_offset * 61 + frame->column;
    cached_id *entry = &self->cache[hash & ((1U << self->cache_bits) - 1)];
    pfc_memprof_encode_frame(frame, bytes);
    if (!entry->id || memcmp(entry->key, bytes, sizeof entry->key) != 0) {
        memcpy(entry->key, bytes, sizeof entry->key);
        entry->id = pfc_stack_id(frame);
    }
    return entry->id;
}

static void add_context(indexer *self, pfc_memprof_site *site,
                        const pfc_memprof_thresholds *thresholds)
{
    pfc_id_stack stack = {self->ids + self->id_count, 0};
    pfc_memprof_info info;
    pfc_blake3 hasher;
    pfc_blake3_begin(&hasher);
    for (pfc_memprof_frame frame; pfc_memprof_next_frame(site, &frame, self->err); stack.depth++) {
        uint8_t bytes[PFC_FRAME_SIZE];
        self->ids[self->id_count++] = id_of(self, &frame, bytes);
        pfc_blake3_add(&hasher, bytes, PFC_FRAME_KEY_SIZE);
        if (stack.depth == 0) self->matcher->has_columns |= frame.column != 0;
    }
    if (stack.depth == 0) return;
    pfc_memprof_site_info(site, &info);
    self->contexts[self->context_count++] =
        (pfc_match_context){stack, pfc_blake3_end(&hasher), info.values[PFC_MEMPROF_TOTAL_SIZE],
                            pfc_memprof_classify(&info, thresholds)};
}

/* Any of the frames up to the function's own may not be inlined yet, so each starts a tail. The
 * first calls what the site names, and each other the function of the frame before it. */
static void add_tails(indexer *self, pfc_memprof_site *site)
{
    size_t first_callee = self->callee_count;
    for (size_t i = 0; i < site->callee_count; i++)
        self->callees[self->callee_count++] = pfc_memprof_site_callee(site, i);
    bool is_past_function = false;
    for (pfc_memprof_frame frame; pfc_memprof_next_frame(site, &frame, self->err);) {
        uint8_t bytes[PFC_FRAME_SIZE];
        uint64_t *id = &self->ids[self->id_count++];
        *id = id_of(self, &frame, bytes);
        if (is_past_function) continue;
        self->tails[self->tail_count++] = (tail){
            {id, site->depth + 1}, self->callees + first_callee, self->callee_count - first_callee};
        first_callee = self->callee_count;
        self->callees[self->callee_count++] = frame.function;
        self->matcher->has_columns |= frame.column != 0;
        is_past_function = frame.function == self->function;
    }
}

static bool context_before(const void *contexts, uint32_t a, uint32_t b)
{
    const pfc_match_context *items = contexts;
    return pfc_compare_stacks(items[a].stack, items[b].stack) < 0;
}

static bool tail_before(const void *tails, uint32_t a, uint32_t b)
{
    const tail *items = tails;
    return pfc_compare_stacks(items[a].stack, items[b].stack) < 0;
}

static bool displaces(const pfc_match_context *later, const pfc_match_context *earlier)
{
    if (later->total_size != earlier->total_size) return later->total_size > earlier->total_size;
    return later->allocation_class == PFC_MEMPROF_NOT_COLD;
}

static size_t sort_contexts(const indexer *self, const uint32_t *order, pfc_match_context *sorted)
{
    size_t count = 0;
    for (size_t i = 0; i < self->context_count; i++) {
        const pfc_match_context *context = &self->contexts[order[i]];
        if (count == 0 || sorted[count - 1].full_id != context->full_id)
            sorted[count++] = *context;
        else if (displaces(context, &sorted[count - 1]))
            sorted[count - 1] = *context;
    }
    return count;
}

static size_t sort_slices(const indexer *self, const uint32_t *order, pfc_id_stack *slices,
                          uint64_t *callees, size_t *first_callees)
{
    size_t count = 0, callee_count = 0;
    for (size_t i = 0; i < self->tail_count; i++) {
        const tail *each = &self->tails[order[i]];
        if (count == 0 || pfc_compare_stacks(slices[count - 1], each->stack) != 0) {
            first_callees[count] = callee_count;
            slices[count++] = each->stack;
        }
        for (size_t k = 0; k < each->callee_count; k++) callees[callee_count++] = each->callees[k];
    }
    first_callees[count] = callee_count;
    return count;
}

/* Returns false if the arena is full. What lasts is allocated first, so the rest can be rewound. */
static bool build(indexer *self, pfc_memprof_record record,
                  const pfc_memprof_thresholds *thresholds, pfc_arena *arena)
{
    pfc_match_context *contexts = PFC_NEW_RAW(arena, pfc_match_context, self->context_count);
    pfc_id_stack *slices = PFC_NEW_RAW(arena, pfc_id_stack, self->tail_count);
    size_t *first_callees = PFC_NEW_RAW(arena, size_t, self->tail_count + 1);
    uint64_t *callees = PFC_NEW_RAW(arena, uint64_t, self->callee_count);
    self->ids = PFC_NEW_RAW(arena, uint64_t, self->id_count);
    pfc_mark mark = pfc_arena_mark(arena);
    self->contexts = PFC_NEW_RAW(arena, pfc_match_context, self->context_count);
    self->tails = PFC_NEW_RAW(arena, tail, self->tail_count);
    self->callees = PFC_NEW_RAW(arena, uint64_t, self->callee_count);
    self->cache = PFC_NEW(arena, cached_id, (size_t)1 << self->cache_bits);
    if (!contexts || !slices || !first_callees || !callees || !self->ids || !self->contexts ||
        !self->tails || !self->callees || !self->cache)
        return false;

    self->id_count = self->context_count = self->tail_count = self->callee_count = 0;
    for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, self->err);) {
        if (site.is_call)
            add_tails(self, &site);
        else
            add_context(self, &site, thresholds);
    }
    if (self->err->status != PFC_OK) return true;
    const uint32_t *by_context =
        pfc_sorted_ids(arena, self->context_count, context_before, self->contexts);
    const uint32_t *by_tail = pfc_sorted_ids(arena, self->tail_count, tail_before, self->tails);
    if (!by_context || !by_tail) return false;
    *self->matcher = (pfc_matcher){contexts,
                                   sort_contexts(self, by_context, contexts),
                                   slices,
                                   sort_slices(self, by_tail, slices, callees, first_callees),
                                   self->matcher->has_columns,
                                   callees,
                                   first_callees};
    pfc_arena_rewind(arena, mark);
    return true;
}

pfc_status pfc_matcher_index(pfc_matcher *matcher, const pfc_memprof_record *record,
                             const pfc_memprof_thresholds *thresholds, pfc_arena *arena,
                             pfc_error *err)
{
    indexer self = {.matcher = matcher, .function = record->function, .err = err};
    *matcher = (pfc_matcher){0};
    measure(&self, *record);
    if (err->status == PFC_OK && !build(&self, *record, thresholds, arena))
        pfc_error_set(err, PFC_NO_SPACE, "no room to index the record");
    return err->status;
}

pfc_status pfc_matcher_open(pfc_matcher *matcher, const pfc_memprof *profile, uint64_t function,
                            const pfc_memprof_thresholds *thresholds, pfc_arena *arena,
                            pfc_error *err)
{
    pfc_memprof_record record;
    *matcher = (pfc_matcher){0};
    pfc_status status = pfc_memprof_find(profile, function, &record, err);
    return status == PFC_OK ? pfc_matcher_index(matcher, &record, thresholds, arena, err) : status;
}
