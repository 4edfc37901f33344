#include "format/memprof/read.h"

static const char section[] = "MemProf";

static const pfc_memprof_layout *layout_of(const pfc_memprof *profile)
{
    return &pfc_memprof_layouts[profile->version];
}

pfc_cursor pfc_memprof_cursor(const pfc_memprof *profile, size_t at, pfc_error *err)
{
    return (pfc_cursor){profile->records.file, at, err, section, false};
}

/* ---- The header ---- */

/* Version 0 has no version word. It starts with an offset, which is past its three words. */
static uint32_t read_version(pfc_cursor *in)
{
    uint64_t word = pfc_read_u64(in, "version");
    if (word >= 1 && word <= PFC_MEMPROF_NEWEST) return (uint32_t)word;
    if (pfc_ok(in)) in->at -= sizeof word;
    if (word < 3 * sizeof word)
        pfc_fail_with(in, PFC_UNSUPPORTED, "version word {} is not one of 1 to {}", word,
                      PFC_MEMPROF_NEWEST);
    return 0;
}

static void read_schema(pfc_memprof *profile, pfc_cursor *in)
{
    size_t count = pfc_read_size(in, "schema");
    profile->field_ids = (pfc_bytes){in->file.data + in->at, count * sizeof(uint64_t)};
    while (count-- > 0) {
        uint64_t id = pfc_read_u64(in, "schema");
        if (id < 1 || id >= PFC_MEMPROF_FIELD_END || profile->schema >> (uint32_t)id & 1) {
            pfc_fail_with(in, PFC_UNSUPPORTED, "field {} is unknown or repeated", id, 0);
            return;
        }
        profile->schema |= PFC_MEMPROF_BIT((uint32_t)id);
        profile->info_size += pfc_memprof_field_size((uint32_t)id);
    }
}

static void open_table(pfc_table *table, const pfc_cursor *in, const size_t *offsets)
{
    /* The status is in the cursor's error. */
    if (pfc_table_open(table, in->file, offsets[0], offsets[1], section, in->err) != PFC_OK) return;
}

pfc_status pfc_memprof_open(pfc_memprof *profile, pfc_bytes file, pfc_error *err)
{
    pfc_indexed indexed;
    *profile = (pfc_memprof){.records.file = file};
    if (pfc_indexed_open(&indexed, file, err) != PFC_OK) return err->status;
    if (!indexed.offsets[PFC_SECTION_MEMPROF]) return PFC_NOT_FOUND;

    pfc_cursor in = pfc_memprof_cursor(profile, indexed.offsets[PFC_SECTION_MEMPROF], err);
    profile->version = read_version(&in);
    const pfc_memprof_layout *layout = layout_of(profile);
    size_t offsets[PFC_MOST_OFFSETS] = {0};
    for (size_t i = 0; i < layout->offsets; i++) offsets[i] = pfc_read_size(&in, "section");
    if (layout->has_extras)
        profile->summary = pfc_read_bytes(&in, (uint64_t)pfc_read_u32(&in, "summary") * 8, "summary");
    read_schema(profile, &in);

    if (layout->stack_form == PFC_STACK_RADIX) {
        profile->frames_at = in.at;
        profile->radix_at = offsets[PFC_RADIX_ARRAY];
        profile->data_at = offsets[PFC_RADIX_DATA];
        if (in.at > profile->radix_at || profile->radix_at > offsets[PFC_RADIX_RECORD_ITEMS])
            pfc_fail(&in, PFC_MALFORMED, "parts overlap");
        open_table(&profile->records, &in, &offsets[PFC_RADIX_RECORD_ITEMS]);
        return err->status;
    }
    open_table(&profile->records, &in, (const size_t[]){in.at, offsets[PFC_RECORD_BUCKETS]});
    open_table(&profile->frames, &in, &offsets[PFC_FRAME_ITEMS]);
    if (layout->stack_form == PFC_STACK_BY_ID) {
        open_table(&profile->stacks, &in, &offsets[PFC_STACK_ITEMS]);
        profile->stacks.omits_key_size = true;
    }
    return err->status;
}

bool pfc_memprof_read_summary(const pfc_memprof *profile, pfc_memprof_summary *summary)
{
    uint64_t fields[PFC_MEMPROF_SUMMARY_FIELDS];
    if (profile->summary.size < sizeof fields) return false;
    for (size_t i = 0; i < PFC_COUNT(fields); i++)
        fields[i] = pfc_load_u64(profile->summary.data + i * sizeof *fields);
    *summary = (pfc_memprof_summary){{fields[0] - fields[1] - fields[2], fields[1], fields[2]},
                                     {fields[4], fields[3], fields[5]}};
    return true;
}

/* ---- Records ---- */

/* In all three tables a key is its own hash. */
static pfc_status find(const pfc_table *table, uint64_t id, pfc_bytes *value, pfc_error *err)
{
    uint8_t key[sizeof id];
    pfc_store_u64(key, id);
    return pfc_table_find(table, id, (pfc_bytes){key, sizeof key}, value, err);
}

pfc_status pfc_memprof_find(const pfc_memprof *profile, uint64_t function,
                            pfc_memprof_record *record, pfc_error *err)
{
    *record = (pfc_memprof_record){.function = function, .profile = profile};
    return find(&profile->records, function, &record->rest, err);
}

bool pfc_memprof_next_record(const pfc_memprof *profile, pfc_table_walk *walk,
                             pfc_memprof_record *record, pfc_error *err)
{
    pfc_table_item item;
    if (!pfc_table_next(&profile->records, walk, &item, err)) return false;
    *record = (pfc_memprof_record){item.hash, profile, item.value, 0, 0};
    return true;
}

/* ---- Sites ---- */

