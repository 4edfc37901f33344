#include "format/instr/raw.h"
#include "format/magic.h"

/* The words of a header after the version, in the order of every version that has them. */
typedef enum word {
    BINARY_IDS_SIZE,
    RECORDS,
    PADDING_BEFORE_COUNTERS,
    COUNTERS,
    PADDING_AFTER_COUNTERS,
    BITMAP_SIZE,
    PADDING_AFTER_BITMAP,
    UNIFORM_COUNTERS,
    PADDING_AFTER_UNIFORM,
    UNIFORM_DELTA,
    NAMES_SIZE,
    COUNTERS_DELTA,
    BITMAP_DELTA,
    NAMES_DELTA,
    VTABLES,
    VTABLE_NAMES_SIZE,
    LAST_VALUE_KIND,
    WORDS
} word;

static const uint8_t word_since[WORDS] = {
    [PADDING_BEFORE_COUNTERS] = 5,
    [PADDING_AFTER_COUNTERS] = 5,
    [BINARY_IDS_SIZE] = 7,
    [BITMAP_SIZE] = 9,
    [PADDING_AFTER_BITMAP] = 9,
    [BITMAP_DELTA] = 9,
    [VTABLES] = 10,
    [VTABLE_NAMES_SIZE] = 10,
    [UNIFORM_COUNTERS] = 11,
    [PADDING_AFTER_UNIFORM] = 11,
    [UNIFORM_DELTA] = 11,
};

/* Version 6 was in no release. */
static const struct {
    bool known, relative;
    pfc_raw_fields fields[2]; /* For 32 and 64 bits. */
} versions[] = {
    [4] = {true, false, {{0, 20, 24, 28, 32, 0, 2, 40}, {0, 24, 32, 40, 44, 0, 2, 48}}},
    [5] = {true, false, {{0, 20, 24, 28, 32, 0, 2, 40}, {0, 24, 32, 40, 44, 0, 2, 48}}},
    [7] = {true, false, {{0, 20, 24, 28, 32, 0, 2, 40}, {0, 24, 32, 40, 44, 0, 2, 48}}},
    [8] = {true, true, {{0, 20, 24, 28, 32, 0, 2, 40}, {0, 24, 32, 40, 44, 0, 2, 48}}},
    [9] = {true, true, {{20, 24, 28, 32, 36, 40, 2, 48}, {24, 32, 40, 48, 52, 56, 2, 64}}},
    [10] = {true, true, {{20, 24, 28, 32, 36, 44, 3, 48}, {24, 32, 40, 48, 52, 60, 3, 64}}},
    [11] = {true, true, {{24, 28, 32, 36, 40, 48, 3, 56}, {32, 40, 48, 56, 60, 68, 3, 72}}},
};

static bool read_version(pfc_cursor *in, pfc_raw_part *part)
{
    const pfc_cursor start = *in;
    in->big_endian = part->big_endian = pfc_left(in) && in->file.data[in->at] == 0xff;
    uint64_t magic = pfc_read_u64(in, "magic");
    if (magic != PFC_MAGIC_RAW_64 && magic != PFC_MAGIC_RAW_32)
        pfc_fail(&start, PFC_MALFORMED,
                 start.at ? "what follows the profile is no other raw profile"
                          : "not a raw profile");
    uint64_t version = pfc_read_u64(in, "version");
    part->version = (uint32_t)version;
    part->flags = (uint32_t)(version >> 32);
    if (part->version >= PFC_COUNT(versions) || !versions[part->version].known) {
        pfc_fail_with(&start, PFC_UNSUPPORTED, "raw version {} is not one of 4, 5 and 7 to {}",
                      part->version, PFC_COUNT(versions) - 1);
        return false;
    }
    part->pointer_size = magic == PFC_MAGIC_RAW_64 ? 8 : 4;
    part->relative = versions[part->version].relative;
    part->fields = versions[part->version].fields[part->pointer_size == 8];
    return pfc_ok(in);
}

static pfc_bytes read_section(pfc_cursor *in, const char *name, uint64_t count, uint32_t item_size)
{
    in->section = name;
    return pfc_read_array(in, count, item_size, "the section");
}

