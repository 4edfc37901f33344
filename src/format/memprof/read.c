#include "format/memprof/read.h"

#include "format/container.h"
#include "format/table_read.h"

/* Fetching ahead only costs time in a file, or a table of frames, that stays in a core's cache. */
enum { CACHED_BYTES = 1 << 19, CACHED_FRAMES = 1 << 12, FETCHED_SITES = 8 };

static const char section[] = "MemProf";

PFC_APART pfc_cursor pfc_memprof_cursor(const pfc_memprof *profile, const uint8_t *at,
                                        pfc_error *err)
{
    pfc_bytes file = profile->tables[PFC_RECORD_TABLE].file;
    return (pfc_cursor){file, (size_t)(at - file.data), err, section, false};
}

/* ---- The header ---- */

/* Version 0 has no version word. It starts with an offset, which is past its three words. */
static uint32_t read_version(pfc_cursor *in)
{
    size_t start = in->at;
    uint64_t word = pfc_read_u64(in, "section");
    uint32_t small = word >> 32 ? UINT32_MAX : (uint32_t)word;
    if (small >= 1 && small <= PFC_MEMPROF_NEWEST) return small;
    in->at = start;
    if (small < 3 * sizeof word)
        pfc_fail_with(in, PFC_UNSUPPORTED, pfc_unknown_version, small, PFC_MEMPROF_NEWEST);
    return 0;
}

static void read_schema(pfc_memprof *profile, pfc_cursor *in)
{
    size_t count = pfc_read_size(in, "section");
    profile->field_ids = in->file.data + in->at;
    for (; profile->field_count < count; profile->field_count++) {
        size_t id = pfc_read_size(in, "section");
        if (id < 1 || id >= PFC_MEMPROF_FIELD_END) {
            pfc_fail_with(in, PFC_UNSUPPORTED, "unknown field {}", id, 0);
            return;
        }
        profile->schema |= PFC_MEMPROF_BIT(id);
        profile->info_size += pfc_memprof_field_size((uint32_t)id);
    }
}

pfc_status pfc_memprof_open(pfc_memprof *profile, pfc_bytes file, pfc_error *err)
{
    pfc_indexed indexed;
    memset(profile, 0, sizeof *profile);
    pfc_status status = pfc_indexed_open(&indexed, file, err);
    if (status != PFC_OK) return status;
    pfc_cursor in = {indexed.file, indexed.offsets[PFC_SECTION_MEMPROF], err, section, false};
    if (in.at == 0) return PFC_NOT_FOUND;

    profile->version = read_version(&in);
    const pfc_memprof_layout *layout = &pfc_memprof_layouts[profile->version];
    size_t *part = profile->parts;
    for (size_t i = 1; i <= layout->offsets; i++) part[i] = pfc_read_size(&in, "section");
    profile->stack_form = layout->stack_form;
    profile->has_extras = layout->has_extras;
    if (layout->has_extras) {
        profile->summary_count = pfc_load_u32(pfc_take(&in, 4, "section"));
        profile->summary = pfc_take_words(&in, profile->summary_count, "section");
    }
    read_schema(profile, &in);
    part[0] = in.at;

    if (layout->stack_form == PFC_STACK_RADIX) part += PFC_RADIX_RECORD_ITEMS;
    profile->tables[PFC_STACK_TABLE].omits_key_size = true;
    for (pfc_table *table = profile->tables; table < profile->tables + layout->tables; table++) {
        table->payload_at = *part++;
        in.at = *part++;
        pfc_table_read(table, &in);
    }
    return err->status;
}

bool pfc_memprof_read_summary(const pfc_memprof *profile, pfc_memprof_summary *summary)
{
    uint64_t fields[PFC_MEMPROF_SUMMARY_FIELDS];
    if (profile->summary_count < PFC_COUNT(fields)) return false;
    for (size_t i = 0; i < PFC_COUNT(fields); i++)
        fields[i] = pfc_load_u64(profile->summary + i * sizeof *fields);
    *summary = (pfc_memprof_summary){{fields[0] - fields[1] - fields[2], fields[1], fields[2]},
                                     {fields[4], fields[3], fields[5]}};
    return true;
}

/* ---- Records ---- */

/* In all three tables a key is its own hash. */
PFC_APART static pfc_status find(const pfc_table *table, const uint8_t *key, pfc_bytes *value,
                                 pfc_error *err)
{
    return pfc_table_find(table, pfc_load_u64(key), (pfc_bytes){key, sizeof(uint64_t)}, value, err);
}

PFC_APART static void begin_record(pfc_memprof_record *record, const pfc_memprof *profile,
                                   uint64_t function)
{
    record->function = function;
    record->profile = profile;
    record->sites_left = record->lists_begun = 0;
}

pfc_status pfc_memprof_find(const pfc_memprof *profile, uint64_t function,
                            pfc_memprof_record *record, pfc_error *err)
{
    uint8_t key[sizeof function];
    begin_record(record, profile, function);
    pfc_store_u64(key, function);
    return find(&profile->tables[PFC_RECORD_TABLE], key, &record->rest, err);
}