void pfc_memprof_fail_missing(const pfc_memprof *profile, size_t at, uint64_t key, pfc_error *err)
{
    pfc_cursor in = pfc_memprof_cursor(profile, at, err);
    pfc_fail_with(&in, PFC_MALFORMED, "no frame or stack {x}", key, 0);
}

void pfc_memprof_fail_too_deep(const pfc_cursor *in)
{
    pfc_fail_with(in, PFC_LIMIT, "a call stack is deeper than {} frames", PFC_MEMPROF_MAX_DEPTH, 0);
}

/* Reads the radix array's word that lies `words` past the site's place, and moves past it. */
static uint32_t read_radix_word(pfc_memprof_site *site, uint32_t words, pfc_error *err)
{
    const pfc_memprof *profile = site->profile;
    if (words >= (profile->records.payload_at - site->at) / 4) {
        pfc_memprof_fail_missing(profile, site->at, words, err);
        return 0;
    }
    site->at += 4 * (size_t)words + 4;
    return pfc_load_u32(profile->records.file.data + site->at - 4);
}

/* Reads a count and that many u64s, and returns the count. */
static size_t skip_words(pfc_cursor *in)
{
    return pfc_read_bytes(in, (uint64_t)pfc_read_size(in, "record") * 8, "record").size / 8;
}

bool pfc_memprof_read_site(pfc_memprof_record *record, pfc_memprof_site *site, pfc_error *err)
{
    const pfc_memprof *profile = record->profile;
    const pfc_memprof_layout *layout = layout_of(profile);
    pfc_cursor in = pfc_memprof_cursor(profile, 0, err);
    pfc_focus(&in, record->rest);
    for (; record->sites_left == 0; record->lists_begun++) {
        if (record->lists_begun == 2) {
            if (pfc_left(&in)) pfc_fail(&in, PFC_MALFORMED, "a record is too long");
            record->rest.size = 0;
            return false;
        }
        record->sites_left = pfc_read_size(&in, "record");
    }
    record->sites_left--;

    *site = (pfc_memprof_site){.is_call = record->lists_begun == 2, .profile = profile};
    site->at = in.at + sizeof(uint64_t);
    if (layout->stack_form == PFC_STACK_INLINE) {
        site->depth = skip_words(&in);
    } else if (layout->stack_form == PFC_STACK_BY_ID) {
        site->stack_key = pfc_read_u64(&in, "record");
    } else {
        site->at = profile->radix_at;
        site->depth = read_radix_word(site, pfc_read_u32(&in, "record"), err);
    }
    if (!site->is_call)
        site->values = pfc_read_bytes(&in, profile->info_size, "record").data;
    else if (layout->has_extras)
        site->callee_count = skip_words(&in);
    record->rest = (pfc_bytes){in.file.data + in.at, pfc_left(&in)};
    if (site->is_call) site->values = record->rest.data - site->callee_count * sizeof(uint64_t);
    return pfc_ok(&in);
}

bool pfc_memprof_next_site(pfc_memprof_record *record, pfc_memprof_site *site, pfc_error *err)
{
    const pfc_memprof *profile = record->profile;
    pfc_bytes ids;
    if (!pfc_memprof_read_site(record, site, err)) return false;
    if (layout_of(profile)->stack_form != PFC_STACK_BY_ID) return true;
    if (find(&profile->stacks, site->stack_key, &ids, err) != PFC_OK) {
        pfc_memprof_fail_missing(profile, site->at, site->stack_key, err);
        return false;
    }
    site->at = (size_t)(ids.data - profile->records.file.data);
    site->depth = ids.size / sizeof(uint64_t);
    return true;
}

void pfc_memprof_site_info(const pfc_memprof_site *site, pfc_memprof_info *info)
{
    const pfc_memprof *profile = site->profile;
    const uint8_t *value = site->values;
    *info = (pfc_memprof_info){0};
    if (site->is_call) return;
    info->schema = profile->schema;
    for (size_t at = 0; at < profile->field_ids.size; at += sizeof(uint64_t)) {
        uint8_t field = profile->field_ids.data[at];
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

uint64_t pfc_memprof_read_frame_key(pfc_memprof_site *site, pfc_error *err)
{
    site->depth--;
    if (layout_of(site->profile)->stack_form != PFC_STACK_RADIX) {
        site->at += sizeof(uint64_t);
        return pfc_load_u64(site->profile->records.file.data + site->at - sizeof(uint64_t));
    }
    /* A negative word jumps forward by its magnitude. A second one is no frame's index. */
    uint32_t word = read_radix_word(site, 0, err);
    return word >> 31 ? read_radix_word(site, ~word, err) : word;
}

bool pfc_memprof_next_frame(pfc_memprof_site *site, pfc_memprof_frame *frame, pfc_error *err)
{
    const pfc_memprof *profile = site->profile;
    if (site->depth == 0) return false;
    uint64_t key = pfc_memprof_read_frame_key(site, err);
    pfc_bytes bytes = {0};
    size_t room = profile->radix_at - profile->frames_at;
    if (layout_of(profile)->stack_form != PFC_STACK_RADIX) {
        if (find(&profile->frames, key, &bytes, err) != PFC_OK) bytes.size = 0;
    } else if (key < room / 16 && (size_t)key * PFC_FRAME_SIZE + PFC_FRAME_SIZE <= room) {
        bytes.data = profile->records.file.data + profile->frames_at + (size_t)key * PFC_FRAME_SIZE;
        bytes.size = PFC_FRAME_SIZE;
    }
    if (bytes.size != PFC_FRAME_SIZE) {
        pfc_memprof_fail_missing(profile, site->at, key, err);
        return false;
    }
    *frame = pfc_memprof_decode_frame(bytes.data);
    return err->status == PFC_OK;
}