static void skip_padding(pfc_cursor *in, uint64_t size)
{
    pfc_read_bytes(in, size, "its padding");
}

static uint32_t vtable_size(const pfc_raw_part *part)
{
    return part->pointer_size == 8 ? 24 : 16;
}

/* On Windows the section starts one byte after a marker, and so in the middle of a word. */
static void align_counters(pfc_raw_part *part)
{
    if (part->record_count == 0 || part->counters.size == 0 || part->flags & PFC_FLAG_BYTE_COVERAGE)
        return;
    size_t skip = pfc_raw_offset(part, 0, PFC_RAW_COUNTERS_FIELD, part->counters_delta) & 7;
    if (skip == 0) return;
    part->counters_delta += skip;
    part->counters =
        (pfc_bytes){part->counters.data + skip, part->counters.size - sizeof(uint64_t)};
}

bool pfc_raw_next_part(pfc_cursor *in, pfc_raw_part *part)
{
    if (in->at) {
        while (pfc_left(in) && in->file.data[in->at] == 0) in->at++;
        if (!pfc_left(in)) return false;
    }
    in->section = "header";
    if (!read_version(in, part)) return false;
    uint64_t header[WORDS];
    for (int i = 0; i < WORDS; i++)
        header[i] = part->version >= word_since[i] ? pfc_read_u64(in, "sizes") : 0;
    if (header[UNIFORM_COUNTERS])
        pfc_fail(in, PFC_UNSUPPORTED, "the uniform counters of GPU code are not supported");
    part->counters_delta = header[COUNTERS_DELTA];
    part->bitmap_delta = header[BITMAP_DELTA];

    part->binary_ids = read_section(in, "binary ids", header[BINARY_IDS_SIZE], 1);
    part->records = read_section(in, "function records", header[RECORDS], part->fields.size);
    skip_padding(in, header[PADDING_BEFORE_COUNTERS]);
    part->counters = read_section(in, "counters", header[COUNTERS],
                                  part->flags & PFC_FLAG_BYTE_COVERAGE ? 1 : sizeof(uint64_t));
    skip_padding(in, header[PADDING_AFTER_COUNTERS]);
    part->bitmap = read_section(in, "bitmaps", header[BITMAP_SIZE], 1);
    skip_padding(in, header[PADDING_AFTER_BITMAP]);
    skip_padding(in, header[PADDING_AFTER_UNIFORM]);
    part->names = read_section(in, "names", header[NAMES_SIZE], 1);
    skip_padding(in, pfc_padding(part->names.size));
    part->vtables = read_section(in, "vtables", header[VTABLES], vtable_size(part));
    part->vtable_names = read_section(in, "vtable names", header[VTABLE_NAMES_SIZE], 1);
    skip_padding(in, pfc_padding(part->vtable_names.size));
    if ((header[RECORDS] | header[VTABLES]) >> 30)
        pfc_fail(in, PFC_LIMIT, "there are more than 2^30 functions or vtables");
    part->record_count = (uint32_t)header[RECORDS];
    part->vtable_count = (uint32_t)header[VTABLES];
    in->section = "value data";
    if (pfc_ok(in)) align_counters(part);
    return pfc_ok(in);
}

const uint8_t *pfc_raw_counters(const pfc_raw_part *part, pfc_arena *arena)
{
    bool bytes = part->flags & PFC_FLAG_BYTE_COVERAGE;
    const uint8_t *stored = part->counters.data;
    if (!bytes && !part->big_endian) return stored;
    size_t count = pfc_raw_counter_count(part);
    uint8_t *counters = pfc_alloc_raw(arena, count, sizeof(uint64_t));
    /* A one-byte counter is cleared when its block runs. */
    for (size_t i = 0; counters && i < count; i++)
        pfc_store_u64(counters + 8 * i, bytes ? stored[i] == 0 : pfc_raw_u64(part, stored + 8 * i));
    return counters;
}

/* ---- Value data ---- */