bool pfc_memprof_next_record(const pfc_memprof *profile, pfc_table_walk *walk,
                             pfc_memprof_record *record, pfc_error *err)
{
    pfc_table_item item;
    if (!pfc_table_next(&profile->tables[PFC_RECORD_TABLE], walk, &item, err)) return false;
    begin_record(record, profile, item.hash);
    record->rest = item.value;
    return true;
}

/* ---- Sites ---- */

__attribute__((cold, noinline)) bool pfc_memprof_fail_missing(const pfc_memprof_site *site,
                                                              pfc_error *err)
{
    pfc_cursor in = pfc_memprof_cursor(site->profile, site->at, err);
    pfc_fail(&in, PFC_MALFORMED, "bad frame or stack");
    return false;
}

void pfc_memprof_fail_too_deep(const pfc_cursor *in)
{
    pfc_fail_with(in, PFC_LIMIT, "a call stack is deeper than {} frames", PFC_MEMPROF_MAX_DEPTH, 0);
}

/* Reads the radix array's word that lies `words` past the site's place, and moves past it. Outside
 * the array that is -1, which is neither a length nor an index. */
PFC_APART static inline uint32_t read_radix_word(pfc_memprof_site *site, uint32_t words)
{
    ptrdiff_t left = pfc_memprof_part(site->profile, PFC_RADIX_RECORD_ITEMS) - site->at;
    if (left < 4 || words > (size_t)(left - 4) / 4) return UINT32_MAX;
    site->at += 4 * (size_t)words + 4;
    return pfc_load_u32(site->at - 4);
}

/* Reads a count and that many words. */
PFC_APART static inline const uint8_t *read_list(pfc_cursor *in, size_t *count)
{
    *count = pfc_read_size(in, "record");
    return pfc_take_words(in, *count, "record");
}

static void read_site(pfc_cursor *in, pfc_memprof_site *site)
{
    const pfc_memprof *profile = site->profile;
    if (profile->stack_form == PFC_STACK_INLINE) {
        site->at = read_list(in, &site->depth);
    } else if (profile->stack_form == PFC_STACK_BY_ID) {
        site->at = pfc_take(in, 8, "record");
    } else {
        site->at = pfc_memprof_part(profile, PFC_RADIX_ARRAY);
        site->depth = read_radix_word(site, pfc_load_u32(pfc_take(in, 4, "record")));
        if (site->depth >> 31) pfc_memprof_fail_missing(site, in->err);
    }
    site->callee_count = 0;
    if (!site->is_call)
        site->values = pfc_take(in, profile->info_size, "record");
    else if (profile->has_extras)
        site->values = read_list(in, &site->callee_count);
}

inline bool pfc_memprof_read_site(pfc_memprof_record *record, pfc_memprof_site *site,
                                  pfc_error *err)
{
    pfc_cursor in = pfc_memprof_cursor(record->profile, record->rest.data, err);
    size_t left = record->sites_left;
    in.file.size = in.at + record->rest.size;
    for (; left == 0 && record->lists_begun < 2; record->lists_begun++)
        left = pfc_read_size(&in, "record");
    if (left) {
        record->sites_left = left - 1;
        site->profile = record->profile;
        site->is_call = record->lists_begun == 2;
        read_site(&in, site);
    }
    record->rest = (pfc_bytes){in.file.data + in.at, pfc_left(&in)};
    return left && pfc_ok(&in);
}

/* Stacks lie all over the file, so waiting for them one by one would be most of a record's time.
 * Callees make the guess at a site's place wrong, which only wastes a fetch. */
static void fetch_stacks(const pfc_memprof_record *record, const pfc_memprof_site *site)
{
    const pfc_memprof *profile = record->profile;
    if (profile->stack_form == PFC_STACK_INLINE ||
        profile->tables[PFC_RECORD_TABLE].file.size < CACHED_BYTES)
        return;
    const pfc_table *stacks = &profile->tables[PFC_STACK_TABLE];
    bool is_radix = profile->stack_form == PFC_STACK_RADIX;
    size_t rest = site->is_call ? 8 * (size_t)profile->has_extras : profile->info_size;
    size_t size = (is_radix ? 4 : 8) + rest;
    size_t count = record->sites_left < FETCHED_SITES ? record->sites_left : FETCHED_SITES;
    for (size_t at = 0; count-- > 0 && at + 8 <= record->rest.size; at += size) {
        uint64_t name = pfc_load_u64(record->rest.data + at);
        pfc_table_fetch(&profile->tables[PFC_RECORD_TABLE],
                        is_radix ? profile->parts[PFC_RADIX_ARRAY] + 4 * (name & UINT32_MAX)
                                 : pfc_table_chain_at(stacks, name));
    }
}

PFC_FLAT bool pfc_memprof_next_site(pfc_memprof_record *record, pfc_memprof_site *site,
                                    pfc_error *err)
{
    pfc_bytes ids;
    bool is_due = record->sites_left % (FETCHED_SITES / 2) == 0;
    if (!pfc_memprof_read_site(record, site, err)) return false;
    if (PFC_FOR_SPEED && is_due) fetch_stacks(record, site);
    if (site->profile->stack_form != PFC_STACK_BY_ID) return true;
    if (find(&site->profile->tables[PFC_STACK_TABLE], site->at, &ids, err) != PFC_OK)
        return pfc_memprof_fail_missing(site, err);
    site->at = ids.data;
    site->depth = ids.size / sizeof(uint64_t);
    return true;
}

