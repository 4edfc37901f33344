#include "base/arithmetic.h"
#include "format/sample/reading.h"

bool pfc_sample_going_well(const pfc_sample_reading *reading, const pfc_cursor *in)
{
    if (reading->profile->saturations)
        pfc_fail(in, PFC_MALFORMED, "counter overflow: repeated counts add up to over 64 bits");
    return pfc_sample_explain(reading->profile, in) == PFC_OK;
}

/* Arrays that double as they fill write twice the memory that they end up with. So, early on, this
 * makes room for what the rest will bring at the same rate, and half as much again. */
static void forecast(pfc_sample_progress *progress, size_t done, size_t size)
{
    pfc_sample_profile *profile = progress->reading->profile;
    if (progress->has_forecast || done < size / 16) return;
    size_t times = (size + size / 2) / done;
    pfc_sample_expect(profile, 0, times * (node_count(profile) - progress->nodes),
                      times * (profile->bodies.count - progress->bodies));
    progress->has_forecast = true;
}

void pfc_sample_take_stock(pfc_sample_progress *progress, const pfc_cursor *in)
{
    /* A host may bring back released pages along with a later one, so these parts overlap. */
    enum { OVERLAP = 2 << 20 };
    size_t first = progress->released - (size_t)pfc_min(progress->released, OVERLAP);
    /* A section that was inflated is no part of the file. */
    if (in->file.data == progress->reading->file.data)
        release(progress->reading, (pfc_bytes){in->file.data + first, in->at - first});
    progress->released = in->at;
    forecast(progress, in->at - progress->start, in->file.size - progress->start);
}

static void read_format(pfc_sample_reading *reading, pfc_cursor *in)
{
    pfc_format format = reading->facts->format = pfc_detect(in->file);
    switch (format) {
    case PFC_FORMAT_EMPTY: break;
    /* Detection's name for any other text. Our reader can say which line is wrong. */
    case PFC_FORMAT_INSTR_TEXT:
    case PFC_FORMAT_SAMPLE_TEXT:
        reading->facts->format = PFC_FORMAT_SAMPLE_TEXT;
        pfc_sample_read_text(reading, in);
        break;
    case PFC_FORMAT_SAMPLE_BINARY: pfc_sample_read_binary(reading, in); break;
    case PFC_FORMAT_SAMPLE_EXTBINARY: pfc_sample_read_extbinary(reading, in); break;
    default:
        pfc_fail_about(in, PFC_UNSUPPORTED, "not a sample profile that can be read: {s}",
                       pfc_bytes_of(pfc_format_name(format)));
    }
}

static pfc_status read_file(pfc_sample_profile *profile, pfc_bytes file, uint32_t wanted,
                            pfc_sample_facts *facts, pfc_arena *scratch, pfc_error *err)
{
    pfc_cursor in = pfc_cursor_over(file, NULL, err);
    if (profile->bodies.count) pfc_fail(&in, PFC_INVALID, "the profile is not empty");
    if (pfc_sample_explain(profile, &in) != PFC_OK) return err->status;
    pfc_mark mark = pfc_arena_mark(scratch);
    if (!facts) facts = PFC_NEW_RAW(scratch, pfc_sample_facts, 1);
    if (!facts) return pfc_fail(&in, PFC_NO_SPACE, NULL);
    *facts = (pfc_sample_facts){0};
    pfc_sample_reading reading = {profile, facts,  scratch,
                                  file,    wanted, .records = PFC_ARRAY_OF(pfc_sample_record)};
    read_format(&reading, &in);
    pfc_sample_settle(profile);
    pfc_sample_going_well(&reading, &in);

    uint32_t features = reading.features | pfc_sample_features_of(profile);
    facts->is_split = has_feature(features, PFC_USES_SPLIT);
    facts->is_compressed = has_feature(features, PFC_USES_COMPRESSION);
    facts->has_md5_names = has_feature(features, PFC_USES_MD5);
    facts->has_vtables = has_feature(features, PFC_USES_VTABLES);
    facts->oldest_llvm = reading.is_untidy ? 0 : pfc_sample_oldest_llvm(facts->format, features);
    pfc_arena_rewind(scratch, mark);
    return err->status;
}

pfc_status pfc_sample_read(pfc_sample_profile *profile, pfc_bytes file, pfc_sample_facts *facts,
                           pfc_arena *scratch, pfc_error *err)
{
    return read_file(profile, file, PFC_NONE, facts, scratch, err);
}

pfc_status pfc_sample_look_up(pfc_sample_profile *profile, pfc_bytes file, pfc_bytes key,
                              uint32_t *node, pfc_arena *scratch, pfc_error *err)
{
    *node = pfc_sample_key_id(profile, key);
    profile->has_contexts = false; /* That is for the file to say. */
    if (read_file(profile, file, *node, NULL, scratch, err) != PFC_OK) return err->status;
    return body_at(profile, *node) ? PFC_OK : PFC_NOT_FOUND;
}