static uint64_t function_address(const pfc_raw_part *part, uint32_t index)
{
    return pfc_raw_pointer(part, pfc_raw_record(part, index) + part->fields.address);
}

/* The slot of the first function at `address`, or else the empty one where it belongs. */
static inline uint32_t *find_function(const pfc_raw_targets *targets, uint64_t address)
{
    /* Seeded as pfc_set is. This table is made anew for every file, so it is kept leaner. */
    uint64_t hash = (address ^ (uintptr_t)targets->slots) * 0x9e3779b97f4a7c15;
    uint32_t mask = UINT32_MAX >> targets->shift;
    for (uint32_t at = (uint32_t)(hash >> 32) >> targets->shift;; at++) {
        uint32_t *slot = &targets->slots[at & mask];
        if (*slot == 0 || function_address(targets->part, *slot - 1) == address) return slot;
    }
}

/* A vtable's record is its name's hash, its address and its size. */
static const uint8_t *vtable_record(const pfc_raw_part *part, uint32_t index)
{
    return part->vtables.data + (size_t)index * vtable_size(part);
}

bool pfc_raw_targets_init(pfc_raw_targets *targets, const pfc_raw_part *part, pfc_arena *arena)
{
    unsigned bits = 1;
    while (bits < 31 && UINT32_C(1) << bits < 3 * part->record_count) bits++;
    *targets = (pfc_raw_targets){part, PFC_NEW(arena, uint32_t, (size_t)1 << bits), 32 - bits,
                                 PFC_NEW_RAW(arena, pfc_keyed, 2 * (size_t)part->vtable_count)};
    if (!targets->slots || !targets->vtables) return false;
    for (uint32_t i = 0; i < part->record_count; i++) {
        uint64_t address = function_address(part, i);
        uint32_t *slot = address ? find_function(targets, address) : NULL;
        if (slot && *slot == 0) *slot = i + 1;
    }
    for (uint32_t i = 0; i < part->vtable_count; i++)
        targets->vtables[i] = (pfc_keyed){pfc_raw_pointer(part, vtable_record(part, i) + 8), i};
    pfc_radix_sort(targets->vtables, targets->vtables + part->vtable_count, part->vtable_count);
    return true;
}

static uint64_t vtable_around(const pfc_raw_targets *targets, uint64_t address)
{
    const pfc_raw_part *part = targets->part;
    uint32_t low = 0, high = part->vtable_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (targets->vtables[middle].key <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0) return 0;
    pfc_keyed start = targets->vtables[low - 1];
    const uint8_t *record = vtable_record(part, start.id);
    uint32_t size = pfc_raw_u32(part, record + 8 + part->pointer_size);
    return start.key && address - start.key < size ? pfc_raw_u64(part, record) : 0;
}

static uint64_t resolve(const void *context, pfc_value_kind kind, uint64_t value)
{
    const pfc_raw_targets *targets = context;
    if (kind == PFC_VALUE_MEMORY_SIZE) return value;
    if (kind == PFC_VALUE_VTABLE) return vtable_around(targets, value);
    uint32_t slot = *find_function(targets, value);
    return slot ? pfc_raw_u64(targets->part, pfc_raw_record(targets->part, slot - 1)) : 0;
}

const uint8_t *pfc_raw_resolve(const pfc_raw_targets *targets, const pfc_value_block *block,
                               pfc_arena *arena)
{
    return pfc_copy_value_block(block, targets->part->big_endian, resolve, targets, arena);
}

bool pfc_raw_read_values(pfc_cursor *in, const pfc_raw_part *part, uint32_t index,
                         pfc_value_block *block)
{
    if (!pfc_read_value_block(in, block)) return false;
    for (unsigned kind = 0; kind < PFC_VALUE_KINDS; kind++) {
        uint32_t sites = pfc_raw_sites(part, pfc_raw_record(part, index), kind);
        if (block->sites[kind].count != sites)
            pfc_fail_with(in, PFC_MALFORMED, "a function with {} sites has values for {}", sites,
                          block->sites[kind].count);
    }
    return pfc_ok(in);
}