void pfc_memprof_site_info(const pfc_memprof_site *site, pfc_memprof_info *info)
{
    const pfc_memprof *profile = site->profile;
    const uint8_t *value = site->values;
    PFC_UNROLL /* GCC's memset of this size is a slow string instruction. */
        for (size_t field = 0; field < PFC_MEMPROF_FIELD_END; field++) info->values[field] = 0;
    info->schema = profile->schema;
    for (size_t i = 0; i < profile->field_count; i++) {
        uint8_t field = profile->field_ids[i * sizeof(uint64_t)];
        size_t size = pfc_memprof_field_size(field);
        info->values[field] = size == 4 ? pfc_load_u32(value) : pfc_load_u64(value);
        value += size;
    }
}

uint64_t pfc_memprof_site_callee(const pfc_memprof_site *site, size_t index)
{
    return pfc_load_u64(site->values + index * sizeof(uint64_t));
}

/* ---- Frames ---- */

inline uint32_t pfc_memprof_read_frame_index(pfc_memprof_site *site)
{
    /* A negative word jumps forward by its magnitude. A second one is no frame's index. */
    uint32_t word = read_radix_word(site, 0);
    return word >> 31 ? read_radix_word(site, ~word) : word;
}

/* Each steps over a site's next frame, and returns its bytes or NULL. */

static const uint8_t *find_in_array(pfc_memprof_site *site)
{
    const pfc_memprof *profile = site->profile;
    size_t index = pfc_memprof_read_frame_index(site), end = profile->parts[PFC_RADIX_ARRAY];
    if (index > end / 16) return NULL;
    size_t at = profile->parts[PFC_RADIX_FRAMES] + index * PFC_FRAME_SIZE;
    return at + PFC_FRAME_SIZE > end ? NULL : profile->tables[PFC_RECORD_TABLE].file.data + at;
}

static const uint8_t *find_in_table(pfc_memprof_site *site, pfc_error *err)
{
    pfc_bytes bytes;
    if (find(&site->profile->tables[PFC_FRAME_TABLE], site->at, &bytes, err) != PFC_OK) return NULL;
    site->at += sizeof(uint64_t);
    return bytes.size == PFC_FRAME_SIZE ? bytes.data : NULL;
}

bool pfc_memprof_next_frame(pfc_memprof_site *site, pfc_memprof_frame *frame, pfc_error *err)
{
    if (site->depth == 0) return false;
    site->depth--;
    const uint8_t *bytes = site->profile->stack_form == PFC_STACK_RADIX ? find_in_array(site)
                                                                        : find_in_table(site, err);
    if (!bytes) return pfc_memprof_fail_missing(site, err);
    *frame = pfc_memprof_decode_frame(bytes);
    return err->status == PFC_OK;
}

/* Each takes frames for as long as all is well, and returns how many. The rest, and the words for
 * what is wrong, are left to pfc_memprof_next_frame. */

static size_t take_from_array(pfc_memprof_site *site, pfc_memprof_frame *frames, size_t count)
{
    /* Copies stay in registers, where no store of a frame can reach them. */
    const pfc_memprof profile = *site->profile;
    pfc_memprof_site ahead = {.profile = &profile, .at = site->at};
    const uint8_t *at = site->at, *bytes;
    size_t taken = 0;
    for (; taken < count && (bytes = find_in_array(&ahead)); at = ahead.at)
        frames[taken++] = pfc_memprof_decode_frame(bytes);
    site->at = at;
    return taken;
}

static size_t take_from_table(pfc_memprof_site *site, pfc_memprof_frame *frames, size_t count)
{
    const pfc_table table = site->profile->tables[PFC_FRAME_TABLE];
    const uint8_t *ids = site->at, *bytes;
    size_t taken = 0;
    for (size_t i = 0; table.count > CACHED_FRAMES && i < count; i++)
        pfc_table_fetch(&table, pfc_table_chain_at(&table, pfc_load_u64(ids + 8 * i)));
    while (taken < count &&
           (bytes = pfc_table_glance(&table, pfc_load_u64(ids + 8 * taken), PFC_FRAME_SIZE)))
        frames[taken++] = pfc_memprof_decode_frame(bytes);
    site->at += 8 * taken;
    return taken;
}

PFC_FLAT size_t pfc_memprof_next_frames(pfc_memprof_site *site, pfc_memprof_frame *frames,
                                        size_t capacity, pfc_error *err)
{
    size_t count = site->depth < capacity ? site->depth : capacity, taken = 0;
    if (PFC_FOR_SPEED && err->status == PFC_OK) {
        taken = site->profile->stack_form == PFC_STACK_RADIX ? take_from_array(site, frames, count)
                                                             : take_from_table(site, frames, count);
        site->depth -= taken;
    }
    while (taken < count && pfc_memprof_next_frame(site, &frames[taken], err)) taken++;
    return taken;
}
