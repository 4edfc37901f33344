/* Writing in any format. It is above the codecs because binary files hold a summary. */
#include "profile/sample/write.h"

#include "format/sample/binary.h"
#include "format/sample/features.h"
#include "format/sample/text.h"

static uint32_t features_of(const pfc_sample_order *order, const pfc_sample_encoding *encoding)
{
    return pfc_sample_features_of(order->profile) |
           feature_if(order->has_attributes, PFC_USES_ATTRIBUTES) |
           feature_if(order->has_inlinee_metadata, PFC_USES_INLINEE_METADATA) |
           feature_if(order->has_vtables, PFC_USES_VTABLES) |
           feature_if(encoding->split, PFC_USES_SPLIT) |
           feature_if(encoding->use_md5 || order->has_hashes, PFC_USES_MD5) |
           feature_if(encoding->compress, PFC_USES_COMPRESSION);
}

static bool is_valid(const pfc_sample_encoding *encoding)
{
    if (encoding->summary && encoding->summary->cutoff_count > PFC_SAMPLE_MAX_CUTOFFS) return false;
    return encoding->format == PFC_FORMAT_SAMPLE_EXTBINARY ||
           encoding->format == PFC_FORMAT_SAMPLE_BINARY ||
           (encoding->format == PFC_FORMAT_SAMPLE_TEXT && !encoding->use_md5);
}

pfc_status pfc_sample_write_in_order(const pfc_sample_order *order,
                                     const pfc_sample_encoding *encoding, pfc_arena *scratch,
                                     pfc_sink *out, pfc_error *err)
{
    pfc_status status = pfc_sample_check_features(encoding->format, features_of(order, encoding),
                                                  encoding->llvm, err);
    if (status != PFC_OK) return status;
    if (encoding->format == PFC_FORMAT_SAMPLE_TEXT)
        pfc_sample_put_text(order, encoding->split, out, err);
    else if (encoding->format == PFC_FORMAT_SAMPLE_BINARY)
        pfc_sample_put_binary(order, encoding, out, err);
    else
        pfc_sample_put_extbinary(order, encoding, out, scratch, err);
    return pfc_error_set(err, pfc_sink_flush(out), NULL);
}

pfc_status pfc_sample_write(pfc_sample_profile *profile, const pfc_sample_encoding *encoding,
                            pfc_arena *scratch, pfc_sink *out, pfc_error *err)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sample_encoding whole = *encoding;
    pfc_sample_summary summary;
    pfc_sample_order order;
    pfc_status status = is_valid(encoding) ? err->status : PFC_INVALID;
    if (status == PFC_OK && !whole.summary && whole.format != PFC_FORMAT_SAMPLE_TEXT) {
        status = pfc_sample_summarize(profile, true, &summary, scratch);
        whole.summary = &summary;
    }
    if (status == PFC_OK)
        status = pfc_sample_order_of(&order, profile, whole.drop_vtables, scratch);
    if (status == PFC_OK) status = pfc_sample_write_in_order(&order, &whole, scratch, out, err);
    pfc_arena_rewind(scratch, mark);
    return pfc_error_set(err, status, NULL);
}
